"""The comments that are still open, with duplicates merged."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from dazi.chat.comment import Comment, Removal
from dazi.gate.moderation import Screening
from dazi.kinds import Kind
from dazi_models.onnx_session import Floats
from dazi_models.phrase import phrase_of, written_out
from dazi_models.text import words

Audience = Literal["streamer", "companion", "viewer", "nobody"]

LIFETIME = 90.0  # seconds after a comment was last repeated
_THANKS_LIFETIME = 300.0  # for support that came with no message
MOST_ENTRIES = 400
MOST_SUPPORTERS = 2000
_MOST_DUPLICATES_KEPT = 200
_MOST_PARTS = 20
_LONGEST_REST = 60.0
_SAME_MEANING = 0.86
_WORTH_COMPARING = 0.3


def merge_key(comment: Comment) -> str:
    """Equal for comments that differ only in case, marks, short forms or repetition."""
    if comment.is_support:
        return f"\0{comment.id}"
    distinct = dict.fromkeys(written_out(comment.text))
    return " ".join(distinct) or "".join(dict.fromkeys(comment.text))


def by_importance(supporter: "Entry") -> tuple[bool, float]:
    """Past the bound, support with no message goes before any that has one."""
    return not supporter.comment.is_bare_support, supporter.comment.amount


@dataclass(eq=False)
class Entry:
    key: str
    comments: list[Comment]
    """The first is the one that is shown and answered."""
    vector: Floats | None = None
    screening: Screening | None = None
    """None unless the very comment that is shown has been read."""
    asks: Kind | None = None
    worth: float = 0.0
    is_plain_question: bool = False
    """It can be answered, however little it deserves to be."""
    audience: Audience = "streamer"
    is_addressed: bool = False
    """Whether it names its audience."""
    thread: tuple[str, ...] = ()
    off_limits: str = ""
    on_topic: float = 0.0
    familiar: float = 0.0
    """How near it comes to a persona's fact."""
    is_personal: bool = False
    """Whether the answer depends on who wrote it."""
    is_first_time: bool = False
    is_returning: bool = False
    is_greeting: bool = False
    known: tuple[str, ...] = ()
    attempts: int = 0
    """The companion's tries that came to nothing. One that was unlucky counts 1, others 2."""
    rests_until: float = float("-inf")
    is_thanked: bool = False
    is_being_answered: bool = False
    suggestion: str | None = None
    is_pinned: bool = False
    is_left: bool = False
    """Whether the companion takes it only when it is told to."""
    answers_to: str = ""
    """The viewer whose comment it answers."""
    is_withdrawn: bool = False
    uncounted: int = 0
    last_t: float = field(init=False)

    def __post_init__(self) -> None:
        self.last_t = self.comments[-1].t

    @property
    def comment(self) -> Comment:
        return self.comments[0]

    @property
    def count(self) -> int:
        """How many viewers wrote it. One who repeats themselves counts once."""
        return len({comment.viewer or comment.id for comment in self.comments}) + self.uncounted

    @property
    def is_owed_thanks(self) -> bool:
        return self.comment.is_support and not self.is_thanked

    @property
    def may_be_tried(self) -> bool:
        """A second viewer who asks earns it one more try. Thanks are tried until they are heard."""
        has_tries = (
            self.is_owed_thanks or not self.attempts or self.attempts < 2 * min(self.count, 2)
        )
        return has_tries and not (self.is_left or self.is_pinned)

    def note_vain_try(self, now: float, has_failed: bool) -> None:
        """No words came. A paid message outlasts a model's failure, with ever longer rests."""
        self.attempts += 1 if has_failed and self.comment.is_support else 2
        if self.comment.is_support:
            self.rests_until = now + min(_LONGEST_REST, 4 * self.attempts)

    def parts(self) -> list["Entry"]:
        """Itself or, if it is personal, one entry for each viewer."""
        if not self.is_personal or self.comment.is_support:
            return [self]
        by_viewer: dict[str, list[Comment]] = {}
        for comment in self.comments:
            by_viewer.setdefault(comment.person or comment.id, []).append(comment)
        parts = [
            replace(self, key=f"{viewer}\0{self.key}", comments=comments, uncounted=0)
            for viewer, comments in [*by_viewer.items()][:_MOST_PARTS]
        ]
        for part in parts[1:]:
            part.is_first_time = part.is_returning = part.is_greeting = False
            part.thread = part.known = ()
            part.screening = part.asks = None
        return parts[:1] if self.is_greeting else parts

    def absorb(self, comments: list[Comment]) -> None:
        room = _MOST_DUPLICATES_KEPT - len(self.comments)
        self.comments += comments[:room]
        self.uncounted += len(comments[room:])
        self.last_t = max(self.last_t, comments[-1].t)

    def withdraw(self, removal: Removal) -> list[Comment]:
        """Return the comments that go. Other viewers' duplicates stay."""
        removed = [comment for comment in self.comments if removal.covers(comment)]
        if len(removed) == len(self.comments):
            self.is_withdrawn = True
        elif removed:
            if removed[0] is self.comment:
                self.suggestion, self.known, self.thread = None, (), ()
                self.screening = self.asks = None
            self.comments = [comment for comment in self.comments if not removal.covers(comment)]
        return removed


