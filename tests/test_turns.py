"""Who speaks when, on a virtual clock."""

import re

import numpy as np
import pytest
import soundfile
from fakes import WREN, Show, comment
from virtual_time import run_virtually

from dazi.chat.comment import Removal
from dazi.engine.policy import Room, Waiting, next_turn
from dazi.errors import DaziError
from dazi.persona import Persona
from dazi.replies.persons import third_person

QUESTION = (1, 2, "Wren, what do you think?")
LONG = "Well now, one two three four five six seven eight nine ten eleven twelve."


def test_a_question_by_name_is_answered_at_once():
    show = Show(speech=[QUESTION], replies=["Not much, really."]).play()
    [said] = show.all("said")
    assert (said.text, said.to, said.source) == ("Not much, really.", "streamer", "generated")
    assert not said.interrupted
    assert 2 < said.start < 2.6
    assert show.texts("caption") == ["Not much,", "really."]


def test_talk_to_the_game_gets_no_answer():
    show = Show(speech=[(1, 2, "Where did that come from?")]).play()
    assert show.texts("heard") == ["Where did that come from?"]
    assert not show.all("said")


def test_the_first_clause_plays_while_the_rest_is_made():
    show = Show(speech=[QUESTION], replies=[LONG], step=0.2).play()
    [said] = show.all("said")
    assert said.text == LONG
    assert said.start < 2 + 0.2 * len(LONG.split())


def test_speech_interrupts_and_only_heard_words_are_kept(tmp_path):
    speech = [QUESTION, (4, 5.5, "Hang on a second."), (8, 9, "Wren, say more?")]
    show = Show(speech=speech, replies=[LONG], wav=tmp_path / "out.wav").play()
    cut = show.all("said")[0]
    assert cut.interrupted
    assert LONG.startswith(cut.text)
    assert 2 < len(cut.text.split()) < 8
    sound, rate = soundfile.read(show.wav)
    assert sound[int(3.9 * rate)] > 0
    assert not sound[int(4.2 * rate) : 9 * rate].any()
    assert "twelve" not in str(show.models.generator.prompts[-1])


@pytest.mark.parametrize("noise", ["Ha ha ha!", "(coughs)", "Hmm.", "", "哈哈哈"])
def test_a_laugh_or_a_cough_does_not_interrupt(noise):
    show = Show(speech=[QUESTION, (4, 5.2, noise)], replies=[LONG]).play()
    [said] = show.all("said")
    assert (said.text, said.interrupted) == (LONG, False)
    assert show.texts("heard") == [QUESTION[2]]


def test_its_own_voice_in_the_microphone_is_not_the_streamer():
    show = Show(speech=[QUESTION, (4, 4.8, "two three four")], replies=[LONG]).play()
    assert show.texts("said") == [LONG]
    assert show.texts("heard") == [QUESTION[2]]


def test_a_question_that_goes_on_is_answered_whole():
    speech = [(1, 2, "Wren, which one?"), (2.7, 4, "The red or the blue?")]
    show = Show(speech=speech, step=0.15).play()
    [said] = show.all("said")
    assert said.start > 4
    assert show.models.generator.prompts[-1][0][-1]["content"] == "Which one? The red or the blue?"


def test_the_answer_is_made_in_the_pause_and_held_until_the_turn_is_over(tmp_path):
    show = Show(speech=[QUESTION], replies=["No."], wav=tmp_path / "out.wav", step=0.005).play()
    [heard], [said] = show.all("heard"), show.all("said")
    assert heard.t <= said.start + 0.001 < heard.t + 0.03
    assert len(show.models.generator.prompts) == 1


def test_an_answer_that_was_made_in_a_pause_leaves_no_trace_if_the_streamer_goes_on(tmp_path):
    speech = [(1, 2, "Wren, which one?"), (2.16, 4, "The red or the blue?")]
    show = Show(speech=speech, replies=["No.", "Red."], wav=tmp_path / "o.wav", step=0.002).play()
    assert "No." in show.models.synthesiser.texts
    assert show.texts("said") == show.texts("caption") == ["Red."]
    assert len(show.all("speaking")) == 1
    sound, rate = soundfile.read(show.wav)
    assert not sound[: 4 * rate].any()


def test_an_answer_that_was_made_in_a_pause_is_dropped_if_the_words_were_for_chat():
    show = Show(speech=[(3, 4, "Is the boss hard?")], chat=[comment(1, "is the boss hard?")])
    show.models.listener.patterns = {"companion": "."}
    assert [event.by for event in show.play().all("answered")] == ["streamer"]
    assert not show.all("speaking")


