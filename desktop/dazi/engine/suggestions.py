"""Draft what the host could say to the comments at the top of the list."""

from collections.abc import Callable

from dazi.attention.attention import Attention
from dazi.attention.pool import Entry
from dazi.attention.ranking import WORTH_SPEAKING
from dazi.clock import Clock
from dazi.engine.cues import Cues
from dazi.events import Emit, Suggested
from dazi.replies.composer import Composer
from dazi.worker import Priority
from dazi_models.text import join

_DRAFTED_ROWS = 3
_REST = 0.5  # seconds between drafts


class Suggestions:
    def __init__(
        self, host: Composer, attention: Attention, cues: Cues, clock: Clock, emit: Emit
    ) -> None:
        self._host = host
        self._attention = attention
        self._cues = cues
        self._clock = clock
        self._emit = emit
        self._is_drafting = False

    @property
    def has_work(self) -> bool:
        return self._is_drafting or self._next() is not None

    async def draft_forever(self, failed: Callable[[Exception], None]) -> None:
        while True:
            await self._clock.sleep(_REST)
            if entry := self._next():
                entry.suggestion, self._is_drafting = "", True
                try:
                    await self._draft(entry)
                except Exception as error:
                    failed(error)
                self._is_drafting = False

    def _next(self) -> Entry | None:
        rows = self._attention.rankings[:_DRAFTED_ROWS]
        entries = (row.entry for row in rows if row.score >= WORTH_SPEAKING)
        wanted = (entry for entry in entries if entry.suggestion is None and not entry.off_limits)
        return next((entry for entry in wanted if entry in self._attention.pool), None)

    async def _draft(self, entry: Entry) -> None:
        comment = entry.comment
        clauses = await self._host.whole(self._cues.for_entry(entry), Priority.DRAFT)
        if clauses and entry in self._attention.pool and entry.comment is comment:
            entry.is_personal |= clauses[-1].is_personal
            entry.suggestion = join(clause.text for clause in clauses)
            self._emit(Suggested(comment.id, entry.suggestion))
