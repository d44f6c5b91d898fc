"""Choosing a chat, entering its keys, and moderators' commands."""

import asyncio
import io

import pytest
from chat_services import Bilibili, TwitchApi, YouTube, keys  # noqa: F401

from dazi.chat.addresses import YouTubeAddress, bilibili_room, youtube_address
from dazi.chat.commands import ModeratorCommand, command_in
from dazi.chat.comment import Comment, Removal
from dazi.chat.setup import log_in_to_twitch, service_of
from dazi.chat.sources import open_source
from dazi.errors import DaziError
from dazi.settings import read_settings, settings_file

VIDEO, CHANNEL = "abcdefgh-_1", "UC" + "x" * 22


@pytest.mark.parametrize(
    ("service", "texts"),
    [
        ("twitch", ["twitch:", "HTTPS://WWW.TWITCH.TV/den"]),
        ("youtube", ["youtu.be/x", " youtube:@den", "https://m.youtube.com"]),
        ("bilibili", ["Bilibili", "live.bilibili.com/12"]),
        ("bridge", ["bridge", "kick.com/den", "https://www.tiktok.com/@den/live", "https://a.b/"]),
        ("file", ["", "kick.com.jsonl", r"C:\chats\twitch.tv", "logs/twitch.tv/den.log"]),
    ],
)
def test_the_service_follows_from_what_is_pasted(service, texts):
    assert {service_of(text) for text in texts} == {service}


def test_addresses_as_people_paste_them():
    for text in (
        *(f"https://www.youtube.com/watch?t=1&v={VIDEO}", f"youtu.be/{VIDEO}?si=1"),
        *(f"youtube.com/live/{VIDEO}", f"https://www.youtube.com/live_chat?v={VIDEO}"),
        *(f"https://studio.youtube.com/video/{VIDEO}/livestreaming", f"youtube:{VIDEO}"),
    ):
        assert youtube_address(text) == YouTubeAddress(video=VIDEO)
    assert youtube_address("youtube.com/@%E5%B0%8F%E6%A1%83/live").channel == "@小桃"
    assert youtube_address(f"https://youtube.com/channel/{CHANNEL}").channel == CHANNEL
    assert bilibili_room("https://live.bilibili.com/h5/123?from=x") == 123
    assert open_source("https://kick.com/den").name == "bridge"


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        (f"youtu.be/{VIDEO}", "needs an API key.*console.cloud.google.com.*bridge"),
        ("live.bilibili.com/12", "needs Open Live keys.*身份码.*bridge"),
        ("https://youtube.com/elevenchars", "@handle"),
        ("https://www.bilibili.com/video/BV1", "live room"),
        ("https://chat.example/den", "not a chat.*bridge"),
    ],
)
def test_a_chat_that_cannot_open_says_what_to_do(text, advice):
    with pytest.raises(DaziError, match=advice):
        open_source(text)


@pytest.fixture
def connect(dazi, monkeypatch):
    """Run `dazi connect` beside a stand-in, with these lines typed."""

    def run(service, *arguments, typed=()):
        monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{line}\r\n" for line in typed)))

        async def beside():
            async with service.serving(monkeypatch):
                return await asyncio.to_thread(dazi, "connect", *arguments)

        return asyncio.run(beside())

    return run


def test_a_youtube_key_is_tested_saved_and_forgotten(connect, dazi, keys):  # noqa: F811
    assert "does not accept" in connect(YouTube(), "youtube", typed=["wrong"])[0]
    assert "Copy it again" in connect(YouTube(), "youtube", typed=["密钥"])[0]
    assert not keys
    assert connect(YouTube(), "youtube", typed=[f" {YouTube.KEY} "])[0] == 0
    assert "youtube   ready" in dazi("connect")[1]
    assert open_source("youtube:@den").name == "youtube:@den"
    assert "Cannot reach YouTube" in dazi("connect", "test", "youtube")[0]
    assert dazi("connect", "forget", "youtube")[0] == 0
    assert not keys


def test_bilibili_keys_stay_out_of_the_settings(connect):
    assert "is a number" in connect(Bilibili(), "bilibili", typed=[*Bilibili.KEYS, "x"])[0]
    assert connect(service := Bilibili(), "bilibili", typed=[*Bilibili.KEYS, 12])[0] == 0
    assert service.calls == ["start", "end"]
    assert connect(Bilibili(), "test", "bilibili") == (0, "The keys work.\n")
    assert open_source("bilibili", read_settings().chat).is_live
    assert not any(key in settings_file().read_text() for key in Bilibili.KEYS)


def test_logging_in_to_twitch(connect, keys):  # noqa: F811
    assert "client id" in connect(TwitchApi(), "twitch", "--client-id", "other")[0]
    assert "declined" in connect(TwitchApi(waits=["access_denied"]), "twitch", typed=["client1"])[0]
    assert "ran out" in connect(TwitchApi(expires_in=0), "twitch", typed=["client1"])[0]
    assert not keys
    assert connect(TwitchApi(), "twitch", typed=["client1"])[0] == 0
    assert not read_settings().chat.reply_on_twitch
    assert connect(TwitchApi(), "twitch", "--reply")[0] == 0
    assert read_settings().chat.reply_on_twitch
    assert connect(TwitchApi(), "test", "twitch") == (0, "Logged in as maplebot.\n")


def test_the_login_shows_its_code(monkeypatch):
    shown = []

    async def log_in():
        async with TwitchApi().serving(monkeypatch):
            return await log_in_to_twitch("client1", lambda *both: shown.append(both))

    assert (asyncio.run(log_in()), shown) == ("maplebot", [("ABCD", "http://127.0.0.1/a")])


def test_the_bridges_address_lasts(dazi):
    assert dazi("connect", "bridge") == dazi("connect", "bridge")
    assert dazi("connect", "bridge")[1].startswith("http://127.0.0.1:17363/")


@pytest.mark.parametrize(
    ("text", "command"),
    [
        ("!dazi mute", ("mute",)),
        (" !Dazi  UNMUTE! \U000e0000", ("unmute",)),
        ("！搭子跳过", ("skip",)),
        ("!dazi block @Ann_1", ("block", "Ann_1")),
        ("@ann !dazi block", ("block", "ann")),
        ("!dazi unblock Ann Lee", ("unblock", "Ann Lee")),
        ("！搭子 屏蔽小安", ("block", "小安")),
        ("!dazi 取消屏蔽 ＠小安", ("unblock", "小安")),
        *[(text, None) for text in ("!dazi block", "!dazi blocked", "!dazi mute @ann")],
        *[(text, None) for text in ("try !dazi mute", "!mute", "!dazi dance")],
    ],
)
def test_commands_are_for_moderators(text, command):
    expected = command and ModeratorCommand(*command)
    assert command_in(Comment(0, "mod", text, is_moderator=True)) == expected
    assert command_in(Comment(0, "viewer", text)) is None


def test_a_removal_stays_on_its_platform():
    comments = [Comment(0, "ann", "hi", "1", "7", platform=p) for p in ("twitch", "bilibili", "")]
    for removal in (
        Removal("chat cleared", platform="twitch"),
        Removal("deleted", id="1", platform="twitch"),
        Removal("forgotten", viewer=comments[0].viewer),
    ):
        assert [removal.covers(comment) for comment in comments] == [True, False, False]
