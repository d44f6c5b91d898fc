"""Stored replies, and when one may be used as it is."""

from collections.abc import Sequence

import numpy as np
from rapidfuzz import fuzz

from dazi.gate.consistency import Asked
from dazi.persona import Example
from dazi_models.encoder import Encoder
from dazi_models.text import words

_SAME_MEANING = 0.88
_CLOSE_MEANING, _CLOSE_SPELLING = 0.6, 88
_MOST_CANDIDATES = 3


class ReplyBank:
    def __init__(self, examples: Sequence[Example], encoder: Encoder) -> None:
        self._examples = examples
        self._vectors = encoder.encode([example.comment for example in examples])

    def fitting(self, asked: Asked) -> list[tuple[str, float]]:
        """Replies to what is really the same question, each with how alike it is."""
        likeness, spelling = self._vectors @ asked.vector, " ".join(words(asked.text))
        fitting = []
        for index in np.argsort(-likeness)[:_MOST_CANDIDATES]:
            example, meaning = self._examples[index], float(likeness[index])
            spelt_alike = fuzz.ratio(spelling, " ".join(words(example.comment))) >= _CLOSE_SPELLING
            if meaning >= (_CLOSE_MEANING if spelt_alike else _SAME_MEANING):
                fitting.append((example.reply, meaning))
        return fitting
