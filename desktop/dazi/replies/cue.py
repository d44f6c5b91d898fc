"""What a reply is for, and the pieces that it comes in."""

from dataclasses import dataclass
from typing import Literal

from dazi.chat.comment import Comment
from dazi.events import ReplySource


@dataclass(frozen=True)
class Cue:
    kind: Literal["streamer", "comment", "thanks", "topic"]
    text: str = ""
    author: str = ""
    support: str = ""
    """What to thank for: a comment's `kind`."""


@dataclass(frozen=True)
class Clause:
    """Words that have passed the gate."""

    text: str
    source: ReplySource


def cue_for(comment: Comment) -> Cue:
    kind: Literal["thanks", "comment"] = "thanks" if comment.is_support else "comment"
    return Cue(kind, comment.text, comment.author, comment.kind)
