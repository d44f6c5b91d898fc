"""One reply's clauses on their way through the speaker, and how much of them was heard."""

import math
from dataclasses import dataclass

import numpy as np
import regex

from dazi.clock import Clock
from dazi.errors import DaziError
from dazi.events import Caption, Emit, Event, Sounded
from dazi.samples import as_pcm, loudness
from dazi.voice.speaker import Speaker
from dazi_models.onnx_session import Floats
from dazi_models.text import join, words

_CAPTION_RATE = 22_050
_SECONDS_A_WORD = 0.3
_STEP = 0.02
_WIDE_OPEN_FROM = 0.25  # the loudness at which the mouth is
_STUCK_STEPS = 150
_WORD_END = regex.compile(r"(?<=\S)(?=\s|$)|(?<=\p{Han})")


@dataclass(frozen=True)
class _Clause:
    text: str
    start: float
    end: float
    sound: tuple[Floats, int] | None


class Playback:
    def __init__(self, speaker: Speaker, clock: Clock, emit: Emit) -> None:
        self.start: float | None = None
        self.end = 0.0
        self._speaker = speaker
        self._clock = clock
        self._emit = emit
        self._clauses: list[_Clause] = []
        self._captioned = 0
        self._position = speaker.played()
        self._complete = self._is_cut = False
        self._news: list[Event] = []

    @property
    def text(self) -> str:
        """All that is queued, played or not."""
        return join(clause.text for clause in self._clauses)

    @property
    def has_begun(self) -> bool:
        return bool(self._clauses) and self._speaker.played() > self._clauses[0].start

    @property
    def is_played_out(self) -> bool:
        return self._complete and all(self._position >= clause.end for clause in self._clauses)

    def add(self, text: str, sound: tuple[Floats, int] | None) -> None:
        """Without sound, a clause takes the time that it takes to read."""
        reading = int(_SECONDS_A_WORD * (1 + len(words(text))) * _CAPTION_RATE)
        start, end = self._speaker.add(*sound or (np.zeros(reading, np.float32), _CAPTION_RATE))
        self._clauses.append(_Clause(text, start, end, sound))

    def announce(self, event: Event) -> None:
        """It is emitted once the reply can be heard, if it ever can."""
        self._news.append(event)

    def complete(self) -> None:
        self._complete = True

    def cut(self) -> None:
        """From this instant nothing more is played or shown."""
        self._is_cut = True
        self._speaker.clear()

    async def follow(self) -> None:
        """Caption each clause as it starts. Return once the last has played."""
        stuck = 0
        while not self.is_played_out:
            await self._clock.sleep(_STEP)
            self._show(moved := self._advance())
            is_due = any(self._position < clause.end for clause in self._clauses)
            stuck = stuck + 1 if is_due and not moved and not self._speaker.is_paused else 0
            if stuck > _STUCK_STEPS:
                raise DaziError(f"The speaker {self._speaker.name} stopped playing.")

    def stop(self) -> str:
        """Silence the rest, and return the words that were heard."""
        if not self.is_played_out:  # A whole reply is left to end in a second speaker that lags.
            self.cut()
        self._show(self._advance())
        heard = []
        for clause in self._clauses:
            share = (self._position - clause.start) / max(clause.end - clause.start, 1e-6)
            ends = [end.start() for end in _WORD_END.finditer(clause.text)]
            reached = max((end for end in ends if end <= share * len(clause.text)), default=0)
            heard.append(clause.text if share >= 1 else clause.text[:reached])
        return join(heard)

    def _advance(self) -> float:
        position, now = self._speaker.played(), self._clock.now()
        moved, self._position = position - self._position, position
        if moved:
            self.end = now
            if self.start is None:
                self.start = now - moved
        return moved

    def _show(self, moved: float) -> None:
        if self._is_cut:
            return
        position = self._position
        while self._news and self.start is not None:
            self._emit(self._news.pop(0))
        for clause in self._clauses[self._captioned :]:
            if position > clause.start:
                self._captioned += 1
                self._emit(Caption(clause.text, clause.end - clause.start))
        for clause in self._clauses if moved else ():
            if clause.start < position and clause.end > position - moved:
                self._emit(_sounded(clause, position - moved, position))


def _sounded(clause: _Clause, start: float, end: float) -> Sounded:
    if clause.sound is None:
        return Sounded(abs(math.sin(math.pi * end / _SECONDS_A_WORD)), b"", _CAPTION_RATE)
    samples, rate = clause.sound
    first, last = (max(0, round((moment - clause.start) * rate)) for moment in (start, end))
    played = samples[first:last]
    return Sounded(min(1.0, loudness(played) / _WIDE_OPEN_FROM), as_pcm(played), rate)
