"""What a reply is for, what is known that bears on it, and the pieces that it comes in."""

from dataclasses import dataclass
from typing import Literal

from dazi.chat.comment import Comment
from dazi.events import ReplySource
from dazi.gate.consistency import Asked
from dazi.gate.moderation import Screening
from dazi.kinds import Kind
from dazi.memory.memo import Memo
from dazi.replies.answer import Answer
from dazi_models.onnx_session import Floats
from dazi_models.prompt import Asker, Exchange, Note


@dataclass(frozen=True, eq=False)
class Cue:
    kind: Literal["streamer", "comment", "greeting", "topic"]
    text: str = ""
    comment: Comment | None = None
    vector: Floats | None = None
    """This and the next two are a comment's, if it has been read."""
    screening: Screening | None = None
    asks: Kind | None = None
    supporters: tuple[Comment, ...] = ()
    """To be thanked first, together."""
    thread: tuple[str, ...] = ()
    heard: str = ""
    """What the streamer has just been saying."""
    is_on_topic: bool = False
    is_shared: bool = False
    """Whether several viewers asked it, so that the answer may not be for one of them."""
    is_for_companion: bool = False
    is_out_of_sight: bool = False
    """Whether listeners will have lost track of the comment."""
    present: tuple[Comment, ...] = ()
    """For a topic: the last comment of each viewer who is still there."""
    rejected: str = ""
    """A draft that the user did not like."""


@dataclass(frozen=True)
class Brief:
    asker: Asker
    asked: Asked
    viewer: Comment | None = None
    notes: tuple[Note, ...] = ()
    background: tuple[Note, ...] = ()
    """More notes, for a generator that is not confused by them."""
    before: tuple[Exchange, ...] = ()
    examples: tuple[tuple[Exchange, float], ...] = ()
    """Each with its likeness, the nearest first."""
    stored: tuple[tuple[str, float], ...] = ()
    """Replies that may be used as they are, each with its fit."""
    fixed: tuple[str, ...] = ()
    """If there are any, one of these is all that is said."""
    may_generate: bool = True
    answer: Answer | None = None
    needs_all_facts: bool = False
    """Whether a fact may answer that the look-up has missed."""
    raises: Memo | None = None
    is_personal: bool = False
    """Whether the reply speaks of the asker's own life, which must reach no other reply."""


@dataclass(frozen=True)
class Clause:
    """Words that have passed the gate."""

    text: str
    source: ReplySource
    brief: Brief | None = None
    is_lead: bool = False
    """It only says whom, or what, the reply is for."""

    @property
    def is_personal(self) -> bool:
        return self.brief is not None and self.brief.is_personal


def cue_for(comment: Comment) -> Cue:
    return Cue("comment", comment.text, comment, supporters=(comment,) * comment.is_support)
