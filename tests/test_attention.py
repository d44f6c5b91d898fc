"""The pool and the answer-next list."""

import numpy as np
import pytest
from fakes import Show, comment

from dazi.attention.habits import Habits
from dazi.chat.comment import Removal
from dazi.engine.plan import Stream
from dazi.memory.store import memory_file
from dazi.names import Names
from dazi_models.prompt import ROOMY


def listed(show):
    return [(row.id, row.count) for row in show.all("ranked")[-1].top]


def test_duplicates_merge_and_count_each_viewer_once():
    chat = [
        comment(1, "alone?"),
        comment(2, "what game?", "ann"),
        comment(3, "WHAT GAME??", "bo"),
        comment(4, "what game? what game?", "bo"),
    ]
    assert listed(Show("assist", chat=chat).play()) == [("what game?", 2), ("alone?", 1)]


def test_comments_expire_but_support_does_not():
    chat = [comment(1, "old?"), comment(2, "take this", amount=5), comment(200, "new?")]
    show = Show("assist", chat=chat).play()
    assert listed(show) == [("take this", 1), ("new?", 1)]
    assert [(e.id, e.reason) for e in show.all("withdrawn")] == [("old?", "expired")]


def test_commands_bots_and_talk_between_viewers_stay_out_of_the_way():
    chat = [
        comment(1, "hello", "ann"),
        comment(2, "@Ann did you eat?"),
        comment(3, "!song ?"),
        comment(4, "Enjoying the stream?", "Nightbot"),
        comment(5, "@someone_else what rank?"),
    ]
    rows = [row for row, _ in listed(Show("assist", chat=chat).play())]
    assert rows[0] == "@someone_else what rank?"
    assert not {"!song ?", "Enjoying the stream?", "hello"} & set(rows)


def test_abuse_spam_and_links_are_hidden_before_ranking():
    texts = {"are you an idiot?": "abuse", "want followers?": "spam", "seen a.example/x?": "link"}
    chat = [comment(t, text) for t, text in enumerate(texts)]
    show = Show("solo", chat=[*chat, comment(9, "want followers?", id="again")]).play()
    assert {e.id: e.reason for e in show.all("hidden")} == {**texts, "again": "spam"}
    assert not show.all("ranked") + show.all("said")


def test_a_replayed_message_is_dropped_but_a_reused_id_is_not():
    chat = [comment(1, "why?", "ann"), comment(22, "why?", "ann"), comment(23, "how?", id="why?")]
    show = Show("solo", chat=chat).play()
    assert show.texts("comment") == ["why?", "how?"]
    assert len({said.to for said in show.all("said")}) == 2


def test_a_ban_leaves_other_viewers_duplicates():
    chat = [
        comment(1, "why?", "ann"),
        comment(2, "WHY?", "bo"),
        (3, Removal("banned", viewer="ann")),
    ]
    assert listed(Show("assist", chat=chat).play()) == [("WHY?", 1)]


def test_a_comment_that_is_deleted_before_it_is_read_is_never_listed():
    chat = [comment(1, "why?"), (1.01, Removal("deleted", id="why?"))]
    show = Show("solo", chat=chat, step=0.5).play()
    assert not show.all("ranked") + show.all("said")


def test_past_the_bound_a_paid_message_outlasts_bare_gifts_and_each_loss_is_told(monkeypatch):
    for module in ("pool", "intake"):
        monkeypatch.setattr(f"dazi.attention.{module}.MOST_SUPPORTERS", 20)
    monkeypatch.setattr("dazi.attention.intake.MOST_UNREAD", 5)
    gifts = [comment(1, "", f"fan{n}", id=str(n), amount=50) for n in range(100)]
    show = Show("assist", chat=[comment(1, "why?", amount=1), *gifts]).play()
    pool = show.engine.attention.pool
    assert pool.find("why?") and len(pool) == 20
    assert len({event.id for event in show.all("withdrawn")}) == len(show.all("withdrawn")) == 81


@pytest.mark.parametrize(
    ("deleted", "thanks"), [([], 1), ([(1.01, Removal("deleted", id="1"))], 0)]
)
def test_a_paid_message_that_could_not_be_read_is_thanked_for_unless_deleted(deleted, thanks):
    show = Show("solo", chat=[comment(1, "why?", "Ann", id="1", amount=5), *deleted])
    show.models.worth.patterns = {}
    assert sum("Ann" in text for text in show.play().texts("said")) == thanks


