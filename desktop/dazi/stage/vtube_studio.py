"""VTube Studio's plugin API: move a Live2D model's mouth, and set its expression."""

import asyncio
import contextlib
import itertools
import time
from typing import Any

from dazi.errors import DaziError
from dazi.events import Emit, Event
from dazi.keys import read_key, save_key
from dazi.settings.stage import StageChoices
from dazi.stage import link
from dazi.stage.face import Face
from dazi.stage.link import Link, open_link
from dazi.stage.part import Bell, Part, Refused, until_one_ends
from dazi.stage.pose_names import read_name

_PLUGIN = {"pluginName": "Dazi", "pluginDeveloper": "Dazi"}
_DENIED = 50
_RESEND_EVERY = 0.5  # VTube Studio takes a parameter back after a second.
_SMILES = {"happy": 0.9, "amused": 1.0, "sad": 0.0, "surprised": 0.4, "grumpy": 0.1}


class _ApiError(ConnectionError):
    def __init__(self, details: dict[str, Any]) -> None:
        super().__init__(str(details.get("message"))[:200])
        self.id = details["errorID"]


class _Api:
    """Pairs each request with its answer, while `listen` runs."""

    def __init__(self, studio: Link) -> None:
        self._studio = studio
        self._ids = map(str, itertools.count())
        self._waiting: dict[str, asyncio.Future[Any]] = {}

    async def listen(self) -> None:
        while True:
            message = await self._studio.receive()
            answer = self._waiting.get(message["requestID"])
            if answer and not answer.done():
                answer.set_result(message)

    async def ask(self, kind: str, **data: Any) -> Any:
        request_id = next(self._ids)
        self._waiting[request_id] = answer = asyncio.get_running_loop().create_future()
        waits_for_user = kind == "AuthenticationTokenRequest"
        try:
            async with asyncio.timeout(None if waits_for_user else link.ANSWER_WITHIN):
                await self.send(kind, request_id, data)
                message = await answer
        finally:
            del self._waiting[request_id]
        if message["messageType"] == "APIError":
            raise _ApiError(message["data"])
        return message["data"]

    async def send(self, kind: str, request_id: str, data: dict[str, Any]) -> None:
        api = {"apiName": "VTubeStudioPublicAPI", "apiVersion": "1.0"}
        await self._studio.send({**api, "requestID": request_id, "messageType": kind, "data": data})


