"""What is remembered, of whom, and when it is used. The models are scripted; SQLite is real."""

from dataclasses import replace

import pytest
from fakes import WREN, Models, Show, comment

from dazi.chat.comment import Removal
from dazi.memory import memo
from dazi.memory.extractor import Found
from dazi.memory.memory import Memory
from dazi.memory.privacy import looks_private
from dazi.memory.store import Store, memory_file
from dazi.persona import Persona
from dazi.replies.persons import second_person

ASKS = "what is my hamster called?"


def stream(*chat, mode="solo", **options):
    show = Show(mode, chat=list(chat), memory=memory_file(), **options).play()
    assert not show.all("problem")
    return show


def kept():
    store = Store(memory_file())
    found = [(one.owner, one.text) for one in store.everything()]
    store.close()
    return found


def on_disk():
    return b"".join(file.read_bytes() for file in memory_file().parent.glob("memory.*"))


def answers(show):
    return {said.to: said.text for said in show.all("said")}


def test_each_viewer_gets_their_own_fact_in_the_next_stream_and_a_stranger_none():
    first = stream(
        comment(1, "I have a hamster called Nugget", "ann"),
        comment(2, "I have a hamster called Pickle", "bo"),
    )
    assert [event.author for event in first.all("remembered")] == ["ann", "bo"]
    show = stream(*(comment(1, ASKS, name, id=name) for name in ("ann", "bo", "cy")))
    said = answers(show)
    assert said["ann"] == "You told me you have a hamster called Nugget."
    assert said["bo"] == "You told me you have a hamster called Pickle."
    assert said["cy"].startswith("I don't know")
    assert not [
        p for p in map(str, show.models.generator.prompts) if "Nugget" in p and "Pickle" in p
    ]


def test_a_draft_that_gives_the_fact_is_said_and_one_that_breaks_it_is_blocked():
    stream(comment(1, "I live in Lima", "ann"))
    show = stream(comment(1, "where do I live?", "ann"), replies=["In Oslo.", "Lovely Lima."])
    assert [(e.reason, e.fact) for e in show.all("blocked")] == [
        ("contradiction", "I live in Lima")
    ]
    assert show.texts("said") == ["Lovely Lima."]
    assert '(They told you: "I live in Lima")' in show.models.generator.prompts[0][0][-1]["content"]


def test_a_viewer_is_a_platform_and_an_id():
    stream(comment(1, "I have a hamster called Nugget", "ann", author_id="7", platform="twitch"))
    show = stream(
        comment(1, ASKS, "renamed", author_id="7", platform="twitch", id="same"),
        comment(1, ASKS, "ann", author_id="8", platform="twitch", id="namesake"),
        comment(1, ASKS, "ann", author_id="7", id="elsewhere"),
    )
    assert [to for to, text in answers(show).items() if "Nugget" in text] == ["same"]


@pytest.mark.parametrize("author", ["", "林***", "AnAnonymousCheerer"])
def test_a_masked_viewer_has_no_memory(author):
    stream(comment(1, "I have a hamster", author, author_id="0"))
    assert kept() == []


def test_a_newer_fact_replaces_only_the_one_that_it_contradicts():
    stream(comment(1, "I live in Lima and I have a cat", "ann"), comment(2, "I live in Lima", "bo"))
    show = stream(comment(1, "I moved to Oslo", "ann"), comment(5, "I have a cat", "ann"))
    assert [event.fact for event in show.all("remembered")] == ["I moved to Oslo"]
    assert sorted(kept()) == [
        ("file:ann", "I have a cat"),
        ("file:ann", "I moved to Oslo"),
        ("file:bo", "I live in Lima"),
    ]


def test_copypasta_is_nobodys_fact_but_a_short_common_one_is_everybodys():
    pasta = "I have a degree in advanced gorilla warfare and tactics"
    stream(*(comment(3 * n, pasta, id=f"p{n}") for n in range(4)))
    assert kept() == []
    stream(*(comment(n, "I have a cat", id=f"c{n}") for n in range(4)))
    assert len(kept()) == 4


@pytest.mark.parametrize(
    "text",
    [
        "I have a limp",
        "I have a cat. My number is 555 0134 221",
        "I live at 12 Alder Road",
        "I have an email, ann@mail.example",
        "I have a cat, are you an idiot",
        "I have a cat, write to annsmith@proton.me",
        "I have a cat?",
    ],
)
def test_what_is_private_hidden_or_only_asked_is_not_stored(text):
    stream(comment(1, text, "ann"))
    assert b"I have" not in on_disk()
    assert b"Alder" not in on_disk()


@pytest.mark.parametrize(
    ("text", "is_private"),
    [
        ("my password is swordfish", True),
        ("call me on (555) 010-2233", True),
        ("I was diagnosed last year", True),
        ("im 14", True),
        ("我的手机号是１３８００１３８０００", True),
        ("我住在幸福路12号", True),
        ("I'm 24 and I have 2 cats", False),
        ("I have played since 2015", False),
        ("我今年25岁", False),
    ],
)
def test_plain_signs_of_privacy(text, is_private):
    assert looks_private(text) == is_private


