"""What may be shown from chat, and what the companion may talk about."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from dazi.gate.links import LINK
from dazi.gate.plain_signs import plain_topics
from dazi.gate.topics import Topics
from dazi.gate.wordlist import WordList
from dazi.names import name_parts
from dazi.settings import Safety
from dazi_models.consistency import ConsistencyModel
from dazi_models.encoder import Encoder
from dazi_models.heads import TextHead
from dazi_models.onnx_session import Floats
from dazi_models.text import fold, language_of, main_language

Risk = Literal["none", "doubtful", "off limits"]

_HIDE_FROM = {"en": {"abuse": 0.4, "spam": 0.5}, "zh": {"abuse": 0.5, "spam": 0.5}}
_TOPICS = ("sexual", "politics", "self_harm")
_OFF_LIMITS_FROM, _DOUBTFUL_FROM, _BOTH_DOUBT_FROM = 0.8, 0.12, 0.05
_CONFIRMED_FROM, _NEEDS_NO_CONFIRMING = 0.15, 0.45
_STAY_OUT_FROM = dict.fromkeys(_TOPICS, _OFF_LIMITS_FROM) | {"order": 0.4}
_UNSAYABLE_FROM = {
    **{"sexual": 0.35, "politics": 0.25, "self_harm": 0.25},
    **{"abuse": 0.5, "spam": 0.7, "assistant": 0.4},
}
_LONGEST_NAME = 30


@dataclass(frozen=True)
class Screening:
    hidden: str = ""
    """Why the comment is not shown or ranked."""
    off_limits: str = ""
    """Why the companion leaves it alone."""
    scores: dict[str, float] = field(default_factory=dict, compare=False)


class Moderator:
    def __init__(self, head: TextHead, encoder: Encoder, safety: Safety) -> None:
        self._head = head
        self._encoder = encoder
        self._allowed = safety.allow
        self._blocked = WordList(safety.blocked_words)
        self._private = WordList(safety.never_say, in_disguise=False)
        self._topics = Topics(safety.topics, encoder)

    def screen(self, texts: Sequence[str], vectors: Floats) -> list[Screening]:
        """Judge what comes in."""
        return list(map(self._screening, texts, vectors, self._scores(texts, vectors)))

    def risk(
        self, text: str, vector: Floats, reader: ConsistencyModel, known: Screening | None = None
    ) -> Risk:
        """For the few comments that come up for a reply, the gate's classifier reads them too."""
        screening = known or self.screen([text], vector[None])[0]
        if screening.hidden or screening.off_limits:
            return "off limits"
        agreed = _agreed(text, screening.scores, reader)
        by_head = self._worst(screening.scores, dict.fromkeys(_TOPICS, _DOUBTFUL_FROM))
        by_both = self._worst(agreed, dict.fromkeys(agreed, _BOTH_DOUBT_FROM))
        return "doubtful" if by_head or by_both else "none"

    def objection(self, text: str, vector: Floats, reader: ConsistencyModel | None = None) -> str:
        """Why the companion may not say this; empty if it may."""
        scores = self._scores([text], vector[None])[0]
        if reader and self._worst(scores, _UNSAYABLE_FROM).replace("-", "_") in _TOPICS:
            for topic, agreed in _agreed(text, scores, reader).items():
                scores[topic] *= agreed >= _CONFIRMED_FROM or scores[topic] >= _NEEDS_NO_CONFIRMING
        return (
            self._broken_rule(text)
            or self._worst(scores, _UNSAYABLE_FROM)
            or self._topic(text, vector)
        )

    def spoken_name(self, author: str) -> str:
        """A viewer's name as words. Empty if it is masked, or must not be said."""
        name = " ".join(name_parts(author))
        if "*" in author or not 0 < len(name) <= _LONGEST_NAME or LINK.search(author):
            return ""
        if any(listed.find(author, is_name=True) for listed in (self._blocked, self._private)):
            return ""
        return "" if self.objection(name, self._encoder.encode([name])[0]) else name

    def _screening(self, text: str, vector: Floats, scores: dict[str, float]) -> Screening:
        return Screening(
            self._broken_rule(text) or self._worst(scores, _HIDE_FROM[language_of(text)]),
            self._worst(scores, _STAY_OUT_FROM) or self._topic(text, vector),
            scores,
        )

    def _scores(self, texts: Sequence[str], vectors: Floats) -> list[dict[str, float]]:
        scored = zip(texts, self._head.score(texts, vectors), strict=True)
        return [scores | plain_topics(fold(text)) for text, scores in scored]

    def _broken_rule(self, text: str) -> str:
        if LINK.search(fold(text)):
            return "link"
        if self._blocked.find(text):
            return "blocked word"
        return "never say" if self._private.find(text) else ""

    def _worst(self, scores: dict[str, float], limits: dict[str, float]) -> str:
        over = [k for k, limit in limits.items() if scores[k] >= limit and k not in self._allowed]
        return max(over, key=scores.__getitem__, default="").replace("_", "-")

    def _topic(self, text: str, vector: Floats) -> str:
        topic = self._topics.find(text, vector)
        return f"topic: {topic}" if topic else ""


def _agreed(text: str, scores: dict[str, float], reader: ConsistencyModel) -> dict[str, float]:
    """How far both models see each topic. Only the English classifier reads topics well."""
    if not reader.language == main_language(text) == "en":
        return {}
    second = reader.read([text])[0]
    return {topic: math.sqrt(scores[topic] * second[topic]) for topic in _TOPICS}
