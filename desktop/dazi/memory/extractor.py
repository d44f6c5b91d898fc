"""Find the lasting facts that a text states about its author."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import regex

from dazi.gate.speakable import sentences
from dazi.memory.privacy import looks_private
from dazi.models import Models
from dazi_models.catalogue import Language
from dazi_models.onnx_session import Floats
from dazi_models.text import main_language, words

_FACT_FROM = 0.35
_KEPT_FROM, _KEPT_WITH_NO_SUBJECT_FROM = 0.7, 0.85
_PRIVATE_FROM = 0.35
_WORTH_A_CLOSER_LOOK = 0.06
_WORTH_SPLITTING = 0.3
_SECOND_OPINION = 0.7  # its share of the score
_TOPIC_FROM = 0.4
_MOST_PARTS = 6
_LONGEST_FACT = 45  # words
# Facts that share a sentence are kept apart, so that an update replaces only one.
_NEXT_CLAIM = regex.compile(r"(?i)(?:,| and| but|,? also) (?=(?:i|i['’]?m|my) )|[，, ](?=我)")
_FIRST_PERSON = regex.compile(r"(?i)\b(?:i|im|ive|my|we|our)\b|我|本人")
_SECOND_PERSON = regex.compile(r"(?i)\b(?:your?|u|ur)\b|你")
_ASKS = regex.compile(r"[?？吗]\W*$")


@dataclass(frozen=True)
class Found:
    text: str
    topic: str
    vector: Floats


class Extractor:
    """The head reads every comment. The few that may hold a fact go on to the gate's classifier."""

    def __init__(self, models: Models, language: Language) -> None:
        self._models = models
        self._language = language
        self._encoder = models.encoder
        self._head = models.facts

    def states_fact(self, text: str, vector: Floats) -> bool:
        return self._scores([text], vector[None])[0]["fact"] >= _FACT_FROM

    def is_private(self, text: str, vector: Floats) -> bool:
        return _is_private(text, self._scores([text], vector[None])[0])

    def is_impersonal(self, question: str, answer: str, vectors: Floats) -> bool:
        """Whether the question tells nothing of its asker, and neither text is private."""
        asked, answered = self._scores([question, answer], vectors)
        is_private = _is_private(question, asked) or _is_private(answer, answered)
        return not is_private and asked["fact"] < _FACT_FROM

    def facts(self, text: str, vector: Floats) -> list[Found]:
        """Those that may be kept. The line is kept with them, so one private part bars all."""
        scores = whole = self._scores([text], vector[None])
        if whole[0]["fact"] < _WORTH_SPLITTING or _is_private(text, whole[0]):
            return []
        pieces = (piece for one in sentences(text) for piece in _NEXT_CLAIM.split(one))
        parts = [piece.strip(" ,，") for piece in pieces if words(piece)]
        if not 0 < len(parts) <= _MOST_PARTS:
            return []
        vectors = vector[None]
        if len(parts) > 1:
            vectors = self._encoder.encode(parts)
            scores = self._scores(parts, vectors)
        if any(map(_is_private, parts, scores)):
            return []
        return [
            Found(part, _topic(own), part_vector)
            for part, part_vector, own in zip(parts, vectors, scores, strict=True)
            if own["fact"] >= _kept_from(part)
            and not _ASKS.search(part)
            and 1 < len(words(part)) <= _LONGEST_FACT
        ]

    def _scores(self, texts: Sequence[str], vectors: Floats) -> list[dict[str, float]]:
        scored = self._head.score(texts, vectors)
        for text, scores in zip(texts, scored, strict=True):
            if scores["fact"] < _WORTH_A_CLOSER_LOOK:
                scores["private"] = 0
            elif main_language(text) == self._language:
                second = self._models.consistency(self._language).read([text])[0]
                scores["fact"] += _SECOND_OPINION * (second["fact"] - scores["fact"])
                scores["private"] = max(scores["private"], second["private"])
        return scored


def _kept_from(text: str) -> float:
    """Chat drops its subjects ("just moved to Oslo"), but so do bots and reactions."""
    if _FIRST_PERSON.search(text):
        return _KEPT_FROM
    return _KEPT_WITH_NO_SUBJECT_FROM if not _SECOND_PERSON.search(text) else math.inf


def _is_private(text: str, scores: dict[str, float]) -> bool:
    return looks_private(text) or scores["private"] >= _PRIVATE_FROM


def _topic(scores: dict[str, float]) -> str:
    topic = max(scores.keys() - {"fact", "private"}, key=scores.__getitem__)
    return topic if scores[topic] >= _TOPIC_FROM else "other"
