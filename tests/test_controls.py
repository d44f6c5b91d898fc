"""The streamer's commands while live, on a virtual clock."""

from operator import methodcaller as do

import pytest
from fakes import Show, comment

from dazi.chat.comment import Removal
from dazi.persona import Persona
from dazi.settings import Settings

QUESTION = (1, 2, "Wren, what do you think?")
LONG = "Well now, one two three four five six seven eight nine ten eleven twelve."
WHY = comment(1, "why?", "bo")
PAID = comment(1, "why?", "bo", amount=5)
UNMUTE = do("mute_voice", False)


def solo(*commands, chat=(WHY,), replies=(), length=20, **more):
    return Show("solo", [], [*chat], [*replies], [*commands], length=length, **more).play()


def approving(*commands, mode="solo", chat=(WHY,), length=20, **more):
    """A command that is a text approves the proposal: in those words or, if empty, as it is."""
    settings = Settings(stream={"approve_first": True})
    show = Show(mode, chat=[*chat], settings=settings, length=length, **more)

    def approve(wording):
        return lambda controls: controls.approve(show.proposal, wording or show.proposal)

    show.commands = [(t, approve(one) if isinstance(one, str) else one) for t, one in commands]
    return show.play()


def proposals(show):
    return [event for event in show.all("proposed") if event.text]


def test_nothing_is_said_until_it_is_approved_and_then_exactly_that():
    show = approving((10, ""), (10.05, ""), chat=[PAID], replies=["I hate rain.", "Just so."])
    [proposed], [said] = proposals(show), show.all("said")
    assert proposed.text.endswith("Just so.")
    assert (said.text, said.to, proposed.asked) == (proposed.text, "why?", "why?")
    assert 10 <= said.start < 10.1
    assert len(show.all("answered")) == 1


def test_an_edit_passes_the_gate_and_a_blocked_one_leaves_the_proposal_open():
    show = approving((5, "I hate rain."), (7, "Ask Kiwi."))
    assert show.texts("blocked") == ["I hate rain."]
    assert show.texts("said") == ["Ask Kiwi."]
    assert len(proposals(show)) == 1


def test_the_thanks_for_an_off_limits_message_can_be_edited():
    show = approving((5, "So kind."), chat=[comment(1, "the election?", "bo", amount=5)])
    assert show.texts("said") == ["So kind."]


def test_a_click_on_words_that_are_no_longer_proposed_says_nothing():
    assert not approving((5, do("approve", "Older words.", "Older words."))).all("said")


def test_a_spoken_question_waits_for_approval_too():
    show = approving((5, ""), mode="cohost", chat=[], speech=[QUESTION], replies=["Not much."])
    [said] = show.all("said")
    assert (said.text, said.to, said.start >= 5) == ("Not much.", "streamer", True)


@pytest.mark.parametrize(
    "mishap",
    [
        pytest.param([], id="stale"),
        pytest.param([(5, do("tell", "how so?")), (7, "")], id="replaced"),
        pytest.param([(5, do("mute_voice", True)), (7, UNMUTE)], id="muted"),
        pytest.param([(5, do("set_mode", "assist")), (7, do("set_mode", "solo"))], id="assist"),
    ],
)
def test_a_paid_message_outlives_its_proposal(mishap):
    show = approving(*mishap, (50, ""), (60, ""), chat=[PAID], length=65)
    assert [event.id for event in show.all("answered")] == ["why?"]


def test_an_approved_reply_that_was_cut_off_needs_approval_again():
    show = approving((3, ""), replies=[LONG], speech=[(3.4, 5, "Hang on a second.")])
    assert [said.interrupted for said in show.all("said")] == [True]
    assert [event.asked for event in proposals(show)][:2] == ["why?", "why?"]


def test_approved_words_that_a_later_reply_rules_out_are_not_said():
    chat = [WHY, comment(2, "where?")]
    commands = (4, do("say", "where?", "I live in Oslo.")), (10, "")
    show = approving(*commands, chat=chat, replies=["I live in Lima."])
    assert show.texts("said") == ["I live in Oslo."]
    assert [event.asked for event in proposals(show)][:2] == ["why?", "why?"]


