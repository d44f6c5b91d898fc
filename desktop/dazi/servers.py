"""OpenAI-compatible servers, which may take the place of the local generator or voice."""

import asyncio
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

import httpx2
import openai

from dazi.errors import DaziError, ServerLost
from dazi.events import Emit, Problem, Status
from dazi.keys import read_key, variable_for
from dazi.settings import SERVER_URL, Server

USUAL_PORTS = {
    **{11434: "Ollama", 9931: "llama.cpp", 8080: "llama.cpp"},
    **{1234: "LM Studio", 8000: "vLLM", 8880: "Kokoro-FastAPI"},
}
_TRY_AGAIN_AFTER = 30.0  # seconds
_PATIENCE = httpx2.Timeout(8, connect=2)
# Servers that are only nearly compatible fail inside the client with any of the last four.
FAILURES = (
    *(openai.OpenAIError, httpx2.HTTPError, httpx2.InvalidURL, TimeoutError, RuntimeError),
    *(ValueError, TypeError, AttributeError, LookupError),
)


def check_address(url: str) -> None:
    if re.search(r"[?#]|^[^/]*(?://[^/]*)?@", url):
        raise DaziError(
            "A server's address is saved and shown, so it cannot hold a password or a key. Give "
            f"the key in the window, or in {variable_for('generator')} or {variable_for('voice')}."
        )
    with suppress(ValueError, httpx2.InvalidURL):
        if re.fullmatch(SERVER_URL, url) and urlsplit(url).port != 0 and httpx2.URL(url).host:
            return
    raise DaziError(f"{url} is not a server's address, such as http://localhost:11434/v1.")


def client_for(url: str, key: str = "") -> openai.AsyncOpenAI:
    """The user's OpenAI account and proxy, if their environment names any, are left out of it."""
    check_address(url)
    client = openai.AsyncOpenAI(
        base_url=url if urlsplit(url).path.strip("/") else f"{url.rstrip('/')}/v1",
        api_key=key or "none",
        timeout=_PATIENCE,
        max_retries=0,
        http_client=httpx2.AsyncClient(trust_env=False),
    )
    client.organization = client.project = None
    client._custom_headers = {}  # From OPENAI_CUSTOM_HEADERS, which no option turns off.
    return client


async def models_at(url: str, key: str = "") -> list[str]:
    """Empty if nothing there answers as a model server does."""
    with suppress(*FAILURES):
        async with asyncio.timeout(3), client_for(url, key) as client:
            return [str(model.id) for model in (await client.models.list()).data]
    return []


class Link:
    """One server, and whether it is worth asking just now."""

    def __init__(self, role: str, server: Server, emit: Emit) -> None:
        self.server = server
        self.client = client_for(server.url, read_key(role))
        self._role = role
        self._name = urlsplit(server.url).netloc
        self._emit = emit
        self._failed_at: float | None = None
        emit(Status(role, f"{server.model or 'server'} at {self._name}"))

    @property
    def is_up(self) -> bool:
        now = asyncio.get_running_loop().time()
        return self._failed_at is None or now - self._failed_at > _TRY_AGAIN_AFTER

    @contextmanager
    def watched(self) -> Iterator[None]:
        """What a server says of an error may hold an account's details, so it is never shown."""
        try:
            yield
        except FAILURES as error:
            if self._failed_at is None:
                status = getattr(error, "status_code", None)
                cause = f"answered {status}" if status else "does not answer as it should"
                self._emit(
                    Problem(
                        f"The {self._role} server at {self._name} {cause}. "
                        "Dazi uses its own model until the server is back."
                    )
                )
            self._failed_at = asyncio.get_running_loop().time()
            raise ServerLost from error
        except GeneratorExit:  # The reader has had enough, so the server was answering.
            self._worked()
            raise
        self._worked()

    def _worked(self) -> None:
        if self._failed_at is not None:
            self._failed_at = None
            self._emit(Status(self._role, f"back at {self._name}"))
