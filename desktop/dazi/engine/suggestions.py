"""Draft what the host could say to the comments at the top of the list."""

from collections.abc import Callable

from dazi.attention.attention import Attention
from dazi.attention.pool import Entry
from dazi.attention.ranking import WORTH_SPEAKING
from dazi.clock import Clock
from dazi.events import Emit, Suggested
from dazi.replies.composer import Composer
from dazi.replies.cue import cue_for
from dazi.worker import Priority
from dazi_models.text import join

_DRAFTED_ROWS = 3
_REST = 0.5  # seconds between drafts


class Suggestions:
    def __init__(self, host: Composer, attention: Attention, clock: Clock, emit: Emit) -> None:
        self._host = host
        self._attention = attention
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
                entry.is_suggested = self._is_drafting = True
                try:
                    await self._draft(entry)
                except Exception as error:
                    failed(error)
                self._is_drafting = False

    def _next(self) -> Entry | None:
        rows = self._attention.rankings[:_DRAFTED_ROWS]
        entries = (row.entry for row in rows if row.score >= WORTH_SPEAKING)
        return next((e for e in entries if not (e.is_suggested or e.off_limits)), None)

    async def _draft(self, entry: Entry) -> None:
        composing = self._host.compose(cue_for(entry.comment), Priority.DRAFT)
        text = join([clause.text async for clause in composing])
        if text and entry in self._attention.pool:
            self._emit(Suggested(entry.comment.id, text))
