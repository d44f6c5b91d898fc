"""What a task is, and the parts that tasks share."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, Generic, TypeVar

from dazi.errors import DaziError
from dazi.events import Emit
from dazi.files import Record
from dazi.gate.moderation import Moderator
from dazi.models import Models
from dazi.persona import Persona
from dazi.settings import Settings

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
        self.models = Models(persona.language if persona else "en", settings.models, emit)

    @cached_property
    def moderator(self) -> Moderator:
        return Moderator(self.models.moderation, self.models.encoder, self.settings.safety)

    @abstractmethod
    async def answer(self, row: R) -> Any: ...

    def measure(self, rows: Sequence[R], answers: Sequence[Any]) -> Measures:
        return {"accuracy": share([r.gold == a for r, a in zip(rows, answers, strict=True)])}

    def refuse(self, cause: str) -> DaziError:
        return DaziError(f"{self.file}: {cause}.")


def share(outcomes: Sequence[bool]) -> float | None:
    return round(sum(outcomes) / len(outcomes), 4) if outcomes else None