@pytest.mark.parametrize("step", [0.005, 0.05, 0.3])
def test_a_question_that_is_asked_again_over_its_answer_is_answered_again(step):
    show = Show(speech=[QUESTION, (6.5, 7.3, QUESTION[2])], replies=[LONG], step=step).play()
    assert [said.interrupted for said in show.all("said")] == [True, False]


def test_a_reply_that_always_fails_is_not_tried_for_ever():
    show = Show("solo", [QUESTION], [comment(1, "why?")], [RuntimeError("no")] * 99, length=20)
    assert len(show.play().models.generator.prompts) <= 4


def test_the_stage_is_told_who_is_answered_how_it_feels_and_how_it_sounds(tmp_path):
    show = Show("solo", chat=[comment(1, "why?", "bo")], replies=["Well, yes!"])
    show.wav = tmp_path / "out.wav"
    kinds = ("speaking", "caption", "felt", "sounded", "said")
    staged = [event for event in show.play().events if event.type in kinds]
    assert (staged[0].to, staged[0].author, staged[0].comment) == ("why?", "bo", "why?")
    assert staged[-1].emotion == show.all("felt")[-1].emotion == "happy"
    sound, _ = soundfile.read(show.wav, dtype="int16")
    assert b"".join(event.pcm for event in show.all("sounded")) == sound[sound != 0].tobytes()


def test_a_paid_message_that_is_off_limits_is_thanked_for_but_not_shown():
    show = Show("solo", chat=[comment(1, "the election?", "bo", amount=5)]).play()
    assert [(event.author, event.comment) for event in show.all("speaking")] == [("bo", "")]


def test_a_pause_in_mid_sentence_does_not_end_the_turn():
    show = Show(speech=[(1, 2, "Wren, do you"), (2.6, 3.5, "like it?")]).play()
    assert show.texts("heard") == ["Wren, do you like it?"]


def test_a_monologue_is_transcribed_as_it_goes():
    speech = [(t, t + 2.7, f"part {t} of it") for t in range(0, 60, 3)]
    show = Show(speech=speech).play()
    assert " ".join(show.texts("heard")) == " ".join(text for *_, text in speech)
    assert max(map(len, show.microphone.clips)) < 13 * 16_000


def test_the_speaker_file_is_on_the_streams_timeline(tmp_path):
    show = Show(speech=[QUESTION], length=8, wav=tmp_path / "out.wav").play()
    [said] = show.all("said")
    sound, rate = soundfile.read(show.wav)
    audible = np.flatnonzero(sound) / rate
    assert soundfile.info(show.wav).subtype == "PCM_16"
    assert (audible[0], audible[-1]) == pytest.approx((said.start, said.end), abs=0.03)
    assert len(sound) / rate >= 7.9


def test_assist_suggests_as_the_host_and_never_speaks():
    host = Persona(name="Ada", facts=("I knit.",))
    show = Show("assist", [QUESTION], [comment(1, "any hobbies?")], ["Knitting."], host=host).play()
    assert [(e.id, e.text) for e in show.all("suggested")] == [("any hobbies?", "Knitting.")]
    prompt = str(show.models.generator.prompts)
    assert "I knit." in prompt
    assert "Kiwi" not in prompt
    assert not show.all("said")


def test_a_comment_and_its_duplicates_clear_when_answered_aloud():
    chat = [
        comment(1, "wat keyboard r u using?"),
        comment(2, "WAT KEYBOARD R U USING??"),
        comment(3, "is the boss hard?"),
    ]
    show = Show("assist", [(8, 10, "What keyboard am I using?")], chat).play()
    assert [(e.id, e.by) for e in show.all("answered")] == [(c.id, "streamer") for c in chat[:2]]
    assert [row.id for row in show.all("ranked")[-1].top] == ["is the boss hard?"]


def test_chat_echoing_the_streamer_is_not_an_answered_comment():
    chat = [comment(3.5, "what keyboard am I using?")]
    assert not Show("assist", [(2, 4, "What keyboard am I using?")], chat).play().all("answered")


def test_a_cohost_leaves_a_comment_to_the_streamer_first_and_waits_for_a_gap():
    show = Show(speech=[(4, 11, "Busy talking here.")], chat=[comment(1, "why?")], length=30).play()
    [said] = show.all("said")
    assert said.to == "why?"
    assert said.start > 13
    assert [(e.id, e.by) for e in show.all("answered")] == [("why?", "companion")]


