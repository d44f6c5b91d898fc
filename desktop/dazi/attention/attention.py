"""Chat's way from arrival to the answer-next list, and off it again."""

import asyncio
import heapq
from collections import deque
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import partial
from typing import Literal

import numpy as np

from dazi.attention import ranking
from dazi.attention.answers import Answers
from dazi.attention.intake import Intake
from dazi.attention.matcher import Matcher, thanked
from dazi.attention.pool import Entry, Pool, merge_key
from dazi.attention.ranking import WORTH_LISTING, Ranking
from dazi.attention.reader import Reader, Reading
from dazi.attention.taste import Taste
from dazi.attention.viewers import Viewers, is_automatic
from dazi.chat.comment import Comment, Removal
from dazi.events import (
    Answered,
    Commented,
    Emit,
    Heard,
    Hidden,
    Met,
    Rank,
    Ranked,
    Threaded,
    Withdrawn,
)
from dazi.gate.moderation import Moderator
from dazi.memory.scribe import Scribe
from dazi.models import Models
from dazi.names import Names
from dazi.persona import Persona
from dazi.recent import Recent
from dazi.worker import Priority, Worker
from dazi_models.encoder import DIMENSIONS
from dazi_models.learnt import Learnt
from dazi_models.statements import sentence

_FLOOD_FROM = 100  # unread comments
_RESTS, _LONGEST_REST = 2, 0.2  # times as long as the work; seconds
_LISTED = 5
_RELATED_ANEW = 30
_MAY_BE_READ_OUT = 1000  # of the latest comments
_FACTS_COMPARED = 50
_MOST_VERDICTS = 2000  # kept for texts that come again
_JUST_ANSWERED = 20.0  # seconds in which a late duplicate counts as answered too

Answerer = Literal["streamer", "companion"]


