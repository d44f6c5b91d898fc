"""Sound coming in, from a device or a file, as 16 kHz mono."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Protocol

import numpy as np
import soundfile
import soxr

from dazi.audio_devices import find_device, portaudio
from dazi.clock import Clock
from dazi.errors import DaziError
from dazi_models.onnx_session import Floats
from dazi_models.voice_detector import SAMPLE_RATE

_BLOCK = 0.032  # seconds
_MOST_BLOCKS_WAITING = 300
_SILENT_DEVICE_SECONDS = 3


class Microphone(Protocol):
    @property
    def is_live(self) -> bool: ...

    @property
    def name(self) -> str: ...

    def read(self, clock: Clock) -> AsyncIterator[tuple[float, Floats]]:
        """Blocks of any length, each with the time of its end."""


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

    async def read(self, clock: Clock) -> AsyncIterator[tuple[float, Floats]]:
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

    async def read(self, clock: Clock) -> AsyncIterator[tuple[float, Floats]]:
        loop, library, device = asyncio.get_running_loop(), portaudio(), self._device
        blocks: asyncio.Queue[tuple[float, Floats]] = asyncio.Queue()

        def keep(block: Floats) -> None:
            if blocks.qsize() < _MOST_BLOCKS_WAITING:
                blocks.put_nowait((clock.now(), block))

        convert = _Converter(device.rate)
        try:
            with library.InputStream(
                device=device.index,
                samplerate=device.rate,
                # Sound servers claim 32 channels or more, and mix down for whoever asks for two.
                channels=device.channels if device.channels <= 8 else 2,
                blocksize=round(device.rate * _BLOCK),
                dtype="float32",
                callback=lambda block, *_: loop.call_soon_threadsafe(keep, block.copy()),
            ):
                while True:
                    async with asyncio.timeout(_SILENT_DEVICE_SECONDS):
                        end, block = await blocks.get()
                    yield end, convert(block)
        except library.PortAudioError as error:
            raise DaziError(f"The microphone {self.name} cannot be opened: {error}.") from error
        except TimeoutError as error:
            raise DaziError(f"The microphone {self.name} stopped sending sound.") from error