def test_a_cohost_without_a_host_persona_does_not_lend_its_life_to_suggestions():
    show = Show(chat=[comment(1, "any hobbies?")], length=5).play()
    [as_host] = {p[0]["content"] for p, _ in show.models.generator.prompts if "Wren" not in str(p)}
    assert "Kiwi" not in as_host
    assert "name is" not in as_host


def test_solo_thanks_supporters_first_and_opens_a_topic_in_a_lull():
    chat = [comment(1, "why?"), comment(1, "", "xX_Dark_Lord_99", kind="raid", id="raid")]
    thanks, answer, topic = Show("solo", chat=chat, length=45).play().all("said")
    assert "for the raid, Dark Lord! Answer 1" in thanks.text
    assert (thanks.source, thanks.to, thanks.emotion) == ("template", "raid", "happy")
    assert (answer.to, topic.to) == ("why?", None)
    assert topic.start - answer.end >= 25


def test_muting_stops_a_reply_before_it_sounds_and_in_mid_sentence():
    commands = [
        (t, lambda controls, muted=muted: controls.mute_voice(muted))
        for t, muted in [(2.5, True), (14, False), (19.5, True)]
    ]
    speech = [QUESTION, (15, 16, "Wren, and now?")]
    show = Show(speech=speech, replies=[LONG, LONG], commands=commands, step=0.1).play()
    [said] = show.all("said")
    assert said.interrupted
    assert said.start > 16
    assert said.end == pytest.approx(19.5, abs=0.05)


def test_a_muted_microphone_is_never_transcribed():
    show = Show(speech=[QUESTION], commands=[(0.5, lambda e: e.mute_microphone(True))]).play()
    assert not show.microphone.clips


@pytest.mark.parametrize("removal", [Removal("deleted", id="why?"), Removal("banned", viewer="bo")])
def test_a_removal_cancels_its_reply_in_mid_sentence(removal):
    show = Show("solo", chat=[comment(1, "why?", "bo"), (3, removal)], replies=[LONG]).play()
    [said] = show.all("said")
    assert said.interrupted
    assert said.end < 3.05
    assert [(e.id, e.reason) for e in show.all("withdrawn")] == [("why?", removal.reason)]
    assert not show.all("answered")


def test_a_stored_reply_is_used_only_when_it_fits():
    chat = [comment(1, "Wren, how was your day??"), comment(9, "how was your trip to the zoo?")]
    stored, generated = Show("solo", chat=chat).play().all("said")
    assert (stored.text, stored.source) == (WREN.examples[0].reply, "retrieved")
    assert generated.source == "generated"


def test_without_a_generator_stored_replies_still_work():
    show = Show("solo", chat=[comment(1, "why not?"), comment(2, "how was your day?")])
    show.models.generator = None
    assert show.play().texts("said") == [WREN.examples[0].reply]


@pytest.mark.parametrize("fault", [RuntimeError("503 for account 12345"), "Oh, unpronounceable."])
def test_a_failure_is_reported_never_spoken_and_frees_the_voice(fault, tmp_path):
    chat = [comment(1, "why?"), comment(5, "how?")]
    show = Show("solo", chat=chat, replies=[fault, "Like so."], wav=tmp_path / "o.wav").play()
    assert len(show.all("problem")) == 1
    assert show.texts("said")[-1] == "Like so."
    assert "12345" not in str(show.texts("said") + show.texts("caption"))


def test_the_policy_never_speaks_over_anyone():
    ready = {"now": 100, "asked_at": 99.5, "comments": (Waiting(0),)}
    assert next_turn(Room("cohost", **ready)) == ("streamer", 0)
    assert next_turn(Room("assist", **ready)) is None
    for obstacle in ("is_muted", "streamer_is_speaking", "companion_is_speaking"):
        assert next_turn(Room("solo", **ready, **{obstacle: True})) is None


def test_a_paid_message_is_thanked_for_once_the_models_work_again():
    show = Show("solo", chat=[comment(1, "why?", "bo", amount=5)], length=90)
    encode = show.models.encoder.encode
    show.commands = [
        (t, lambda _, call=call: setattr(show.models.encoder, "encode", call))
        for t, call in [(1.1, None), (30, encode)]
    ]
    [said] = [said for said in show.play().all("said") if said.to]
    assert re.search("bo.*Answer", said.text)
    assert len(show.all("problem")) == 1


