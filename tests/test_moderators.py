"""Moderators' commands, blocked viewers and the hold, through the engine with a live source."""

import pytest
from fakes import Show, comment

from dazi.chat.comment import Removal
from dazi.chat.twitch_lines import TwitchLines, split_line
from dazi.settings import Settings, read_settings, update_settings

LONG = "Well now, one two three four five six seven eight nine ten eleven twelve."
WHY = comment(1, "why?", "Bo")


def order(t, text):
    return comment(t, f"!dazi {text}", "mod", id=f"order{t}", is_moderator=True)


def live(*chat, mode="solo", length=20, **more):
    return Show(mode, live_chat=[*chat], length=length, **more).play()


def answered(show):
    return [event.id for event in show.all("answered")]


def test_a_live_comment_is_held_so_that_its_deletion_comes_first():
    assert live(WHY).all("said")[0].start >= 3
    assert not live(WHY, (2.9, Removal("deleted", id="why?"))).all("speaking")
    assert live(WHY, settings=Settings(chat={"hold": 0})).all("said")[0].start < 2


def test_a_supporters_name_is_held_though_it_comes_in_a_burst():
    subs = [comment(t, "", name, kind="sub", id=name) for t, name in [(1, "ann"), (5, "bo")]]
    ban = (9, Removal("banned", viewer="twitch:bo"))
    show = live(*subs, ban, settings=Settings(chat={"hold": 6}))
    assert answered(show) == ["ann"]
    assert "bo" not in str(show.texts("caption")).lower()


def test_mute_stops_the_voice_until_unmute():
    show = live(WHY, order(4.5, "mute"), comment(5, "how?"), order(12, "unmute"), replies=[LONG])
    cut, *later = show.all("said")
    assert cut.interrupted and cut.end < 4.53
    assert later[0].start > 12
    assert "how?" in answered(show)
    assert "!dazi" not in str(show.texts("comment"))


def test_skip_stops_one_reply_for_good():
    show = live(WHY, order(4.5, "skip"), comment(5, "how?"), replies=[LONG])
    assert [(s.to, s.interrupted) for s in show.all("said")] == [("why?", True), ("how?", False)]


def test_only_a_moderator_of_a_live_chat_is_obeyed():
    assert answered(live(comment(0.5, "!dazi mute"), WHY)) == ["why?"]
    assert answered(Show("solo", chat=[order(0.5, "mute"), WHY]).play()) == ["why?"]


def test_a_block_cuts_the_reply_ignores_the_viewer_and_is_saved():
    show = live(WHY, order(4.5, "block @BO"), comment(6, "how?", "Bo"), replies=[LONG])
    assert [said.end < 4.53 for said in show.all("said")] == [True]
    assert [(event.id, event.reason) for event in show.all("withdrawn")] == [("why?", "blocked")]
    assert show.texts("comment") == ["why?"]
    assert read_settings().chat.blocked_viewers == ("bo",)


@pytest.mark.parametrize("typed", ["@小波", "Bo_77"])
def test_a_block_holds_for_the_login_and_the_id_whatever_the_name_becomes(typed):
    def post(t, text, name, login):
        line = f"@display-name={name};user-id=7;id={text} :{login}!a@b PRIVMSG #den :{text}"
        return TwitchLines().parse(split_line(line), t)

    first = post(1, "why?", "小波", "bo_77")
    show = live(first, order(2, f"block {typed}"), post(3, "how?", "Cy", "cy"))
    assert show.texts("comment") == ["why?"] and not show.all("said")
    later = post(1, "when?", "Di", "di"), order(2, "unblock di"), post(3, "who?", "Di", "di")
    assert live(*later, settings=read_settings()).texts("comment") == ["who?"]
    assert read_settings().chat.blocked_viewers == ()


def test_a_block_reaches_a_viewer_whose_last_comment_was_hidden():
    show = live(WHY, comment(1.2, "you idiot", "Bo"), order(2, "block bo"))
    assert not show.all("speaking")


def test_a_block_closes_the_viewers_proposal():
    show = live(WHY, order(6, "block bo"), settings=Settings(stream={"approve_first": True}))
    assert [(bool(e.text), e.t < 6) for e in show.all("proposed")] == [(True, True), (False, False)]


@pytest.mark.parametrize("name", ["@@", "nobody", "b***"])
def test_a_block_that_names_no_viewer_removes_nothing(name):
    masked, nameless = comment(1, "how?", "b***"), comment(3, "when?", "")
    show = live(WHY, masked, order(2, f"block {name}"), nameless)
    assert {"why?", "when?"} <= set(answered(show))


def test_a_viewer_who_was_blocked_in_an_earlier_stream_is_ignored_until_unblocked():
    update_settings("chat", blocked_viewers=["@BO", "cy"])
    show = live(WHY, order(2, "unblock bo"), comment(3, "how?", "Bo"), settings=read_settings())
    assert answered(show) == ["how?"]
    assert read_settings().chat.blocked_viewers == ("cy",)


def test_a_topic_about_a_viewer_is_dropped_if_they_are_banned_while_it_is_made(tmp_path):
    def lull(name, *more):
        live(comment(1, "I have a goat", "Bo"), memory=tmp_path / name, length=5)
        replies = ["Yes.", "How is the goat?"]
        return live(WHY, *more, memory=tmp_path / name, replies=replies, length=40, step=0.1)

    topic = lull("kept").all("said")[-1]
    assert "goat" in topic.text
    show = lull("banned", (topic.start - 0.4, Removal("banned", viewer="twitch:Bo")))
    assert show.texts("said") == ["Yes."]


@pytest.mark.parametrize("before", [[], [order(0.2, "mute")]])
def test_a_moderator_cannot_lift_the_streamers_panic(before):
    commands = [(0.5, lambda controls: controls.panic())]
    show = live(*before, WHY, order(2, "unmute"), commands=commands)
    assert not show.all("said")
    assert "unmute" not in [status.state for status in show.all("status")]
