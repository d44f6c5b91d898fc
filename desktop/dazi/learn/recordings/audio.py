"""A recording's sound, a few minutes at a time, so that its length costs no memory."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import av
import numpy as np
from numpy.typing import NDArray

from dazi.errors import DaziError
from dazi_models.voice_detector import SAMPLE_RATE

PIECE = 240  # seconds
_CUT_WITHIN = 20  # of the piece's end
_QUIET = SAMPLE_RATE // 2
_GAP_FROM = 0.5  # seconds by which the clock jumps where a recorder lost the stream
_MOST_BAD_PACKETS = 500  # in a row

Samples = NDArray[np.int16]


@dataclass(frozen=True)
class Piece:
    start: float
    samples: Samples

    @property
    def seconds(self) -> float:
        return len(self.samples) / SAMPLE_RATE


def length_of(path: Path) -> float:
    """In seconds. A file whose recorder was killed may not say, and is then read through."""
    with _opened(path) as container:
        if container.duration:
            return float(container.duration / av.time_base)
    return sum(piece.seconds for piece in pieces_of(path))


def pieces_of(path: Path, seconds: int = PIECE) -> Iterator[Piece]:
    """Each ends at a quiet moment, so that no word is cut in two."""
    buffer = np.zeros((seconds + _CUT_WITHIN) * SAMPLE_RATE, np.int16)
    start, filled = 0.0, 0
    for time, samples in _sound_of(path):
        if time - start - filled / SAMPLE_RATE > _GAP_FROM:
            if filled:
                yield Piece(start, buffer[:filled].copy())
            start, filled = time, 0
        buffer[filled : filled + len(samples)] = samples
        filled += len(samples)
        if filled >= seconds * SAMPLE_RATE:
            cut = _quietest(buffer[:filled])
            yield Piece(start, buffer[:cut].copy())
            start, filled = start + cut / SAMPLE_RATE, filled - cut
            buffer[:filled] = buffer[cut : cut + filled]
    if filled:
        yield Piece(start, buffer[:filled].copy())


def _quietest(samples: Samples) -> int:
    last = samples[-_CUT_WITHIN * SAMPLE_RATE :].astype(np.float32).reshape(-1, _QUIET)
    return len(samples) - last.size + int(np.square(last).sum(1).argmin()) * _QUIET + _QUIET // 2


def _sound_of(path: Path) -> Iterator[tuple[float, Samples]]:
    """The first track as 16 kHz mono, a second at most at a time, with its frame's time."""
    with _opened(path) as container:
        zero, shape, resampler = (container.start_time or 0) / av.time_base, None, None
        for frame in _frames(container):
            now = (frame.format.name, frame.layout.name, frame.sample_rate)
            if resampler is None or now != shape:  # It may change where the stream was restarted.
                shape, resampler = now, av.AudioResampler("s16", "mono", SAMPLE_RATE)
            time, frame.pts = (frame.time or 0) - zero, None
            for resampled in resampler.resample(frame):
                samples = np.asarray(resampled.to_ndarray().ravel(), np.int16)
                for first in range(0, len(samples), SAMPLE_RATE):
                    yield time, samples[first : first + SAMPLE_RATE]


def _frames(container: Any) -> Iterator[Any]:
    """A few damaged packets are passed over, as a player would."""
    bad = 0
    for packet in container.demux(audio=0):
        try:
            yield from packet.decode()
            bad = 0
        except av.InvalidDataError:
            if (bad := bad + 1) > _MOST_BAD_PACKETS:
                raise


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    # With no protocol allowed, a playlist cannot make FFmpeg open other files or addresses.
    options = {"protocol_whitelist": "none"}
    try:
        with (
            path.open("rb") as file,
            av.open(file, "r", options=options, metadata_errors="ignore") as container,
        ):
            if not container.streams.audio:
                raise DaziError(f"{path}: has no sound track.")
            yield container
    except av.FFmpegError as error:
        raise DaziError(f"{path}: not audio or video, or damaged ({error.strerror}).") from error
