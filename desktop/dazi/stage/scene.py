"""The words that are on air: the comment being answered, and the caption."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass

from dazi.events import Caption, Event, Hidden, Said, Sounded, Speaking, Withdrawn
from dazi.stage.face import SILENT_AFTER, is_cut

_LINGERS = 3.0


@dataclass(frozen=True)
class Words:
    author: str = ""
    comment: str = ""
    clauses: tuple[str, ...] = ()
    """The reply's latest clauses. The last is being spoken."""
    share: float = 1.0
    """How much of the last clause has been played."""


class Scene:
    """It reads text from `Speaking` and `Caption` alone, so all of it was moderated or gated."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._sounded_at = -math.inf
        self._clear()

    def _clear(self) -> None:
        self._answering = Speaking(None, "", "")
        self._clauses: tuple[str, ...] = ()
        self._seconds = self._played = 0.0
        self._until = math.inf

    def __call__(self, event: Event) -> None:
        now = self._clock()
        if is_cut(event) or now >= self._until:
            self._clear()
        match event:
            case Speaking():
                self._clear()
                self._answering = event
            case Caption(text=text) if text:
                if self._until < math.inf:
                    self._clear()
                self._clauses = (*self._clauses[-7:], text)
                self._seconds, self._played = event.seconds, 0.0
            case Sounded():
                # Counting sound, and not time, keeps the caption in step through a pause.
                gap = now - self._sounded_at
                silent = gap if gap < SILENT_AFTER else 0.0
                self._played += len(event.pcm) / 2 / event.rate if event.pcm else silent
                self._sounded_at = now
            case Said():
                self._played, self._until = math.inf, now + _LINGERS
            case Withdrawn(id=gone) | Hidden(id=gone) if gone == self._answering.to:
                self._clear()  # The caption goes too: it may be reading the comment out.

    def words(self, now: float) -> Words:
        if now >= self._until:
            return Words()
        share = min(self._played / self._seconds, 1.0) if self._seconds > 0 else 1.0
        return Words(self._answering.author, self._answering.comment, self._clauses, share)

    def still_for(self, now: float) -> float:
        """The seconds until the words change if no event comes."""
        return self._until - now if now < self._until else math.inf