def test_forgetme_erases_the_viewer_from_the_file_and_from_the_reply_bank():
    speech = [(8, 11, "What zither strings am I using? Bronze ones, from a little shop.")]
    stream(
        comment(1, "I have a hamster called Nugget", "annabel"),
        comment(2, "what zither strings are you using?", "annabel"),
        comment(3, "I have a goat", "bo"),
        mode="assist",
        speech=speech,
    )
    assert all(word in on_disk() for word in (b"Nugget", b"zither", b"annabel"))
    seen = []
    stream(
        comment(1, "I have a newt", "annabel"),
        comment(1, "@Wren !ForgetMe", "annabel"),
        comment(9, "bye", "bo"),
        commands=[(5, lambda _: seen.append(on_disk()))],
    )
    for content in (*seen, on_disk()):
        assert not [w for w in (b"Nugget", b"zither", b"annabel", b"newt") if w in content]
    assert kept() == [("file:bo", "I have a goat")]


@pytest.mark.parametrize("removal", [Removal("deleted", id="new"), Removal("banned", viewer="ann")])
def test_a_removal_takes_back_what_this_stream_learnt_from_it(removal):
    stream(comment(1, "I have a goat", "ann"))
    stream(comment(1, "I have a newt", "ann", id="new"), (5, removal))
    assert kept() == [("file:ann", "I have a goat")]


def test_what_the_microphone_heard_needs_approval_for_a_later_stream(dazi):
    asks = comment(12, "got a tarantula?")
    first = stream(asks, mode="cohost", speech=[(1, 3, "I have a tarantula.")], length=30)
    assert first.texts("said") == ["the streamer has a tarantula."]
    later = stream(asks, mode="cohost", length=30)
    assert "have a tarantula" not in str(later.models.generator.prompts)
    assert "tarantula" not in str(later.texts("said") + later.texts("suggested"))
    assert "[waits for approval]" in dazi("memory", "list", "--waiting")[1]
    assert dazi("memory", "approve", "--all")[0] == 0
    assert stream(asks, mode="cohost", length=30).texts("said") == first.texts("said")


def test_a_comment_that_the_streamer_reads_out_is_not_their_own_fact():
    text = "I have a hamster called Nugget"
    stream(comment(1, text, "ann"), mode="assist", speech=[(8, 10, f"{text}.")])
    assert kept() == [("file:ann", text)]


def test_an_unapproved_fact_hides_an_approved_one_but_deletes_it_only_when_approved(dazi):
    stream(mode="assist", speech=[(1, 2, "I live in Lima.")])
    dazi("memory", "approve", "1")
    stream(mode="assist", speech=[(1, 2, "I moved to Oslo.")])
    assert len(kept()) == 2
    dazi("memory", "approve", "2")
    assert kept() == [("host", "I moved to Oslo.")]


@pytest.mark.parametrize(
    ("answer", "is_kept"),
    [("Bronze ones, from a shop.", True), ("Whatever level 3 gave me.", False)],
)
def test_a_matched_answer_is_suggested_again_only_if_it_lasts(answer, is_kept):
    question = "what zither strings are you using?"
    speech = [(8, 9, "What zither strings am I using?"), (11, 13, answer)]
    chat = comment(1, question), comment(60, question, id="again")
    show = stream(*chat, mode="assist", speech=speech)
    assert (show.texts("suggested")[-1] == answer) == is_kept


def test_an_approved_suggestion_is_the_hosts_and_never_the_companions():
    question = "which zither is best?"
    keep = [(3, lambda controls: controls.keep_suggestion(question))]
    stream(comment(1, question), mode="assist", replies=["The big one."], commands=keep, length=5)
    assert stream(comment(1, question), mode="assist").texts("suggested") == ["The big one."]
    assert "big one" not in str(stream(comment(1, question)).texts("said"))


def test_an_improvised_taste_binds_the_next_stream_unless_the_persona_now_says_otherwise():
    plain = Persona(name="Wren")
    stream(comment(1, "your view on weather?"), replies=["I hate rain."], persona=plain)
    assert kept() == [("companion:Wren", "I hate rain.")]

    def known(persona):
        show = stream(comment(5, "rain then?"), persona=persona)
        return "I hate rain." in str(show.models.generator.prompts)

    assert [known(plain), known(WREN), known(plain)] == [True, False, True]


def test_a_regular_is_greeted_once_with_what_they_told_and_greetings_are_spaced():
    stream(comment(1, "I have an exam on Monday", "ann"), comment(2, "I have a goat", "bo"))
    hellos = comment(0, "hi", "cy", id="0"), comment(1, "hi", "ann"), comment(3, "hey", "bo")
    show = stream(*hellos, replies=["Lovely day.", "How did the exam go?"])
    assert show.texts("said") == ["Welcome back, ann! How did the exam go?"]
    assert not stream(comment(1, "hi", "ann")).all("said")