class VTubeStudio(Part):
    name = "VTube Studio"

    def __init__(self, choices: StageChoices, report: Emit) -> None:
        super().__init__(report)
        self._choices = choices
        self._expressions: dict[str, str] = dict(choices.vtube_studio_expressions.items())
        self._face = Face()
        self._bell = Bell()
        self._token: str | None = None
        self._worn = ""  # The expression's file. It outlasts a connection, as it does on the model.

    def __call__(self, event: Event) -> None:
        self._face(event)
        self._bell.ring()

    def _advice(self) -> str:
        choices = self._choices
        return (
            f"Cannot reach VTube Studio at {choices.vtube_studio_host}:{choices.vtube_studio_port}."
            ' Start it, and turn on "Start API" in its settings.'
        )

    async def _work(self) -> None:
        choices = self._choices
        async with open_link(choices.vtube_studio_host, choices.vtube_studio_port) as studio:
            api = _Api(studio)
            try:
                await until_one_ends(api.listen(), self._perform(api))
            except asyncio.CancelledError:
                if self._worn:  # Or the model would keep this face after Dazi has gone.
                    with contextlib.suppress(OSError):
                        off = {"expressionFile": self._worn, "active": False}
                        await api.send("ExpressionActivationRequest", "last", off)
                raise

    async def _perform(self, api: _Api) -> None:
        await self._log_in(api)
        self._set_state("connected")
        shown, was_moving = "", False
        while True:
            now = time.monotonic()
            emotion, level = self._face.pose(now).emotion, self._face.level(now)
            is_moving = level > 0 or emotion != "neutral"
            try:
                if emotion != shown:
                    shown = emotion
                    await self._express(api, emotion)
                if is_moving or was_moving:  # At rest, the model is left to its own animation.
                    was_moving = is_moving
                    await self._move(api, level, emotion)
            except _ApiError as error:
                if error.id < _DENIED:  # The API was turned off, or the token revoked.
                    raise
                self._tell(f"VTube Studio cannot move the model: {error}")
            rest = self._face.still_for(now) - (time.monotonic() - now)
            await self._bell.wait(min(rest, _RESEND_EVERY) if is_moving else rest)

    async def _log_in(self, api: _Api) -> None:
        if self._token is None:
            self._token = await asyncio.to_thread(read_key, "vtube_studio")
        if self._token and await self._is_accepted(api):
            return
        self._set_state("waiting for approval")
        try:
            granted = await api.ask("AuthenticationTokenRequest", **_PLUGIN)
        except _ApiError as error:
            if error.id != _DENIED:
                raise
            raise Refused(
                "Dazi was denied in VTube Studio. To be asked again, turn VTube Studio off and "
                "on in Dazi's settings."
            ) from error
        self._token = token = granted["authenticationToken"]
        try:
            await asyncio.to_thread(save_key, "vtube_studio", token)
        except DaziError:
            self._tell("The system's keyring is missing or locked, so VTube Studio will ask again.")
        if not await self._is_accepted(api):
            raise Refused("VTube Studio refused the token that it had just given.")

    async def _is_accepted(self, api: _Api) -> bool:
        answer = await api.ask("AuthenticationRequest", **_PLUGIN, authenticationToken=self._token)
        return bool(answer["authenticated"])

    async def _move(self, api: _Api, level: float, emotion: str) -> None:
        wanted = [
            (self._choices.vtube_studio_mouth, round(level, 3)),
            (self._choices.vtube_studio_smile, _SMILES.get(emotion)),
        ]
        values = [{"id": id, "value": value} for id, value in wanted if id and value is not None]
        if values:
            await api.ask("InjectParameterDataRequest", mode="set", parameterValues=values)

    async def _express(self, api: _Api, emotion: str) -> None:
        # Asked each time, since the streamer may have changed the model.
        expressions = (await api.ask("ExpressionStateRequest"))["expressions"]
        active = {expression["file"]: expression["active"] for expression in expressions}
        chosen = self._expressions.get(emotion)
        file = _expression_for(emotion, chosen, list(active))
        if self._worn != file and active.get(self._worn):
            await api.ask("ExpressionActivationRequest", expressionFile=self._worn, active=False)
        self._worn = file if self._worn == file or not active.get(file) else ""
        if file and not active[file]:
            await api.ask("ExpressionActivationRequest", expressionFile=file, active=True)
        elif chosen and not file:
            await self._press(api, chosen)

    async def _press(self, api: _Api, hotkey: str) -> None:
        known = (await api.ask("HotkeysInCurrentModelRequest"))["availableHotkeys"]
        for key in known:
            if hotkey.casefold() in (key["name"].casefold(), key["hotkeyID"].casefold()):
                await api.ask("HotkeyTriggerRequest", hotkeyID=key["hotkeyID"])
                return
        self._tell(f"The model in VTube Studio has no expression or hotkey named {hotkey}.")


def _expression_for(emotion: str, chosen: str | None, files: list[str]) -> str:
    """The file that the user chose, or else the one whose name best says the emotion."""
    names = {file: file.removesuffix(".exp3.json") for file in files}
    if chosen is not None:
        chosen = chosen.casefold().removesuffix(".exp3.json")
        return next((file for file in files if names[file].casefold() == chosen), "")
    read = {file: read_name(names[file]) for file in files}
    fitting = [file for file in files if read[file].emotion == emotion != "neutral"]
    return min(fitting, key=lambda file: read[file].doubt, default="")