def test_an_idle_solo_host_takes_a_plain_question_last_and_a_cohost_leaves_it():
    def said(mode):
        chat = [comment(1, "is it raining?"), comment(1, "huh?"), comment(1.1, "best boss?")]
        show = Show(mode, chat=chat, length=20)
        show.models.worth.patterns["deserving"] = "best"
        return show.play().all("said")

    worthy, plain = said("solo")
    assert (worthy.to, plain.to) == ("best boss?", "is it raining?")
    assert plain.start > worthy.end + 3
    assert [one.to for one in said("cohost")] == ["best boss?"]


def test_among_a_crowds_remarks_even_a_plain_question_goes_first():
    chat = [comment(1, f"best{n} run") for n in range(20)] + [comment(1, "which weapon?")]
    show = Show("solo", chat=chat, commands=[(12, lambda controls: controls.mute_voice(True))])
    show.models.worth.patterns["deserving"] = "best"
    assert "which weapon?" in [said.to for said in show.play().all("said")[:2]]


def test_a_comment_for_the_cohost_gets_no_suggestion_for_the_streamer():
    def suggested(mode):
        chat = [comment(1, "Wren, best boss?"), comment(1, "which map?")]
        show = Show(mode, [(0.5, 8, "Busy here.")], chat, length=9).play()
        return sorted(event.id for event in show.all("suggested"))

    assert suggested("cohost") == ["which map?"]
    assert suggested("assist") == ["Wren, best boss?", "which map?"]


@pytest.mark.parametrize(
    ("name", "text", "bare"),
    [
        ("Wren", "Hey Wren, is it raining?", "Is it raining?"),
        ("Wren", "is it raining, wren?", "Is it raining?"),
        ("Marlow", "Marlowe, is it raining?", "Is it raining?"),
        ("小桃", "小涛，下雨了吗？", "下雨了吗？"),
        ("Wren", "Wren's parrot is loud.", "Wren's parrot is loud."),
        ("Wren", "Who is Wren?", "Who is Wren?"),
        ("Wren", "Wrench, please.", "Wrench, please."),
        ("Wren", "Wren?", "Wren?"),
        ("Wren", "Are you Wren?", "Are you Wren?"),
        ("Wren", "Wren is great", "Wren is great"),
        ("小雨", "小于三", "小于三"),
        ("小桃", "小桃的猫叫什么", "小桃的猫叫什么"),
    ],
)
def test_a_call_by_name_is_told_from_a_mention(name, text, bare):
    assert Names([name]).without_call(text) == bare


def test_supporters_leave_room_for_questions_and_clear_when_thanked():
    names = ["DarkLord99", "mossy_rock", "TeaKettle", "nightjar", "Pumpernickel"]
    chat = [comment(1, "", name, kind="sub", id=name) for name in names] + [comment(2, "why?")]
    show = Show("assist", [(5, 7, "Thank you Dark Lord, and thanks Mossy Rock!")], chat).play()
    assert [event.id for event in show.all("answered")] == names[:2]
    assert [row for row, _ in listed(show)] == ["TeaKettle", "nightjar", "why?", "Pumpernickel"]


def test_two_comments_clear_from_one_breath():
    chat = [comment(1, "what keyboard are you using?"), comment(2, "how old is your hamster?")]
    speech = [(8, 12, "What keyboard am I using? A red one. How old is my hamster? Two.")]
    assert len(Show("assist", speech, chat).play().all("answered")) == 2


def test_a_pet_phrase_is_not_taken_for_an_answer():
    phrase = "That is absolutely bananas."
    speech = [(t, t + 1.5, phrase) for t in (1, 5, 9, 13, 25)]
    assert not Show("assist", speech, [comment(16, phrase)]).play().all("answered")
    assert Show("assist", speech[-1:], [comment(16, phrase)]).play().all("answered")


def test_the_usual_delay_is_learnt():
    habits = Habits()
    assert habits.delay_doubt(3) == 0
    for seconds in (22, 25, 24, 30, 3, 26):
        habits.note_delay(seconds)
    assert habits.delay_doubt(25) < 0.1 < 1 < habits.delay_doubt(3)


def click(t, method, comment_id):
    return t, lambda engine: getattr(engine, method)(comment_id)


