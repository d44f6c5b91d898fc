"""The models' reading of new comments. Each is encoded once, here."""

from collections.abc import Sequence

import numpy as np
import regex

from dazi.attention.pool import Entry
from dazi.gate.moderation import Moderator
from dazi.models import Models
from dazi.names import Names
from dazi_models.onnx_session import Floats
from dazi_models.phrase import looks_like_question
from dazi_models.text import words


def promise(entry: Entry) -> float:
    """A guess at worth that needs no model. In a flood it decides what is read at all."""
    spoken = words(entry.comment.text)
    distinct = len(set(spoken))
    variety = distinct / max(1, len(spoken))
    return (
        100 * entry.comment.is_support
        + 2 * (entry.audience == "companion")
        + variety
        * (min(distinct, 8) / 8 + looks_like_question(entry.comment.text) * (distinct > 2))
        - 0.5 * entry.comment.text.isupper()
    )


class Reader:
    def __init__(self, models: Models, moderator: Moderator, companion: Names) -> None:
        self._encoder = models.encoder
        self._worth = models.worth
        self._addressee = models.addressee
        self._moderator = moderator
        self._companion = companion
        self._speech: tuple[str, Floats] | None = None

    def read(self, entries: Sequence[Entry]) -> list[str]:
        """Fill in each entry. Return, for each, why it must be hidden, if it must."""
        texts = [entry.comment.text for entry in entries]
        bare = [self._bare(text) for text in texts]
        vectors = self._encoder.encode(bare)
        screenings = self._moderator.screen(texts, vectors)
        for entry, vector, worth, screening in zip(
            entries, vectors, self._worth.score(bare, vectors), screenings, strict=True
        ):
            entry.vector = vector
            entry.worth = 0.4 * worth["answerable"] + 0.6 * worth["deserving"]
            entry.off_limits = screening.off_limits
        self._relate(entries)
        return [screening.hidden for screening in screenings]

    def follow(self, speech: str, entries: Sequence[Entry]) -> None:
        """The streamer said something new, so other comments are now on topic."""
        self._speech = (speech, self._encoder.encode([speech])[0])
        self._relate(entries)

    def _relate(self, entries: Sequence[Entry]) -> None:
        if self._speech and entries:
            texts = [entry.comment.text for entry in entries]
            vectors = np.array([entry.vector for entry in entries])
            logits = self._addressee.score(*self._speech, texts, vectors).answered
            for entry, logit in zip(entries, logits.tolist(), strict=True):
                entry.on_topic = min(1.0, max(0.0, (logit + 4) / 4))

    def _bare(self, text: str) -> str:
        return self._companion.without_call(regex.sub(r"@\w+", "", text).strip() or text)