def test_in_a_lull_a_present_viewers_interest_and_its_own_take_turns():
    stream(comment(1, "I have a goat", "ann"), comment(1, "I have a canoe", "absent"))
    show = stream(comment(1, "nice boss?", "ann"), replies=["Yes.", "How is the goat?"], length=100)
    _, theirs, *own = show.texts("said")
    assert theirs == "One for you, ann. How is the goat?"
    assert own
    assert not [text for text in own if "ann" in text or "canoe" in text]


def test_a_follow_up_goes_on_from_that_viewers_own_exchange():
    show = stream(
        comment(1, "best snack?", "ann"),
        comment(4, "best drink?", "bo"),
        comment(12, "and why", "ann"),
        replies=["Crisps.", "Juice."],
    )
    turns = [message["content"] for message in show.models.generator.prompts[-1][0][1:]]
    assert turns == ['Chat: "best snack?"', "Crisps.", 'Chat: "and why"']


def remember(memory, text):
    vector = Models().encoder.encode([text])[0]
    memory.learn("file:ann", Found(text, "other", vector), text, comment(0, text, "ann"))


def test_a_new_encoder_embeds_anew_and_loses_nothing(monkeypatch):
    memory = Memory(Store(), Models(), 10)
    remember(memory, "I have a goat")
    [before] = memory.recall("file:ann")
    memory.store.change(before, vector=b"from a model of another size")
    monkeypatch.setattr(memo, "encoder_identity", lambda: "another")
    assert memory.recall("file:ann") == [replace(before, encoder=memo.encoder_mark())]
    assert memory.store.get(before.id).vector == before.vector


@pytest.mark.parametrize(
    ("fact", "told"),
    [
        ("i am a nurse and my dog is old", "you are a nurse and your dog is old"),
        ("I’m from the US", "you're from the US"),
        ("我养了迷你猪，我爱玩我的世界", "你养了迷你猪，你爱玩我的世界"),
        ("i play among us in a mine", "you play among us in a mine"),
    ],
)
def test_second_person(fact, told):
    assert second_person(fact) == told


def test_a_deleted_update_gives_the_old_fact_back_and_a_deleted_repeat_costs_nothing():
    stream(comment(1, "I live in Lima", "ann"), comment(2, "I have a goat", "ann"))
    before = kept()
    again = comment(1, "I moved to Oslo", "ann"), comment(2, "I have a goat", "ann")
    stream(*again, (6, Removal("timed out", viewer="ann")))
    assert kept() == before


def test_the_streamer_can_take_back_a_misheard_fact(dazi):
    stream(mode="assist", speech=[(1, 2, "I live in Lima.")])
    dazi("memory", "approve", "--all")
    stream(mode="assist", speech=[(1, 2, "I moved to Oslo."), (5, 6, "I live in Lima.")])
    assert kept() == [("host", "I live in Lima.")]


def test_an_answer_to_the_streamer_waits_for_approval_too():
    asks = [(1, 3, "Wren, do you think Dave should be fired?")]
    stream(mode="cohost", speech=asks, replies=["Absolutely not."])
    assert "fired" not in str(stream(comment(1, "who is Dave?")).models.generator.prompts)


def test_a_comment_read_out_long_after_it_came_is_still_not_the_streamers_fact():
    text = "I have a hamster called Nugget"
    stream(comment(1, text, "ann"), mode="assist", speech=[(100, 102, f"{text}.")])
    assert kept() == [("file:ann", text)]


def test_a_suggestion_that_used_a_viewers_fact_is_never_kept_for_others():
    stream(comment(1, "I have a hamster called Nugget", "ann"))
    asks = comment(1, "best food for a hamster?", "ann")
    keep = [(3, lambda controls: controls.keep_suggestion(asks.id))]
    show = stream(asks, mode="assist", replies=["Give Nugget seeds."], commands=keep, length=5)
    assert show.all("ranked")[0].top[0].known == ("I have a hamster called Nugget",)
    assert show.texts("suggested") == ["Give Nugget seeds."]
    assert len(kept()) == 1


def test_two_viewers_with_the_same_fact_are_both_told():
    stream(*(comment(1, "I live in Lima", name, id=name) for name in ("ann", "bo")))
    show = stream(comment(1, "where do I live?", "ann"), comment(9, "so do i live nearby?", "bo"))
    assert show.texts("said") == ["You told me you live in Lima."] * 2


def test_a_banned_regular_is_not_spoken_to_in_a_lull():
    stream(comment(1, "I have a goat", "Troll"))
    show = stream(comment(1, "ok?", "Troll"), (1.1, Removal("banned", viewer="Troll")), length=70)
    assert show.all("said")
    assert "goat" not in str(show.texts("said"))


def test_a_suggestion_may_not_contradict_what_the_streamer_has_said():
    options = {"speech": [(1, 2, "I live in Lima.")], "replies": ["Oslo."], "length": 9}
    show = stream(comment(5, "best town?"), mode="assist", **options)
    assert [event.fact for event in show.all("blocked")] == ["I live in Lima."]
