"""Which open comment has the streamer just answered aloud?"""

import heapq
from collections.abc import Sequence

import numpy as np
from rapidfuzz import fuzz

from dazi.attention.pool import Entry
from dazi.events import Heard
from dazi.models import Models
from dazi.names import name_parts
from dazi_models.addressee import overlap
from dazi_models.onnx_session import Floats
from dazi_models.phrase import phrase_of
from dazi_models.text import language_of, words

_READING_TIME = 1.0  # seconds; nobody answers a comment sooner
_SHORT_LIST = 12
_SHORTEST_NAME = {"en": 4, "zh": 2}
_SAME_NAME = 86
_SURE_FROM = 0.7


def thanked(speech: Heard, entries: Sequence[Entry]) -> list[Entry]:
    """The supporters whom the streamer has just named."""
    heard = "".join(words(speech.text))
    named = (
        (entry, _letters(entry.comment.author)) for entry in entries if entry.comment.is_support
    )
    return [
        entry
        for entry, name in named
        if _SHORTEST_NAME[language_of(name)] <= len(name) <= len(heard)
        and fuzz.partial_ratio(name, heard) >= _SAME_NAME
    ]


def _letters(author: str) -> str:
    return "".join(name_parts(author)).lower()


class Matcher:
    def __init__(self, models: Models) -> None:
        self._model = models.addressee

    def answered(self, speech: Heard, vector: Floats, entries: Sequence[Entry]) -> Entry | None:
        # A comment that came later is chat echoing the streamer.
        earlier = [entry for entry in entries if entry.comment.t <= speech.start - _READING_TIME]
        spoken = phrase_of(speech.text)
        likely = heapq.nlargest(
            _SHORT_LIST, earlier, key=lambda entry: overlap(phrase_of(entry.comment.text), spoken)
        )
        if not likely:
            return None
        texts = [entry.comment.text for entry in likely]
        vectors = np.array([entry.vector for entry in likely])
        odds = np.exp(self._model.score(speech.text, vector, texts, vectors).answered)
        best = int(odds.argmax())
        return likely[best] if odds[best] / (1 + odds[best]) >= _SURE_FROM else None
