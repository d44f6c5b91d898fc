"""The models' reading of new comments. Each is encoded once, here."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import regex

from dazi.attention.pool import Entry
from dazi.attention.regulars import News, Regulars
from dazi.attention.threads import Threads
from dazi.chat.comment import Comment
from dazi.gate.moderation import Moderator
from dazi.kinds import kind_of
from dazi.memory.memory import Memory
from dazi.models import Models
from dazi.names import Names
from dazi_models.onnx_session import Floats
from dazi_models.phrase import looks_like_question
from dazi_models.text import words

_RECALL_WORTH = 0.8
_FOR_NOBODY_BELOW = 0.1
_ANSWERABLE_FROM = 0.25
_ASKS_YOU = regex.compile(r"(?i)\b(?:do|did|are|r|were|have|will|would|can|could) (?:you|u)\b")


def promise(entry: Entry) -> float:
    """A guess at worth that needs no model. In a flood it decides what is read at all."""
    text = entry.comment.text
    spoken = words(text)
    distinct = len(set(spoken))
    is_question = distinct > 2 and (looks_like_question(text) or bool(_ASKS_YOU.search(text)))
    return (
        100 * entry.comment.is_support
        + 2 * (entry.audience == "companion")
        + distinct / max(1, len(spoken)) * (min(distinct, 8) / 8 + is_question)
        - 0.5 * text.isupper()
    )


@dataclass
class Reading:
    entries: list[Entry] = field(default_factory=list)
    hidden: list[tuple[list[Comment], str]] = field(default_factory=list)
    news: News = field(default_factory=News)


class Reader:
    def __init__(
        self, models: Models, moderator: Moderator, memory: Memory, companion: Names, facts: Floats
    ) -> None:
        """`facts` holds the vectors of what the personas can speak of."""
        self.threads = Threads(models)
        memory.on_forgetting.append(self.threads.forget)
        self._encoder = models.encoder
        self._worth = models.worth
        self._kinds = models.kinds
        self._addressee = models.addressee
        self._moderator = moderator
        self._regulars = Regulars(memory)
        self._companion = companion
        self._facts = facts
        self._speech: tuple[str, Floats] | None = None

    def read(self, entries: Sequence[Entry]) -> Reading:
        """Fill in each entry."""
        entries = sorted(entries, key=lambda entry: entry.comment.t)
        bare = [self._companion.bare(entry.comment.text) for entry in entries]
        vectors, reading = self._encoder.encode(bare), Reading()
        for entry, text, vector, screening, worth in zip(
            entries,
            bare,
            vectors,
            self._moderator.screen([entry.comment.text for entry in entries], vectors),
            self._worth.score(bare, vectors),
            strict=True,
        ):
            if screening.hidden:
                reading.hidden.append((entry.comments, screening.hidden))
                if entry.comment.is_support:  # It is still thanked for.
                    entry.comments, entry.vector = [replace(entry.comment, text="")], 0 * vector
                    reading.entries.append(entry)
                continue
            entry.vector, entry.off_limits = vector, screening.off_limits
            entry.worth = 0.4 * worth["answerable"] + 0.6 * worth["deserving"]
            is_question = looks_like_question(text) and len(words(text)) > 1
            entry.is_plain_question = is_question and worth["answerable"] >= _ANSWERABLE_FROM
            entry.familiar = float((self._facts @ vector).max(initial=0))
            kind = kind_of(text, vector, self._kinds)
            entry.screening, entry.asks = screening, kind
            self.threads.place(entry, vector)
            if kind.asks_of_self:
                is_deduced = entry.audience == "viewer" and not entry.is_addressed
                entry.audience = "streamer" if is_deduced else entry.audience
                entry.worth = max(entry.worth, _RECALL_WORTH)
            if not entry.is_addressed and entry.worth < _FOR_NOBODY_BELOW:
                entry.audience = "nobody"
            entry.is_personal = kind.may_ask_of_self
            self._regulars.read(entry, text, vector, reading.news)
            reading.entries.append(entry)
        self._relate(reading.entries)
        return reading

    def follow(self, speech: str, entries: Sequence[Entry]) -> None:
        """The streamer said something new, so other comments are now on topic."""
        self._speech = (speech, self._encoder.encode([speech])[0])
        self._relate(entries)

    def _relate(self, entries: Sequence[Entry]) -> None:
        if self._speech and entries:
            texts = [entry.comment.text for entry in entries]
            vectors = np.array([entry.vector for entry in entries])
            logits = self._addressee.score(*self._speech, texts, vectors).alone
            for entry, logit in zip(entries, logits.tolist(), strict=True):
                entry.on_topic = min(1.0, max(0.0, (logit + 4) / 4))
