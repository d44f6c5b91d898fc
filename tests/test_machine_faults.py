"""Devices that are unplugged, a disk that fills, and a machine that sleeps, during a stream."""

import asyncio
import errno
import json
import subprocess
import sys
import time
from types import SimpleNamespace

import fakes
import numpy as np
import pytest
from fakes import Show, comment
from virtual_time import run_virtually

from dazi import audio_devices, clock
from dazi.clock import Clock
from dazi.engine import devices
from dazi.hearing import microphone
from dazi.hearing.microphone import DeviceMicrophone
from dazi.voice import speaker
from dazi.voice.speaker import DeviceSpeaker


class PortAudio:
    """As the real one, it lists devices only when it starts, and gives them numbers that shift.
    Each takes only 48 kHz stereo, and an unplugged one just falls silent."""

    class PortAudioError(Exception):
        pass

    def __init__(self):
        self.plugged, self.api = ["Headset", "Webcam"], "MME"
        self.default = SimpleNamespace(hostapi=0, device={"input": 0, "output": 0})
        self.streams, self.sounded, self.opened = set(), [], set()
        self.InputStream = lambda **options: Stream(self, "input", **options)
        self.OutputStream = lambda **options: Stream(self, "output", **options)
        self._initialize()

    def _initialize(self):
        self.listed, self._initialized = [*self.plugged], 1

    def _terminate(self):
        assert not self.streams, "The real one would free them."

    def query_devices(self):
        traits = {"max_input_channels": 2, "max_output_channels": 2, "default_samplerate": 48_000}
        return [
            {"index": n, "name": name, "hostapi": 0} | traits for n, name in enumerate(self.listed)
        ]

    def query_hostapis(self, index):
        return {"name": self.api}

    def unplug(self, name):
        self.plugged.remove(name)
        for stream in self.streams:
            stream.is_dead |= stream.name == name


class Stream:
    def __init__(self, library, direction, device, samplerate, channels, blocksize, callback, **_):
        if library.listed != library.plugged or (samplerate, channels) != (48_000, 2):
            raise library.PortAudioError("Invalid device")
        self.library, self.name, self.is_dead = library, library.listed[device], False
        self.size, self.callback = blocksize, callback
        library.opened.add((direction, self.name))

    def start(self):
        self.library.streams.add(self)
        self._run()

    def close(self):
        self.library.streams.discard(self)
        self.is_dead = True

    stop = close

    def _run(self):
        if not self.is_dead:
            loop, block = asyncio.get_running_loop(), np.zeros((self.size, 2), np.float32)
            self.callback(block, self.size)
            self.library.sounded += [loop.time()] * bool(block.any())
            loop.call_later(self.size / 48_000, self._run)


@pytest.fixture
def sound(monkeypatch):
    async def at_once(call):
        return call()

    library = PortAudio()
    monkeypatch.setattr(audio_devices, "portaudio", lambda: library)
    monkeypatch.setattr(audio_devices, "_open_lines", [])
    monkeypatch.setattr(devices, "in_background", at_once)
    monkeypatch.setattr(microphone, "in_background", at_once)
    virtual = SimpleNamespace(monotonic=lambda: asyncio.get_running_loop().time())
    monkeypatch.setattr(speaker, "time", virtual)
    return library


def replugged(sound, out_at, back_at):
    return [
        (out_at, lambda _: sound.unplug("Headset")),
        (back_at, lambda _: sound.plugged.append("Headset")),
    ]


def states(show, part):
    return [status.state for status in show.all("status") if status.part == part]


def test_a_microphone_is_opened_in_its_own_format_and_converted(sound):
    async def listen():
        blocks, heard = DeviceMicrophone("headset").read(Clock()), []
        while len(heard) < 100:
            heard.append((await anext(blocks))[1])
        await blocks.aclose()
        return np.concatenate(heard)

    assert run_virtually(listen()).shape[0] == pytest.approx(3.2 * 16_000, rel=0.02)
    assert not sound.streams


def test_a_new_device_is_offered_but_none_that_would_be_taken_from_the_game(sound, monkeypatch):
    monkeypatch.setattr(audio_devices, "_listed_at", -100)
    sound.plugged.append("Cable")
    assert audio_devices.find_device("cable", "output").index == 2
    sound.api = "Windows WDM-KS"
    assert not audio_devices.devices("output")


def test_an_unplugged_microphone_comes_back_and_no_other_takes_its_place(sound):
    show = Show("solo", live_chat=[comment(20, "why?")], length=150)
    show.commands, show.microphone = replugged(sound, 5, 130), DeviceMicrophone("default")
    listening = "listening to Headset"
    assert states(show.play(), "microphone") == [listening, "lost; trying again", listening]
    assert ["Headset" in problem.message for problem in show.all("problem")] == [True]
    assert sound.opened == {("input", "Headset")}
    assert [answered.id for answered in show.all("answered")] == ["why?"]


