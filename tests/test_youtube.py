"""YouTube's chat against a stand-in for the Data API."""

import asyncio

import pytest
from aiohttp import web
from chat_services import HASTY, QUICK, YouTube, keys, watching  # noqa: F401

from dazi.chat.addresses import YouTubeAddress
from dazi.chat.comment import Comment, Removal
from dazi.chat.youtube import YouTubeChat
from dazi.chat.youtube_quota import POLL_COST, Quota
from dazi.events import Problem
from dazi.settings import data_folder
from dazi.settings.chat import ChatChoices

AMPLE = ChatChoices(youtube_quota=10**9)
VIDEO = YouTubeAddress(video="abcdefghijk")


def message(own_id, kind="textMessageEvent", minute=30, author=(), **details):
    text = {"textMessageDetails": {"messageText": own_id}} if kind == "textMessageEvent" else {}
    return {
        "id": own_id,
        "snippet": {"type": kind, "publishedAt": f"2026-05-01T20:{minute}:00.12345+00:00"}
        | text
        | details,
        "authorDetails": {"channelId": "UCann", "displayName": "@ann", **dict(author)},
    }


@pytest.fixture
def play(monkeypatch):
    def run(service, address=VIDEO, key=YouTube.KEY, choices=AMPLE, patience=QUICK):
        async def watch():
            async with (
                service.serving(monkeypatch),
                watching(YouTubeChat(address, key, choices, patience)) as seen,
            ):
                await seen.until_over()
            return seen

        return asyncio.run(watch())

    return run


def test_history_and_repeats_are_left_out(play):
    service = YouTube([message("old")], [message("old"), message("new")], [message("new")])
    seen = play(service)
    assert seen.of(Comment) == [
        Comment(0, "ann", "new", "youtube:new", "UCann", platform="youtube")
    ]
    assert [token for _, token in service.polls] == [None, "after1", "after2", "after3"]
    assert seen.states == ["connecting", "connected", "ended"]


def test_support_moderators_and_removals(play):
    ban = {"bannedUserDetails": {"channelId": "UCtroll"}, "banType": "temporary"}
    page = [
        message(
            "a", "superChatEvent", superChatDetails={"amountMicros": "2500000", "userComment": "gg"}
        ),
        message(
            "b", "membershipGiftingEvent", membershipGiftingDetails={"giftMembershipsCount": 5}
        ),
        message("c", "giftMembershipReceivedEvent"),
        message("d", "newSponsorEvent"),
        message("e", author={"isChatOwner": True}),
        {"id": "f", "snippet": 7},
        message("g", "somethingNew"),
        message("e", "tombstone"),
        message("h", "userBannedEvent", userBannedDetails=ban),
    ]
    seen = play(YouTube([], page))
    assert [(c.text, c.kind, c.amount, c.is_moderator) for c in seen.of(Comment)] == [
        *[("gg", "superchat", 2.5, False), ("", "gift", 5, False)],
        *[("", "member", 1, False), ("e", "", 0, True)],
    ]
    assert seen.of(Removal) == [
        Removal("deleted", id="youtube:e", platform="youtube"),
        Removal("timed out", viewer="youtube:UCtroll", platform="youtube"),
    ]


def test_faults_are_ridden_out_from_the_same_place(play):
    faults = [web.Response(status=503), YouTube.error(403, "rateLimitExceeded"), "hang"]
    late = [message("stale", minute=31), message("paid", "newSponsorEvent", minute=31)]
    service = YouTube(
        [], *faults, "drop", web.Response(text="<html>"), [*late, message("back", minute=40)]
    )
    seen = play(service, patience=HASTY)
    assert {token for _, token in service.polls[1:-1]} == {"after1"}
    assert [comment.id for comment in seen.of(Comment)] == ["youtube:paid", "youtube:back"]
    assert seen.states[-3:] == ["reconnecting", "connected", "ended"]
    assert "no answer" in seen.of(Problem)[0].message


def test_a_lost_place_does_not_bring_history_back(play):
    lost = YouTube.error(400, "pageTokenInvalid")
    assert play(YouTube([], lost, [message("history")], [message("new")])).texts == ["new"]


def test_a_spent_quota_is_explained_and_not_tried_again(play):
    service = YouTube(*[[] for _ in range(19)], YouTube.error(403, "quotaExceeded"), [])
    seen = play(service)
    [problem] = seen.of(Problem)
    assert "midnight Pacific" in problem.message
    assert "bridge" in problem.message
    assert "4711" not in problem.message
    assert (seen.states[-1], len(service.polls)) == ("stopped", 20)
    assert Quota(AMPLE).spend(0) == AMPLE.youtube_quota - 1 - 20 * POLL_COST


@pytest.mark.parametrize(
    ("broadcast", "key", "cause"),
    [
        (None, "another-key", "does not accept this key"),
        (None, YouTube.KEY, "no such video"),
        ({"actualEndTime": "x"}, YouTube.KEY, "is over"),
        ({}, YouTube.KEY, "no live chat"),
    ],
)
def test_what_cannot_work_is_explained(play, broadcast, key, cause):
    service = YouTube()
    service.broadcasts = {} if broadcast is None else {VIDEO.video: broadcast}
    seen = play(service, key=key)
    assert cause in seen.of(Problem)[0].message
    assert key not in repr(seen)
    assert seen.states == ["connecting", "stopped"]


@pytest.mark.parametrize("uploads", [{}, {"waitingroom": {"activeLiveChatId": "other"}}])
def test_a_channel_is_joined_each_time_it_goes_live(monkeypatch, uploads):
    ended = YouTube.error(403, "liveChatEnded")
    service = YouTube([], [message("hello")], ended, [message("history")], [message("back")])
    live, service.broadcasts = service.broadcasts, dict(uploads)

    async def watch():
        async with service.serving(monkeypatch):
            source = YouTubeChat(YouTubeAddress(channel="@den"), YouTube.KEY, AMPLE, QUICK)
            async with watching(source) as seen:
                assert "youtube:@den is not live" in await seen.until_problem()
                service.broadcasts |= live
                await seen.until_state("reconnecting")
                service.broadcasts["next"] = {"activeLiveChatId": "chat2", "actualStartTime": "x"}
                await seen.until_text("back")
        assert seen.texts == ["hello", "back"]

    asyncio.run(watch())


@pytest.mark.parametrize(("interval_ms", "quota"), [(200, 10**9), (1, 400_000)])
def test_polls_wait_for_both_the_server_and_the_budget(play, interval_ms, quota):
    service = YouTube([], interval_ms=interval_ms)
    play(service, choices=ChatChoices(youtube_quota=quota))
    assert service.polls[1][0] - service.polls[0][0] > 0.18


@pytest.mark.parametrize(("hours", "left"), [(1, 10_000), (4, 10_000), (24, 10_000), (3, 4000)])
def test_the_budget_lasts_the_stream_and_half_an_hour_more(hours, left):
    quota, elapsed = Quota(ChatChoices(hours=hours)), 0
    while left >= POLL_COST:
        left -= POLL_COST
        elapsed += quota.pause(left, elapsed)
    assert elapsed > (hours + 0.49) * 3600


@pytest.mark.parametrize("ledger", ["2020-01-01 9000", "garbled"])
def test_another_days_spending_does_not_count(ledger):
    data_folder().mkdir(exist_ok=True)
    (data_folder() / "youtube-quota.txt").write_text(ledger)
    assert [Quota(ChatChoices()).spend(5) for _ in range(2)] == [9995, 9990]
