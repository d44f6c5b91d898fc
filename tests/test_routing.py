"""The second speaker and the quiet input."""

from dataclasses import replace

import numpy as np
import pytest
import soundfile
from fakes import Show, comment
from virtual_time import run_virtually

from dazi import audio_devices
from dazi.audio_devices import AudioDevice
from dazi.clock import Clock
from dazi.engine.plan import Plan, open_stream
from dazi.errors import DaziError
from dazi.hearing.microphone import FileMicrophone
from dazi.voice.speaker import ClockSpeaker, Speaker
from dazi_assets import DEMO

LONG = "Well now, one two three four five six seven eight nine ten eleven twelve."
WHY = comment(1, "why?")


@pytest.fixture
def call(tmp_path):
    """A quiet input that sounds from `start` to `end`."""

    def record(start, end, length):
        times = np.arange(length * 8000) / 8000
        tone = 0.2 * np.sin(2000 * times) * ((start <= times) & (times < end))
        soundfile.write(tmp_path / "call.wav", tone, 8000)
        return FileMicrophone(tmp_path / "call.wav")

    return record


@pytest.fixture
def opened(monkeypatch):
    monkeypatch.setattr(
        audio_devices, "devices", lambda _: [AudioDevice(0, "Headphones", 48_000, 2)]
    )
    plan = Plan(chats=(str(DEMO / "chat.jsonl"),), mic="none", remembers=False)

    async def open_with(choices):
        return open_stream(replace(plan, **choices), Clock())

    return lambda **choices: run_virtually(open_with(choices))


def sounding(path):
    sound, rate = soundfile.read(path)
    return np.flatnonzero(sound) / rate


def test_both_speakers_play_pause_and_stop_together(tmp_path):
    first, second = tmp_path / "first.wav", tmp_path / "second.wav"
    speech = [(2, 2.4, "Ha ha!"), (4, 5, "Hang on a second.")]
    show = Show("solo", speech, [WHY], [LONG], wav=first)
    show.second_speaker = lambda clock: ClockSpeaker(clock, second)
    assert show.play().all("said")[0].interrupted
    apart = soundfile.read(first)[0] != soundfile.read(second)[0]
    assert apart.mean() < 0.005 < len(sounding(second))  # Each fades out by itself.
    assert not show.all("problem")


class Full(ClockSpeaker):
    def _draw(self, count):
        if self._played > self.rate:
            raise OSError(28, "No space left on device")
        return super()._draw(count)


@pytest.mark.parametrize(
    "second",
    [
        pytest.param(lambda clock, folder: ClockSpeaker(clock, folder / "no/2.wav"), id="closed"),
        pytest.param(lambda clock, folder: Full(clock, folder / "2.wav"), id="full"),
        pytest.param(lambda clock, folder: Speaker(48_000), id="unplugged"),
    ],
)
def test_a_second_speaker_that_fails_is_reported_and_the_first_goes_on(second, tmp_path):
    show = Show("solo", [], [WHY, comment(2, "how?")], [LONG], wav=tmp_path / "1.wav")
    show.second_speaker = lambda clock: second(clock, tmp_path)
    assert [said.interrupted for said in show.play().all("said")] == [False, False]
    assert ["second speaker" in problem.message for problem in show.all("problem")] == [True]


def test_a_second_speaker_that_lags_keeps_the_end_of_the_reply(tmp_path):
    class Late(ClockSpeaker):
        def add(self, samples, rate):
            return super().add(np.concatenate([np.zeros(rate // 5, np.float32), samples]), rate)

    show = Show("solo", [], [WHY], ["Just so."], wav=tmp_path / "1.wav", length=5)
    show.second_speaker = lambda clock: Late(clock, tmp_path / "2.wav")
    assert len(sounding(show.play().wav)) == len(sounding(tmp_path / "2.wav"))


def test_assist_starts_without_a_missing_speaker_and_keeps_the_other(opened):
    assert "Cable" in opened(mode="assist", speaker="Cable").why_no_speaker
    stream = opened(mode="assist", speaker="Headphones", second_speaker="Cable")
    assert (stream.speaker.name, stream.why_no_speaker) == ("Headphones", "")
    with pytest.raises(DaziError, match="Cable"):
        opened(speaker="Headphones", second_speaker="Cable")


def test_assist_goes_on_if_its_speaker_cannot_be_opened(monkeypatch):
    def busy(speaker):
        raise DaziError("The speaker cannot be opened.")

    monkeypatch.setattr(ClockSpeaker, "open", busy)
    show = Show("assist", chat=[WHY]).play()
    assert len(show.all("problem")) == len(show.all("suggested")) == 1
    with pytest.raises(DaziError):
        Show("solo", chat=[WHY]).play()


def test_a_device_leads_a_file_and_is_not_played_twice(opened, tmp_path):
    speaker = opened(speaker=str(tmp_path / "a.wav"), second_speaker="Headphones").speaker
    assert (speaker.name, speaker.mirror.name) == ("Headphones", "a.wav")
    assert opened(speaker="Headphones", second_speaker="Headphones").speaker.mirror is None


def test_no_reply_starts_during_a_call_which_is_never_transcribed(call):
    show = Show("solo", chat=[WHY], quiet_input=call(0.5, 6, 10), length=1).play()
    assert [7 < said.start < 7.6 for said in show.all("said")] == [True]
    assert not show.microphone.clips


def test_a_reply_waits_out_a_short_alert(call, tmp_path):
    show = Show("solo", [], [WHY], [LONG], wav=tmp_path / "o.wav", quiet_input=call(2, 3, 10))
    assert show.play().texts("said") == [LONG]
    assert not [t for t in sounding(show.wav) if 2.1 < t < 3.9]


def test_a_reply_gives_way_to_a_long_call_and_is_made_anew(call):
    show = Show("solo", [], [WHY], [LONG], quiet_input=call(2.5, 10, 15)).play()
    assert [(s.interrupted, s.start > 11) for s in show.all("said")] == [
        (True, False),
        (False, True),
    ]


@pytest.mark.parametrize(("end", "over_by"), [(0, 5), (120, 50)])
def test_a_quiet_input_does_not_keep_a_run_from_ending(call, end, over_by):
    show = Show("solo", chat=[WHY], quiet_input=call(0, end, 120)).play()
    assert show.events[-1].t < over_by
