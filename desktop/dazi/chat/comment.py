"""What every chat source produces."""

from collections.abc import AsyncIterator
from dataclasses import dataclass
from typing import Protocol

from dazi.clock import Clock
from dazi.events import Problem, Status

LONGEST_COMMENT = 500  # Twitch's limit, and the highest of the platforms'
SUPPORT_KINDS = frozenset(
    {"sub", "resub", "gift", "raid", "bits", "superchat", "donation", "member", "paid"}
)


@dataclass(frozen=True, slots=True)
class Comment:
    t: float
    author: str
    text: str
    id: str = ""
    author_id: str = ""
    kind: str = ""
    amount: float = 0
    reply_to: str = ""

    @property
    def viewer(self) -> str:
        """Who wrote it; empty for anonymous and masked viewers."""
        if self.author_id not in ("", "0"):
            return self.author_id
        return "" if "*" in self.author else self.author

    @property
    def is_support(self) -> bool:
        return self.amount > 0 or self.kind in SUPPORT_KINDS


@dataclass(frozen=True)
class Removal:
    """A moderator removed one comment, all of one viewer's or, with neither named, all of chat."""

    reason: str
    id: str = ""
    viewer: str = ""

    def covers(self, comment: Comment) -> bool:
        return self.id in ("", comment.id) and self.viewer in ("", comment.viewer)


ChatItem = Comment | Removal | Status | Problem


class ChatSource(Protocol):
    @property
    def is_live(self) -> bool: ...

    @property
    def name(self) -> str: ...

    def read(self, clock: Clock) -> AsyncIterator[ChatItem]: ...
