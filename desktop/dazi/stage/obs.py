"""obs-websocket 5: follow the stream's start and stop, and send closed captions."""

import asyncio
import base64
import hashlib
import time
from collections.abc import Callable
from typing import Any

from dazi.errors import DaziError
from dazi.events import Emit, Event
from dazi.keys import read_key
from dazi.settings.stage import StageChoices
from dazi.stage import link
from dazi.stage.closed_captions import closed_caption
from dazi.stage.link import Closed, Link, open_link
from dazi.stage.part import Bell, Part, Refused, until_one_ends
from dazi.stage.scene import Scene
from dazi_models.text import main_language

_IDENTIFY, _IDENTIFIED, _REQUEST = 1, 2, 6
_OUTPUT_EVENTS = 64
_WRONG_PASSWORD, _KICKED = 4009, 4011
_IS_LIVE = {"OBS_WEBSOCKET_OUTPUT_STARTED": True, "OBS_WEBSOCKET_OUTPUT_STOPPED": False}
_WHERE = "Tools > WebSocket Server Settings in OBS"


async def check_obs(choices: StageChoices, password: str) -> None:
    """Raises DaziError unless OBS lets Dazi in."""
    try:
        async with open_link(choices.obs_host, choices.obs_port) as obs:
            await _identify(obs, password)
    except OSError as error:
        raise DaziError(_unreachable(choices)) from error


class Obs(Part):
    name = "OBS"

    def __init__(self, choices: StageChoices, report: Emit, on_air: Callable[[bool], None]) -> None:
        super().__init__(report)
        self._choices = choices
        self._on_air = on_air
        self._scene = Scene()
        self._bell = Bell()
        self._password: str | None = None
        self._is_live = False

    def __call__(self, event: Event) -> None:
        if self._choices.obs_captions:
            self._scene(event)
            self._bell.ring()

    def _advice(self) -> str:
        return _unreachable(self._choices)

    async def _work(self) -> None:
        if self._password is None:
            self._password = await asyncio.to_thread(read_key, "obs")
        async with open_link(self._choices.obs_host, self._choices.obs_port) as obs:
            await _identify(obs, self._password)
            self._set_state("connected")
            await until_one_ends(self._follow(obs), self._send_captions(obs))

    async def _follow(self, obs: Link) -> None:
        await _request(obs, "GetStreamStatus")
        while True:
            _, message = await _receive(obs)
            match message:
                case {"eventType": "StreamStateChanged", "eventData": {"outputState": state}}:
                    # While OBS reconnects to the platform, the show goes on.
                    self._set_live(_IS_LIVE.get(state, self._is_live))
                case {"responseData": {"outputActive": is_live}}:
                    self._set_live(is_live)
                case {"requestType": "GetStreamStatus", "requestStatus": {"result": False}}:
                    await asyncio.sleep(0.5)  # OBS is still starting.
                    await _request(obs, "GetStreamStatus")

    def _set_live(self, is_live: bool) -> None:
        if is_live != self._is_live:
            self._is_live = is_live
            self._bell.ring()
            if self._choices.obs_follow:
                self._on_air(is_live)

    async def _send_captions(self, obs: Link) -> None:
        sent = ""
        while True:
            now = time.monotonic()
            words = self._scene.words(now)
            clause = words.clauses[-1] if words.clauses and self._is_live else ""
            if main_language(clause) == "zh":
                self._tell("Closed captions in OBS cannot carry Chinese. The overlay's can.")
                clause = ""
            caption = closed_caption(clause, words.share)
            if caption != sent and self._is_live:
                await _request(obs, "SendStreamCaption", captionText=caption)
            sent = caption
            await self._bell.wait(self._scene.still_for(now))


async def _identify(obs: Link, password: str) -> None:
    async with asyncio.timeout(link.ANSWER_WITHIN):
        _, hello = await _receive(obs)
        identity: dict[str, Any] = {"rpcVersion": 1, "eventSubscriptions": _OUTPUT_EVENTS}
        if lock := hello.get("authentication"):
            if not password:
                raise Refused(f"OBS asks for a password. Copy it from {_WHERE}.")
            identity["authentication"] = _hash(_hash(password + lock["salt"]) + lock["challenge"])
        await obs.send({"op": _IDENTIFY, "d": identity})
        if (await _receive(obs))[0] != _IDENTIFIED:
            raise ConnectionRefusedError


async def _receive(obs: Link) -> tuple[int, dict[str, Any]]:
    try:
        message = await obs.receive()
    except Closed as closed:
        if closed.code == _WRONG_PASSWORD:
            raise Refused(f"OBS refused the password. Copy it again from {_WHERE}.") from closed
        if closed.code == _KICKED:  # The protocol forbids coming back unasked.
            raise Refused(f"Dazi was disconnected under {_WHERE}.") from closed
        raise
    return message["op"], dict(message["d"])


async def _request(obs: Link, kind: str, **data: str) -> None:
    request = {"requestType": kind, "requestId": kind, "requestData": data}
    await obs.send({"op": _REQUEST, "d": request})


def _hash(text: str) -> str:
    return base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()


def _unreachable(choices: StageChoices) -> str:
    return (
        f"Cannot reach OBS at {choices.obs_host}:{choices.obs_port}. Start OBS, and enable the "
        f"server under {_WHERE}."
    )