def test_clicks_clear_the_list_and_teach_the_channel_until_it_is_reset(dazi):
    def order(commands=()):
        rounds = range(0, 240, 30) if commands else [0]
        chat = [
            comment(t + n, f"{subject} number {t}?")
            for t in rounds
            for n, subject in enumerate(["lore story ending", "mouse keyboard chair"])
        ]
        show = Show("assist", chat=chat, commands=commands, memory=memory_file()).play()
        return show, [row for row, _ in listed(show)]

    assert order()[1][0].startswith("mouse")
    commands = [
        command
        for t in range(0, 210, 30)
        for command in (
            click(t + 5, "mark_answered", f"lore story ending number {t}?"),
            click(t + 6, "dismiss", f"mouse keyboard chair number {t}?"),
        )
    ]
    show, _ = order(commands)
    assert len(show.all("answered")) == len(show.all("withdrawn")) == 7
    assert order()[1][0].startswith("lore")
    dazi("memory", "reset-ranking")
    assert order()[1][0].startswith("mouse")


def test_a_first_timer_is_marked_once_a_stream_has_been_seen():
    def reasons(*names):
        chat = [comment(1, f"{name} thing?", name) for name in names]
        top = Show("assist", chat=chat, memory=memory_file()).play().all("ranked")[-1].top
        return [(row.author, row.reason) for row in top]

    assert reasons("ann") == [("ann", "question")]
    assert reasons("ann", "bo") == [("bo", "first time here, question"), ("ann", "question")]


def test_the_companion_stays_out_of_a_thread_between_viewers_that_names_nobody():
    show = Show("solo", chat=[comment(1, "got my parcel", "ann"), comment(2, "was it big?", "bo")])
    show.models.threads.chances = lambda found, _: np.eye(len(found))[-1]
    assert not show.play().all("said")
    assert [(event.id, event.to) for event in show.all("threaded")] == [("was it big?", "ann")]


def test_a_viewer_is_met_once_in_a_stream_as_new_or_as_returning():
    def met(*chat):
        show = Show("assist", chat=[*chat], memory=memory_file()).play()
        return [(event.author, event.is_returning) for event in show.all("met")]

    met(comment(1, "I have a goat", "ann"))
    chat = comment(1, "why?", "ann"), comment(2, "how?", "bo"), comment(3, "when?", "bo")
    assert met(*chat) == [("ann", True), ("bo", False)]


def test_a_replys_prompt_gets_its_thread_with_who_spoke_to_whom():
    chat = [
        comment(1, "the bridge is out", "ann", id="1"),
        comment(2, "no it is not", "bo", id="2", reply_to="1"),
        comment(3, "Wren, who is right?", "ann", reply_to="2"),
    ]
    show = Show("solo", chat=chat)
    show.models.generator.room = ROOMY
    assert (
        show.play()
        .models.generator.prompts[0][0][-1]["content"]
        .startswith(
            '(Earlier: "ann to the stream: the bridge is out") (Earlier: "bo to ann: no it is not")'
        )
    )


@pytest.mark.parametrize("speech", ["Thanks, I needed an umbrella.", "Thank you Ella!"])
def test_a_paid_question_stays_until_it_is_answered(speech):
    chat = [comment(1, "which boss?", "Ella", amount=5), (2, Removal("chat cleared"))]
    assert listed(Show("assist", [(5, 7, speech)], chat).play()) == [("which boss?", 1)]


def test_support_whose_message_is_hidden_is_still_thanked_for():
    show = Show("solo", chat=[comment(1, "see a.example/x", "Ann", amount=5, id="1")]).play()
    assert [event.reason for event in show.all("hidden")] == ["link"]
    assert "support, Ann!" in show.texts("said")[0]
    assert "example" not in str(show.models.generator.prompts + show.all("ranked"))


def test_the_streamer_who_writes_in_chat_is_still_the_streamer(monkeypatch):
    monkeypatch.setattr(Stream, "channel", "twitch:mika_live")
    chat = [comment(1, "brb", "mika_live"), comment(2, "@mika_live which boss?")]
    assert listed(Show("assist", chat=chat).play()) == [("@mika_live which boss?", 1)]


def test_a_comment_from_before_the_start_is_not_taken_as_answered():
    assert listed(Show("assist", chat=[comment(-5, "why?")]).play()) == [("why?", 1)]


def test_a_click_on_answered_stops_the_companion():
    commands = [click(2, "mark_answered", "why?")]
    [said] = Show("solo", chat=[comment(1, "why?")], commands=commands).play().all("said")
    assert said.interrupted


def test_a_question_that_repeats_another_is_no_reply_to_it():
    chat = [comment(t, "what is my hamster called?", id=str(t)) for t in (1, 2)]
    show = Show("solo", chat=chat)
    show.models.threads.chances = lambda found, _: np.eye(len(found))[-1]
    assert len(show.play().all("said")) == 2
