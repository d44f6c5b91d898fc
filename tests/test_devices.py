"""The device path through sounddevice, on a PulseAudio null sink of the test's own."""

import os
import subprocess
import sys
import time
from collections import deque

import numpy as np
import pytest
from virtual_time import run_virtually

from dazi import audio_devices
from dazi.audio_devices import AudioDevice, find_device
from dazi.clock import Clock
from dazi.errors import DaziError
from dazi.hearing.echo import WithoutEcho
from dazi.hearing.microphone import read_sound
from dazi_assets import DEMO
from dazi_models.voice_detector import SAMPLE_RATE as RATE

# In a new process, since PortAudio lists the devices once, when it is imported.
LOOP_BACK = """
import asyncio, numpy as np
from dazi.clock import Clock
from dazi.hearing.microphone import DeviceMicrophone
from dazi.voice.speaker import DeviceSpeaker

async def main():
    speaker, heard = DeviceSpeaker("pulse"), []
    speaker.open()
    speaker.add(np.sin(2 * np.pi * 440 * np.arange(30 * 22050) / 22050).astype("f") / 2, 22050)
    async for _, block in DeviceMicrophone("pulse").read(Clock()):
        heard += block.tolist() if heard or block.any() else []
        if len(heard) >= 16000:
            break
    speaker.close()
    print(np.abs(np.fft.rfft(heard[:16000])).argmax())

asyncio.run(main())
"""


def test_what_the_speaker_plays_reaches_the_microphone(program, tmp_path):
    socket = tmp_path / "socket"
    environment = os.environ | {"PULSE_SERVER": f"unix:{socket}", "XDG_RUNTIME_DIR": str(tmp_path)}
    server = subprocess.Popen(
        [
            *(program("pulseaudio"), "-n", "--exit-idle-time=-1", "--use-pid-file=no"),
            "--load=module-null-sink rate=48000 channels=2 norewinds=1",
            f"--load=module-native-protocol-unix socket={socket} auth-anonymous=1",
        ],
        env=environment | {"HOME": str(tmp_path)},
    )
    try:
        while not socket.exists() and server.poll() is None:
            time.sleep(0.05)
        command = [sys.executable, "-c", LOOP_BACK]
        pitch = subprocess.run(command, env=environment, stdout=subprocess.PIPE, timeout=60).stdout
    finally:
        server.terminate()
        server.wait()
    assert int(pitch) == pytest.approx(440, abs=3)


def test_a_device_is_found_by_a_part_of_its_name_and_never_guessed(monkeypatch):
    names = ["Microphone (USB Aud", "Microphone (Webcam)", "Microphone (USB Audio)"]
    listed = [AudioDevice(index, name, 48_000, 2) for index, name in enumerate(names)]
    monkeypatch.setattr(audio_devices, "devices", lambda direction: listed)
    assert find_device("usb", "input") == listed[0]
    assert find_device("1", "input") == listed[1]
    for choice, cause in (("microphone", "Several"), ("headset", "None"), ("7", "None")):
        with pytest.raises(DaziError, match=cause):
            find_device(choice, "input")


def test_the_companions_voice_is_taken_out_of_the_microphone_and_the_streamers_stays():
    speech = read_sound(DEMO / "streamer.ogg")
    companion = np.concatenate([speech[1 * RATE : 9 * RATE], np.zeros(5 * RATE, np.float32)])
    heard = 0.5 * np.roll(companion, int(0.15 * RATE))
    heard[9 * RATE :] += speech[17 * RATE : 21 * RATE]
    played = deque()

    class Room:
        name = "room"

        async def read(self, clock):
            for start in range(0, len(heard), 512):
                played.append(companion[start : start + 512])
                yield 0, heard[start : start + 512]

    async def listen():
        blocks = WithoutEcho(Room(), played, RATE).read(Clock())
        return np.concatenate([block async for _, block in blocks])

    clean = run_virtually(listen())
    echo, streamer = slice(3 * RATE, 9 * RATE), slice(9 * RATE, 13 * RATE)
    assert clean[echo].std() < 0.05 * heard[echo].std()
    assert clean[streamer].std() > 0.7 * heard[streamer].std()
