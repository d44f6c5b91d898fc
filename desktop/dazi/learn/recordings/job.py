"""What is asked for, how far it has come, and what came of it."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, get_args

from dazi.settings import Settings
from dazi_models.catalogue import Language

Stage = Literal["reading", "transcribing", "aligning", "matching", "writing"]
STAGES: tuple[Stage, ...] = get_args(Stage)

# The work that a second of recording takes, against its transcription on a CPU.
_COST: dict[Stage, float] = {"transcribing": 1, "aligning": 0.01, "matching": 0.15, "writing": 0.01}
_ESTIMATE_AFTER = 3.0  # seconds


@dataclass(frozen=True)
class Job:
    recording: Path
    """Audio, video or subtitles, or a folder of them with their chats."""
    chat: Path | None
    """None looks for one beside the recording."""
    out: Path
    name: str = ""
    language: Language | None = None
    offset: float | None = None
    """The seconds to add to the chat's times. None has them found."""
    keeps_names: bool = False
    scheduler: str = ""
    settings: Settings = field(default_factory=Settings)


@dataclass(frozen=True)
class Progress:
    stage: Stage
    share: float
    """Of the whole job, from 0 to 1."""
    seconds_left: float | None
    """None until there is enough to go by."""


@dataclass(frozen=True)
class Skipped:
    file: Path
    message: str


@dataclass(frozen=True)
class Counts:
    recordings: int
    seconds: float
    comments: int
    pairs: int
    dialogues: int
    facts: int
    replies: int
    """The pairs that went into the persona's reply bank."""


@dataclass(frozen=True)
class Outcome:
    counts: Counts
    skipped: tuple[Skipped, ...]
    notes: tuple[str, ...]
    """What else the user should be told, such as an offset that was not found."""
    persona: Path
    report: Path


class Meter:
    """Work that an earlier run did counts as done, and says nothing of the speed."""

    def __init__(self, report: Callable[[Progress], None]) -> None:
        self._report = report
        self._stage: Stage = "reading"
        self._planned = self._worked = self._reused = self._share = 0.0
        self._started = time.monotonic()

    def plan(self, seconds: float, seconds_of_audio: float) -> None:
        self._planned = seconds * (sum(_COST.values()) - 1) + seconds_of_audio
        self._started = time.monotonic()

    def begin(self, stage: Stage) -> None:
        self._stage = stage
        self.tick()

    def reuse(self, seconds: float) -> None:
        self._reused += seconds * _COST[self._stage]

    def advance(self, seconds: float) -> None:
        self._worked += seconds * _COST[self._stage]
        self.tick()

    def tick(self, seconds_under_way: float = 0.0) -> None:
        """Also gives the listener its chance to cancel."""
        worked = self._worked + seconds_under_way * _COST.get(self._stage, 0)
        done, elapsed = worked + self._reused, time.monotonic() - self._started
        self._share = max(self._share, min(0.99, done / (self._planned or 1)))
        is_known = worked > 0 and elapsed >= _ESTIMATE_AFTER
        left = max(0.0, self._planned - done) * elapsed / worked if is_known else None
        self._report(Progress(self._stage, self._share, left))

    def finish(self) -> None:
        self._report(Progress(self._stage, 1.0, 0.0))
