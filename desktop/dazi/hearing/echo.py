"""Take the companion's own voice out of what the microphone hears."""

from collections import deque

import numpy as np
import soxr
from pywebrtc_audio import EchoCanceller
from rapidfuzz import fuzz

from dazi.clock import Clock
from dazi.hearing.microphone import Blocks, Microphone
from dazi_models.onnx_session import Floats
from dazi_models.text import words
from dazi_models.voice_detector import SAMPLE_RATE

_FRAME = SAMPLE_RATE // 100  # The canceller would pad anything but whole 10 ms frames.
_MOST_AHEAD = SAMPLE_RATE // 10
_RESTS_AFTER = 3 * SAMPLE_RATE  # of silence from the speaker, when no echo is left


def repeats(heard_text: str, said_text: str) -> bool:
    """Whether these words are the companion's own, in case some echo was left."""
    heard, said = " ".join(words(heard_text)), " ".join(words(said_text))
    if len(words(heard_text)) == 1:
        return heard in said.split()
    return len(heard) <= len(said) + 3 and fuzz.partial_ratio(heard, said) >= 90


class WithoutEcho:
    """`played` is filled by the speaker with each block that it plays, silence included."""

    is_live = True

    def __init__(self, microphone: Microphone, played: deque[Floats], played_rate: int) -> None:
        self.name = microphone.name
        self._microphone = microphone
        self._played = played
        self._played_rate = played_rate

    async def read(self, clock: Clock) -> Blocks:
        canceller = EchoCanceller(sample_rate=SAMPLE_RATE)
        resampler = soxr.ResampleStream(self._played_rate, SAMPLE_RATE, 1, quality="QQ")
        near: Floats = np.zeros(0, np.float32)
        far: Floats = near
        silent_for = 0
        async for end, block in self._microphone.read(clock):
            played = [
                resampler.resample_chunk(self._played.popleft()) for _ in range(len(self._played))
            ]
            near, far = np.concatenate([near, block]), np.concatenate([far, *played])
            # The canceller learns a steady delay, so the streams shift only when they must.
            if end > clock.now() - 0.05 and len(far) > len(near) + _MOST_AHEAD:
                far = far[-len(near) - _MOST_AHEAD // 4 :]
            if count := len(near) // _FRAME * _FRAME:
                far = np.pad(far, (max(0, count - len(far)), 0))
                clean, silent_for = near[:count], 0 if far[:count].any() else silent_for + count
                if silent_for < _RESTS_AFTER:
                    clean = canceller.process(clean, far[:count])
                near, far = near[count:], far[count:]
                yield end - len(near) / SAMPLE_RATE, np.asarray(clean, np.float32)
