"""The bridge to every other platform: Social Stream Ninja posts each message to this machine."""

import asyncio
import itertools
import re
import secrets
from collections.abc import AsyncGenerator
from contextlib import AsyncExitStack, aclosing, suppress
from typing import Any, ClassVar

from aiohttp import web

from dazi.chat.bridge_messages import items_in
from dazi.chat.comment import ChatItem
from dazi.chat.live import Alive, Arrival, Dropped, LiveChat, Patience, Signal
from dazi.chat.web import decoded
from dazi.clock import Clock
from dazi.events import Problem
from dazi.keys import local_token
from dazi.local_server import serving

_MOST_WAITING = 1000
_LARGEST_POST = 2_000_000  # bytes; a message may carry its author's picture
_SILENT_HEARTBEATS = 6
_HOST = re.compile(r"(?:127\.0\.0\.1|localhost)(?::\d+)?", re.IGNORECASE)
_ORIGIN = re.compile(
    r"(?:chrome|moz)-extension://[\w-]+|file://|https://(?:\w+\.)?socialstream\.ninja"
)


class BridgeChat(LiveChat):
    _ports_in_use: ClassVar[set[int]] = set()

    def __init__(self, port: int, patience: Patience | None = None) -> None:
        super().__init__("bridge", "bridge", patience)
        self._port = port
        self._path = f"/{local_token('bridge')}".encode()
        self._waiting: asyncio.Queue[Signal] = asyncio.Queue(_MOST_WAITING)
        self._has_heard = False

    async def read(self, clock: Clock) -> AsyncGenerator[ChatItem, None]:
        """Several addresses may each pick the bridge. The first brings the comments of all."""
        if self._port in self._ports_in_use:
            return
        self._ports_in_use.add(self._port)
        try:
            async with aclosing(super().read(clock)) as items:
                async for item in items:
                    yield item
        finally:
            self._ports_in_use.remove(self._port)

    async def _connection(self) -> AsyncGenerator[Signal, None]:
        app = web.Application(client_max_size=_LARGEST_POST)
        app.router.add_route("*", "/{path:.*}", self._receive)
        async with AsyncExitStack() as stack:
            try:
                await stack.enter_async_context(serving(app, self._port))
            except OSError:
                cause = f"port {self._port} is taken; `bridge_port` under [chat] sets another"
                raise Dropped(cause) from None
            for silences in itertools.count():
                yield Alive()
                if silences == _SILENT_HEARTBEATS and not self._has_heard:
                    yield Problem(
                        "Nothing has come from Social Stream Ninja yet. If chat is not just "
                        "quiet, check its settings: `dazi connect bridge` shows them."
                    )
                if signal := await self._next():
                    yield signal

    async def _next(self) -> Signal | None:
        with suppress(TimeoutError):
            async with asyncio.timeout(self._patience.heartbeat):
                return await self._waiting.get()
        return None

    async def _receive(self, request: web.Request) -> web.Response:
        path = request.path.rstrip("/").encode(errors="replace")
        if not (_HOST.fullmatch(request.host) and secrets.compare_digest(path, self._path)):
            return web.Response(status=403)
        origin = request.headers.get("Origin")
        if origin and not _ORIGIN.fullmatch(origin):
            self._put(Problem("The bridge refused a page that is not Social Stream Ninja's."))
            return web.Response(status=403)
        allowed = {
            "Access-Control-Allow-Origin": origin or "*",
            "Access-Control-Allow-Credentials": "true",
            "Access-Control-Allow-Headers": "Content-Type",
            "Access-Control-Allow-Private-Network": "true",
        }
        return web.Response(status=await self._take(request), headers=allowed)

    async def _take(self, request: web.Request) -> int:
        """Return the status to answer with."""
        if request.method != "POST":
            return 204 if request.method == "OPTIONS" else 405
        if (message := decoded(await request.read(), dict[str, Any])) is None:
            return 400
        self._has_heard = True
        return 200 if all(self._put(Arrival(item)) for item in items_in(message)) else 503

    def _put(self, signal: Signal) -> bool:
        has_room = not self._waiting.full()
        if has_room:
            self._waiting.put_nowait(signal)
        return has_room
