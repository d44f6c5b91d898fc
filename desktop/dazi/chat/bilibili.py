"""Live Bilibili chat through Open Live."""

import asyncio
import itertools
from collections.abc import AsyncGenerator
from contextlib import aclosing

from aiohttp import ClientWebSocketResponse, ClientWSTimeout, WSMsgType
from msgspec import Struct

from dazi.chat.bilibili_api import Access, BilibiliApi, Session
from dazi.chat.bilibili_events import arrivals_in
from dazi.chat.bilibili_packets import AUTH, AUTH_REPLY, EVENT, HEARTBEAT, packet, packets_in
from dazi.chat.live import Alive, Dropped, LiveChat, Patience, Signal
from dazi.chat.web import decoded, network_faults
from dazi.events import Problem

_LONGEST_SHORT_ID = 99_999  # A room's short id is not the one that the API gives.


class _Verdict(Struct):
    code: int


class BilibiliChat(LiveChat):
    def __init__(self, room: int, access: Access, patience: Patience | None = None) -> None:
        super().__init__("bilibili", "bilibili", patience)
        self._room = room
        self._api = BilibiliApi(access, self._patience)
        self._tries = itertools.count()

    async def _connection(self) -> AsyncGenerator[Signal, None]:
        async with self._api:
            session = await self._api.start()
            try:
                room = session.anchor_info.room_id
                if self._room > _LONGEST_SHORT_ID and room not in (0, self._room):
                    yield Problem(
                        f"{self.name}: the identity code belongs to room {room}, so Dazi reads "
                        f"that room and not {self._room}."
                    )
                with network_faults():
                    async with (
                        await self._open(session) as socket,
                        aclosing(self._listen(socket, session)) as signals,
                    ):
                        async for signal in signals:
                            yield signal
            finally:
                await self._api.end(session)  # Or the next start is refused.

    async def _open(self, session: Session) -> ClientWebSocketResponse:
        links = session.websocket_info.wss_link
        link = links[next(self._tries) % len(links)]
        return await self._api.session.ws_connect(link, timeout=ClientWSTimeout(ws_close=1))

    async def _listen(
        self, socket: ClientWebSocketResponse, session: Session
    ) -> AsyncGenerator[Signal, None]:
        loop, is_admitted = asyncio.get_running_loop(), False
        await socket.send_bytes(packet(AUTH, session.websocket_info.auth_body.encode()))
        beat_at = loop.time() + self._patience.heartbeat
        while True:
            if loop.time() >= beat_at:
                beat_at = loop.time() + self._patience.heartbeat
                await socket.send_bytes(packet(HEARTBEAT))
                await self._api.keep(session)
            try:
                async with asyncio.timeout_at(beat_at):
                    frame = await socket.receive()
            except TimeoutError:
                continue
            if frame.type is not WSMsgType.BINARY:
                return
            for operation, body in packets_in(frame.data):
                if operation == AUTH_REPLY:
                    is_admitted = decoded(body, _Verdict) == _Verdict(0)
                if not is_admitted:
                    raise Dropped("the chat server refused the session")
                yield Alive()
                for arrival in arrivals_in(body, session) if operation == EVENT else ():
                    yield arrival
