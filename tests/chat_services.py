"""Stand-ins for the chat services, written from their documented protocols, on loopback."""

import asyncio
import hashlib
import hmac
import json
import socket
import struct
import time
import zlib
from contextlib import aclosing, asynccontextmanager

import keyring
import pytest
from aiohttp import web
from keyring.backend import KeyringBackend

from dazi.chat.comment import Comment
from dazi.chat.live import Patience
from dazi.clock import Clock
from dazi.events import Problem, Status

QUICK = Patience(answer=2, heartbeat=0.05, first_retry=0.01, longest_retry=0.05)
HASTY = Patience(answer=0.3, heartbeat=0.1, first_retry=0.02, longest_retry=0.2)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class MemoryKeyring(KeyringBackend):
    priority = 0

    def __init__(self):
        self.saved = {}

    def get_password(self, service, name):
        return self.saved.get(name)

    def set_password(self, service, name, password):
        self.saved[name] = password

    def delete_password(self, service, name):
        del self.saved[name]


@pytest.fixture(autouse=True)
def keys(monkeypatch):
    """An empty keyring. Until a stand-in serves, each service is a closed port of this machine."""
    backend = MemoryKeyring()
    monkeypatch.setattr(keyring.core, "_keyring_backend", backend)
    for name in ("YOUTUBE", "BILIBILI", "TWITCH_API"):
        monkeypatch.setenv(f"DAZI_{name}_SERVER", f"http://127.0.0.1:{free_port()}")
    monkeypatch.setenv("DAZI_TWITCH_SERVER", f"irc://127.0.0.1:{free_port()}")
    for name in ("YOUTUBE", "TWITCH", "BILIBILI_ID", "BILIBILI_SECRET", "BILIBILI_CODE"):
        monkeypatch.delenv(f"DAZI_{name}_KEY", raising=False)
    return backend.saved


class Seen(list):
    """All that a source has yielded."""

    def __init__(self, items):
        self._items = items

    async def until(self, wanted):
        async with asyncio.timeout(30):
            while True:
                self.append(await anext(self._items))
                if wanted(self[-1]):
                    return self[-1]

    async def until_state(self, state):
        return await self.until(lambda item: isinstance(item, Status) and item.state == state)

    async def until_text(self, text):
        return await self.until(lambda item: isinstance(item, Comment) and item.text == text)

    async def until_problem(self):
        return (await self.until(lambda item: isinstance(item, Problem))).message

    async def until_over(self):
        async with asyncio.timeout(30):
            self.extend([item async for item in self._items])

    def of(self, kind):
        return [item for item in self if isinstance(item, kind)]

    @property
    def states(self):
        return [status.state for status in self.of(Status)]

    @property
    def texts(self):
        return [comment.text for comment in self.of(Comment)]


@asynccontextmanager
async def watching(source):
    async with aclosing(source.read(Clock())) as items:
        yield Seen(items)


async def eventually(condition):
    for _ in range(3000):
        if condition():
            return
        await asyncio.sleep(0.01)
    raise TimeoutError


class Service:
    variable = ""

    @asynccontextmanager
    async def serving(self, monkeypatch):
        app = web.Application()
        app.router.add_route("*", "/{path:.*}", self._handle)
        runner = web.AppRunner(app, shutdown_timeout=0.1, handler_cancellation=True)
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        self.address = f"127.0.0.1:{runner.addresses[0][1]}"
        monkeypatch.setenv(self.variable, f"http://{self.address}")
        try:
            yield self
        finally:
            await runner.cleanup()

    async def _handle(self, request):
        answer = await getattr(self, request.path.rpartition("/")[2])(request)
        if answer == "hang":
            await asyncio.Event().wait()
        if answer == "drop":
            request.transport.abort()
        return web.json_response(answer) if isinstance(answer, dict | str) else answer


class YouTube(Service):
    """Each poll gets the next of `pages`: a list of messages, a fault or a response."""

    variable = "DAZI_YOUTUBE_SERVER"
    KEY = "key-of-the-test"

    def __init__(self, *pages, interval_ms=1):
        self.pages, self.interval_ms = list(pages), interval_ms
        self.polls = []
        self.broadcasts = {"abcdefghijk": {"activeLiveChatId": "chat", "actualStartTime": "x"}}

    @staticmethod
    def error(status, reason, place="errors"):
        body = {"error": {"code": status, "message": "project 4711", place: [{"reason": reason}]}}
        return web.json_response(body, status=status)

    async def _handle(self, request):
        if request.headers.get("X-Goog-Api-Key") != self.KEY:
            return self.error(400, "API_KEY_INVALID", "details")
        return await super()._handle(request)

    async def i18nLanguages(self, request):
        return {"items": []}

    async def channels(self, request):
        found = [{"contentDetails": {"relatedPlaylists": {"uploads": "UU1"}}}]
        return {"items": found} if request.query.get("forHandle") == "@den" else {}

    async def playlistItems(self, request):
        if not self.broadcasts:
            return self.error(404, "playlistNotFound")
        return {"items": [{"contentDetails": {"videoId": video}} for video in self.broadcasts]}

    async def videos(self, request):
        asked = [video for video in request.query["id"].split(",") if video in self.broadcasts]
        return {"items": [{"liveStreamingDetails": self.broadcasts[video]} for video in asked]}

    async def messages(self, request):
        assert request.query["liveChatId"].startswith("chat")
        self.polls.append((time.monotonic(), request.query.get("pageToken")))
        page = self.pages.pop(0) if self.pages else self.error(403, "liveChatEnded")
        if not isinstance(page, list):
            return page
        token = f"after{len(self.polls)}"
        return {"items": page, "nextPageToken": token, "pollingIntervalMillis": self.interval_ms}


