"""A saved chat, played to the live matcher as the speech goes by."""

import heapq
import math
from collections import deque
from collections.abc import Iterable

from dazi.attention.matcher import Match, Matcher
from dazi.attention.pool import LIFETIME, Entry, Pool, merge_key
from dazi.attention.reader import promise
from dazi.attention.viewers import is_automatic
from dazi.chat.comment import Comment
from dazi.events import Heard
from dazi.models import Models
from dazi_models.text import language_of

_READ_A_SECOND = 0.7


class Replay:
    """As in a flood, only the most promising comments are read ahead. The matcher encodes any
    other that it takes an interest in."""

    def __init__(self, models: Models, chat: Iterable[Comment]) -> None:
        """Each comment needs an id of its own."""
        self.pool = Pool()
        self._waiting = deque(sorted(chat, key=lambda comment: comment.t))
        self._matcher = Matcher(models)
        self._encoder = models.encoder

    def hear(self, speech: Heard) -> list[Match]:
        """The cues come in order. A comment that is matched leaves the pool."""
        new = []
        while self._waiting and self._waiting[0].t < speech.start:
            if (comment := self._waiting.popleft()).text.strip() and not is_automatic(comment):
                self.pool.add(entry := Entry(merge_key(comment), [comment]))
                new += [entry] * (entry in self.pool and speech.start - comment.t < LIFETIME)
        if new and language_of(speech.text) == "en":
            self._read_ahead(new, speech.start - new[0].comment.t)
        self.pool.expire(speech.start)
        matches = self._matcher.answered(speech, list(self.pool))
        for match in matches:
            self.pool.discard(match.entry)
        return matches

    def _read_ahead(self, entries: list[Entry], seconds: float) -> None:
        best = heapq.nlargest(math.ceil(seconds * _READ_A_SECOND), entries, key=promise)
        vectors = self._encoder.encode([entry.comment.text for entry in best])
        for entry, vector in zip(best, vectors, strict=True):
            entry.vector = vector
