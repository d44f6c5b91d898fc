"""Live Twitch chat over anonymous IRC."""

import asyncio
import os
import random
from collections.abc import AsyncGenerator
from contextlib import closing
from urllib.parse import urlsplit

from irctokens.line import Line, build

from dazi.chat.live import Alive, Arrival, Dropped, LiveChat, Patience, Signal
from dazi.chat.twitch_lines import TwitchLines, sent_at, split_line

_SERVER = "ircs://irc.chat.twitch.tv:6697"


class TwitchChat(LiveChat):
    def __init__(self, channel: str, patience: Patience | None = None) -> None:
        super().__init__(f"twitch:{channel.lower()}", "twitch", patience)
        self._channel = f"#{channel.lower()}"
        self._server = urlsplit(os.environ.get("DAZI_TWITCH_SERVER", _SERVER))
        self._lines = TwitchLines()

    async def _connection(self) -> AsyncGenerator[Signal, None]:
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
            has_joined = False
            while True:
                try:
                    async with asyncio.timeout(self._patience.heartbeat):
                        line = await _next_line(reader)
                except TimeoutError:
                    if not has_joined:  # Twitch does not answer a JOIN for an unknown channel.
                        raise Dropped("no answer; check the channel's name") from None
                    send("PING", "dazi")
                    continue
                has_joined = has_joined or line.command in ("366", "ROOMSTATE")
                if has_joined:
                    yield Alive()
                if line.command == "RECONNECT":
                    raise Dropped("the server asked to reconnect")
                if line.command == "NOTICE" and _is_refusal(line):
                    raise Dropped(line.params[-1][:200])
                if line.command == "PING":
                    send("PONG", *line.params)
                elif line.command == "CAP":
                    send("CAP", "END")
                elif line.command == "001":
                    send("JOIN", self._channel)
                elif item := self._lines.parse(line, 0):
                    yield Arrival(item, sent_at(line))


def _is_refusal(notice: Line) -> bool:
    kind = (notice.tags or {}).get("msg-id")
    return bool(notice.params) and kind in ("msg_banned", "msg_channel_suspended")


async def _next_line(reader: asyncio.StreamReader) -> Line:
    while True:
        try:
            raw = await reader.readline()
        except ValueError:
            raise Dropped("the server sent a line without end") from None
        if not raw.endswith(b"\n"):
            raise Dropped("the server closed the connection")
        if line := split_line(raw.decode(errors="replace").rstrip("\r\n")):
            return line
        await asyncio.sleep(0)
