"""The signed calls to Bilibili Open Live, and what its error codes mean."""

import hashlib
import hmac
import json
import time
import uuid
from contextlib import suppress
from dataclasses import dataclass, field

from msgspec import Raw, Struct

from dazi.chat import guides
from dazi.chat.live import Dropped, Patience, Refused
from dazi.chat.web import Api, decoded, plain_key
from dazi.errors import DaziError
from dazi.keys import read_key
from dazi.settings.chat import ChatChoices

_NOT_THIS_ROOM = "This project may not read that room. Until published, it reads only its owner's."
_REFUSALS = {
    4001: "Bilibili does not know this access key.",
    4002: "Bilibili does not accept the access key's secret.",
    4003: "This computer's clock is more than ten minutes off. Set it right.",
    5004: _NOT_THIS_ROOM,
    5011: _NOT_THIS_ROOM,
    7007: "The identity code (身份码) is wrong, or has been refreshed since it was entered.",
}
# A cause, and how many first retries to wait.
_SETBACKS = {
    4009: ("too many requests, or the key lacks permission", 10),
    7001: ("the last session is still closing", 10),
    7002: ("another program, or the last session, is using this project", 10),
    7003: ("the session expired", 0),
    7010: ("this room has five connections already", 10),
}


class Declined(Dropped):
    """The server answered with an error code."""

    def __init__(self, code: int, first_retry: float) -> None:
        cause, retries = _SETBACKS.get(code, (f"error {code}", 0))
        super().__init__(cause, retries * first_retry)
        self.has_expired = code in (7000, 7003)


@dataclass(frozen=True)
class Access:
    access_id: str = field(repr=False)
    secret: str = field(repr=False)
    code: str = field(repr=False)
    app_id: int


class _Game(Struct):
    game_id: str = ""


class _Sockets(Struct):
    auth_body: str
    wss_link: list[str]


class _Anchor(Struct, frozen=True):
    room_id: int = 0
    uid: int = 0
    open_id: str = ""


class Session(Struct):
    game_info: _Game
    websocket_info: _Sockets
    anchor_info: _Anchor = _Anchor()


class _Reply(Struct):
    code: int
    data: Raw = Raw(b"null")


def saved_access(choices: ChatChoices) -> Access:
    access_id, secret, code = map(read_key, guides.KEY_NAMES["bilibili"])
    if access_id and secret and code and choices.bilibili_app_id:
        return Access(access_id, secret, code, choices.bilibili_app_id)
    raise DaziError(
        f"Bilibili's chat needs Open Live keys. {guides.BILIBILI} Enter them in the window or "
        f"with `dazi connect bilibili`. {guides.OR_THE_BRIDGE}"
    )


class BilibiliApi(Api):
    def __init__(self, access: Access, patience: Patience) -> None:
        super().__init__("BILIBILI", "https://live-open.biliapi.com", patience.answer)
        self._access_id = plain_key(access.access_id, "The access key")
        self._secret = plain_key(access.secret, "The secret").encode()
        self._code = plain_key(access.code, "The identity code")
        self._app_id = access.app_id
        self._first_retry = patience.first_retry

    async def start(self) -> Session:
        data = await self._call("start", code=self._code, app_id=self._app_id)
        session = decoded(data, Session)
        if not (session and session.websocket_info.wss_link):
            raise Dropped("the server's answer is not understood")
        return session

    async def keep(self, session: Session) -> None:
        """A session outlives two missed heartbeats, so only its expiry is a failure."""
        try:
            if session.game_info.game_id:
                await self._call("heartbeat", game_id=session.game_info.game_id)
        except Dropped as error:
            if isinstance(error, Declined) and error.has_expired:
                raise

    async def end(self, session: Session) -> None:
        with suppress(DaziError):  # It then expires by itself.
            if session.game_info.game_id:
                await self._call("end", app_id=self._app_id, game_id=session.game_info.game_id)

    async def _call(self, action: str, **fields: object) -> Raw:
        body = json.dumps(fields).encode()
        answer = await self.ask("POST", f"/v2/app/{action}", data=body, headers=self._signed(body))
        reply = answer.read(_Reply)
        if reply.code in _REFUSALS:
            raise Refused(_REFUSALS[reply.code])
        if reply.code:
            raise Declined(reply.code, self._first_retry)
        return reply.data

    def _signed(self, body: bytes) -> dict[str, str]:
        headers = {
            "x-bili-accesskeyid": self._access_id,
            "x-bili-content-md5": hashlib.md5(body, usedforsecurity=False).hexdigest(),
            "x-bili-signature-method": "HMAC-SHA256",
            "x-bili-signature-nonce": uuid.uuid4().hex,
            "x-bili-signature-version": "1.0",
            "x-bili-timestamp": str(int(time.time())),
        }
        signed = "\n".join(f"{name}:{value}" for name, value in headers.items())
        return headers | {
            "Authorization": hmac.digest(self._secret, signed.encode(), "sha256").hex(),
            "Accept": "application/json",
            "Content-Type": "application/json",
        }
