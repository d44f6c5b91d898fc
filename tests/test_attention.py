"""The pool and the answer-next list."""

import pytest
from fakes import Show, comment

from dazi.attention.attention import MOST_UNREAD
from dazi.attention.habits import Habits
from dazi.attention.pool import MOST_ENTRIES
from dazi.chat.comment import Removal
from dazi.names import Names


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


def test_in_a_flood_the_one_question_is_answered_and_queues_stay_bounded():
    chat = [comment(n / 1000, f"POG{n} POG{n} wow{n % 7}") for n in range(5000)]
    chat.insert(2500, comment(2.5, "how did you learn that jump?"))
    sizes = []

    def measure(engine):
        sizes.append((len(engine.attention._unread), len(engine.attention.pool)))

    show = Show("solo", chat=chat, commands=[(t, measure) for t in range(1, 6)]).play()
    assert [said.to for said in show.all("said")] == ["how did you learn that jump?"]
    assert max(unread for unread, _ in sizes) <= 2 * MOST_UNREAD
    assert max(pooled for _, pooled in sizes) <= MOST_ENTRIES + 100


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
