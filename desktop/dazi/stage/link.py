"""A WebSocket that carries JSON to a program of the streamer's. Every failure is an OSError."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import aiohttp

ANSWER_WITHIN = 5.0
PING_EVERY = 20.0


class Closed(ConnectionError):
    def __init__(self, code: int | None) -> None:
        super().__init__("the connection was closed")
        self.code = code


class Link:
    def __init__(self, socket: aiohttp.ClientWebSocketResponse) -> None:
        self._socket = socket

    async def send(self, message: dict[str, Any]) -> None:
        await self._socket.send_json(message)

    async def receive(self) -> Any:
        message = await self._socket.receive()
        if message.type not in (aiohttp.WSMsgType.TEXT, aiohttp.WSMsgType.BINARY):
            raise Closed(message.data if message.type is aiohttp.WSMsgType.CLOSE else None)
        return message.json()


@asynccontextmanager
async def open_link(host: str, port: int) -> AsyncIterator[Link]:
    """It goes straight to the host: a system proxy would not reach the streamer's own machine."""
    try:
        async with aiohttp.ClientSession(trust_env=False) as session:
            async with asyncio.timeout(ANSWER_WITHIN):
                socket = await session.ws_connect(
                    f"ws://{host}:{port}",
                    heartbeat=PING_EVERY,
                    timeout=aiohttp.ClientWSTimeout(ws_close=1),
                )
            async with socket:
                yield Link(socket)
    except (aiohttp.ClientError, ValueError, LookupError, TypeError) as error:
        # All but the first come of reading an answer that has the wrong shape.
        raise ConnectionError("the program does not answer as it should") from error
