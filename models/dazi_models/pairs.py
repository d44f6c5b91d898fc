"""The models that pair one text with the best of several, by words, sounds and meaning."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from rapidfuzz import fuzz
from rapidfuzz.distance import LCSseq

from dazi_models.heads import Head
from dazi_models.manner import Manner
from dazi_models.onnx_session import Floats
from dazi_models.phrase import Phrase, View, phrase_of


@dataclass(frozen=True)
class PairScores:
    among: Floats
    """Logits to compare with each other, given that one of the candidates is right."""
    alone: Floats
    """Logits to compare with zero, which stands for none of them."""


class _PairModel(Head):
    def _score(self, features: list[list[float]], text: Floats, candidates: Floats) -> PairScores:
        logits = self.run(
            features=np.array(features, np.float32), text=text[None], candidates=candidates
        )
        return PairScores(logits[:, 0], logits[:, 1])


class AddresseeModel(_PairModel):
    """Which comment is this speech answering?"""

    def __init__(self) -> None:
        super().__init__("addressee")

    def score(
        self, speech: str, vector: Floats, comments: Sequence[str], vectors: Floats
    ) -> PairScores:
        features = [pair_features(phrase_of(comment), phrase_of(speech)) for comment in comments]
        return self._score(features, vector, vectors)


class AnsweringModel(_PairModel):
    """Which fact answers this question?"""

    def __init__(self) -> None:
        super().__init__("answering")

    def score(
        self, question: str, vector: Floats, facts: Sequence[str], vectors: Floats
    ) -> PairScores:
        features = [answer_features(phrase_of(question), phrase_of(fact)) for fact in facts]
        return self._score(features, vector, vectors)


class ResponseModel(_PairModel):
    """Which reply would this speaker give to this comment?"""

    def __init__(self) -> None:
        super().__init__("response")

    def score(
        self, comment: str, vector: Floats, replies: Sequence[str], vectors: Floats, manner: Manner
    ) -> PairScores:
        asked = phrase_of(comment)
        features = [
            pair_features(asked, reply) + manner.features(reply)
            for reply in map(phrase_of, replies)
        ]
        return self._score(features, vector, vectors)


def answer_features(question: Phrase, fact: Phrase) -> list[float]:
    """A mistyped word still counts, and so does a word of the question that the fact lacks."""
    own = question.words.singles
    spelt = {
        word: max((fuzz.ratio(word, w) for w in fact.words.singles), default=0) for word in own
    }
    near = [own[word] for word in own if spelt[word] >= 75]
    far = [own[word] for word in own if spelt[word] < 75]
    return [*pair_features(question, fact), sum(near), max(near, default=0), max(far, default=0)]


def overlap(comment: Phrase, speech: Phrase) -> float:
    """A quick guess at how much of the comment is heard in the speech, to make a short list."""
    own, heard = comment.sounds, speech.sounds
    singles = sum(own.singles[unit] for unit in own.singles.keys() & heard.singles.keys())
    if not singles:
        return 0.0
    pairs = sum(own.pairs[pair] for pair in own.pairs.keys() & heard.pairs.keys())
    return (singles + pairs) / math.sqrt(1 + sum(own.singles.values()))


def pair_features(comment: Phrase, speech: Phrase) -> list[float]:
    letters = fuzz.partial_ratio(comment.letters, speech.letters) / 100
    return [
        *_view_features(comment.words, speech.words),
        *_view_features(comment.sounds, speech.sounds),
        letters,
        letters * math.log1p(min(len(comment.letters), len(speech.letters))) / 3,
        fuzz.ratio(comment.letters, speech.letters[: len(comment.letters) + 2]) / 100,
        math.log1p(len(comment.words.units)) / 2,
        math.log1p(len(comment.words.singles)) / 2,
        math.log1p(len(speech.words.units)) / 2,
        float(comment.is_question),
        float(speech.is_question),
        float(comment.is_chinese),
    ]


def _view_features(comment: View, speech: View) -> list[float]:
    features = []
    for own, heard in ((comment.singles, speech.singles), (comment.pairs, speech.pairs)):
        shared = [own[gram] for gram in own.keys() & heard.keys()]
        missed = [own[gram] for gram in own.keys() - heard.keys()]
        squares = sum(rarity**2 for rarity in shared)
        features += [
            math.log1p(sum(shared)),
            math.log1p(sum(missed)),
            max(shared, default=0),
            max(missed, default=0),
            squares / (sum(rarity**2 for rarity in own.values()) + 0.01),
            squares / (sum(rarity**2 for rarity in heard.values()) + 0.01),
        ]
    blocks = LCSseq.opcodes(comment.units, speech.units).as_matching_blocks()[:-1]
    in_order = sum(block.size for block in blocks)
    longest = max(blocks, key=lambda block: block.size, default=None)
    run = comment.units[longest.a : longest.a + longest.size] if longest else ()
    return [
        *features,
        in_order / (len(comment.units) + 0.1),
        in_order / (blocks[-1].b + blocks[-1].size - blocks[0].b) if blocks else 0,
        math.log1p(sum(comment.singles[unit] for unit in set(run))),
        math.log1p(longest.b) / 2 if longest else 0,
    ]
