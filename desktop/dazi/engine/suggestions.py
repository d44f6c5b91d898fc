"""Draft what the host could say to the comments at the top of the list."""

from collections.abc import Callable
from dataclasses import replace

from dazi.attention.attention import Attention
from dazi.attention.pool import Entry
from dazi.clock import Clock
from dazi.engine.cues import Cues
from dazi.engine.plan import Stream
from dazi.events import Suggested
from dazi.persona import Persona
from dazi.recent import Recent
from dazi.replies.composer import Composer
from dazi.replies.studio import Studio
from dazi.settings import Mode
from dazi.worker import Priority
from dazi_models.text import join

_DRAFTED_ROWS = 3
_MOST_REDRAFTS = 5
_REST, _LONGEST_REST = 0.5, 4.0  # seconds between drafts


class Suggestions:
    def __init__(
        self, stream: Stream, studio: Studio, attention: Attention, cues: Cues, clock: Clock
    ) -> None:
        self._stream, self._mode = stream, stream.mode
        self._host = host = stream.suggests_as(stream.mode)
        """In whose voice they are written. With none, there are none."""
        self._studio = studio
        self._attention = attention
        self._cues = cues
        self._clock = clock
        self._composers = {host.name: Composer(host, None, studio)} if host else {}
        self._redrafts: Recent[Entry, None] = Recent(_MOST_REDRAFTS)
        self._is_drafting = False

    @property
    def has_work(self) -> bool:
        return self._is_drafting or self._next() is not None

    def set_mode(self, mode: Mode) -> None:
        """What was true of one speaker need not be of the next."""
        self._mode, host = mode, self._stream.suggests_as(mode)
        if host and host != self._host:
            for entry in self._attention.pool:
                entry.suggestion = None
        self._host = host

    def redraft(self, entry: Entry) -> None:
        self._redrafts[entry] = None

    async def draft_forever(self, failed: Callable[[Exception], None]) -> None:
        while True:
            await self._clock.sleep(_REST)
            if self._host and (entry := self._next()):
                self._redrafts.pop(entry, None)
                entry.suggestion, self._is_drafting = entry.suggestion or "", True
                try:
                    async with self._attention.paced(_LONGEST_REST):
                        await self._draft(entry, self._host)
                except Exception as error:
                    failed(error)
                self._is_drafting = False

    def _next(self) -> Entry | None:
        top = [row.entry for row in self._attention.rankings if row.is_worth_speaking]
        has_cohost = self._mode == "cohost"  # It answers for itself.
        theirs = (e for e in top[:_DRAFTED_ROWS] if not (has_cohost and e.audience == "companion"))
        wanted = [*self._redrafts, *(entry for entry in theirs if entry.suggestion is None)]
        is_open = (e for e in wanted if e in self._attention.pool and not e.off_limits)
        return next(is_open, None) if self._host else None

    async def _draft(self, entry: Entry, host: Persona) -> None:
        if host.name not in self._composers:
            self._composers[host.name] = await self._studio.worker.run(
                Priority.DRAFT, Composer, host, None, self._studio
            )
        comment = entry.comment
        cue = replace(self._cues.for_entry(entry), rejected=entry.suggestion or "")
        clauses = await self._composers[host.name].whole(cue, Priority.DRAFT)
        is_wanted = entry in self._attention.pool and entry.comment is comment
        if clauses and is_wanted and host == self._host:
            entry.is_personal |= clauses[-1].is_personal
            entry.suggestion = join(clause.text for clause in clauses)
            self._studio.emit(Suggested(comment.id, entry.suggestion))
