"""What the companion makes ready while it waits for its turn."""

from collections.abc import Callable, Sequence

from dazi.attention.pool import Entry, Pool
from dazi.chat.comment import Comment
from dazi.engine.cues import Cues
from dazi.engine.reply import Mouth
from dazi.gate.speakable import clauses_of
from dazi.persona import Example
from dazi.replies.composer import Draft
from dazi.worker import Priority

_REST = 0.25  # seconds
_MOST_VOICED_AHEAD = 12


class Drafts:
    """One at a time, kept while its comment is open, however often the top of the list changes."""

    def __init__(self, mouth: Mouth, pool: Pool, cues: Cues, examples: Sequence[Example]) -> None:
        self.is_wanted = False
        self.is_cold = False
        """Whether the generator's cache is not ready for the streamer's next question."""
        self.next_up: Entry | None = None
        """What the companion would answer next."""
        self._mouth = mouth
        self._pool = pool
        self._cues = cues
        self._for: tuple[Entry, Comment] | None = None
        self._draft: Draft | None = None
        self._unvoiced = [example.reply for example in examples[:_MOST_VOICED_AHEAD]]

    def take(self, entry: Entry) -> Draft | None:
        """Any turn makes room for a new draft."""
        draft = self._draft if self._for == (entry, entry.comment) else None
        self._for = self._draft = None
        return draft

    async def draft_forever(self, failed: Callable[[Exception], None]) -> None:
        while True:
            await self._mouth.clock.sleep(_REST)
            try:
                await self._step()
            except Exception as error:
                self._draft = None
                failed(error)

    async def _step(self) -> None:
        """A viewer's own life is never drafted early, since they may be about to correct it."""
        composer, draft, wanted = self._mouth.composer, self._draft, self._for
        if not self.is_wanted:
            return
        if self.is_cold:
            self.is_cold = False
            await composer.warm(Priority.CHAT)
            return
        if wanted and wanted[0] in self._pool:
            if not draft or composer.is_fresh(draft):
                return
            draft = await composer.refreshed(draft, Priority.DRAFT)
        elif (entry := self.next_up) and not (entry.is_personal or entry.comment.is_support):
            self._for = wanted = entry, entry.comment
            self._draft = None
            draft = await composer.draft(self._cues.for_entry(entry), Priority.DRAFT)
        else:
            for opening in clauses_of([self._unvoiced.pop()])[:1] if self._unvoiced else ():
                await self._mouth.sound(opening, Priority.DRAFT)
            return
        clauses = draft.clauses if draft else ()
        if self._for is wanted:
            self._draft = draft if clauses and not clauses[0].is_personal else None
        if self._draft:
            await self._mouth.sound(clauses[0].text, Priority.DRAFT)