class Pool:
    def __init__(self) -> None:
        self._entries: dict[str, Entry] = {}

    def __iter__(self) -> Iterator[Entry]:
        return iter(list(self._entries.values()))

    def __len__(self) -> int:
        return len(self._entries)

    def __contains__(self, entry: Entry) -> bool:
        return self._entries.get(entry.key) is entry

    def get(self, key: str) -> Entry | None:
        return self._entries.get(key)

    def find(self, comment_id: str) -> Entry | None:
        return next((e for e in self if any(c.id == comment_id for c in e.comments)), None)

    def add(self, entry: Entry) -> None:
        if twin := self.get(entry.key) or self._in_other_words(entry):
            twin.absorb(entry.comments)
        else:
            self._entries[entry.key] = entry

    def discard(self, entry: Entry) -> None:
        if entry in self:
            del self._entries[entry.key]

    def withdraw(self, removal: Removal) -> list[Comment]:
        """Take out what a moderator removed."""
        removed = []
        for entry in self:
            removed += entry.withdraw(removal)
            if entry.is_withdrawn:
                self.discard(entry)
        return removed

    def expire(self, now: float) -> list[Entry]:
        """Drop old entries and, past the bound, the least worthy. A paid message never ages."""
        supporters = [entry for entry in self if entry.comment.is_support]
        others = [entry for entry in self if not (entry.comment.is_support or entry.is_pinned)]
        dropped = [entry for entry in others if now - entry.last_t > LIFETIME]
        if len(others) - len(dropped) > MOST_ENTRIES:
            fresh = (entry for entry in others if now - entry.last_t <= LIFETIME)
            by_worth = sorted(fresh, key=lambda entry: (entry.worth, entry.last_t), reverse=True)
            dropped += by_worth[MOST_ENTRIES:]
        dropped += [
            entry
            for entry in supporters
            if entry.comment.is_bare_support and now - entry.last_t > _THANKS_LIFETIME
            if not entry.is_pinned
        ]
        if len(supporters) > MOST_SUPPORTERS:
            dropped += sorted(supporters, key=by_importance, reverse=True)[MOST_SUPPORTERS:]
        dropped = [entry for entry in dict.fromkeys(dropped) if not entry.is_being_answered]
        for entry in dropped:
            self.discard(entry)
        return dropped

    def _in_other_words(self, entry: Entry) -> Entry | None:
        if not _is_comparable(entry):
            return None
        peers = [peer for peer in self if _is_comparable(peer) and peer.audience == entry.audience]
        if not peers or entry.vector is None:
            return None
        likeness = np.array([peer.vector for peer in peers]) @ entry.vector
        alike = itertools.compress(peers, likeness >= _SAME_MEANING)
        return next((peer for peer in alike if _numbers(peer) == _numbers(entry)), None)


def _is_comparable(entry: Entry) -> bool:
    """Only questions merge by meaning: two viewers' news is two things to answer."""
    return (
        entry.vector is not None
        and entry.worth >= _WORTH_COMPARING
        and not (entry.comment.is_support or entry.off_limits or entry.is_personal)
        and phrase_of(entry.comment.text).is_question
    )


def _numbers(entry: Entry) -> list[str]:
    return [word for word in words(entry.comment.text) if word.isdecimal()]
