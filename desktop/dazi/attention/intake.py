"""The comments that wait to be read. In a flood they are merged and shed here, with no model."""

import heapq
import itertools
from dataclasses import replace

from dazi.attention.pool import LIFETIME, MOST_SUPPORTERS, Entry, by_importance
from dazi.attention.reader import promise
from dazi.chat.comment import LONGEST_COMMENT, LONGEST_NAME, Comment, Removal
from dazi.recent import Recent

MOST_UNREAD = 200
_MOST_REMEMBERED = 20_000
_BATCH = 6


class Intake:
    def __init__(self) -> None:
        self.reading: list[Entry] = []
        self._unread: dict[str, tuple[float, Entry]] = {}
        self._paid = 0
        self._numbers = itertools.count(1)
        self._seen: Recent[str, int] = Recent(_MOST_REMEMBERED)

    def __len__(self) -> int:
        return len(self._unread)

    def identify(self, comment: Comment) -> Comment | None:
        """Give the comment an id of its own. None if this very message came before."""
        content, own_id = hash((comment.author, comment.text)), comment.id
        if self._seen.get(own_id) == content:
            return None
        while not own_id or own_id in self._seen:
            own_id = f"c{next(self._numbers)}"
        self._seen[own_id] = content
        author, text = comment.author[:LONGEST_NAME], comment.text[:LONGEST_COMMENT]
        return replace(comment, id=own_id, author=author, text=text)

    def get(self, key: str) -> Entry | None:
        return self._unread.get(key, (0, None))[1]

    @property
    def is_calm(self) -> bool:
        return len(self._unread) < _BATCH

    def add(self, entry: Entry, now: float) -> list[Entry]:
        """Return the support that there is no room for."""
        slot = f"\0{entry.comment.id}" if entry.key in self._unread else entry.key
        self._unread[slot] = (promise(entry), entry)
        return self._shed(now) if len(self._unread) > 2 * MOST_UNREAD + self._paid else []

    def take(self) -> list[Entry]:
        """The most promising, which count as `reading` until that is cleared."""
        best = heapq.nlargest(_BATCH, self._unread, key=self._promise)
        self.reading = [self._unread.pop(slot)[1] for slot in best]
        return self.reading

    def withdraw(self, removal: Removal) -> list[Comment]:
        entries = [*self.reading, *(entry for _, entry in self._unread.values())]
        removed = [comment for entry in entries for comment in entry.withdraw(removal)]
        self._unread = {k: v for k, v in self._unread.items() if not v[1].is_withdrawn}
        return removed

    def _promise(self, slot: str) -> float:
        return self._unread[slot][0]

    def _shed(self, now: float) -> list[Entry]:
        entries = {slot: entry for slot, (_, entry) in self._unread.items()}
        paid = [slot for slot, entry in entries.items() if entry.comment.is_support]
        paid.sort(key=lambda slot: by_importance(entries[slot]), reverse=True)
        paid, spare = paid[:MOST_SUPPORTERS], paid[MOST_SUPPORTERS:]
        fresh = (
            slot
            for slot, entry in entries.items()
            if not entry.comment.is_support and now - entry.last_t < LIFETIME
        )
        self._paid = len(paid)
        kept = heapq.nlargest(MOST_UNREAD, fresh, key=self._promise)
        self._unread = {slot: self._unread[slot] for slot in [*kept, *paid]}
        return [entries[slot] for slot in spare]