class Attention:
    def __init__(
        self,
        models: Models,
        moderator: Moderator,
        scribe: Scribe,
        companion: Persona | None,
        host: Persona | None,
        channel: str,
        worker: Worker,
        now: Callable[[], float],
        emit: Emit,
    ) -> None:
        self.pool = Pool()
        self.rankings: list[Ranking] = []
        """Best first, as of the last `refresh`."""
        own_names = Names(companion.names if companion else ())
        host_names = Names([*(host.names if host else ()), channel.partition(":")[2]])
        self.viewers = Viewers(own_names, host_names)
        facts = [
            sentence(statement, persona.language)
            for persona in filter(None, [companion, host])
            for statement in persona.statements()[:_FACTS_COMPARED]
        ]
        vectors = models.encoder.encode(facts)
        self._reader = Reader(models, moderator, scribe.memory, own_names, vectors)
        self._intake = Intake()
        self._matcher = Matcher(models)
        self._answers = Answers(partial(scribe.host_answered, approved=False))
        learnt = next((one.learnt for one in (host, companion) if one and one.learnt), "")
        self._taste = Taste(scribe.memory.store, channel, Learnt(learnt).ranker())
        self._scribe = scribe
        self._worker = worker
        self._now = now
        self._emit = emit
        self._arrived = asyncio.Event()
        self._hidden: Recent[str, str] = Recent(_MOST_VERDICTS)
        self._answered: Recent[str, tuple[float, Answerer]] = Recent(_MOST_VERDICTS)
        self._recent: deque[str] = deque(maxlen=_MAY_BE_READ_OUT)
        self._listed: tuple[Rank, ...] = ()

    @property
    def has_unread(self) -> bool:
        return bool(self._intake or self._intake.reading)

    def receive(self, arrival: Comment) -> None:
        """All that is done for every comment, so it uses no model."""
        comment = self._intake.identify(arrival)
        if comment is None:
            return
        self._emit(Commented(comment.id, comment.author, comment.text, comment.kind))
        # One more "hi" or "why?" means more from a newcomer, or from someone just answered.
        is_special = self.viewers.note(comment) or self.viewers.is_talking(comment)
        is_read_alone = is_special and self._intake.is_calm
        if not comment.is_support and (not comment.text.strip() or is_automatic(comment)):
            return
        self._recent.append(comment.text)
        key = merge_key(comment)
        if not comment.is_support and (reason := self._hidden.get(comment.text)):
            self._hide([comment], reason)
        elif self._was_just_answered(key, [comment]):
            pass
        elif not is_read_alone and (twin := self.pool.get(key) or self._intake.get(key)):
            twin.absorb([comment])
        else:
            named = self.viewers.audience(comment)
            entry = Entry(key, [comment], audience=named or "streamer", is_addressed=bool(named))
            for spare in self._intake.add(entry, self._now()):
                self._emit(Withdrawn(spare.comment.id, "expired"))
            self._arrived.set()

    async def read_forever(self, failed: Callable[[Exception], None]) -> None:
        while True:
            await self._arrived.wait()
            self._arrived.clear()
            while self._intake:
                try:
                    async with self.paced(_LONGEST_REST):
                        await self.read_some()
                except Exception as error:  # Unread comments are not listed, unless paid for.
                    failed(error)

    @asynccontextmanager
    async def paced(self, longest: float) -> AsyncIterator[None]:
        """A flood could keep every core busy, so in one each piece of work earns a rest."""
        clock = asyncio.get_running_loop().time
        started = clock()
        yield
        if len(self._intake) > _FLOOD_FROM:
            await asyncio.sleep(min(longest, _RESTS * (clock() - started)))

    async def read_some(self) -> None:
        """Read the most promising of the comments that wait."""
        batch = self._intake.take()
        try:
            reading = await self._worker.run(Priority.CHAT, self._reader.read, batch)
        except Exception:
            for entry in (e for e in batch if e.comment.is_support and not e.is_withdrawn):
                entry.vector, entry.off_limits = np.zeros(DIMENSIONS, np.float32), "unread"
                self.pool.add(entry)
            raise
        finally:
            self._intake.reading = []
        self._admit(reading)

    async def hear(self, speech: Heard, priority: Priority = Priority.LISTEN) -> bool:
        """Clear the comments that this speech answers. Return whether there were any."""
        entries = list(self.pool)
        best = heapq.nlargest(_RELATED_ANEW, entries, key=lambda entry: entry.worth)
        matches = await self._worker.run(priority, self._matcher.answered, speech, entries)
        for match in matches:
            self.judge(match.entry, is_wanted=True)
        answered = [*(match.entry for match in matches), *thanked(speech, entries)]
        for entry in answered:
            self.mark_answered(entry, "streamer", speech.text)
        if own_words := self._answers.hear(speech, matches):
            self._scribe.streamer_said(own_words, [*self._recent])
        self._scribe.later(partial(self._reader.follow, speech.text, best))
        return bool(answered)

    def judge(self, entry: Entry, is_wanted: bool) -> None:
        """The streamer took this comment, or dismissed it: a label for the channel's model."""
        entries = [other for other in self.pool if not other.comment.is_support]
        if entry in entries:
            rows = ranking.features(entries, self.viewers, self._now())
            self._taste.learn(rows, entries.index(entry), is_wanted)
            self._scribe.later(self._taste.save)

    def dismiss(self, entry: Entry) -> None:
        self.judge(entry, is_wanted=False)
        self.pool.discard(entry)
        self._emit(Withdrawn(entry.comment.id, "dismissed"))

    def mark_answered(self, entry: Entry, by: Answerer, answer: str) -> None:
        if entry not in self.pool:
            return
        self.pool.discard(entry)
        self._answered[entry.key] = (self._now(), by)
        if answer and not entry.is_personal:
            self._reader.threads.note_answer(by, entry.comment, answer, self._now())
        for comment in entry.comments:
            self.viewers.note_answered(comment, by, self._now())
            self._emit(Answered(comment.id, by))

    def withdraw(self, removal: Removal) -> None:
        for person in self.viewers.covered_by(removal):
            self._scribe.erase(person, removal)
            self.viewers.leave(person)
        removed = self.pool.withdraw(removal) + self._intake.withdraw(removal)
        for comment_id in [comment.id for comment in removed] or filter(None, [removal.id]):
            self._emit(Withdrawn(comment_id, removal.reason))

    def refresh(self) -> None:
        """Expire, rank, and tell the listeners if the list has changed."""
        listed_ids = {row.id for row in self._listed}
        for entry in self.pool.expire(self._now()):
            if entry.comment.id in listed_ids or entry.comment.is_support:
                self._emit(Withdrawn(entry.comment.id, "expired"))
        self.rankings = self.rank_all()
        listed = [row for row in self.rankings if row.score >= WORTH_LISTING or row.entry.is_pinned]
        top = tuple(
            Rank(c.id, row.reason, e.count, c.author, c.text, e.known, e.is_pinned)
            for row in listed[:_LISTED]
            for e, c in [(row.entry, row.entry.comment)]
        )
        if top != self._listed:
            self._listed = top
            self._emit(Ranked(top))

    def rank_all(self) -> list[Ranking]:
        entries = list(self.pool)
        rows = ranking.features(entries, self.viewers, self._now())
        return ranking.rank(entries, self._taste.scores(rows))

    def _admit(self, reading: Reading) -> None:
        for comments, reason in reading.hidden:
            self._hidden[comments[0].text] = reason
            self._hide(comments, reason)
        for comment in reading.news.pasted:
            self._scribe.erase(comment.person, Removal("copypasta", id=comment.id))
        for event in reading.news.remembered:
            self._emit(event)
        for entry in reading.entries:
            self.viewers.note_follow_up(entry)
            if entry.answers_to:
                self._emit(Threaded(entry.comment.id, entry.answers_to))
            if entry.is_first_time or entry.is_returning:
                self._emit(Met(entry.comment.author, entry.is_returning))
            for part in [] if entry.is_withdrawn else entry.parts():
                if not self._was_just_answered(part.key, part.comments):
                    self.pool.add(part)

    def _hide(self, comments: list[Comment], reason: str) -> None:
        for comment in comments:
            self.viewers.leave(comment.person)
            self._emit(Hidden(comment.id, reason))

    def _was_just_answered(self, key: str, comments: list[Comment]) -> bool:
        """If so, these late duplicates are answered too."""
        answered_at, by = self._answered.get(key, (float("-inf"), "streamer"))
        if comments[0].t - answered_at >= _JUST_ANSWERED:
            return False
        for comment in comments:
            self._emit(Answered(comment.id, by))
        return True
