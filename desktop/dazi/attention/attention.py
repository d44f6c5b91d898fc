"""Chat's way from arrival to the answer-next list, and off it again."""

import asyncio
import heapq
import itertools
from collections.abc import Callable
from dataclasses import replace
from typing import Literal

from dazi.attention.matcher import Matcher, thanked
from dazi.attention.pool import LIFETIME, Entry, Pool, merge_key
from dazi.attention.ranking import WORTH_LISTING, Ranking, rank
from dazi.attention.reader import Reader, promise
from dazi.attention.viewers import Viewers, is_automatic
from dazi.chat.comment import LONGEST_COMMENT, Comment, Removal
from dazi.events import Answered, Commented, Emit, Heard, Hidden, Rank, Ranked, Withdrawn
from dazi.gate.moderation import Moderator
from dazi.models import Models
from dazi.names import Names
from dazi.recent import Recent
from dazi.worker import Priority, Worker

MOST_UNREAD = 200
_BATCH = 6
_LISTED = 5
_RELATED_ANEW = 30
_MOST_REMEMBERED = 20_000
_JUST_ANSWERED = 20.0  # seconds in which a late duplicate counts as answered too

Answerer = Literal["streamer", "companion"]


class Attention:
    def __init__(
        self,
        models: Models,
        moderator: Moderator,
        companion: Names,
        streamer: Names,
        worker: Worker,
        now: Callable[[], float],
        emit: Emit,
    ) -> None:
        self.pool = Pool()
        self.rankings: list[Ranking] = []
        """What is worth listing, best first, as of the last `refresh`."""
        self._reader = Reader(models, moderator, companion)
        self._matcher = Matcher(models)
        self._viewers = Viewers(companion, streamer)
        self._worker = worker
        self._now = now
        self._emit = emit
        self._unread: dict[str, tuple[float, Entry]] = {}
        self._reading: list[Entry] = []
        self._arrived = asyncio.Event()
        self._numbers = itertools.count(1)
        self._seen: Recent[str, int] = Recent(_MOST_REMEMBERED)
        self._hidden: Recent[str, str] = Recent(_MOST_REMEMBERED)
        self._answered: Recent[str, tuple[float, Answerer]] = Recent(_MOST_REMEMBERED)
        self._listed: tuple[Rank, ...] = ()

    @property
    def has_unread(self) -> bool:
        return bool(self._unread or self._reading)

    def receive(self, arrival: Comment) -> None:
        """All that is done for every comment, so it uses no model."""
        comment = self._identify(arrival)
        if comment is None:
            return
        self._emit(Commented(comment.id, comment.author, comment.text))
        self._viewers.note(comment)
        if not comment.is_support and (not comment.text.strip() or is_automatic(comment)):
            return
        key = merge_key(comment)
        answered_at, by = self._answered.get(key, (-_JUST_ANSWERED - 1, "streamer"))
        if reason := self._hidden.get(comment.text):
            self._emit(Hidden(comment.id, reason))
        elif 0 <= comment.t - answered_at < _JUST_ANSWERED:
            self._emit(Answered(comment.id, by))
        elif twin := self.pool.get(key) or self._unread.get(key, (0, None))[1]:
            twin.absorb([comment])
        else:
            entry = Entry(key, [comment], audience=self._viewers.audience(comment))
            self._unread[key] = (promise(entry), entry)
            if len(self._unread) > 2 * MOST_UNREAD:
                self._shed()
            self._arrived.set()

    async def read_forever(self, failed: Callable[[Exception], None]) -> None:
        while True:
            await self._arrived.wait()
            self._arrived.clear()
            while self._unread:
                try:
                    await self.read_some()
                except Exception as error:  # Unread comments are never listed or answered.
                    failed(error)

    async def read_some(self) -> None:
        """Read the most promising of the comments that wait."""
        best = heapq.nlargest(_BATCH, self._unread.values(), key=lambda waiting: waiting[0])
        self._reading = batch = [self._unread.pop(entry.key)[1] for _, entry in best]
        try:
            reasons = await self._worker.run(Priority.CHAT, self._reader.read, batch)
        finally:
            self._reading = []
        for entry, reason in zip(batch, reasons, strict=True):
            if not entry.is_withdrawn:
                self._admit(entry, reason)

    async def hear(self, speech: Heard) -> bool:
        """Clear the comments that this speech answers. Return whether there were any."""
        entries = list(self.pool)
        best = heapq.nlargest(_RELATED_ANEW, entries, key=lambda entry: entry.worth)
        matches = await self._worker.run(Priority.LISTEN, self._matcher.answered, speech, entries)
        await self._worker.run(Priority.LISTEN, self._reader.follow, speech.text, best)
        answered = [*(match.entry for match in matches), *thanked(speech, entries)]
        for entry in answered:
            self.mark_answered(entry, "streamer")
        return bool(answered)

    def mark_answered(self, entry: Entry, by: Answerer) -> None:
        if entry not in self.pool:
            return
        self.pool.discard(entry)
        self._answered[entry.key] = (self._now(), by)
        for comment in entry.comments:
            self._viewers.note_answered(comment, self._now())
            self._emit(Answered(comment.id, by))
        self.refresh()

    def withdraw(self, removal: Removal) -> None:
        removed = self.pool.withdraw(removal)
        for entry in [*self._reading, *(entry for _, entry in self._unread.values())]:
            removed += entry.withdraw(removal)
        self._unread = {k: v for k, v in self._unread.items() if not v[1].is_withdrawn}
        for comment_id in [comment.id for comment in removed] or filter(None, [removal.id]):
            self._emit(Withdrawn(comment_id, removal.reason))
        self.refresh()

    def refresh(self) -> None:
        """Expire, rank, and tell the listeners if the list has changed."""
        listed_ids = {row.id for row in self._listed}
        for entry in self.pool.expire(self._now()):
            if entry.comment.id in listed_ids:
                self._emit(Withdrawn(entry.comment.id, "expired"))
        self.rankings = [row for row in self.rank_all() if row.score >= WORTH_LISTING]
        top = tuple(
            Rank(c.id, row.reason, row.entry.count, c.author, c.text)
            for row in self.rankings[:_LISTED]
            for c in [row.entry.comment]
        )
        if top != self._listed:
            self._listed = top
            self._emit(Ranked(top))

    def rank_all(self) -> list[Ranking]:
        return rank(self.pool, self._viewers, self._now())

    def _identify(self, comment: Comment) -> Comment | None:
        """Give the comment an id of its own. None if this very message came before."""
        content, own_id = hash((comment.author, comment.text)), comment.id
        if self._seen.get(own_id) == content:
            return None
        while not own_id or own_id in self._seen:
            own_id = f"c{next(self._numbers)}"
        self._seen[own_id] = content
        return replace(comment, id=own_id, text=comment.text[:LONGEST_COMMENT])

    def _admit(self, entry: Entry, hidden: str) -> None:
        if hidden:
            self._hidden[entry.comment.text] = hidden
            for comment in entry.comments:
                self._emit(Hidden(comment.id, hidden))
        else:
            self.pool.add(entry)

    def _shed(self) -> None:
        now = self._now()
        fresh = [
            waiting
            for waiting in self._unread.values()
            if not waiting[1].comment.is_support and now - waiting[1].last_t < LIFETIME
        ]
        kept = heapq.nlargest(MOST_UNREAD, fresh, key=lambda waiting: waiting[0])
        kept += [waiting for waiting in self._unread.values() if waiting[1].comment.is_support]
        self._unread = {waiting[1].key: waiting for waiting in kept}