def test_a_rejected_proposal_does_not_come_back():
    show = approving((5, do("skip")), chat=[PAID])
    assert len(proposals(show)) == 1
    assert not show.all("said")


def test_two_requests_are_proposed_one_after_the_other():
    asks = (3, do("tell", "this?")), (3.5, do("tell", "that?"))
    show = approving(*asks, (6, ""), (12, ""), chat=[])
    assert [event.asked for event in proposals(show)] == ["this?", "that?"]
    assert len(show.all("said")) == 2


@pytest.mark.parametrize("t", [1.3, 5])
def test_a_deletion_closes_a_proposal_even_while_it_is_written(t):
    show = approving((6, ""), chat=[WHY, (t, Removal("deleted", id="why?"))])
    assert all(event.t < t for event in proposals(show))
    assert not show.all("said")


def test_a_proposal_that_cannot_be_written_is_not_tried_for_ever():
    show = approving(replies=[RuntimeError("no")] * 99)
    assert len(show.models.generator.prompts) <= 2
    assert len(show.all("problem")) == 1


def test_turning_approval_on_stops_a_reply_that_has_not_sounded():
    assert not solo((1.3, do("set_approve_first", True))).all("speaking")


def test_turning_approval_off_answers_what_was_waiting():
    show = approving((8, do("set_approve_first", False)), speech=[(4, 5, "Wren, and you?")])
    assert [said.to for said in show.all("said")] == ["streamer", "why?"]


def test_say_takes_the_users_words_else_the_suggestion_else_its_own():
    def said(*arguments, **more):
        commands = [(3, do("say", "why?", *arguments))]
        return Show(chat=[WHY], commands=commands, length=20, **more).play().all("said")

    assert [(one.text, one.start < 3.2) for one in said("Mine.")] == [("Mine.", True)]
    assert [one.text for one in said(replies=["Just so."] * 9)] == ["Just so."]
    assert [one.text[:6] for one in said(replies=["I hate rain."] * 6)] == ["Answer"]


def test_no_other_words_take_the_place_of_the_users_blocked_ones():
    show = Show(chat=[WHY], commands=[(3, do("say", "why?", "I hate rain."))], length=20).play()
    assert show.texts("blocked") == ["I hate rain."]
    assert not show.all("said")


def test_say_waits_for_the_streamer_to_finish():
    show = Show(speech=[(2, 6, "Busy talking here.")], chat=[WHY], length=20)
    show.commands = [(3, do("say", "why?", "Mine."))]
    assert [said.start > 6 for said in show.play().all("said")] == [True]


def test_say_while_muted_is_refused_aloud_and_costs_the_comment_nothing():
    show = solo((0.5, do("mute_voice", True)), (3, do("say", "why?")), (5, UNMUTE), chat=[PAID])
    assert ["muted" in problem.message for problem in show.all("problem")] == [True]
    assert len(show.all("answered")) == 1


def test_a_double_click_on_say_does_not_bring_back_a_skipped_reply():
    say = do("say", "why?", LONG)
    show = Show(chat=[WHY], commands=[(3, say), (3.01, say), (5, do("skip"))], length=20).play()
    assert len(show.all("said")) == 1


def test_say_thanks_a_burst_once():
    chat = [comment(1, "", name, kind="sub", id=name) for name in ("ann", "bo")]
    show = solo((1.5, do("say", "bo")), chat=chat)
    assert (len(show.all("said")), len(show.all("answered"))) == (1, 2)


def test_a_skipped_supporter_is_not_thanked_with_the_next():
    chat = [comment(t, "", name, kind="sub", id=name) for t, name in [(1, "ann"), (6, "bo")]]
    show = solo((3.2, do("skip")), chat=chat)
    assert "ann" not in show.texts("said")[-1].lower()
    assert [event.id for event in show.all("answered")] == ["bo"]


@pytest.mark.parametrize("t", [1.3, 2.5])
def test_a_skipped_reply_stops_and_never_comes_back(t):
    show = solo((t, do("skip")), replies=[LONG])
    assert all(said.end < t + 0.03 for said in show.all("said"))
    assert not show.all("answered")


