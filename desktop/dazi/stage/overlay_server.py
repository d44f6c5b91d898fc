"""Serves the overlay's page, and tells each open copy of it what to show."""

import asyncio
import contextlib
import hashlib
import secrets
import time
from collections import deque
from dataclasses import dataclass, field
from typing import Any

import regex
from aiohttp import web
from aiohttp.typedefs import Handler

from dazi.errors import DaziError, explain
from dazi.events import Emit, Event, Sounded
from dazi.keys import local_token
from dazi.local_server import serving
from dazi.settings.stage import StageChoices
from dazi.stage.avatar import POSES, Face, Pose, open_avatar
from dazi.stage.face import is_cut
from dazi.stage.overlay import HOST
from dazi.stage.part import Bell, Part, Refused, until_one_ends
from dazi.stage.picture_set import Picture
from dazi.stage.scene import Scene, Words
from dazi_assets import OVERLAY
from dazi_models.text import join

# Named here, since Windows takes these types from a registry that other programs change.
_FILES = {
    "": ("index.html", "text/html"),
    "overlay.css": ("overlay.css", "text/css"),
    "overlay.js": ("overlay.js", "text/javascript"),
    "voice.js": ("voice.js", "text/javascript"),
    "wait.js": ("wait.js", "text/javascript"),
}
_HEADERS = {
    # OBS adds its custom CSS as an inline style, and that may name a web font.
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; connect-src 'self'; "
    "img-src 'self' data:; style-src 'self' 'unsafe-inline' https:; font-src https: data:; "
    "base-uri 'none'; form-action 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_MOST_PAGES = 16
_LONGEST_CAPTION = 100  # Bytes of UTF-8, which weighs Chinese about as the screen does.
_WORD_END = regex.compile(r"\S(?=\s)|(?:\p{Han}\p{P}*)|$")
_HUSH = b""


@dataclass(eq=False)
class _Page:
    connection: web.RequestHandler
    wants_voice: bool
    bell: Bell = field(default_factory=Bell)
    sounds: deque[bytes] = field(default_factory=lambda: deque(maxlen=25))
    """Each is the rate in 4 bytes and then the samples, or `_HUSH`."""


class Overlay(Part):
    name = "overlay"

    def __init__(self, choices: StageChoices, report: Emit) -> None:
        super().__init__(report)
        self._choices = choices
        self._face = Face()
        self._scene = Scene()
        self._pages: set[_Page] = set()
        self._token = ""
        self._files: dict[str, Picture] = {}
        self._pictures: dict[Pose, str] = {}

    def __call__(self, event: Event) -> None:
        self._face(event)
        self._scene(event)
        for page in self._pages:
            if page.wants_voice and is_cut(event):
                page.sounds.clear()
                page.sounds.append(_HUSH)
            elif page.wants_voice and isinstance(event, Sounded) and event.pcm:
                page.sounds.append(event.rate.to_bytes(4, "little") + event.pcm)
            page.bell.ring()

    def _advice(self) -> str:
        return (
            f"The overlay cannot use port {self._choices.overlay_port}. Close the other Dazi or "
            "the program that holds it, or choose another port."
        )

    async def _work(self) -> None:
        if not self._token:
            await self._load()
        app = web.Application(middlewares=[self._guard])
        app.router.add_get("/{token}/live", self._live)
        app.router.add_get("/{token}/{file:.*}", self._file)
        app.router.add_get("/{token}", self._add_slash)
        async with serving(app, self._choices.overlay_port, self._holds_a_page):
            self._set_state("serving")
            await asyncio.Future()

    def _holds_a_page(self, connection: web.RequestHandler) -> bool:
        return any(page.connection is connection for page in self._pages)

    async def _load(self) -> None:
        try:
            await asyncio.to_thread(self._read_files, self._choices.avatar)
        except DaziError as error:
            self._tell(f"{error} The built-in avatar is shown instead.")
            await asyncio.to_thread(self._read_files, "")

    def _read_files(self, avatar_folder: str) -> None:
        avatar = open_avatar(avatar_folder)
        pictures = {pose: avatar.picture(pose) for pose in POSES}
        paths = {p: f"avatar/{hashlib.sha256(p[0]).hexdigest()[:16]}" for p in {*pictures.values()}}
        self._pictures = {pose: paths[picture] for pose, picture in pictures.items()}
        self._files = {path: picture for picture, path in paths.items()}
        for path, (name, mime_type) in _FILES.items():
            self._files[path] = (OVERLAY / name).read_bytes(), mime_type
        try:
            self._token = local_token("overlay")
        except OSError as error:
            raise Refused(f"The overlay cannot keep its token. {explain(error)}") from error

    @web.middleware
    async def _guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        """A web page in the streamer's browser can reach loopback too, under its own name."""
        own = [f"{host}:{self._choices.overlay_port}" for host in (HOST, "localhost")]
        origin = request.headers.get("Origin", f"http://{request.host}")
        token = request.match_info.get("token", "").encode(errors="replace")
        if (
            request.host not in own
            or origin != f"http://{request.host}"
            or not secrets.compare_digest(token, self._token.encode())
        ):
            raise web.HTTPForbidden(text="Copy the overlay's address from Dazi again.")
        return await handler(request)

    async def _add_slash(self, request: web.Request) -> web.Response:
        raise web.HTTPFound(request.rel_url.with_path(f"/{self._token}/", keep_query=True))

    async def _file(self, request: web.Request) -> web.Response:
        if not (file := self._files.get(request.match_info["file"])):
            raise web.HTTPNotFound
        return web.Response(body=file[0], content_type=file[1], headers=_HEADERS)

    async def _live(self, request: web.Request) -> web.WebSocketResponse:
        if len(self._pages) >= _MOST_PAGES:
            raise web.HTTPServiceUnavailable
        socket = web.WebSocketResponse(heartbeat=30, compress=False, max_msg_size=1024)
        page = _Page(request.protocol, self._choices.overlay_audio and "voice" in request.query)
        self._pages.add(page)
        try:
            await socket.prepare(request)
            with contextlib.suppress(ConnectionError):
                await until_one_ends(socket.receive(), self._feed(page, socket))
        finally:
            self._pages.remove(page)
        return socket

    async def _feed(self, page: _Page, socket: web.WebSocketResponse) -> None:
        await socket.send_json({"setup": self._setup()})
        sent: dict[str, Any] = {}
        while True:
            while page.sounds:
                await socket.send_bytes(page.sounds.popleft())
            now = time.monotonic()
            state = self._state_at(now)
            if changes := {key: value for key, value in state.items() if sent.get(key) != value}:
                await socket.send_json(changes)
            sent = state
            await page.bell.wait(min(self._face.still_for(now), self._scene.still_for(now)))

    def _setup(self) -> dict[str, Any]:
        choices = self._choices
        parts = {
            "avatar": choices.overlay_avatar,
            "captions": choices.overlay_captions,
            "comment": choices.overlay_comment,
        }
        return {
            "theme": choices.overlay_theme,
            "side": choices.overlay_side,
            "show": [part for part, is_shown in parts.items() if is_shown],
            "pictures": list(dict.fromkeys(self._pictures.values())),  # The first is at rest.
        }

    def _state_at(self, now: float) -> dict[str, Any]:
        pose, words = self._face.pose(now), self._scene.words(now)
        return {
            "pose": {"picture": self._pictures[pose], "emotion": pose.emotion, "mouth": pose.mouth},
            "comment": {"author": words.author, "text": words.comment},
            "caption": _caption(words),
        }


def _caption(words: Words) -> dict[str, str]:
    """Clauses gather until the bubble is full. The voice has reached the end of `said`."""
    text = ""
    for clause in words.clauses:
        longer = join([text, clause])
        text = longer if len(longer.encode()) <= _LONGEST_CAPTION else join([clause])
    unplayed = (1 - words.share) * len(words.clauses[-1]) if words.clauses else 0
    reached = _WORD_END.search(text, max(0, int(len(text) - unplayed)))
    end = reached.end() if reached else len(text)
    return {"said": text[:end], "ahead": text[end:]}