def test_a_question_for_the_host_is_answered_from_their_facts_in_the_third_person():
    host = Persona(name="Ada", facts=("I use a red keyboard.",))
    show = Show(chat=[comment(1, "use a red keyboard?")], host=host, length=12).play()
    assert show.texts("said") == ["Ada uses a red keyboard."]


@pytest.mark.parametrize(
    ("fact", "told"),
    [
        ("I'm a nurse.", "Ada is a nurse."),
        ("My dog is old.", "Ada's dog is old."),
        ("I stream on Tuesdays and Fridays.", "Ada streams on Tuesdays and Fridays."),
        ("I sold my car.", 'Ada says, "I sold my car."'),
        ("I live in Leeds and love tea.", 'Ada says, "I live in Leeds and love tea."'),
        ("We have a dog.", 'Ada says, "We have a dog."'),
        ("我们家有猫。", "Ada说：“我们家有猫。”"),
        ("我养了猫。", "Ada养了猫。"),
    ],
)
def test_third_person(fact, told):
    assert third_person(fact, "Ada") == told


def test_a_question_does_not_swallow_the_talk_that_follows_it():
    talk = [(t, t + 3, f"Anyway, about level {t} then.") for t in (2.6, 6.2, 9.8, 13.4, 17)]
    show = Show(speech=[QUESTION, *talk], step=0.1).play()
    assert "level 9.8" not in str(show.models.generator.prompts)
    assert not [said for said in show.all("said") if said.start > 20]


def test_a_question_survives_an_answer_to_chat():
    speech = [(5, 6, "Wren, do you like rain?"), (6.3, 8, "What keyboard am I using?")]
    show = Show(speech=speech, chat=[comment(1, "what keyboard are you using?")]).play()
    assert [said.to for said in show.all("said")] == ["streamer"]


def test_a_comment_whose_answer_was_cut_off_gets_one_more_try():
    show = Show("solo", [(2.4, 3, "Oh look there.")], [comment(1, "why?")], [LONG], length=9).play()
    assert [said.interrupted for said in show.all("said")] == [True, False]
    assert show.all("answered")[0].t > 5


def test_a_paid_message_whose_thanks_are_cut_off_is_still_thanked_for_and_answered():
    speech = [(t, t + 0.6, "Oh look there.") for t in (1.9, 5.3)]
    show = Show("solo", speech, [comment(1, "why?", "bo", amount=5)], length=15).play()
    *cut, whole = show.all("said")
    assert [said.interrupted for said in cut] == [True, True]
    assert re.search("bo.*Answer", whole.text)


def test_a_run_does_not_outlast_its_files_for_long():
    show = Show("solo", chat=[comment(n / 10, f"thing{n}?") for n in range(60)]).play()
    assert show.events[-1].t < 60


def test_a_listener_that_fails_ends_the_run():
    def listener(event):
        if event.type == "heard":
            raise BrokenPipeError

    with pytest.raises(BrokenPipeError):
        run_virtually(Show(speech=[QUESTION], length=20).run(listener))


def test_a_microphone_that_drops_out_is_opened_again():
    show = Show(speech=[(6, 7, "Wren, still there?")], chat=[comment(12, "bye")])
    working = show.microphone.read

    async def unplugged(clock):
        show.microphone.read = working
        raise DaziError("The microphone stopped sending sound.")
        yield

    show.microphone.read, show.microphone.is_live = unplugged, True
    show.play()
    assert len(show.all("problem")) == len(show.all("said")) == 1


def test_a_name_that_comes_after_the_question_still_calls_for_its_answer():
    show = Show(speech=[(1, 2, "Is this a trap?"), (3, 3.5, "Wren")]).play()
    assert len(show.all("said")) == 1
    assert show.models.generator.prompts[-1][0][-1]["content"] == "Is this a trap?"


def test_a_name_alone_does_not_bring_back_a_question_that_was_answered():
    show = Show(speech=[QUESTION, (3.6, 4, "Wren")], replies=["Yes."]).play()
    assert str(show.models.generator.prompts[1:]).count("What do you think?") == 0


def test_a_comment_does_not_expire_while_it_is_being_answered():
    commands = [(0, lambda c: c.mute_voice(True)), (90.2, lambda c: c.mute_voice(False))]
    show = Show("solo", chat=[comment(1, "why?")], commands=commands, length=100).play()
    assert ([one.id for one in show.all("answered")], show.all("withdrawn")) == (["why?"], [])
