"""What `dazi tune` asks of its child process, and what it hears back. Only the child has torch."""

from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter

from dazi_models.catalogue import Language, Model
from dazi_models.statements import Statement


@dataclass(frozen=True)
class Row:
    comment: str
    reply: str
    fact: str
    """The persona's fact that the reply tells, if any. On air the prompt would hold it."""


@dataclass(frozen=True)
class TuningJob:
    model: Model
    name: str
    style: str
    statements: list[Statement]
    language: Language
    training: list[Row]
    held_out: list[Row]
    steps: int | None
    device: str | None
    work: Path
    """The folder for checkpoints, which are named by their step."""


@dataclass(frozen=True)
class Step:
    number: int
    of: int


@dataclass(frozen=True)
class Trial:
    perplexity: float
    replies: list[str]
    """To the samples, which are held out too."""


@dataclass(frozen=True)
class Tuned:
    source: Path
    adapter: Path
    device: str
    steps: int
    samples: list[Row]
    before: Trial
    after: Trial


@dataclass(frozen=True)
class Refusal:
    cause: str


News = Step | Tuned | Refusal
JOB = TypeAdapter(TuningJob)
NEWS: TypeAdapter[News] = TypeAdapter(News)
