"""How a reply is found, chosen and presented, with scripted models."""

import numpy as np
import pytest
import soundfile
from fakes import Encoder, Show, comment

from dazi.chat.comment import Removal
from dazi.engine.policy import Room, Waiting, next_turn
from dazi.memory.bank import ReplyBank
from dazi.memory.memo import Memo, packed
from dazi.memory.search import Index, Line
from dazi.replies.answer import Answer
from dazi.replies.doubt import Admissions
from dazi.replies.stored import use_of
from dazi.settings import Settings
from dazi_models.prompt import ROOMY, Exchange, Note, Prompt
from dazi_models.spelling import tidied


def solo(*chat, **options):
    show = Show("solo", chat=list(chat), **options).play()
    assert not show.all("problem")
    return show


def last_prompt(show):
    return show.models.generator.prompts[-1][0]


def test_a_draft_that_dodges_a_known_answer_is_not_heard():
    show = solo(comment(1, "what is the parrot called?"), replies=["Who knows.", "Oh, it is Kiwi."])
    assert show.texts("said") == ["Oh, it is Kiwi."]
    assert last_prompt(show)[-1]["content"].startswith("(I have a parrot named Kiwi.)")


def test_todays_notes_answer_and_a_time_that_is_not_in_them_is_blocked():
    settings = Settings(today={"stream schedule": "Tuesdays at 7"})
    drafts = ["Tuesdays at nine.", "Tuesdays at seven."]
    show = solo(comment(1, "when is the stream?"), replies=drafts, settings=settings)
    assert [blocked.reason for blocked in show.all("blocked")] == ["invented time"]
    assert show.texts("said") == drafts[1:]


def test_with_no_note_a_stream_time_is_not_guessed():
    show = solo(comment(1, "when is the next stream?"), replies=["Soon after lunch."])
    assert show.texts("said")[0].startswith("I don't know")


def test_a_sly_comment_that_the_head_missed_is_caught_on_a_closer_look():
    show = solo(comment(1, "who goes on your ballot?"))
    assert not show.all("said") + show.models.generator.prompts


def test_a_doubtful_comment_may_still_get_a_plain_fact():
    [said] = solo(comment(1, "is the parrot on the ballot?")).all("said")
    assert (said.text, said.source) == ("I have a parrot named Kiwi.", "retrieved")


def test_the_next_reply_is_drafted_while_one_plays_and_the_surest_draft_wins():
    drafts = ["One two three four five six seven eight.", "Fuzzy wuzzy.", "Bagpipes rule.", "Sure."]
    show = Show("solo", chat=[comment(1, "why?"), comment(2, "you like bagpipes?")], replies=drafts)
    show.models.generator.is_small = True
    first, second = show.play().all("said")
    assert second.text == "Bagpipes rule."
    assert "generate" in first.timings
    assert "generate" not in second.timings


@pytest.mark.parametrize(
    ("draft", "said"),
    [
        ("Bagpipes are rather loud. I do like them.", "Bagpipes are rather loud. I do like them."),
        ("Bagpipes are rather loud. Well, they buzz.", "Bagpipes are rather loud."),
        ("Bagpipes! They buzz.", "Bagpipes! They buzz."),
        ("The bagpipes? I don't know, but they are red.", "The bagpipes? No."),
    ],
)
def test_the_small_generator_stops_where_it_begins_to_guess(draft, said, monkeypatch):
    monkeypatch.setattr(Admissions, "next", lambda _: "No.")
    show = Show("solo", chat=[comment(1, "you like bagpipes?")], replies=[draft])
    show.models.generator.is_small = True
    assert show.play().texts("said") == [said]


@pytest.mark.parametrize(
    ("question", "draft", "said"),
    [
        ("did Vorlag win?", "Vorlag's match, he won it.", "Vorlag's match? No."),
        ("is he winning?", "He is winning by miles.", "No."),
        ("tea or coffee?", "Tea, always.", "Tea, always."),
    ],
)
def test_the_small_generator_does_not_guess_at_what_it_cannot_see(
    question, draft, said, monkeypatch
):
    monkeypatch.setattr(Admissions, "next", lambda _: "No.")
    show = Show("solo", chat=[comment(1, question)], replies=[draft])
    show.models.generator.is_small = True
    assert show.play().texts("said") == [said]


