"""A speaker's text profile: the words that they favour, and how long they go on."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache

import numpy as np

from dazi_models.catalogue import WEIGHTS
from dazi_models.phrase import Phrase, bucket

STREAMERS_FILE = WEIGHTS / "streamers.npz"
_USUAL_LENGTH = 2.8  # the logarithm of a reply's words
_PRIOR_REPLIES = 60


@dataclass
class Manner:
    grams: Counter[int] = field(default_factory=Counter)
    replies: int = 0
    lengths: float = 0.0

    def add(self, reply: Phrase, times: int = 1) -> None:
        self.grams.update(dict.fromkeys(map(bucket, _rarities(reply)), times))
        self.replies += times
        self.lengths += times * _length(reply)

    def features(self, reply: Phrase) -> list[float]:
        """How much likelier the reply's words are from this speaker than from anyone."""
        gains = [
            math.log(
                (self.grams[bucket(gram)] * math.exp(10 * rarity) + _PRIOR_REPLIES)
                / (self.replies + _PRIOR_REPLIES)
            )
            for gram, rarity in _rarities(reply).items()
        ] or [0.0]
        usual = (self.lengths + 3 * _USUAL_LENGTH) / (self.replies + 3)
        return [
            sum(gains) / math.sqrt(len(gains)),
            3 * sum(gains) / len(gains),
            max(gains) / 2,
            abs(_length(reply) - usual),
            math.log1p(self.replies) / 3,
        ]


def manner_of(replies: Iterable[Phrase]) -> Manner:
    manner = Manner()
    for reply in replies:
        manner.add(reply)
    return manner


def save_streamers(manners: dict[str, Manner]) -> None:
    """A streamer's first row holds the totals, and each other row a bucket and its count."""
    tables = {
        name: np.array([(one.replies, round(100 * one.lengths)), *sorted(one.grams.items())], "u4")
        for name, one in manners.items()
    }
    np.savez_compressed(STREAMERS_FILE, allow_pickle=False, **tables)


@cache
def known_streamer(name: str) -> Manner:
    """The profile of one of LiveChat's streamers; an empty one for anyone else."""
    with np.load(STREAMERS_FILE) as tables:
        (replies, lengths), *grams = tables[name].tolist() if name in tables else [(0, 0)]
    return Manner(Counter(dict(grams)), replies, lengths / 100)


def _rarities(reply: Phrase) -> dict[str, float]:
    return reply.words.singles | reply.words.pairs


def _length(reply: Phrase) -> float:
    return math.log1p(len(reply.words.units))
