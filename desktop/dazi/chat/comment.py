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
_STAND_INS = frozenset({"anonymous", "ananonymousgifter", "ananonymouscheerer", "匿名", "匿名用户"})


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
    platform: str = ""
    """Empty for a saved chat."""

    @property
    def viewer(self) -> str:
        """Who wrote it; empty for anonymous and masked viewers."""
        if self.author_id not in ("", "0"):
            return self.author_id
        return "" if "*" in self.author else self.author

    @property
    def person(self) -> str:
        """The viewer's key in memory. One id on two platforms is two people."""
        is_hidden = not self.viewer.strip() or self.author.casefold() in _STAND_INS
        return "" if is_hidden else f"{self.platform or 'file'}:{self.viewer}"

    @property
    def is_bare_support(self) -> bool:
        return self.is_support and not self.text.strip()

    @property
    def is_support(self) -> bool:
        return self.amount > 0 or self.kind in SUPPORT_KINDS


@dataclass(frozen=True)
class Removal:
    """A moderator removed one comment, all of one viewer's or, with neither named, all of chat
    that was not paid for."""

    reason: str
    id: str = ""
    viewer: str = ""

    def covers(self, comment: Comment) -> bool:
        if not (self.id or self.viewer):
            return not comment.is_support
        return self.id in ("", comment.id) and self.viewer in ("", comment.viewer)


ChatItem = Comment | Removal | Status | Problem


class ChatSource(Protocol):
    @property
    def is_live(self) -> bool: ...

    @property
    def name(self) -> str: ...

    def read(self, clock: Clock) -> AsyncIterator[ChatItem]: ...
