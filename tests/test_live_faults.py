"""What all live sources and stage links share: faults, sleep, and the guards of local servers."""

import asyncio
import gzip
import socket
import time
from contextlib import ExitStack

import aiohttp
import psutil
import pytest
from chat_services import QUICK, Seen, free_port, watching
from stage_rig import FakeObs, rig_fixture, until  # noqa: F401
from virtual_time import run_virtually

from dazi.chat.bridge import BridgeChat
from dazi.chat.comment import Comment, Removal
from dazi.chat.live import Alive, Arrival, Dropped, LiveChat
from dazi.chat.setup import bridge_url
from dazi.clock import Clock
from dazi.events import Caption, Problem
from dazi.local_server import MOST_CLIENTS
from dazi.log import log_files
from dazi.settings import data_folder
from dazi.settings.chat import ChatChoices
from dazi.stage.obs import Obs
from dazi.stage.overlay import overlay_url
from dazi.stage.overlay_server import Overlay

EPOCH = 2e9


class Scripted(LiveChat):
    """Each link follows the next script: signals, seconds to wait, errors and calls."""

    def __init__(self, *scripts):
        super().__init__("chat", "test", None)
        self.scripts = iter(scripts)

    async def _connection(self):
        for step in next(self.scripts):
            if isinstance(step, Exception):
                raise step
            if isinstance(step, int):
                await asyncio.sleep(step)
            elif signal := step() if callable(step) else step:
                yield signal


def says(text, sent_at=0, **more):
    return Arrival(Comment(0, "ann", text, text, **more), sent_at)


def read_until(text, source):
    async def watch():
        seen = Seen(None)
        async for item in source.read(Clock()):
            seen.append(item)
            if text in seen.texts:
                break
        return seen

    return run_virtually(watch())


@pytest.mark.parametrize(
    "fault",
    [[], [Dropped("no answer")], [Alive(), 3600], [3600], [Alive(), KeyError("secret-word")]],
    ids=["closes", "drops", "goes dead", "never opens", "throws"],
)
def test_each_outage_is_told_once_and_the_source_comes_back(fault):
    steady = [Alive(), says("between"), *[20, Alive()] * 5]
    seen = read_until(
        "back", Scripted(*[fault] * 12, steady, *[fault] * 12, [Alive(), says("back")])
    )
    assert seen.texts == ["between", "back"]
    assert len(seen.of(Problem)) == 2
    assert seen.states[-1] == "connected"
    assert "secret" not in repr(seen)


@pytest.mark.parametrize("link_survives", [True, False])
@pytest.mark.parametrize("clock_is_off_by", [0, 7200])
def test_after_a_sleep_old_talk_is_left_out(monkeypatch, link_survives, clock_is_off_by):
    slept = []

    def now():
        return EPOCH + asyncio.get_running_loop().time() + sum(slept)

    monkeypatch.setattr(time, "time", lambda: now() + clock_is_off_by)
    before = [Alive(), says("before", EPOCH), lambda: slept.append(3600)]
    after = [
        *(Alive(), says("old", EPOCH + 5), says("undated"), says("paid", EPOCH + 6, amount=5)),
        *(Arrival(Removal("deleted", id="before")), 10, Alive(), lambda: says("new", now())),
    ]
    seen = read_until("new", Scripted(before + after) if link_survives else Scripted(before, after))
    assert seen.texts == ["before", "paid", "new"]
    assert len(seen.of(Removal)) == 1


@pytest.mark.parametrize("jump", [-1e8, 1e8])
def test_chat_goes_on_after_the_clock_jumps(monkeypatch, jump):
    clock = [EPOCH]
    monkeypatch.setattr(time, "time", lambda: sum(clock))
    script = [Alive(), lambda: clock.append(jump), Alive(), 6, Alive(), says("on", EPOCH + 6)]
    assert read_until("on", Scripted(script)).states == ["connecting", "connected"]