def test_replies_go_on_as_captions_until_an_unplugged_speaker_is_back(sound, monkeypatch):
    monkeypatch.setattr(fakes, "ClockSpeaker", lambda *_: DeviceSpeaker("headset"))
    chat = [comment(4, "why?"), comment(20, "how come?"), comment(110, "when then?")]
    show = Show("solo", chat=chat, commands=replugged(sound, 5, 100))
    assert states(show.play(), "speaker") == ["Headset", "lost; trying again", "Headset"]
    assert len(show.all("problem")) == 1
    assert [answered.id for answered in show.all("answered")] == [one.id for one in chat]
    assert max(sound.sounded) > 110 and sound.opened == {("output", "Headset")}


def test_the_search_for_a_microphone_leaves_a_reply_whole(sound, monkeypatch):
    monkeypatch.setattr(fakes, "ClockSpeaker", lambda *_: DeviceSpeaker("webcam"))
    reply = "One two three four five six seven eight nine ten eleven twelve thirteen."
    show = Show("solo", live_chat=[comment(10, "why?")], replies=[reply], length=30)
    show.commands, show.microphone = replugged(sound, 2, 20), DeviceMicrophone("headset")
    assert show.play().texts("said") == [reply]
    assert np.diff(sound.sounded) == pytest.approx(0.02)
    assert states(show, "speaker") == ["Webcam"]


def test_an_unplugged_second_speaker_comes_back_too(sound, tmp_path):
    chat = [comment(4, "why?"), comment(40, "how come?")]
    show = Show("solo", chat=chat, commands=replugged(sound, 5, 20), wav=tmp_path / "o.wav")
    show.second_speaker = lambda clock: DeviceSpeaker("headset")
    assert states(show.play(), "second speaker") == ["lost; trying again", "Headset"]
    assert len(show.all("problem")) == 1 and max(sound.sounded) > 40


def test_a_full_speaker_file_gives_one_notice_and_the_stream_goes_on(monkeypatch, tmp_path):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    show = Show("solo", chat=[comment(1, "why?"), comment(9, "how come?")], wav=tmp_path / "o.wav")
    show.commands = [(2, lambda _: monkeypatch.setattr("wave.Wave_write.writeframesraw", full))]
    assert len(show.play().all("answered")) == 2
    assert ["No space" in problem.message for problem in show.all("problem")] == [True]


FILLING = """
import resource, sys
from pathlib import Path
from dazi.event_log import event_log
from dazi.events import Problem

usual = resource.getrlimit(resource.RLIMIT_FSIZE)
with event_log(Path(sys.argv[1]), print) as log:
    for n in range(6):
        resource.setrlimit(resource.RLIMIT_FSIZE, (120, usual[1]) if n < 5 else usual)
        log(Problem(str(n)))
"""


@pytest.mark.skipif(sys.platform == "win32", reason="It has no limit on a file's size.")
def test_the_event_log_keeps_whole_lines_on_a_full_disk_and_resumes(tmp_path):
    log = tmp_path / "events.jsonl"
    told = subprocess.check_output([sys.executable, "-c", FILLING, log], text=True)
    assert [json.loads(line)["message"] for line in log.read_text().splitlines()] == ["0", "1", "5"]
    assert told.count("problem") == 1


def test_after_the_machine_has_slept_no_old_comment_is_answered(monkeypatch):
    slept = []
    monkeypatch.setattr(clock, "time_since_boot", lambda: 8 * 3600 * len(slept))
    show = Show("cohost", live_chat=[comment(1, "why?"), comment(1.1, "how come?")], length=40)
    show.commands, show.microphone = [(1.6, slept.append)], None
    assert ["480 min" in problem.message for problem in show.play().all("problem")] == [True]
    assert not [said for said in show.all("said") if said.to]
    assert {one.id for one in show.all("withdrawn")} == {"why?", "how come?"}


@pytest.mark.parametrize("jump", [-86_400, 86_400])
def test_setting_the_machines_clock_changes_no_reply(monkeypatch, jump):
    def spoken(commands):
        show = Show("solo", chat=[comment(1, "why?"), comment(2, "how come?")], commands=commands)
        return [(said.start, said.text) for said in show.play().all("said")]

    usual, wall = spoken([]), time.time
    assert (
        spoken([(1.5, lambda _: monkeypatch.setattr(time, "time", lambda: wall() + jump))]) == usual
    )


def test_a_fault_that_goes_on_is_told_once_and_nothing_unchecked_is_said():
    show = Show("solo", chat=[comment(t, f"why is it {t}?") for t in range(1, 300, 20)])
    show.commands = [(0, lambda _: setattr(show.models.judge, "is_broken", True))]
    assert len(show.play().all("problem")) == 1
    assert not show.all("caption")
