"""Which of the things that Dazi knows answers a question."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dazi.memory.memo import Memo, unpacked
from dazi.memory.search import Index, Line
from dazi.models import Models
from dazi_models.onnx_session import Floats
from dazi_models.prompt import Note, NoteRole
from dazi_models.spelling import tidied

_SHORT_LIST = 16


@dataclass(frozen=True)
class Hit:
    note: Note
    chance: float
    is_written: bool
    """Whether it stands in a file of the user's, and was not merely remembered."""


class Shelf:
    """Facts of one role."""

    def __init__(
        self, role: NoteRole, texts: Sequence[str], vectors: Floats, is_written: bool = True
    ) -> None:
        self.notes = [Note(role, text) for text in texts]
        self.vectors = vectors
        self.is_written = is_written
        self._index = Index([*map(Line, texts)], vectors) if len(texts) > _SHORT_LIST else None

    def short_list(self, question: str, vector: Floats) -> Sequence[int]:
        if self._index is None:
            return range(len(self.notes))
        return self._index.best(question, vector, _SHORT_LIST)


def remembered(role: NoteRole, memos: Sequence[Memo]) -> Shelf:
    return Shelf(role, [m.text for m in memos], unpacked([m.vector for m in memos]), False)


class Lookup:
    def __init__(self, models: Models) -> None:
        self._encoder = models.encoder
        self._model = models.answering

    def __call__(self, question: str, vector: Floats, shelves: Sequence[Shelf]) -> list[Hit]:
        """The likeliest first. Each is weighed against there being no answer."""
        listed = [(shelf, n) for shelf in shelves for n in shelf.short_list(question, vector)]
        if not listed:
            return []
        texts = [shelf.notes[n].text for shelf, n in listed]
        plain = tidied(question, " ".join(texts))
        vector = vector if plain == question else self._encoder.encode([plain])[0]
        vectors = np.array([shelf.vectors[n] for shelf, n in listed])
        logits = self._model.score(plain, vector, texts, vectors).alone.clip(-30, 30).tolist()
        found = [
            Hit(shelf.notes[n], 1 / (1 + math.exp(-logit)), shelf.is_written)
            for (shelf, n), logit in zip(listed, logits, strict=True)
        ]
        return sorted(found, key=lambda one: -one.chance)
