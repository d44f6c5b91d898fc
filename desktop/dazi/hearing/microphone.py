"""Sound coming in, from a device or a file, as 16 kHz mono."""

import asyncio
from collections.abc import AsyncGenerator, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Protocol

import numpy as np
import soundfile
import soxr

from dazi.audio_devices import Line, find_device
from dazi.background import in_background
from dazi.clock import Clock
from dazi.errors import DaziError
from dazi_models.onnx_session import Floats
from dazi_models.voice_detector import SAMPLE_RATE

Blocks = AsyncGenerator[tuple[float, Floats]]
"""Of any length, each with the time of its end."""

_BLOCK = 0.032  # seconds
_MOST_BLOCKS_WAITING = 300
_SILENT_DEVICE_SECONDS = 3


class Microphone(Protocol):
    @property
    def is_live(self) -> bool: ...

    @property
    def name(self) -> str: ...

    def read(self, clock: Clock) -> Blocks: ...


@contextmanager
def open_sound_file(path: Path) -> Iterator[soundfile.SoundFile]:
    path.stat()  # libsndfile calls a missing file a "System error".
    try:
        with soundfile.SoundFile(path) as file:
            yield file
    except soundfile.LibsndfileError as error:
        raise DaziError(f"{path}: not a WAV, FLAC, Ogg or MP3 file, or a damaged one.") from error


def read_sound(path: Path) -> Floats:
    with open_sound_file(path) as file:
        mono = file.read(dtype="float32", always_2d=True).mean(axis=1)
        sound: Floats = soxr.resample(mono, file.samplerate, SAMPLE_RATE)
        return sound


class _Converter:
    def __init__(self, rate: int) -> None:
        self._resampler = (
            soxr.ResampleStream(rate, SAMPLE_RATE, 1, quality="LQ") if rate != SAMPLE_RATE else None
        )

    def __call__(self, block: Floats) -> Floats:
        mono: Floats = np.nan_to_num(block.mean(axis=1))
        return self._resampler.resample_chunk(mono) if self._resampler else mono


class FileMicrophone:
    is_live = False

    def __init__(self, path: Path) -> None:
        with open_sound_file(path):
            self.name = path.name
        self._path = path

    async def read(self, clock: Clock) -> Blocks:
        with open_sound_file(self._path) as file:
            convert, delivered = _Converter(file.samplerate), 0
            size = round(file.samplerate * _BLOCK)
            while len(block := file.read(size, dtype="float32", always_2d=True)):
                await clock.sleep_until(file.tell() / file.samplerate)
                samples = convert(block)
                delivered += len(samples)
                yield delivered / SAMPLE_RATE, samples


class DeviceMicrophone:
    is_live = True

    def __init__(self, choice: str) -> None:
        self._device = find_device(choice, "input")
        self.name = self._device.name
        self._has_been_read = False

    async def read(self, clock: Clock) -> Blocks:
        loop, device = asyncio.get_running_loop(), self._device
        blocks: asyncio.Queue[tuple[float, Floats]] = asyncio.Queue()

        def keep(block: Floats) -> None:
            if blocks.qsize() < _MOST_BLOCKS_WAITING:
                blocks.put_nowait((clock.now(), block))

        def arrived(block: Floats, *_: object) -> None:
            with suppress(RuntimeError):  # The loop has ended.
                loop.call_soon_threadsafe(keep, block.copy())

        convert = _Converter(device.rate)
        # Sound servers claim 32 channels or more, and mix down for whoever asks for two.
        channels, size = device.channels if device.channels <= 8 else 2, round(device.rate * _BLOCK)
        line = Line(device, "input", channels=channels, blocksize=size, callback=arrived)
        was_lost, self._has_been_read = self._has_been_read, True
        try:
            await in_background(partial(line.open, was_lost))
            while True:
                async with asyncio.timeout(_SILENT_DEVICE_SECONDS):
                    end, block = await blocks.get()
                yield end, convert(block)
        except TimeoutError as error:
            raise DaziError(f"The microphone {self.name} stopped sending sound.") from error
        finally:
            await in_background(line.close)
