"""All that the engine tells its listeners. `t` is in seconds on the stream's clock."""

import json
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from typing import ClassVar, Literal

ReplySource = Literal["retrieved", "generated", "template"]


@dataclass(frozen=True)
class Event:
    type: ClassVar[str]
    t: float = field(default=0.0, kw_only=True)

    def to_json(self) -> str:
        fields = {k: round(v, 3) if isinstance(v, float) else v for k, v in asdict(self).items()}
        return json.dumps({"t": fields.pop("t"), "type": self.type, **fields}, ensure_ascii=False)


Emit = Callable[[Event], None]


@dataclass(frozen=True)
class Commented(Event):
    type = "comment"
    id: str
    author: str
    text: str
    kind: str = ""


@dataclass(frozen=True)
class Threaded(Event):
    """A comment answers another viewer."""

    type = "threaded"
    id: str
    to: str


@dataclass(frozen=True)
class Met(Event):
    """A viewer's first comment in this stream."""

    type = "met"
    author: str
    is_returning: bool


@dataclass(frozen=True)
class Hidden(Event):
    type = "hidden"
    id: str
    reason: str


@dataclass(frozen=True)
class Heard(Event):
    type = "heard"
    text: str
    start: float
    end: float


@dataclass(frozen=True)
class Rank:
    id: str
    reason: str
    count: int
    author: str
    text: str
    known: tuple[str, ...] = ()
    """The latest of what is remembered of the author."""
    is_pinned: bool = False


@dataclass(frozen=True)
class Ranked(Event):
    type = "ranked"
    top: tuple[Rank, ...]


@dataclass(frozen=True)
class Withdrawn(Event):
    type = "withdrawn"
    id: str
    reason: str


@dataclass(frozen=True)
class Answered(Event):
    type = "answered"
    id: str
    by: Literal["streamer", "companion"]


@dataclass(frozen=True)
class Suggested(Event):
    type = "suggested"
    id: str
    text: str


@dataclass(frozen=True)
class Blocked(Event):
    type = "blocked"
    text: str
    reason: str
    fact: str | None


@dataclass(frozen=True)
class Proposed(Event):
    """A reply waits for approval. Empty once it no longer does."""

    type = "proposed"
    text: str
    asked: str = ""


@dataclass(frozen=True)
class Speaking(Event):
    """A reply starts to play. `author` and `comment` may be shown on air; either may be empty."""

    type = "speaking"
    to: str | None
    author: str
    comment: str


@dataclass(frozen=True)
class Caption(Event):
    """One clause, as it starts to play. Empty if the reply stopped before a word was heard."""

    type = "caption"
    text: str
    seconds: float = 0.0


@dataclass(frozen=True)
class Felt(Event):
    """The emotion of the reply that is playing. It may change as the reply goes on."""

    type = "felt"
    emotion: str


@dataclass(frozen=True)
class Sounded(Event):
    """The voice's last few hundredths of a second. It is not logged."""

    type = "sounded"
    level: float
    """How far the mouth is open, from 0 to 1."""
    pcm: bytes
    """16-bit little-endian mono."""
    rate: int


@dataclass(frozen=True)
class Said(Event):
    type = "said"
    text: str
    emotion: str
    to: str | None
    source: ReplySource
    start: float
    end: float
    interrupted: bool
    timings: dict[str, float]
    """Seconds spent on each stage before the first sound."""
    delay: float = 0.0
    """From the end of the streamer's question, or the choice of a comment, to the first sound."""


@dataclass(frozen=True)
class Remembered(Event):
    type = "remembered"
    author: str
    fact: str


@dataclass(frozen=True)
class Status(Event):
    type = "status"
    part: str
    state: str


@dataclass(frozen=True)
class Problem(Event):
    type = "problem"
    message: str
