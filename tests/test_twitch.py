"""Twitch chat over real sockets: ngircd, and a scripted server for what only Twitch sends."""

import asyncio
import subprocess
import time
from contextlib import asynccontextmanager, closing

import pytest
from chat_services import HASTY, free_port, watching

from dazi.chat.comment import Comment, Removal
from dazi.chat.live import Patience
from dazi.chat.sources import open_source
from dazi.chat.twitch import TwitchChat
from dazi.chat.twitch_lines import TwitchLines, split_line
from dazi.errors import DaziError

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
    assert TwitchLines().parse(split_line(line), 5) == item


def parsed(*lines):
    reader = TwitchLines()
    return [reader.parse(split_line(line), 0) for line in lines]


def test_a_mass_gift_is_one_gift():
    notices = [("submysterygift", "a"), ("subgift", "a"), ("subgift", "a"), ("subgift", "b")]
    gifts = parsed(
        *(
            f"@msg-id={kind};msg-param-origin-id={origin};msg-param-mass-gift-count=2 "
            f"{SERVER} USERNOTICE #den"
            for kind, origin in notices
        )
    )
    assert [gift and gift.amount for gift in gifts] == [2, None, None, 1]


def test_a_shared_chats_partner_has_no_moderators_or_supporters_here():
    theirs = "room-id=1;source-room-id=2"
    ours, cheer, sub, deletion = parsed(
        f"@room-id=1;source-room-id=1;badges=broadcaster/1 {SENDER} :hi",
        f"@{theirs};id=copy;source-id=m1;bits=5;mod=1;source-badges=moderator/1 {SENDER} :cheer5",
        f"@{theirs};msg-id=sharedchatnotice;source-msg-id=sub {SERVER} USERNOTICE #den",
        f"@target-msg-id=copy {SERVER} CLEARMSG #den :cheer5",
    )
    assert ours.is_moderator
    assert (cheer.id, cheer.is_moderator, cheer.is_support, sub) == ("m1", False, False, None)
    assert deletion.covers(cheer)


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


class Ngircd:
    def __init__(self, program, folder):
        self.port = free_port()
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
        async with watching(TwitchChat("Den", patience)) as seen:
            for text in ("first 你好", "after the restart"):
                server.start()
                await seen.until_state("connected")
                await server.say(text)
                assert (await seen.until_text(text)).author == "ann"
                server.stop()
                await seen.until_state("reconnecting")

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
        async with watching(TwitchChat("den", HASTY)) as seen:
            yield seen, received, connected_at


WELCOME = f"{SERVER} 001 me :Welcome\r\n@room-id=1 {SERVER} ROOMSTATE #den\r\n".encode()


@pytest.mark.parametrize(
    "ending", [b"", f"{SERVER} RECONNECT\r\n".encode(), b"x" * 100_000], ids=len
)
def test_a_dead_link_a_request_and_garbage_all_lead_to_a_new_connection(monkeypatch, ending):
    first = WELCOME + b"\r\n@\r\n\xff\xfe\r\nPING :tmi.twitch.tv\r\n" + ending
    second = WELCOME + f"@id=m2 {SENDER} :back\r\n".encode()

    async def watch():
        async with scripted(monkeypatch, first, second) as (seen, received, _):
            await seen.until_text("back")
            for line in (b"CAP REQ :twitch.tv/tags", b"NICK justinfan", b"JOIN #den", b"PONG tmi."):
                assert line in received

    asyncio.run(watch())


def test_a_refusal_is_explained(monkeypatch):
    refusal = f"@msg-id=msg_channel_suspended {SERVER} NOTICE #den :Suspended.\r\n".encode()

    async def watch():
        async with scripted(monkeypatch, refusal) as (seen, _, connected_at):
            assert "twitch:den (Suspended.)" in await seen.until_problem()
            assert connected_at[2] - connected_at[1] >= 1.6 * HASTY.first_retry

    asyncio.run(watch())


def test_old_messages_are_known_by_id_and_time_after_a_reconnection(monkeypatch):
    def lines(*numbers):
        tagged = (f"@id=m{n};user-id=7;tmi-sent-ts={n}000000 {SENDER} :{n}\r\n" for n in numbers)
        return WELCOME + "".join(tagged).encode()

    first = lines(*range(30, 60)) + f"{SERVER} RECONNECT\r\n".encode()
    ban = f"@target-user-id=7 {SERVER} CLEARCHAT #den :bo\r\n".encode()

    async def watch():
        async with scripted(monkeypatch, first, lines(*range(10, 61)) + ban) as (seen, _, _):
            removal = await seen.until(lambda item: isinstance(item, Removal))
        assert seen.texts == [str(number) for number in range(30, 61)]
        assert {comment.person for comment in seen.of(Comment)} == {"twitch:7"}
        assert all(map(removal.covers, seen.of(Comment)))

    asyncio.run(watch())


def test_a_channel_that_never_answers_is_explained(monkeypatch):
    async def watch():
        async with scripted(monkeypatch, f"{SERVER} 001 me :Hi\r\n".encode()) as (seen, _, _):
            assert "check the channel's name" in await seen.until_problem()
        assert "connected" not in seen.states

    asyncio.run(watch())
