"""Twitch chat over real sockets: ngircd, and a scripted server for what only Twitch sends."""

import asyncio
import socket
import subprocess
import time
from contextlib import aclosing, asynccontextmanager, closing
from dataclasses import replace

import pytest
from irctokens import tokenise

from dazi.chat.comment import Comment, Removal
from dazi.chat.sources import open_source
from dazi.chat.twitch import Patience, TwitchChat
from dazi.chat.twitch_lines import parse
from dazi.clock import Clock
from dazi.errors import DaziError
from dazi.events import Problem, Status

QUICK = Patience(answer=0.3, silence=0.3, first_retry=0.02, longest_retry=0.2)
SENDER = ":bo!bo@bo.tmi.twitch.tv PRIVMSG #den"
SERVER = ":tmi.twitch.tv"


@pytest.mark.parametrize(
    ("line", "item"),
    [
        (
            rf"@badges=;display-name=Bo\sB;id=m1;user-id=7 {SENDER} :hi; a=b :)",
            Comment(5, "Bo B", "hi; a=b :)", "m1", "7"),
        ),
        (f"@display-name= {SENDER} :\x01ACTION 跳舞\x01", Comment(5, "bo", "跳舞")),
        (f"@bits=50 {SENDER} :cheer50", Comment(5, "bo", "cheer50", kind="bits", amount=50)),
        (f"@reply-parent-msg-id=m1 {SENDER} :@Al ok", Comment(5, "bo", "@Al ok", reply_to="m1")),
        (
            f"@login=al;msg-id=raid;msg-param-viewerCount=9 {SERVER} USERNOTICE #den",
            Comment(5, "al", "", kind="raid", amount=9),
        ),
        (f"@msg-id=subgift;msg-param-community-gift-id=1 {SERVER} USERNOTICE #den", None),
        (f"@msg-id=announcement {SERVER} USERNOTICE #den :hello", None),
        (f"@room-id=;target-msg-id=m1 {SERVER} CLEARMSG #den :x", Removal("deleted", id="m1")),
        (f"@target-user-id=7 {SERVER} CLEARCHAT #den :bo", Removal("banned", viewer="7")),
        (
            f"@ban-duration=5;target-user-id=7 {SERVER} CLEARCHAT #den :bo",
            Removal("timed out", viewer="7"),
        ),
        (f"@room-id=1 {SERVER} CLEARCHAT #den", Removal("chat cleared")),
        (f"{SERVER} SOMETHINGNEW", None),
    ],
)
def test_tagged_lines(line, item):
    expected = replace(item, platform="twitch") if isinstance(item, Comment) else item
    assert parse(tokenise(line), 5) == expected


@pytest.mark.parametrize(
    "text",
    ["twitch:Den", " Twitch:#den", "https://www.twitch.tv/Den?x=1", "twitch.tv/popout/den/chat"],
)
def test_a_channel_as_people_paste_it(text):
    assert open_source(text).name == "twitch:den"


@pytest.mark.parametrize("text", ["twitch:", "twitch:a\r\nJOIN #b", "https://twitch.tv/videos/1"])
def test_what_is_no_channel_is_refused(text):
    with pytest.raises(DaziError, match="not a chat"):
        open_source(text)


async def until(items, wanted):
    async with asyncio.timeout(30):
        while not wanted(item := await anext(items)):
            pass
    return item


def state(name):
    return lambda item: isinstance(item, Status) and item.state == name


class Ngircd:
    def __init__(self, program, folder):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        config = folder / "ngircd.conf"
        config.write_text(
            f"[Global]\nName=irc.test\nInfo=test\nListen=127.0.0.1\nPorts={self.port}\n"
            "MotdPhrase=hello\n[Limits]\nMaxNickLength=30\nMaxPenaltyTime=0\n"
            "[Options]\nDNS=no\nIdent=no\nPAM=no\n"
        )
        self.command = [program, "--nodaemon", "--config", config]

    def start(self):
        self.process = subprocess.Popen(self.command, stdout=subprocess.DEVNULL)

    def stop(self):
        self.process.kill()
        self.process.wait()

    async def say(self, text):
        reader, writer = await asyncio.open_connection("127.0.0.1", self.port)
        with closing(writer):
            writer.write(b"NICK ann\r\nUSER ann 0 * :ann\r\n")
            await reader.readuntil(b" 001 ")
            writer.write(f"JOIN #den\r\nPRIVMSG #den :{text}\r\nQUIT\r\n".encode())
            await reader.read()


def test_a_real_irc_server_that_restarts(program, tmp_path, monkeypatch):
    server = Ngircd(program("ngircd"), tmp_path)
    monkeypatch.setenv("DAZI_TWITCH_SERVER", f"irc://127.0.0.1:{server.port}")

    async def watch():
        patience = Patience(first_retry=0.1, longest_retry=0.5)
        async with aclosing(TwitchChat("Den", patience).read(Clock())) as items:
            for text in ("first 你好", "after the restart"):
                server.start()
                await until(items, state("connected"))
                await server.say(text)
                comment = await until(items, lambda item: isinstance(item, Comment))
                assert (comment.author, comment.text) == ("ann", text)
                server.stop()
                await until(items, state("reconnecting"))

    try:
        asyncio.run(watch())
    finally:
        server.stop()


@asynccontextmanager
async def scripted(monkeypatch, *scripts):
    """Each connection is sent the next script, and then nothing."""
    received, connected_at = bytearray(), []

    async def serve(reader, writer):
        with closing(writer):
            writer.write(scripts[min(len(connected_at), len(scripts) - 1)])
            connected_at.append(time.monotonic())
            while line := await reader.readline():
                received.extend(line)

    async with await asyncio.start_server(serve, "127.0.0.1", 0) as server:
        port = server.sockets[0].getsockname()[1]
        monkeypatch.setenv("DAZI_TWITCH_SERVER", f"irc://127.0.0.1:{port}")
        async with aclosing(TwitchChat("den", QUICK).read(Clock())) as items:
            yield items, received, connected_at


WELCOME = f"{SERVER} 001 me :Welcome\r\n@room-id=1 {SERVER} ROOMSTATE #den\r\n".encode()


@pytest.mark.parametrize("ending", [b"", f"{SERVER} RECONNECT\r\n".encode(), b"x" * 100_000])
def test_a_dead_link_a_request_and_garbage_all_lead_to_a_new_connection(monkeypatch, ending):
    first = WELCOME + b"\r\n@\r\n\xff\xfe\r\nPING :tmi.twitch.tv\r\n" + ending
    second = WELCOME + f"@id=m2 {SENDER} :back\r\n".encode()

    async def watch():
        async with scripted(monkeypatch, first, second) as (items, received, _):
            assert (await until(items, lambda item: isinstance(item, Comment))).text == "back"
            for line in (b"CAP REQ :twitch.tv/tags", b"NICK justinfan", b"JOIN #den", b"PONG tmi."):
                assert line in received

    asyncio.run(watch())


def test_a_refusal_is_explained(monkeypatch):
    refusal = f"@msg-id=msg_channel_suspended {SERVER} NOTICE #den :Suspended.\r\n".encode()

    async def watch():
        async with scripted(monkeypatch, refusal) as (items, _, connected_at):
            problem = await until(items, lambda item: isinstance(item, Problem))
            assert "twitch:den (Suspended.)" in problem.message
            assert connected_at[2] - connected_at[1] >= 1.6 * QUICK.first_retry

    asyncio.run(watch())
