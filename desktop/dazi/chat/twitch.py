"""Live Twitch chat over anonymous IRC."""

import asyncio
import os
import random
from collections.abc import AsyncIterator
from contextlib import closing
from dataclasses import dataclass
from urllib.parse import urlsplit

from irctokens.line import Line, build, tokenise

from dazi.chat.comment import ChatItem
from dazi.chat.twitch_lines import parse
from dazi.clock import Clock
from dazi.events import Problem, Status

_SERVER = "ircs://irc.chat.twitch.tv:6697"
_TRIES_BEFORE_NOTICE = 3


@dataclass(frozen=True)
class Patience:
    """In real seconds, whatever the stream's speed."""

    answer: float = 10
    silence: float = 30
    first_retry: float = 1
    longest_retry: float = 60


class TwitchChat:
    is_live = True

    def __init__(self, channel: str, patience: Patience | None = None) -> None:
        self.name = f"twitch:{channel.lower()}"
        self._channel = f"#{channel.lower()}"
        self._patience = patience or Patience()
        self._server = urlsplit(os.environ.get("DAZI_TWITCH_SERVER", _SERVER))
        self._joined_at: float | None = None

    async def read(self, clock: Clock) -> AsyncIterator[ChatItem]:
        loop, failures = asyncio.get_running_loop(), 0
        yield Status(self.name, "connecting")
        while True:
            self._joined_at, cause = None, "the server asked to reconnect"
            try:
                async for item in self._connection(clock):
                    yield item
            except (OSError, ValueError) as error:  # ValueError: a line without end
                cause = str(error) or "no answer"
            # A link that drops as soon as it is made counts as a failure too.
            lasted = 0 if self._joined_at is None else loop.time() - self._joined_at
            failures = 1 if lasted > self._patience.silence else failures + 1
            yield Status(self.name, "reconnecting")
            if failures == _TRIES_BEFORE_NOTICE:
                yield Problem(
                    f"Cannot read {self.name} ({cause}). Check the channel's name and the "
                    "network. Dazi keeps trying."
                )
            delay = self._patience.first_retry * 2 ** min(failures - 1, 16)
            await asyncio.sleep(min(delay, self._patience.longest_retry) * random.uniform(0.8, 1))

    async def _connection(self, clock: Clock) -> AsyncIterator[ChatItem]:
        async with asyncio.timeout(self._patience.answer):
            reader, writer = await asyncio.open_connection(
                self._server.hostname, self._server.port, ssl=self._server.scheme == "ircs"
            )

        def send(command: str, *parameters: str) -> None:
            writer.write(build(command, list(parameters)).format().encode() + b"\r\n")

        with closing(writer):
            nick = f"justinfan{random.randrange(10_000, 100_000)}"
            send("CAP", "REQ", "twitch.tv/tags twitch.tv/commands")
            send("NICK", nick)
            send("USER", nick, "0", "*", nick)
            awaiting_answer = True
            while True:
                patience = self._patience.answer if awaiting_answer else self._patience.silence
                line = await _next_line(reader, patience)
                if line is None:
                    if awaiting_answer:
                        raise TimeoutError
                    send("PING", "dazi")
                elif line.command == "RECONNECT":
                    return
                elif line.command == "PING":
                    send("PONG", *line.params)
                elif line.command == "CAP":
                    send("CAP", "END")
                elif line.command == "001":
                    send("JOIN", self._channel)
                elif line.command in ("366", "ROOMSTATE") and self._joined_at is None:
                    self._joined_at = asyncio.get_running_loop().time()
                    yield Status(self.name, "connected")
                elif line.command == "NOTICE" and _is_refusal(line):
                    raise ConnectionRefusedError(line.params[-1])
                elif item := parse(line, clock.now()):
                    yield item
                awaiting_answer = line is None or self._joined_at is None


def _is_refusal(notice: Line) -> bool:
    kind = (notice.tags or {}).get("msg-id")
    return bool(notice.params) and kind in ("msg_banned", "msg_channel_suspended")


async def _next_line(reader: asyncio.StreamReader, patience: float) -> Line | None:
    """None if nothing came in time."""
    while True:
        await asyncio.sleep(0)  # A full buffer must not keep the loop from the microphone.
        try:
            async with asyncio.timeout(patience):
                raw = await reader.readline()
        except TimeoutError:
            return None
        if not raw.endswith(b"\n"):
            raise ConnectionResetError("the server closed the connection")
        try:
            return tokenise(raw.decode(errors="replace").rstrip("\r\n"))
        except (ValueError, IndexError):
            continue