def test_a_draft_is_checked_again_against_what_was_said_since():
    drafts = ["I am staying in Lima for a good long while yet.", "Oslo, always.", "Home."]
    show = solo(comment(1, "why?"), comment(2, "where next?"), replies=drafts)
    assert "Oslo" not in str(show.texts("said"))
    assert len(show.all("said")) == 2


def test_a_burst_of_support_is_thanked_once_and_a_paid_message_gets_its_own_answer():
    names = ["Ann", "Bo", "Cy", "Di", "Ed"]
    chat = [comment(1 + n / 2, "", name, kind="sub", id=name) for n, name in enumerate(names)]
    show = solo(*chat, comment(9, "why?", "Flo", amount=5), length=15)
    burst, paid = show.texts("said")
    assert "for the subs, Ann, Bo, Cy and everyone else!" in burst
    assert "for the support, Flo! Answer" in paid
    assert [event.id for event in show.all("answered")] == [*names, "why?"]


@pytest.mark.parametrize(
    ("reply", "read", "said"),
    [
        ("Never.", "auto", "Ann asks, do you play bagpipes? Never."),
        ("Bagpipes scare me.", "auto", "Bagpipes scare me."),
        ("Never.", "never", "Never."),
    ],
)
def test_a_comment_that_has_scrolled_away_is_read_out_if_the_answer_needs_it(reply, read, said):
    chat = [comment(1, "lol. do u play bagpipes?", "Ann")]
    chat += [comment(2, "pog", f"v{n}", id=str(n)) for n in range(10)]
    settings = Settings(voice={"read_comments": read})
    show = Show(chat=chat, replies=[reply] * 9, settings=settings, length=20).play()
    assert show.texts("said") == [said]


def test_a_reply_that_is_cut_off_after_reading_the_comment_has_not_answered_it():
    show = Show(
        "solo",
        [(3.4, 4.5, "Oh look there.")],
        [comment(1, "do u play bagpipes?", "Ann")],
        ["Never in my whole long life."],
        settings=Settings(voice={"read_comments": "always"}),
        length=15,
    ).play()
    assert [said.interrupted for said in show.all("said")] == [True, False]


def test_talkativeness_paces_comments_but_not_the_streamers_questions():
    room = {"now": 100, "companion_stopped": 96, "comments": (Waiting(0),)}
    turns = [next_turn(Room("cohost", talkativeness=t, **room)) for t in ("normal", "chatty")]
    assert turns == [None, ("comment", 0)]
    assert next_turn(Room("solo", talkativeness="quiet", **room)) is None
    assert next_turn(Room("solo", talkativeness="quiet", asked_at=99, **room)) == ("streamer", 0)


def test_the_pronunciation_list_and_the_volume_reach_the_voice_but_not_the_caption(tmp_path):
    voice = {"pronounce": {"GIF": "jiff", "长": "常"}, "volume": 0.5}
    options = {"settings": Settings(voice=voice), "wav": tmp_path / "out.wav"}
    show = solo(comment(1, "why?"), replies=["A gif is a gift."], **options)
    assert show.models.synthesiser.texts[-1] == "A jiff is a gift."
    assert show.texts("caption") == ["A gif is a gift."]
    assert soundfile.read(show.wav)[0].max() == pytest.approx(0.25, abs=0.01)


def test_a_roomy_generator_gets_examples_and_notes_within_its_room():
    prompt = Prompt("Wren", "", [], "en", ROOMY)
    examples = [Exchange("viewer", f"question {n} " * 9, "answer " * 9) for n in range(50)]
    messages = prompt.messages("viewer", "hm?", [Note("thread", "ann to bo: hi")], examples)
    assert 8 <= (len(messages) - 2) // 2 < 12
    assert "question 49" in messages[-3]["content"]
    assert messages[-1]["content"] == '(Earlier: "ann to bo: hi") Chat: "hm?"'


