"""Search what was said by its words and its meaning together."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import regex
from numpy.typing import NDArray
from snowballstemmer import stemmer

from dazi_models.onnx_session import Floats
from dazi_models.phrase import word_rarity, written_out
from dazi_models.text import language_of

_STEMMER = stemmer("english")
_COMMON_BELOW = {"en": 0.42, "zh": 0.3}  # rarity
_SATURATION, _LENGTH_MATTERS = 1.2, 0.3  # BM25's k1 and b
# A word also counts for the lines around it, since an answer seldom repeats its question.
_CARRIED = {1: 0.6, 2: 0.42, -1: 0.42}
_CLOCK_TIME = regex.compile(r"(?i)\d+:\d+(?::\d+)?(?: ?[ap]m)?(?: on\b)?")
_RIGHT_SPEAKER, _RIGHT_DATE = 0.3, 0.15


@dataclass(frozen=True)
class Line:
    text: str
    speaker: str = ""
    date: str = ""


@lru_cache(maxsize=4096)
def key_words(text: str) -> frozenset[str]:
    """The stems of the words that are not among the commonest."""
    return frozenset(
        stem(word)
        for word in written_out(text)
        if word.isdecimal() or word_rarity(word) >= _COMMON_BELOW[language_of(word)]
    )


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    return str(_STEMMER.stemWord(word))


def _stems(text: str) -> set[str]:
    return set(map(stem, written_out(text)))


class Index:
    def __init__(self, lines: Sequence[Line], vectors: Floats, is_dialogue: bool = False) -> None:
        self._vectors = vectors
        self._carried = _CARRIED if is_dialogue else {}
        self._holders: dict[str, list[int]] = defaultdict(list)
        self._speakers: dict[str, list[int]] = defaultdict(list)
        self._dates: dict[str, list[int]] = defaultdict(list)
        lengths = np.zeros(len(lines))
        for place, line in enumerate(lines):
            lengths[place] = len(stems := _stems(line.text))
            for word in stems:
                self._holders[word].append(place)
            self._speakers[line.speaker.lower()].append(place)
            self._dates[_CLOCK_TIME.sub("", line.date)].append(place)
        relative = lengths * len(lines) / max(1, lengths.sum())
        self._weights = 1 / (1 + _SATURATION * (1 - _LENGTH_MATTERS + _LENGTH_MATTERS * relative))
        names = [name for name in self._speakers if name] or ["\0"]
        self._name = regex.compile(r"(?i)(?<![a-z])(\L<names>)(?![a-z])(['’]s)?", names=names)

    def bare(self, question: str) -> str:
        """As its subject would put it. The encoder would otherwise match the name alone."""
        own = ("我", "我") if language_of(question) == "zh" else ("I", "my")
        return self._name.sub(lambda name: own[bool(name[2])], question)

    def best(self, question: str, vector: Floats, count: int) -> list[int]:
        """`vector` is that of the bare question."""
        by_words = sum(map(self._holding, _stems(self.bare(question))), 0 * self._weights)
        by_words *= self._weights
        scores = by_words / by_words.max(initial=1e-6) + self._vectors @ vector
        for name in {name.lower() for name, _ in self._name.findall(question)}:
            scores[self._speakers.get(name, [])] += _RIGHT_SPEAKER
        asked = set(written_out(question))
        for date, places in self._dates.items():
            shared = asked.intersection(written_out(date))
            scores[places] += _RIGHT_DATE * len(shared) * any(map(str.isalpha, shared))
        return [int(place) for place in np.argsort(-scores)[:count]]

    def _holding(self, word: str) -> NDArray[np.float64]:
        holders, size = np.array(self._holders.get(word, []), int), len(self._weights)
        shares = np.zeros(size)
        for offset, share in sorted([*self._carried.items(), (0, 1.0)], key=lambda pair: pair[1]):
            places = holders + offset
            shares[places[(places >= 0) & (places < size)]] = share
        return shares * math.log(1 + size / (1 + len(holders))) * word_rarity(word)