def test_a_skipped_answer_to_the_streamer_never_comes_back():
    show = Show(speech=[QUESTION], commands=[(2.6, do("skip"))], length=12, step=0.1).play()
    assert not show.all("said")


@pytest.mark.parametrize("after", [0.001, 0.03, 0.05, 0.07, 0.09, 0.5, 0.61, 2])
def test_panic_leaves_nothing_behind(after):
    asks = [do("say", "why?", LONG), do("tell", "this?"), do("say", "how?")]
    commands = [*((3, ask) for ask in asks), (3 + after, do("panic")), (3.01 + after, UNMUTE)]
    show = Show(chat=[WHY, comment(1, "how?")], commands=commands, length=20).play()
    cleared = next(event for event in show.all("caption") if not event.text)
    assert cleared.t == pytest.approx(3 + after)
    later = show.events[show.events.index(cleared) :]
    assert not [e for e in later if e.type in ("speaking", "sounded") or getattr(e, "seconds", 0)]


def test_a_question_from_before_a_mute_is_not_answered_after_it():
    commands = [(2.5, do("mute_voice", True)), (3, UNMUTE)]
    assert not Show(speech=[QUESTION], commands=commands, length=9, step=0.1).play().all("said")


def test_a_typed_question_is_answered_even_in_assist():
    show = Show("assist", commands=[(1, do("tell", " how\nso? ")), (2, do("tell", " "))], length=9)
    assert show.play().texts("heard") == ["how so?"]
    assert [said.to for said in show.all("said")] == ["streamer"]


def test_orders_are_bounded():
    show = solo(*[(1, do("tell", f"thing{n}?")) for n in range(50)], chat=[], length=2)
    assert len(show.all("said")) <= 6


def test_a_pinned_comment_stays_on_top_for_the_streamer():
    chat = [comment(1, "hmm well"), comment(1.1, "why?")]
    show = solo((1.2, do("pin", "hmm well")), (1.3, do("pin", "why?")), chat=chat, length=100)
    assert [row.is_pinned for row in show.all("ranked")[-1].top] == [True, True]
    assert not [said for said in show.all("said") if said.to]


def test_a_redraft_differs_from_the_suggestion_that_it_replaces():
    commands, replies = [(3, do("redraft", "why?"))], ["Because.", "Because.", "Just so."]
    show = Show("assist", [], [WHY], replies, commands, length=6).play()
    assert show.texts("suggested") == ["Because.", "Just so."]


def test_with_push_to_talk_only_what_is_said_with_the_key_held_is_heard_and_it_needs_no_name():
    keys = [(t, do("hold_talk_key", t < 5)) for t in (3.9, 5.05)]
    speech = [QUESTION, (4, 5, "Where to now?"), (9, 10, "Wren, and now?")]
    show = Show(speech=speech, commands=[(0, do("set_push_to_talk", True)), *keys]).play()
    assert show.texts("heard") == ["Where to now?"]
    assert [said.to for said in show.all("said")] == ["streamer"]


def test_a_switch_of_mode_takes_effect_at_once_and_keeps_a_mute():
    to_solo = (3, do("set_mode", "solo"))
    show = Show("assist", chat=[WHY], commands=[to_solo], length=9).play()
    assert [3 < said.start < 4 for said in show.all("said")] == [True]
    muted = Show("assist", chat=[WHY], commands=[(2, do("mute_voice", True)), to_solo], length=9)
    assert not muted.play().all("said")


def test_a_switch_to_assist_silences_the_reply_and_those_that_wait():
    show = solo((2, do("tell", "this?")), (2.5, do("set_mode", "assist")), replies=[LONG])
    assert [said.end < 2.53 for said in show.all("said")] == [True]


@pytest.mark.parametrize(("host", "drafts"), [(None, 2), (Persona(name="Ada"), 1)])
def test_suggestions_are_written_anew_if_a_switch_changes_who_speaks_them(host, drafts):
    commands = [(2, do("mute_voice", True)), (3, do("set_mode", "cohost"))]
    show = Show("assist", chat=[WHY], commands=commands, host=host, length=6).play()
    assert len(show.all("suggested")) == drafts
