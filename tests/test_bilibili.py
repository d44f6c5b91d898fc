"""Bilibili's chat against a stand-in for Open Live, which checks every signature."""

import asyncio
from contextlib import asynccontextmanager

import pytest
from chat_services import HASTY, QUICK, Bilibili, event, keys, packet, watching, zipped  # noqa: F401

from dazi.chat.bilibili import BilibiliChat
from dazi.chat.bilibili_api import Access
from dazi.chat.comment import Comment, Removal
from dazi.events import Problem

ANN = {"open_id": "ann", "uname": "小安"}


def says(text, **more):
    return event("DM", **{**ANN, "msg": text, "msg_id": text, **more})


@pytest.fixture
def reading(monkeypatch):
    @asynccontextmanager
    async def read(service, keys=Bilibili.KEYS, room=0, patience=QUICK):  # noqa: F811
        async with (
            service.serving(monkeypatch),
            watching(BilibiliChat(room, Access(*keys, 12), patience)) as seen,
        ):
            yield seen

    return read


@pytest.fixture
def play(reading):
    def run(service, **options):
        async def watch():
            async with reading(service, **options) as seen:
                await seen.until_text("完")
            return seen

        return asyncio.run(watch())

    return run


def test_each_kind_of_event(play):
    tap = {**ANN, "paid": True, "price": 100, "gift_num": 5, "combo_info": {"combo_id": "c"}}
    service = Bilibili(
        [
            zipped(says("你好"), says("管", is_admin=True)) + says("主播", open_id="anchor"),
            event("DM_MIRROR", msg="隔壁", is_admin=True),
            says("表情", dm_type=1),
            event("SEND_GIFT", **ANN, paid=False, price=100, msg_id="free"),
            event("SEND_GIFT", **tap, msg_id="tap1") + event("SEND_GIFT", **tap, msg_id="tap2"),
            event("GUARD", user_info=ANN, guard_level=3, guard_num=2, msg_id="g"),
            event("SUPER_CHAT", **ANN, message="加油", rmb=30, message_id=8, msg_id="s"),
            event("SUPER_CHAT_DEL", message_ids=[8]),
            event("LIKE", **ANN) + packet(5, b"not JSON") + says("完"),
        ]
    )
    seen = play(service)
    comments = seen.of(Comment)
    assert [(c.text, c.kind, c.amount, c.is_moderator) for c in comments[:-1]] == [
        *[("你好", "", 0, False), ("管", "", 0, True), ("主播", "", 0, True)],
        *[("隔壁", "", 0, False), ("", "gift", 0.5, False), ("", "member", 396, False)],
        ("加油", "superchat", 30, False),
    ]
    assert comments[0].person == "bilibili:ann"
    assert [c.text for c in comments if seen.of(Removal)[0].covers(c)] == ["加油"]
    assert (service.calls[-1], service.game) == ("end", None)


@pytest.mark.parametrize(
    "ending",
    [
        "close",
        "go dead",
        b"\xff" * 20,
        packet(5, b"no zlib", version=2),
        zipped(bytes(20_000_000)),
        event("INTERACTION_END", game_id="game1"),
    ],
    ids=["closed", "dead", "bad header", "bad zlib", "too large", "ended"],
)
def test_a_lost_link_starts_a_new_session_and_repeats_nothing(play, ending):
    first = says("一", timestamp=1000)
    service = Bilibili([first, ending], [says("旧", timestamp=900), first, says("完")])
    seen = play(service, patience=HASTY)
    assert seen.texts == ["一", "完"]
    assert seen.states == ["connecting", "connected", "reconnecting", "connected"]
    assert [call for call in service.calls if call != "heartbeat"] == ["start", "end"] * 2


def test_heartbeats_go_on_after_a_fault_and_an_expired_session_starts_again(play):
    service = Bilibili([], [says("完")], start_codes=[7001], heartbeat_codes=[0, 5000, 0, 7003])
    play(service)
    assert service.calls[:8] == ["start", "start", *["heartbeat"] * 4, "end", "start"]
    assert service.beats >= 3


@pytest.mark.parametrize(("wrong", "cause"), [(0, "access key"), (1, "secret"), (2, "身份码")])
def test_a_wrong_key_is_named_and_not_tried_again(reading, wrong, cause):
    given = [key + "x" * (number == wrong) for number, key in enumerate(Bilibili.KEYS)]

    async def watch():
        async with reading(service := Bilibili(), given) as seen:
            await seen.until_over()
        assert cause in seen.of(Problem)[0].message
        assert not any(key in repr(seen) for key in Bilibili.KEYS)
        assert (seen.states[-1], service.calls) == ("stopped", ["start"])

    asyncio.run(watch())


def test_masked_viewers_are_anonymous_and_the_streamer_is_told_once(play):
    masked = [says(text, open_id="", uid=0, uname="林***") for text in ("一", "完")]
    seen = play(Bilibili(masked))
    assert [comment.person for comment in seen.of(Comment)] == ["", ""]
    assert ["masked" in problem.message for problem in seen.of(Problem)] == [True]


def test_another_rooms_code_is_pointed_out(play):
    assert "room 7000001" in play(Bilibili([says("完")]), room=7_000_002).of(Problem)[0].message
