"""The real detector, recogniser and ending head, on sounds that are and are not speech."""

import numpy as np
import pytest
import soxr
from virtual_time import run_virtually

from dazi.clock import Clock
from dazi.hearing.ears import Ears, Transcript
from dazi.hearing.endings import Endings
from dazi.hearing.transcript import really_spoken, transcribe
from dazi.names import Names
from dazi_models.voice_detector import VoiceDetector

RATE = 16_000
TIME = np.arange(8 * RATE) / RATE


def hiss(rng):
    return rng.normal(0, 0.02, len(TIME))


def typing(rng):
    sound = rng.normal(0, 0.001, len(TIME))
    for start in rng.integers(0, len(TIME) - 800, 70):
        sound[start : start + 800] += rng.normal(0, 0.4, 800) * np.exp(-np.arange(800) / 90)
    return sound


def music(rng):
    notes = 220 * 2 ** (rng.choice([0, 3, 5, 7, 10, 12], 32) / 12)
    phase = 2 * np.pi * np.cumsum(np.repeat(notes, len(TIME) // 32)) / RATE
    tune = sum(np.sin(n * phase) / n for n in range(1, 6)) * np.exp(-6 * (TIME % 0.25))
    drums = rng.normal(0, 1, len(TIME)) * np.exp(-40 * (TIME % 0.5))
    return 0.15 * (tune + drums + np.sin(2 * np.pi * 55 * TIME))


class Room:
    """Microphone and listener in one."""

    is_speaking, may_answer = False, True

    def __init__(self, sound):
        self.sound, self.speech = sound.astype(np.float32), []

    async def read(self, clock):
        for end in range(512, len(self.sound), 512):
            await clock.sleep_until(end / RATE)
            yield end / RATE, self.sound[end - 512 : end]

    async def heard(self, speech):
        self.speech.append(speech.text)

    def hearing_failed(self, error):
        raise error

    voice_changed = words_began = pausing = lambda self, _: None


def heard_in(sound, models):
    room, endings = Room(sound), Endings(models, Names(["Maple"]))

    async def hear(audio, follows_question):
        text = transcribe(models.recogniser, audio, "en", "Maple")
        return Transcript(text, endings.wait_after(text, follows_question))

    async def listen():
        (clock := Clock()).start()
        await Ears(VoiceDetector(), hear, room).listen(room, clock)

    run_virtually(listen())
    return room.speech


def spoken(text, models):
    return soxr.resample(models.synthesiser.synthesise(text), models.synthesiser.rate, RATE)


@pytest.mark.models
@pytest.mark.parametrize("noise", [hiss, typing, music])
def test_noise_gives_no_words_and_speech_over_it_is_heard(models, noise):
    sound = noise(np.random.default_rng(0))
    assert heard_in(sound, models) == []
    speech, mixed = spoken("Which weapon should I take into the cave?", models), 0.2 * sound
    mixed[RATE : RATE + len(speech)] += speech
    assert "weapon" in " ".join(heard_in(mixed, models))


@pytest.mark.models
def test_most_sentences_that_break_off_are_waited_for_and_most_whole_ones_are_not(models):
    pairs = [
        ("Maple, do you like this map?", "Maple, do you like the?"),
        ("Where did you put the key?", "Where did you put my?"),
        ("That was a really good fight.", "That was a really."),
        ("How long have we been playing?", "How long have we?"),
        ("你今天吃饭了吗？", "你今天是不是在"),
        ("你最喜欢什么游戏？", "你最喜欢的"),
    ]
    wait = Endings(models, Names(["Maple"])).wait_after
    assert sum(wait(whole, False) < 0.5 for whole, _ in pairs) >= 4
    assert all(wait(broken, False) >= 1 for _, broken in pairs)


@pytest.mark.models
def test_a_name_alone_opens_a_question_unless_it_closes_one(models):
    wait = Endings(models, Names(["Maple"])).wait_after
    assert wait("Maple.", True) < 0.5 < 1 < wait("Maple.", False)


@pytest.mark.parametrize("heard", ["這個遊戲很難", "这个游戏很难"])
def test_chinese_comes_out_in_the_chosen_script(heard):
    assert really_spoken(heard, 2, "zh") == "这个游戏很难"
    assert really_spoken(heard, 2, "zh", "traditional") == "這個遊戲很難"


@pytest.mark.parametrize(("names_companion", "longest_wait"), [(True, 0.1), (False, 0.3)])
def test_only_speech_to_the_companion_is_transcribed_at_every_short_pause(
    names_companion, longest_wait
):
    halting = np.tile(np.repeat([0.5, 0], [12 * 512, 3 * 512]), 8)
    room, begun = Room(np.pad(halting, (0, RATE))), []

    async def listen():
        async def hear(audio, follows_question):
            begun.append(clock.now())
            await clock.sleep(0.2)
            return Transcript("Words.", 0.5, names_companion)

        (clock := Clock()).start()
        await Ears(lambda frame: 2 * frame[0], hear, room).listen(room, clock)

    run_virtually(listen())
    assert (len(begun), room.speech) == (8 if names_companion else 4, ["Words."])
    assert begun[-1] - (len(halting) - 3 * 512) / RATE < longest_wait
