"""Runs a stage on a thread of its own, beside stand-ins for the programs that it drives."""

import asyncio
import base64
import hashlib
import socket
import threading
import time

import pytest
from aiohttp import web

from dazi.events import Problem, Said, Sounded, Status
from dazi.settings.stage import StageChoices
from dazi.stage.stage import Stage


def until(condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.005)
    return result


def said(interrupted=False):
    return Said("", "neutral", None, "generated", 0, 1, interrupted, {})


def sound(level=0.5, seconds=0.02, rate=16_000):
    return Sounded(level, bytes(2 * round(seconds * rate)), rate)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        return taken.getsockname()[1]


class Rig:
    def __init__(self):
        self.reports, self.on_air = [], []
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self._running = None
        self._servers = []

    def call(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result(30)

    def start(self, **choices):
        async def start():
            self._running = asyncio.create_task(self._stage.run())

        self.reports.clear()
        self.choices = StageChoices(**choices)
        self._stage = Stage(self.choices, self.reports.append, self.on_air.append)
        self.call(start())

    def stop(self):
        async def stop():
            assert self._running.cancel(), "the stage ended by itself"
            await asyncio.wait([self._running])

        if self._running:
            self.call(stop())
            self._running = None

    def send(self, *events):
        async def send():
            for event in events:
                self._stage(event)

        self.call(send())

    def serve(self, stand_in):
        async def serve():
            app = web.Application()
            app.router.add_get("/", stand_in.handle)
            self._servers.append(runner := web.AppRunner(app, shutdown_timeout=0.1))
            await runner.setup()
            await web.TCPSite(runner, "127.0.0.1", 0).start()
            stand_in.port = runner.addresses[0][1]

        self.call(serve())
        return stand_in

    def close(self):
        self.stop()
        for server in self._servers:
            self.call(server.cleanup())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    @property
    def states(self):
        return [event.state for event in self.reports if isinstance(event, Status)]

    @property
    def problems(self):
        return [event.message for event in self.reports if isinstance(event, Problem)]

    def reaches(self, state, times=1):
        until(lambda: self.states.count(state) >= times)


class StandIn:
    is_up = True
    connections = 0

    async def handle(self, request):
        if not self.is_up:
            raise web.HTTPServiceUnavailable
        self.socket = client = web.WebSocketResponse()
        self._transport = request.transport
        await client.prepare(request)
        self.connections += 1
        await self.talk(client)
        return client

    async def drop(self):
        self._transport.abort()

    async def go_deaf(self):
        self._transport.pause_reading()


class FakeObs(StandIn):
    """obs-websocket 5, from its protocol document."""

    def __init__(self, password="", is_live=False):
        self.password, self.is_live = password, is_live
        self.captions, self.refused = [], []
        self.not_ready = 0

    async def talk(self, client):
        lock = {"salt": "c2FsdA==", "challenge": f"challenge{self.connections}"}
        hello = {"obsWebSocketVersion": "5.5.2", "rpcVersion": 1}
        await client.send_json(
            {"op": 0, "d": hello | {"authentication": lock} if self.password else hello}
        )
        async for message in client:
            op, data = message.json()["op"], message.json()["d"]
            if op == 1:
                secret = self.password.encode()
                for part in lock.values():
                    secret = base64.b64encode(hashlib.sha256(secret + part.encode()).digest())
                if self.password and data.get("authentication") != secret.decode():
                    await client.close(code=4009, message=b"Authentication failed.")
                    return
                self._subscriptions = data["eventSubscriptions"]
                await client.send_json({"op": 2, "d": {"negotiatedRpcVersion": data["rpcVersion"]}})
            elif op == 6:
                code, result = self._answer(data["requestType"], data.get("requestData"))
                echo = {key: data[key] for key in ("requestType", "requestId")}
                status = {"requestStatus": {"result": code == 100, "code": code}}
                await client.send_json({"op": 7, "d": echo | status | result})

    def _answer(self, kind, data):
        if self.not_ready:
            self.not_ready -= 1
            return 207, {}
        if kind == "GetStreamStatus":
            return 100, {"responseData": {"outputActive": self.is_live}}
        assert kind == "SendStreamCaption"
        (self.captions if self.is_live else self.refused).append(data["captionText"])
        return 100 if self.is_live else 501, {}

    async def announce(self, *states):
        for state in states:
            self.is_live = state in ("STARTED", "RECONNECTED")
            data = {"outputActive": self.is_live, "outputState": f"OBS_WEBSOCKET_OUTPUT_{state}"}
            event = {"eventType": "StreamStateChanged", "eventIntent": 64, "eventData": data}
            if self._subscriptions & 64:
                await self.socket.send_json({"op": 5, "d": event})


class FakeVTubeStudio(StandIn):
    """VTube Studio's public API, from its README."""

    def __init__(self, *expressions):
        self.expressions = {f"{name}.exp3.json": False for name in expressions}
        self.tokens, self.injected, self.pressed = [], [], []
        self.popups = 0
        self.decision = "allow"
        self.is_frozen = False

    @property
    def worn(self):
        return [file.split(".")[0] for file, is_active in self.expressions.items() if is_active]

    async def talk(self, client):
        self._is_authenticated = False
        async for message in client:
            request = message.json()
            assert (request["apiName"], request["apiVersion"]) == ("VTubeStudioPublicAPI", "1.0")
            if self.is_frozen:
                continue
            data = await self._answer(request["messageType"], request["data"])
            kind = request["messageType"].replace("Request", "Response")
            kind = "APIError" if "errorID" in data else kind
            await client.send_json(request | {"messageType": kind, "data": data})

    async def _answer(self, kind, data):
        if kind.startswith("Authentication"):
            assert all(3 <= len(data[key]) <= 32 for key in ("pluginName", "pluginDeveloper"))
        if kind == "AuthenticationTokenRequest":
            self.popups += 1
            await asyncio.to_thread(until, lambda: self.decision)
            if self.decision == "deny":
                return {"errorID": 50, "message": "User has denied API access for your plugin."}
            self.tokens.append(f"secret-{self.popups}")
            return {"authenticationToken": self.tokens[-1]}
        if kind == "AuthenticationRequest":
            self._is_authenticated = data["authenticationToken"] in self.tokens
            return {"authenticated": self._is_authenticated}
        if not (self._is_authenticated and self.tokens):
            return {"errorID": 8, "message": "Not authenticated."}
        match kind:
            case "InjectParameterDataRequest":
                values = {each["id"]: each["value"] for each in data["parameterValues"]}
                if unknown := values.keys() - {"MouthOpen", "MouthSmile"}:
                    return {"errorID": 453, "message": f"Parameter {unknown.pop()} not found."}
                self.injected.append(values)
            case "ExpressionStateRequest":
                files = self.expressions.items()
                return {"expressions": [{"file": file, "active": on} for file, on in files]}
            case "ExpressionActivationRequest":
                assert data["expressionFile"] in self.expressions
                self.expressions[data["expressionFile"]] = data["active"]
            case "HotkeysInCurrentModelRequest":
                return {"availableHotkeys": [{"name": "Jump", "hotkeyID": "a1b2"}]}
            case "HotkeyTriggerRequest":
                self.pressed.append(data["hotkeyID"])
            case _:
                return {"errorID": 7, "message": "Unknown request type."}
        return {}


@pytest.fixture(name="rig")
def rig_fixture(monkeypatch):
    """Retries come quickly, and secrets go to a dictionary in place of the keyring."""
    rig = Rig()
    rig.keyring = keyring = {}
    monkeypatch.setattr("dazi.stage.part.FIRST_RETRY", 0.02)
    monkeypatch.setattr("dazi.stage.part.LONGEST_RETRY", 0.1)
    monkeypatch.setattr("keyring.get_password", lambda _, name: keyring.get(name))
    monkeypatch.setattr("keyring.set_password", lambda _, name, key: keyring.update({name: key}))
    yield rig
    rig.close()
