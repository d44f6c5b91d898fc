"""The Twitch account that Dazi writes as: logging in, and keeping its token fresh."""

import asyncio
from collections.abc import Callable
from typing import Any

from msgspec import Struct

from dazi.chat import guides
from dazi.chat.live import Dropped, Refused
from dazi.chat.web import Answer, Api, decoded, plain_key
from dazi.errors import DaziError
from dazi.keys import read_key, save_key

_SCOPE = "user:write:chat"
_DEVICE_GRANT = "urn:ietf:params:oauth:grant-type:device_code"
_SLOW_DOWN = 5  # seconds
_SAVED_WITHIN = 1
_LOG_IN = "Log in to Twitch in the window, or with `dazi connect twitch`."


class _Device(Struct):
    device_code: str
    user_code: str
    verification_uri: str
    expires_in: float
    interval: float = 5


class _Tokens(Struct):
    access_token: str
    refresh_token: str = ""


class _Failure(Struct):
    message: str = ""


class Login(Struct):
    client_id: str
    login: str
    user_id: str
    scopes: list[str] | None = None


class TwitchAccount(Api):
    def __init__(
        self, client_id: str, patience: float, warn: Callable[[str], None] | None = None
    ) -> None:
        super().__init__("TWITCH_API", "https://id.twitch.tv", patience)
        self._client_id = client_id.strip()
        self._warn = warn
        self._tokens = _Tokens("")

    async def log_in(self, show: Callable[[str, str], None]) -> None:
        """By device code. It returns when the user has agreed, and the token is saved."""
        fields = {"client_id": self._client_id, "scopes": _SCOPE}
        answer = await self.ask("POST", "/oauth2/device", data=fields)
        if 400 <= answer.status < 429:
            raise Refused(f"Twitch does not know this client id. {guides.TWITCH}")
        device, loop = answer.read(_Device), asyncio.get_running_loop()
        show(device.user_code, device.verification_uri)
        fields |= {"device_code": device.device_code, "grant_type": _DEVICE_GRANT}
        deadline, interval = loop.time() + device.expires_in, device.interval
        while loop.time() + interval < deadline:
            await asyncio.sleep(interval)
            try:
                answer = await self.ask("POST", "/oauth2/token", data=fields)
            except Dropped:
                continue
            if answer.status == 200:
                return await self._keep(answer.read(_Tokens))
            cause = (decoded(answer.body, _Failure) or _Failure()).message
            if cause == "slow_down" or answer.status == 429:
                interval += _SLOW_DOWN
            elif cause != "authorization_pending" and answer.status < 500:
                raise Refused("The login to Twitch was declined, or its code ran out.")
        raise Refused("The code ran out before it was entered at Twitch. Try again.")

    async def validate(self) -> Login:
        """Twitch asks for this at the start, and then every hour."""
        answer = await self.ask_as_user(self, "GET", "/oauth2/validate", scheme="OAuth")
        login = answer.read(Login)
        if _SCOPE not in (login.scopes or ()):
            raise Refused(f"This Twitch login may not write in chat. {_LOG_IN}")
        self._client_id = login.client_id
        return login

    async def ask_as_user(
        self, api: Api, method: str, path: str, scheme: str = "Bearer", **request: Any
    ) -> Answer:
        if not self._tokens.access_token:
            self._tokens = await _saved_tokens()
        for may_refresh in (True, False):
            token = plain_key(self._tokens.access_token, "The Twitch token")
            headers = {"Authorization": f"{scheme} {token}", "Client-Id": self._client_id}
            answer = await api.ask(method, path, headers=headers, **request)
            if answer.status != 401:
                return answer
            if may_refresh:
                await self._refresh()
        raise Refused(f"The Twitch login has lapsed. {_LOG_IN}")

    async def _refresh(self) -> None:
        """A refresh token works once, so its replacement is saved at once."""
        fields = {"grant_type": "refresh_token", "refresh_token": self._tokens.refresh_token}
        answer = await self.ask(
            "POST", "/oauth2/token", data=fields | {"client_id": self._client_id}
        )
        if 400 <= answer.status < 429:
            # Another channel's writer, or the window's test, may have spent it just now.
            await asyncio.sleep(_SAVED_WITHIN)
            self._tokens = await _saved_tokens()
            return
        tokens = answer.read(_Tokens)
        try:
            await self._keep(tokens)
        except DaziError:
            if not self._warn:
                raise
            self._warn("The renewed Twitch login was not saved, so it lasts for this stream only.")

    async def _keep(self, tokens: _Tokens) -> None:
        self._tokens = tokens
        await asyncio.to_thread(save_key, "twitch", f"{tokens.access_token} {tokens.refresh_token}")


async def _saved_tokens() -> _Tokens:
    saved = (await asyncio.to_thread(read_key, "twitch")).removeprefix("oauth:").split()
    if not saved:
        raise Refused(f"Nobody is logged in. {_LOG_IN}")
    return _Tokens(*saved[:2])
