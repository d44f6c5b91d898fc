"""Social Stream Ninja's posts, over a real socket."""

import asyncio
import socket
from contextlib import asynccontextmanager

import aiohttp
import pytest
from chat_services import QUICK, free_port, watching

from dazi.chat.bridge import BridgeChat
from dazi.chat.bridge_messages import items_in
from dazi.chat.comment import Comment, Removal
from dazi.chat.setup import bridge_url
from dazi.settings.chat import ChatChoices

HELLO = {"type": "kick", "chatname": "ann", "chatmessage": "hello", "id": 1}
REPLY = {
    "chatmessage": "<i><small>bo: I live in Oslo:&nbsp;</small></i> me too",
    "initial": "bo: I live in Oslo",
    "reply": "me too",
}


@asynccontextmanager
async def bridge():
    port = free_port()
    async with watching(BridgeChat(port, QUICK)) as seen, aiohttp.ClientSession() as session:
        await seen.until_state("connected")

        async def ask(method="POST", path_end="", **request):
            url = bridge_url(ChatChoices(bridge_port=port)) + path_end
            async with session.request(method, url, **request) as response:
                return response

        yield seen, ask, port


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        (
            {"chatmessage": 'a &lt;3 <b>b</b><img alt="Wave"><script>x</script>'},
            ("a <3 b Wave", "", 0),
        ),
        ({"chatmessage": "<b> &amp;", "textonly": True}, ("<b> &amp;", "", 0)),
        ({"chatmessage": "<![x y"}, ("<![x y", "", 0)),
        ({"hasDonation": "$1,200.50"}, ("hello", "donation", 1200.5)),
        ({"hasDonation": "3 roses", "event": "gift"}, ("", "gift", 3)),
        ({"membership": "Member (2 months)", "event": False}, ("hello", "", 0)),
        ({"event": "new_subscriber"}, ("", "sub", 1)),
        *[({name: True}, None) for name in ("event", "private", "bot")],
        ({"event": "followed"}, None),
        ({"event": "question_new"}, ("hello", "", 0)),
        ({"event": "membermilestone"}, ("hello", "member", 1)),
        ({"event": "thankyou", "hasDonation": "$2"}, ("", "donation", 2)),
        ({"event": "jeweldonation", "hasDonation": "10 Jewels"}, ("", "gift", 10)),
        (REPLY, ("me too", "", 0)),
        (REPLY | {"meta": {"reply": {"author": "bo"}}}, ("@bo me too", "", 0)),
        ({"event": "user_banned", "meta": 7}, None),
        ({"chatmessage": ["x"], "chatname": None}, None),
    ],
)
def test_messages(fields, expected):
    found = [(comment.text, comment.kind, comment.amount) for comment in items_in(HELLO | fields)]
    assert found == ([expected] if expected else [])


def test_posts_become_comments_of_their_own_platform_once():
    async def watch():
        async with bridge() as (seen, ask, _):
            last = {**HELLO, "type": "tiktok", "id": 2, "chatmessage": "你好", "moderator": True}
            for message in (HELLO, HELLO, last):
                assert (await ask(json=message)).status == 200
            await seen.until_text("你好")
        assert [(c.person, c.id, c.is_moderator) for c in seen.of(Comment)] == [
            ("kick:ann", "bridge:1", False),
            ("tiktok:ann", "bridge:2", True),
        ]

    asyncio.run(watch())


def test_a_ban_covers_its_viewer_alone_and_a_gift_streak_counts_once():
    gift = {"type": "tiktok", "chatname": "*Luna*", "event": "gift", "hasDonation": "1 coin"}
    posts = [
        *(HELLO, HELLO | {"id": 2, "userid": 7}, HELLO | {"id": 3, "type": "tiktok"}),
        *(gift | {"id": n, "meta": {"tiktokGiftStreakId": "s"}} for n in (4, 5)),
        {"type": "kick", "event": "user_banned", "meta": {"username": "ann", "userId": "7"}},
        HELLO | {"id": 6, "chatname": "bo", "chatmessage": "bye"},
    ]

    async def watch():
        async with bridge() as (seen, ask, _):
            for message in posts:
                await ask(json=message)
            await seen.until_text("bye")
        kept = [c for c in seen.of(Comment) if not any(ban.covers(c) for ban in seen.of(Removal))]
        assert [comment.person for comment in kept] == ["tiktok:ann", "tiktok:*Luna*", "kick:bo"]

    asyncio.run(watch())


def test_only_the_bridges_own_posts_get_in(caplog):
    extension = {"Origin": "chrome-extension://abcdef"}
    refused = [
        (403, {"path_end": "é", "json": HELLO}),
        (403, {"headers": {"Host": "rebound.example"}, "json": HELLO}),
        (403, {"headers": {"Origin": "https://socialstream.ninja.example"}, "json": HELLO}),
        (405, {"method": "GET"}),
        (400, {"data": b"[1]"}),
        (400, {"data": b"\xff"}),
        (400, {"data": b'{"a":' + b"[" * 100_000}),
        (413, {"json": HELLO | {"chatimg": "x" * 3_000_000}}),
    ]

    async def watch():
        async with bridge() as (seen, ask, _):
            for status, request in refused:
                assert (await ask(**request)).status == status
            preflight = await ask("OPTIONS", headers=extension)
            assert preflight.headers["Access-Control-Allow-Origin"] == extension["Origin"]
            await ask(json=HELLO | {"chatmessage": "in"}, headers=extension)
            await seen.until_text("in")
        assert seen.texts == ["in"]
        assert bridge_url(ChatChoices()).rpartition("/")[2] not in repr(seen) + caplog.text

    asyncio.run(watch())


def test_the_queue_has_a_bound():
    async def watch():
        async with bridge() as (_, ask, _):
            statuses = [(await ask(json=HELLO)).status for _ in range(1001)]
        assert statuses[-2:] == [200, 503]

    asyncio.run(watch())


def test_silence_is_mentioned_and_a_second_address_shares_the_bridge():
    async def watch():
        async with bridge() as (seen, _, port), watching(BridgeChat(port, QUICK)) as second:
            await second.until_over()
            assert not second
            assert "Nothing has come" in await seen.until_problem()

    asyncio.run(watch())


def test_a_port_that_is_taken_is_explained_and_used_once_free():
    async def watch():
        with socket.create_server(("127.0.0.1", 0)) as other:
            async with watching(BridgeChat(other.getsockname()[1], QUICK)) as seen:
                assert "bridge_port" in await seen.until_problem()
                other.close()
                await seen.until_state("connected")

    asyncio.run(watch())
