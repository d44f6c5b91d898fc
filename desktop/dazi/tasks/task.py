"""What a task is, and the parts that tasks share."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, Generic, TypeVar

import numpy as np

from dazi.errors import DaziError
from dazi.events import Emit
from dazi.files import Record
from dazi.gate.moderation import Moderator
from dazi.memory.store import Store
from dazi.models import Models, choices_for
from dazi.persona import Persona
from dazi.recent import Recent
from dazi.replies.studio import Studio, open_studio
from dazi.settings import Settings
from dazi.worker import Worker
from dazi_models.onnx_session import Floats

_VECTORS_KEPT = 30_000

Measures = dict[str, float | int | None]


class Row(Record):
    gold: Any = None


R = TypeVar("R", bound=Row)


class Task(ABC, Generic[R]):
    row: type[R]
    needs_gold = True

    def __init__(self, file: Path, persona: Persona | None, settings: Settings, emit: Emit) -> None:
        self.file = file
        self.persona = persona
        self.settings = settings
        self.emit = emit
        choices = choices_for(settings.models, persona, None) if persona else settings.models
        self.models = Models(persona.language if persona else "en", choices, emit)
        self._vectors: Recent[str, Floats] = Recent(_VECTORS_KEPT)

    @cached_property
    def moderator(self) -> Moderator:
        return Moderator(self.models.moderation, self.models.encoder, self.settings.safety)

    @cached_property
    def studio(self) -> Studio:
        """Its memory is empty, and ends with the command."""
        return open_studio(self.models, self.settings, Store(), Worker(), self.emit)

    def encode(self, texts: Sequence[str]) -> Floats:
        """Rows often share their candidates."""
        known = {text: self._vectors[text] for text in texts if text in self._vectors}
        new = [text for text in dict.fromkeys(texts) if text not in known]
        known.update(zip(new, self.models.encoder.encode(new), strict=True))
        self._vectors.update(known)
        return np.array([known[text] for text in texts])

    @abstractmethod
    async def answer(self, row: R) -> Any: ...

    def measure(self, rows: Sequence[R], answers: Sequence[Any]) -> Measures:
        return {"accuracy": share([r.gold == a for r, a in zip(rows, answers, strict=True)])}

    def refuse(self, cause: str) -> DaziError:
        return DaziError(f"{self.file}: {cause}.")


def share(outcomes: Sequence[bool]) -> float | None:
    return round(sum(outcomes) / len(outcomes), 4) if outcomes else None


def f1(right: int, found: int, wanted: int) -> Measures:
    ratios = {
        "precision": (right, found),
        "recall": (right, wanted),
        "f1": (2 * right, found + wanted),
    }
    return {name: round(a / b, 4) if b else None for name, (a, b) in ratios.items()}


def give_up(error: Exception) -> None:
    """Off air, there is no reason to go on after a failure."""
    raise error