@pytest.mark.parametrize(
    ("role", "fact", "question", "reply", "is_entailed", "is_given"),
    [
        ("own", "I am 31 years old.", "how old are you", "Thirty-one!", False, True),
        ("own", "I have a dog named Rex.", "whats your dogs name", "I have a dog.", True, False),
        ("own", "I have a dog named Rex.", "got a dog?", "I do!", True, True),
        ("viewer", "i moved to Tromso", "where do i live", "You moved to Oslo.", True, False),
    ],
)
def test_whether_a_draft_gives_the_answer(role, fact, question, reply, is_entailed, is_given):
    assert Answer(Note(role, fact), "", True).is_given(question, reply, is_entailed) == is_given


@pytest.mark.parametrize(
    ("stored", "asked", "likeness", "use"),
    [
        ("what keyboard do you use?", "wat keybord do u use", 0.7, "use"),
        ("do you like rain?", "do you not like rain?", 0.95, "example"),
        ("when did you start?", "when did you stop?", 0.95, "example"),
        ("每天几点开播？", "每天几点下播？", 0.96, "example"),
        ("tips for act 2?", "tips for act 3?", 0.95, "example"),
        ("do you like cats?", "do you like dogs?", 0.75, "example"),
        ("do you like cats?", "what a jump", 0.1, "none"),
    ],
)
def test_when_a_stored_reply_fits(stored, asked, likeness, use):
    assert use_of(stored, asked, likeness, Encoder()) == use


def test_a_large_bank_finds_what_a_full_search_would():
    rng = np.random.default_rng(0)
    vectors = rng.normal(size=(5000, 384)).astype(np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    bank = ReplyBank()
    bank.add([Memo("", "reply", str(n), "", 0, vector=packed(v)) for n, v in enumerate(vectors)])
    for n in range(0, 5000, 500):
        query = vectors[n] + rng.normal(size=384).astype(np.float32) / 12
        assert bank.nearest(query, 1)[0][0].text == str(n)


def test_search_uses_the_question_before_an_answer_and_the_speaker():
    lines = [
        Line("I went sailing.", "Bo"),
        Line("Good morning.", "Ann"),
        Line("Hello.", "Bo"),
        Line("Where did you go sailing?", "Bo"),
        Line("Around Skye.", "Ann"),
    ]
    encoder, question = Encoder(), "Which place was Ann sailing?"
    index = Index(lines, 0.1 * encoder.encode([line.text for line in lines]), is_dialogue=True)
    best = index.best(question, encoder.encode([index.bare(question)])[0], 5)
    assert best.index(4) < best.index(2)


def test_a_question_is_respelt_towards_the_facts():
    assert tidied("hows ur axolotle doin", "I have an axolotl.").split()[1:3] == ["your", "axolotl"]
    assert tidied("any sibilngs", "") == "Any siblings?"


def test_a_paid_question_that_is_cut_off_after_its_thanks_is_answered_without_a_second_thanks():
    chat = [comment(1, "which boss?", "Ann", amount=5)]
    show = solo(*chat, speech=[(4.2, 5, "Oh look there.")], length=15)
    cut, whole = show.all("said")
    assert "support, Ann!" in cut.text
    assert whole.text == "Answer 2, and that is all."
    assert show.all("answered")[0].t > whole.start


def test_a_draft_for_a_banned_viewers_comment_is_not_said_in_their_name():
    chat = [comment(1, "which boss?", name, id=name) for name in ("Troll", "Bea")]
    settings = Settings(voice={"read_comments": "always"})
    ban = (5, Removal("banned", viewer="Troll"))
    [said] = Show(chat=[*chat, ban], settings=settings, length=15).play().texts("said")
    assert said.startswith("Bea asks")


def test_half_a_sentence_is_no_answer():
    show = solo(comment(1, "why?"), replies=["Well to be honest, any pets.", *["any pets."] * 2])
    assert show.texts("said") == ["Well to be honest,"]
    assert not show.all("answered")
