"""Writing in Twitch chat, against a stand-in for its login and chat API."""

import asyncio
import time
from contextlib import asynccontextmanager

import pytest
from aiohttp import web
from chat_services import QUICK, TwitchApi, eventually, keys  # noqa: F401

from dazi.chat import twitch_replies
from dazi.chat.comment import Comment
from dazi.chat.setup import twitch_login
from dazi.chat.twitch_replies import TwitchReplies, as_message
from dazi.events import Said, Status, Withdrawn
from dazi.settings.chat import ChatChoices

ON = ChatChoices(reply_on_twitch=True, twitch_client_id="client1")
GAP = 0.05


def comment(own_id, text="hi", author_id="7", source="twitch:den"):
    platform = source.partition(":")[0]
    return Comment(0, "name", text, own_id, author_id, platform=platform, source=source)


def said(text, to="m1", interrupted=False):
    return Said(text, "neutral", to, "generated", 0, 1, interrupted, {})


@pytest.fixture
def replying(monkeypatch, keys):  # noqa: F811
    keys["twitch"] = "access1 refresh1"
    monkeypatch.setattr(twitch_replies, "GAP", GAP)

    @asynccontextmanager
    async def start(service, choices=ON, channel="twitch:Den"):
        async with service.serving(monkeypatch):
            problems = []
            replies = TwitchReplies(channel, choices, lambda p: problems.append(p.message), QUICK)
            replies.is_own(comment("m1"))
            task = asyncio.create_task(replies.run())
            try:
                yield replies, problems, task
            finally:
                task.cancel()
                await asyncio.wait([task])

    return start


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("/ban ann", "ban ann"),
        (" . /.\u200b！!dazi mute", "dazi mute"),
        ("Hi\r\n/ban ann\x01", "Hi /ban ann"),
        ("“你好”！", "“你好”！"),
        ("...", ""),
        ("a" * 600, "a" * 473),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_text_is_never_a_command(text, message):
    assert as_message(text) == message


def test_the_pace_is_within_twitchs_limit():
    assert 30 // twitch_replies.GAP + 1 <= 20


def test_whole_replies_to_this_channel_are_written_in_turn(replying):
    async def run():
        async with replying(service := TwitchApi()) as (replies, problems, _):
            for other in (comment("y", source="youtube"), comment("b", source="twitch:b")):
                replies.is_own(other)
                replies(said("Elsewhere.", other.id))
            replies.is_own(comment("deleted"))
            for event in (
                *(
                    said("Cut o", interrupted=True),
                    said("Aside.", "streamer"),
                    said("Topic.", None),
                ),
                *(said("Gone.", "deleted"), Withdrawn("deleted", "deleted")),
                *(said("/me One."), said("Two.")),
            ):
                replies(event)
            await eventually(lambda: len(service.sent) == 2)
            first, second = service.sent
            assert second.pop("at") - first.pop("at") > 0.6 * GAP
            assert first == {
                **{"broadcaster_id": "1", "sender_id": "99"},
                **{"message": "me One.", "reply_parent_message_id": "m1"},
            }
            assert replies.is_own(comment("e", "@ann Two.", author_id="99"))
            assert not replies.is_own(comment("f", "Two."))
            assert not replies.is_own(comment("g", "!dazi skip", author_id="99"))
            assert not problems

    asyncio.run(run())


def test_it_is_off_by_default(replying):
    async def run():
        async with replying(service := TwitchApi(), ChatChoices()) as (replies, problems, task):
            replies(said("Hello."))
            await task
        assert not (service.sent or problems)

    asyncio.run(run())


def test_an_expired_token_is_renewed_and_its_replacement_saved(replying, keys):  # noqa: F811
    async def run():
        async with replying(service := TwitchApi()) as (replies, problems, _):
            for count in (1, 2):
                service.has_expired = True
                replies(said("Hello."))
                await eventually(lambda count=count: len(service.sent) == count)
        assert (keys["twitch"], problems) == ("access3 refresh3", [])

    asyncio.run(run())


def test_faults_are_told_and_only_a_refused_message_is_sent_again(replying):
    held = {"data": [{"is_sent": False, "drop_reason": {"code": "msg_followersonly"}}]}
    service = TwitchApi(web.Response(status=429), held, "drop", web.Response(status=400))

    async def run():
        async with replying(service) as (replies, problems, _):
            for text in ("A", "B", "C"):
                replies(said(text))
            await eventually(lambda: len(service.sent) == 5)
        assert [sent["message"] for sent in service.sent] == [*"AABCC"]
        assert "reply_parent_message_id" not in service.sent[-1]
        for cause, problem in zip(("fewer", "followersonly", "no answer"), problems, strict=True):
            assert cause in problem

    asyncio.run(run())


@pytest.mark.parametrize(
    ("token", "channel", "cause"),
    [("", "den", "Nobody is"), ("old used", "den", "lapsed"), ("access1", "nobody", "no channel")],
)
def test_what_cannot_work_is_told_once(replying, keys, token, channel, cause):  # noqa: F811
    keys["twitch"] = token

    async def run():
        async with replying(TwitchApi(), channel=channel) as (_, problems, task):
            await task
        assert [cause in problem for problem in problems] == [True]

    asyncio.run(run())


def test_replies_go_on_after_something_else_has_renewed_the_login(replying):
    async def run():
        async with replying(service := TwitchApi()) as (replies, problems, _):
            replies(said("One."))
            await eventually(lambda: service.sent)
            service.has_expired = True
            await twitch_login("client1")
            replies(said("Two."))
            await eventually(lambda: len(service.sent) == 2 or problems)
            assert not problems

    asyncio.run(run())


@pytest.mark.parametrize("refusal", [None, 400, 429])
def test_muting_drops_what_waits_and_what_would_be_sent_again(replying, refusal):
    class Muting(TwitchApi):
        async def messages(self, request):
            if not self.sent:
                self.replies(Status("companion", "muted"))
                self.replies(said("After."))
            return await super().messages(request)

    async def run():
        service = Muting(*[web.Response(status=refusal)] if refusal else [])
        async with replying(service) as (service.replies, _, _):
            for text in ("One.", "Two."):
                service.replies(said(text))
            await eventually(lambda: len(service.sent) == 2)
        assert [message["message"] for message in service.sent] == ["One.", "After."]

    asyncio.run(run())


def test_a_reply_from_before_a_sleep_is_not_sent_and_an_error_ends_nothing(replying, monkeypatch):
    find, failures = TwitchReplies._find_channel, [KeyError("secret")] * 3

    async def flaky(self):
        if failures:
            raise failures.pop()
        return await find(self)

    async def run():
        async with replying(service := TwitchApi()) as (replies, problems, _):
            with monkeypatch.context() as earlier:
                earlier.setattr(time, "time", lambda: 1e9)
                replies(said("Old."))
            replies(said("New."))
            await eventually(lambda: service.sent)
        assert [message["message"] for message in service.sent] == ["New."]
        assert ["KeyError" in one and "secret" not in one for one in problems] == [True]

    monkeypatch.setattr(TwitchReplies, "_find_channel", flaky)
    asyncio.run(run())
