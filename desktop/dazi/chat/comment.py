"""What every chat source produces."""

from collections.abc import AsyncIterator
from dataclasses import dataclass, field
from typing import Literal, Protocol

from dazi.clock import Clock
from dazi.events import Problem, Status

LONGEST_COMMENT = 500  # Twitch's limit, and the highest of the platforms'
LONGEST_NAME = 100
SUPPORT_KINDS = frozenset(
    {"sub", "resub", "gift", "raid", "bits", "superchat", "donation", "member", "paid"}
)
_STAND_INS = frozenset({"anonymous", "ananonymousgifter", "ananonymouscheerer", "匿名", "匿名用户"})

State = Literal["connecting", "connected", "reconnecting", "stopped", "playing", "ended"]
"""All that a source reports. After `stopped` or `ended` it yields no more."""


def on_platform(platform: str, name: str) -> str:
    """An id that is safe beside other platforms' ids."""
    return f"{platform}:{name}" if platform and name else name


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
    is_moderator: bool = False
    """Of this channel. The broadcaster is one too."""
    source: str = field(default="", compare=False)
    """The name of the live source that read it."""
    login: str = field(default="", compare=False)
    """On Twitch it need not be like the name that is shown."""

    @property
    def viewer(self) -> str:
        """Who wrote it, and where; empty for anonymous and masked viewers."""
        name = self.author if self.author_id in ("", "0") else self.author_id
        return "" if self.is_masked or not name.strip() else on_platform(self.platform, name)

    @property
    def person(self) -> str:
        """The viewer's key in memory. One id on two platforms is two people."""
        if not self.viewer or self.author.casefold() in _STAND_INS:
            return ""
        return self.viewer if self.platform else on_platform("file", self.viewer)

    @property
    def is_masked(self) -> bool:
        """As in 林*** or 林*华. A star that adorns a name, as in *Luna*, is no mask."""
        has_mask = "**" in self.author or ("*" in self.author and len(self.author) <= 3)
        return has_mask and self.author_id in ("", "0")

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
    """As `Comment.viewer` has it."""
    platform: str | None = None
    """Only this platform's comments go. None is for a removal that Dazi makes itself."""
    t: float = field(default=0.0, compare=False)

    def covers(self, comment: Comment) -> bool:
        if self.platform not in (None, comment.platform):
            return False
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


def status(source: ChatSource, state: State) -> Status:
    return Status(source.name, state)


def masked_names(source: ChatSource) -> Problem:
    return Problem(
        f"{source.name}: viewers' names are masked, as Bilibili does for readers who are not "
        "logged in. Dazi treats these viewers as anonymous and remembers nothing of them."
    )
