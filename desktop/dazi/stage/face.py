"""What the avatar's face is doing, worked out from the events. Every renderer shares it."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from typing import get_args

from dazi.events import Caption, Event, Felt, Said, Sounded, Speaking, Status
from dazi.settings.stage import Emotion

EMOTIONS: tuple[str, ...] = get_args(Emotion)
SILENT_AFTER = 0.12
_OPENS_AT = (0.08, 0.35, 0.68)
_SLACK = 0.04  # A level that hovers at a step does not make the mouth flutter.
_EMOTION_LINGERS = 2.5
_BLINK = 0.14
_BLINKS_AT = (2.9, 7.4, 10.6, 10.95, 16.2, 19.8)  # Uneven, with one double blink.
_BLINK_CYCLE = 21.0


@dataclass(frozen=True)
class Pose:
    emotion: str = "neutral"
    mouth: int = 0
    """From 0, closed, to 3, wide open."""
    is_blinking: bool = False


POSES = tuple(Pose(*parts) for parts in product(EMOTIONS, range(4), (False, True)))


def is_cut(event: Event) -> bool:
    """Whether the voice has stopped short."""
    match event:
        case Said(interrupted=True) | Caption(text="") | Status(part="stream", state="ended"):
            return True
    return False


class Face:
    """Each `now` is a reading of `clock`."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._emotion = "neutral"
        self._felt_until = -math.inf
        self._level = 0.0
        self._mouth = 0
        self._open_until = -math.inf

    def __call__(self, event: Event) -> None:
        now = self._clock()
        if is_cut(event):
            self._open_until = self._felt_until = now
        elif isinstance(event, Sounded):
            held = self.pose(now).mouth
            self._level = min(max(event.level, 0.0), 1.0)
            self._mouth = sum(
                self._level >= level - _SLACK * (step < held)
                for step, level in enumerate(_OPENS_AT)
            )
            self._open_until = now + SILENT_AFTER
        elif isinstance(event, Felt):
            self._emotion = event.emotion if event.emotion in EMOTIONS else "neutral"
            self._felt_until = math.inf
        elif isinstance(event, Said):
            self._open_until = now
            self._felt_until = min(self._felt_until, now + _EMOTION_LINGERS)
        elif isinstance(event, Speaking) and self._felt_until < math.inf:
            self._felt_until = now  # The last reply's emotion is not this one's.

    def pose(self, now: float) -> Pose:
        return Pose(
            self._emotion if now < self._felt_until else "neutral",
            self._mouth if now < self._open_until else 0,
            any(0 <= now % _BLINK_CYCLE - start < _BLINK for start in _BLINKS_AT),
        )

    def level(self, now: float) -> float:
        """How far the mouth is open, from 0 to 1, for models that move smoothly."""
        return self._level if now < self._open_until else 0.0

    def still_for(self, now: float) -> float:
        """The seconds that a renderer may sleep if no event comes."""
        edges = [edge for start in _BLINKS_AT for edge in (start, start + _BLINK)]
        waits = [(edge - now) % _BLINK_CYCLE for edge in edges]
        waits += [self._open_until - now, self._felt_until - now]
        return min(wait for wait in waits if wait > 0)