def packet(operation, body, version=0):
    return struct.pack(">IHHII", 16 + len(body), 16, version, operation, 0) + body


def event(command, **data):
    return packet(5, json.dumps({"cmd": f"LIVE_OPEN_PLATFORM_{command}", "data": data}).encode())


def zipped(*packets):
    return packet(5, zlib.compress(b"".join(packets)), version=2)


class Bilibili(Service):
    """Each socket is sent the next of `scripts`: frames, and perhaps "close" or "go dead"."""

    variable = "DAZI_BILIBILI_SERVER"
    KEYS = ("access-id", "access-secret", "IDENTITY")

    def __init__(self, *scripts, start_codes=(), heartbeat_codes=()):
        self.scripts = list(scripts)
        self.codes = {"start": list(start_codes), "heartbeat": list(heartbeat_codes), "end": []}
        self.calls, self.nonces, self.beats, self.game = [], set(), 0, None

    async def _handle(self, request):
        if request.method == "GET":
            return await self.socket(request)
        action, body, headers = (
            request.path.rpartition("/")[2],
            await request.read(),
            request.headers,
        )
        self.calls.append(action)
        signed = "\n".join(f"{k}:{v}" for k, v in sorted(headers.items()) if k.startswith("x-bili"))
        signature = hmac.new(self.KEYS[1].encode(), signed.encode(), hashlib.sha256).hexdigest()
        faults = {
            4001: headers["x-bili-accesskeyid"] != self.KEYS[0],
            4002: headers["Authorization"] != signature,
            4003: abs(int(headers["x-bili-timestamp"]) - time.time()) > 600,
            4004: headers["x-bili-signature-nonce"] in self.nonces,
            4012: headers["x-bili-content-md5"] != hashlib.md5(body).hexdigest(),
            7007: action == "start" and json.loads(body) != {"code": self.KEYS[2], "app_id": 12},
            7002: action == "start" and self.game is not None,
            7003: action != "start" and json.loads(body).get("game_id") != self.game,
        }
        self.nonces.add(headers["x-bili-signature-nonce"])
        code = next((code for code, is_so in faults.items() if is_so), 0)
        if code := code or (self.codes[action] and self.codes[action].pop(0)):
            return web.json_response({"code": code, "message": self.KEYS[2], "data": None})
        if action != "heartbeat":
            self.game = f"game{len(self.calls)}" if action == "start" else None
        data = {
            "game_info": {"game_id": self.game},
            "websocket_info": {"auth_body": '{"key": 1}', "wss_link": [f"ws://{self.address}/sub"]},
            "anchor_info": {"room_id": 7_000_001, "open_id": "anchor"},
        }
        return web.json_response({"code": 0, "data": data if action == "start" else {}})

    async def socket(self, request):
        await (socket := web.WebSocketResponse()).prepare(request)
        hello = await socket.receive_bytes()
        assert (struct.unpack(">I", hello[8:12]), hello[16:]) == ((7,), b'{"key": 1}')
        await socket.send_bytes(packet(8, b'{"code":0}', 1))
        script = self.scripts.pop(0) if self.scripts else []
        for frame in script:
            if frame == "close":
                return socket
            if frame != "go dead":
                await socket.send_bytes(frame)
        async for _ in socket:
            self.beats += 1
            if "go dead" not in script:
                await socket.send_bytes(packet(3, b"\0\0\0\1", 1) + b"[object Object] and more")
        return socket


class TwitchApi(Service):
    """Each message sent gets the next of `outcomes`, and then success."""

    variable = "DAZI_TWITCH_API_SERVER"

    def __init__(self, *outcomes, waits=("authorization_pending",), expires_in=30):
        self.outcomes, self.waits, self.expires_in = list(outcomes), list(waits), expires_in
        self.generation, self.has_expired = 1, False
        self.sent = []

    def _is_user(self, request, scheme):
        wanted = f"{scheme} access{self.generation}"
        return request.headers.get("Authorization") == wanted and not self.has_expired

    async def device(self, request):
        if dict(await request.post()) != {"client_id": "client1", "scopes": "user:write:chat"}:
            return web.json_response({"message": "invalid client"}, status=400)
        codes = {"device_code": "d", "user_code": "ABCD", "verification_uri": "http://127.0.0.1/a"}
        return codes | {"interval": 0.01, "expires_in": self.expires_in}

    async def token(self, request):
        form = await request.post()
        assert form["client_id"] == "client1"
        if form["grant_type"] == "refresh_token":
            if form["refresh_token"] != f"refresh{self.generation}":
                return web.json_response({"message": "Invalid refresh token"}, status=400)
            self.generation, self.has_expired = self.generation + 1, False
        elif self.waits:
            return web.json_response({"message": self.waits.pop(0)}, status=400)
        return {f"{use}_token": f"{use}{self.generation}" for use in ("access", "refresh")}

    async def validate(self, request):
        if not self._is_user(request, "OAuth"):
            return web.Response(status=401)
        account = {"client_id": "client1", "login": "maplebot", "user_id": "99"}
        return account | {"scopes": ["user:write:chat"]}

    async def users(self, request):
        return {"data": [{"id": "1"}] if request.query["login"] == "den" else []}

    async def messages(self, request):
        if not (self._is_user(request, "Bearer") and request.headers["Client-Id"] == "client1"):
            return web.Response(status=401)
        self.sent.append(await request.json() | {"at": time.monotonic()})
        return self.outcomes.pop(0) if self.outcomes else {"data": [{"is_sent": True}]}
