"""Sound going out: a queue of samples that a device, or the clock, draws from."""

import struct
import threading
import time
import wave
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from operator import methodcaller
from pathlib import Path

import numpy as np
import soxr

from dazi.audio_devices import Line, find_device
from dazi.clock import Clock
from dazi.errors import DaziError, explain
from dazi.samples import as_pcm
from dazi_models.onnx_session import Floats

_FADE_SECONDS = 0.01
_MIRROR_IS_STUCK_FROM = 2.0  # seconds behind


class Speaker:
    name = "none"
    is_audible = True

    def __init__(self, rate: int) -> None:
        self.rate = rate
        self._lock = threading.Lock()
        self._queue: Floats = np.zeros(0, np.float32)
        self._played = 0
        self.is_paused = False
        self._was_sounding = False
        self.mirror: Speaker | None = None
        """A second output. It has a queue of its own, since no two devices keep the same time."""
        self._failed: Callable[[Exception], None] = lambda _: None

    def open(self) -> None:
        """Take hold of the device or file."""

    def close(self) -> None:
        """Let go of it."""

    @contextmanager
    def mirrored(self, failed: Callable[[Exception], None]) -> Iterator[None]:
        """Keep the second output open. If it fails, this one goes on alone."""
        for speaker in filter(None, [self, self.mirror]):
            speaker._failed = failed
        self._also(lambda mirror: mirror.open())
        try:
            yield
        finally:
            self._also(lambda mirror: mirror.close())

    def add(self, samples: Floats, rate: int) -> tuple[float, float]:
        """Queue a sound. Return the values of `played` at which it starts and ends."""
        own = samples if rate == self.rate else soxr.resample(samples, rate, self.rate)
        self._catch_up()
        with self._lock:
            start = self._played + len(self._queue)
            self._queue = np.concatenate([self._queue, own])
        self._also(lambda mirror: mirror.add(samples, rate))
        return start / self.rate, (start + len(own)) / self.rate

    def played(self) -> float:
        """Seconds of queued sound played so far."""
        self._catch_up()
        return self._played / self.rate

    def pause(self, paused: bool) -> None:
        self._catch_up()
        self.is_paused = paused
        self._also(lambda mirror: mirror.pause(paused))

    def clear(self) -> None:
        self._catch_up()
        with self._lock:
            self._queue = self._queue[:0]
        self._also(lambda mirror: mirror.clear())

    def _also(self, act: Callable[["Speaker"], object]) -> None:
        if not (mirror := self.mirror):
            return
        try:
            act(mirror)
            if mirror._queued() - self._queued() > _MIRROR_IS_STUCK_FROM:
                raise DaziError("It stopped playing.")
        except (DaziError, OSError) as error:
            self.mirror = None
            with suppress(OSError):
                mirror.close()
            message = f"Dazi goes on without the second speaker, {mirror.name}. {explain(error)}"
            self._failed(DaziError(message))

    def _queued(self) -> float:
        self._catch_up()
        return len(self._queue) / self.rate

    def _catch_up(self) -> None:
        """Draw what has played by now, where no device does."""

    def _draw(self, count: int) -> Floats:
        block = np.zeros(count, np.float32)
        with self._lock:
            fade = min(count, len(self._queue), int(self.rate * _FADE_SECONDS))
            taken = min(count, len(self._queue))
            if self.is_paused:
                taken = fade if self._was_sounding else 0
            block[:taken], self._queue = self._queue[:taken], self._queue[taken:]
            self._played += taken
            if self.is_paused:  # A sudden stop would click.
                block[:taken] *= np.linspace(1, 0, taken)
            self._was_sounding = taken > 0 and not self.is_paused
        return block


class ClockSpeaker(Speaker):
    """Plays by the stream's clock, into a WAV file or, for captions alone, into nothing."""

    def __init__(self, clock: Clock, path: Path | None = None) -> None:
        super().__init__(22_050)
        self.name = path.name if path else "none"
        self.is_audible = path is not None
        self._clock = clock
        self._path = path
        self._file: wave.Wave_write | None = None
        self._opened = ExitStack()
        self._written = 0

    def open(self) -> None:
        if self._path:
            self._opened.callback(setattr, self, "_file", None)
            raw = self._opened.enter_context(self._path.open("wb"))
            self._file = self._opened.enter_context(wave.Wave_write(raw))
            self._file.setparams((1, 2, self.rate, 0, "NONE", ""))

    def close(self) -> None:
        self._catch_up()
        self._write(lambda _: self._opened.close())

    def _catch_up(self) -> None:
        while (due := int(self._clock.now() * self.rate) - self._written) > 0:
            block = self._draw(min(due, 10 * self.rate))
            self._written += len(block)
            self._write(methodcaller("writeframes", as_pcm(block)))
            if len(block) == due:
                return

    def _write(self, act: Callable[[wave.Wave_write], object]) -> None:
        try:
            if self._file:
                act(self._file)
        except (OSError, struct.error) as error:  # A WAV file holds 4 GB: 27 hours.
            with suppress(OSError, struct.error):
                self._opened.close()
            cause = explain(error) if isinstance(error, OSError) else "It can hold no more."
            self._failed(DaziError(f"{self._path} ends here, and the stream goes on. {cause}"))


class DeviceSpeaker(Speaker):
    def __init__(self, choice: str) -> None:
        device = find_device(choice, "output")
        super().__init__(device.rate)
        self.name = device.name
        self.just_played: deque[Floats] = deque(maxlen=100)
        self.blocks_played = 0
        self._drawn_until: float | None = None
        """Set while the device is lost. The queue then runs on by the clock, for the captions."""
        self.line = Line(
            *(device, "output", lambda: len(self._queue) > 0),
            channels=min(2, device.channels),
            blocksize=self.rate // 50,
            latency=0.06,
            callback=self._fill,
        )

    def open(self) -> None:
        self.line.open()

    def close(self) -> None:
        self.line.close(plays_out=self._drawn_until is None)

    def do_without_device(self) -> None:
        self._drawn_until = time.monotonic()

    def _catch_up(self) -> None:
        if (since := self._drawn_until) is not None:
            self._drawn_until = now = time.monotonic()
            self._draw(min(round((now - since) * self.rate), len(self._queue)))

    def _fill(self, block: Floats, count: int, *_: object) -> None:
        self._drawn_until = None
        self.blocks_played += 1
        self.just_played.append(sound := self._draw(count))
        block[:] = sound[:, None]