def test_a_link_that_throws_is_told_once_and_tried_again(rig, monkeypatch):
    work, failures = Obs._work, [RuntimeError("secret-word")] * 5

    async def flaky(self):
        if failures:
            raise failures.pop()
        await work(self)

    monkeypatch.setattr(Obs, "_work", flaky)
    rig.start(obs_follow=True, obs_port=rig.serve(FakeObs(is_live=True)).port)
    until(lambda: rig.on_air)
    assert rig.problems == ["OBS failed with an unexpected RuntimeError. Dazi goes on."]
    log = log_files()[1].read_text("utf-8")
    assert ("in flaky" in log, "secret" in log) == (True, False)


def test_an_output_that_throws_on_an_event_stops_no_other(rig, monkeypatch):
    monkeypatch.setattr(Overlay, "__call__", lambda *_: 1 / 0)
    obs = rig.serve(FakeObs(is_live=True))
    choices = {"obs_captions": True, "obs_follow": True, "obs_port": obs.port}
    rig.start(overlay=True, overlay_port=free_port(), **choices)
    until(lambda: rig.on_air)
    rig.send(Caption("Hello", 30), Caption("there.", 30))
    until(lambda: obs.captions)
    assert len(rig.problems) == 1


@pytest.fixture(params=["overlay", "bridge"])
def server(request, rig):
    """The port and the address of one of Dazi's own servers. Its token file had been emptied."""
    data_folder().mkdir()
    (data_folder() / f"{request.param}.token").write_text("\n")
    port = free_port()
    if request.param == "overlay":
        rig.start(overlay=True, overlay_port=port)
        rig.reaches("serving")
        yield port, overlay_url(rig.choices)
        return
    reading = watching(BridgeChat(port, QUICK))
    rig.call(rig.call(reading.__aenter__()).until_state("connected"))
    yield port, bridge_url(ChatChoices(bridge_port=port))
    rig.call(reading.__aexit__(None, None, None))


async def status_of(url, method="GET", **request):
    async with aiohttp.request(method, url, **request) as response:
        return response.status


def sockets_on(port, state):
    own = psutil.Process().net_connections("tcp")
    return [one.laddr.ip for one in own if one.laddr.port == port and one.status == state]


def test_a_server_is_on_loopback_needs_its_token_and_never_logs_it(rig, server, caplog):
    port, url = server
    token = url.split("/")[3]
    assert sockets_on(port, psutil.CONN_LISTEN) == ["127.0.0.1"]
    assert rig.call(status_of(f"http://127.0.0.1:{port}/")) == 403
    with socket.create_connection(("127.0.0.1", port), timeout=20) as client:
        client.sendall(f"GET /{token}/ HTTP/9.9.9\r\n\r\n".encode())
        assert b" 400 " in client.recv(100)
    assert len(token) >= 16
    assert token not in caplog.text


def test_idle_clients_are_bounded_and_keep_nobody_out(rig, server):
    port, url = server
    with ExitStack() as clients:
        for _ in range(MOST_CLIENTS + 30):
            clients.enter_context(socket.create_connection(("127.0.0.1", port), timeout=20))
        for _ in range(2):
            assert rig.call(status_of(url)) in (200, 405)
        until(lambda: len(sockets_on(port, psutil.CONN_ESTABLISHED)) <= MOST_CLIENTS)


def test_a_large_or_packed_body_is_refused(rig, server):
    packed = gzip.compress(b'{"chatmessage": "hi"}')
    for request in ({"data": bytes(2_100_000)}, {"data": packed}):
        headers = {"Content-Encoding": "gzip"} if request["data"] is packed else {}
        assert rig.call(status_of(server[1], "POST", headers=headers, **request)) >= 400


def test_the_overlays_pages_are_bounded_and_outlast_idle_clients(rig):
    rig.start(overlay=True, overlay_port=(port := free_port()))
    rig.reaches("serving")
    live = f"{overlay_url(rig.choices)}live"

    async def crowd():
        async with aiohttp.ClientSession() as session, asyncio.timeout(20):
            pages = [await session.ws_connect(live) for _ in range(16)]
            with pytest.raises(aiohttp.WSServerHandshakeError, match="503"):
                await session.ws_connect(live)
            idle = [await asyncio.open_connection("127.0.0.1", port) for _ in range(80)]
            assert await idle[0][0].read() == b""
            rig._stage(Caption("Still here.", 30))
            while "Still" not in str(await pages[0].receive_json()):
                pass
            for _, writer in idle:
                writer.close()

    rig.call(crowd())
