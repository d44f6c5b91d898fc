"""Asking a service's API. An error names its cause, and never an address, a key or a body."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Self, TypeVar
from urllib.parse import urlsplit

import aiohttp
import msgspec

from dazi.chat.live import Dropped
from dazi.errors import DaziError

LOOPBACK = ("127.0.0.1", "localhost", "::1")
LARGEST_ANSWER = 16_000_000  # bytes

T = TypeVar("T")


@dataclass(frozen=True)
class Answer:
    status: int
    body: bytes
    headers: Mapping[str, str]

    def read(self, shape: type[T]) -> T:
        if (value := decoded(self.body, shape)) is None:
            raise self.failure()
        return value

    def failure(self) -> Dropped:
        if self.status == 200:
            return Dropped("the server's answer is not understood")
        return Dropped(f"the server answered {self.status}")


def decoded(json: bytes | msgspec.Raw, shape: type[T]) -> T | None:
    """None if it has another shape."""
    try:
        return msgspec.json.decode(json, type=shape, strict=False)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        return None


class Api:
    """One server. The variable `DAZI_{NAME}_SERVER` puts another in its place."""

    def __init__(self, name: str, address: str, patience: float) -> None:
        self._address = os.environ.get(f"DAZI_{name}_SERVER", address).rstrip("/")
        self._timeout = aiohttp.ClientTimeout(total=patience)

    async def __aenter__(self) -> Self:
        uses_proxy = urlsplit(self._address).hostname not in LOOPBACK
        self.session = aiohttp.ClientSession(timeout=self._timeout, trust_env=uses_proxy)
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.session.close()

    async def ask(self, method: str, path: str, **request: Any) -> Answer:
        body = bytearray()
        with network_faults():
            async with self.session.request(
                method, self._address + path, allow_redirects=False, **request
            ) as response:
                async for chunk in response.content.iter_any():
                    body += chunk
                    if len(body) > LARGEST_ANSWER:
                        raise Dropped("the server's answer is too large")
        return Answer(response.status, bytes(body), response.headers)


@contextmanager
def network_faults() -> Iterator[None]:
    try:
        yield
    except aiohttp.ClientSSLError:
        raise Dropped("the server's certificate was not accepted") from None
    except (aiohttp.ClientError, OSError):
        raise Dropped("no answer; check the network") from None


@contextmanager
def reaching(service: str) -> Iterator[None]:
    """For a single try, where a dropped link is the end of it."""
    try:
        yield
    except Dropped as error:
        raise DaziError(f"Cannot reach {service} ({error}).") from None


def plain_key(key: str, what: str) -> str:
    """Checked, since it goes into a header."""
    key = key.strip()
    if not (key and key.isascii() and key.isprintable() and " " not in key):
        raise DaziError(f"{what} is empty, or holds a character that none has. Copy it again.")
    return key
