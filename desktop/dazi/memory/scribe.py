"""Write to memory in the background, in order, so that no reply waits for it."""

import asyncio
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress

from rapidfuzz import fuzz, process

from dazi.chat.comment import Comment, Removal
from dazi.events import Emit, Event, Remembered
from dazi.memory.memo import HOST
from dazi.memory.memory import Memory
from dazi.worker import Priority, Worker
from dazi_models.encoder import Encoder
from dazi_models.text import fold

Job = Callable[[], Iterable[Event] | None]

_MOST_WAITING = 2000
_ERASE_AGAIN_AFTER = 5.0  # seconds
_READ_OUT_FROM = 85


class Scribe:
    def __init__(self, memory: Memory, encoder: Encoder, worker: Worker, emit: Emit) -> None:
        self.memory = memory
        self._encoder = encoder
        self._worker = worker
        self._emit = emit
        self._waiting: deque[Job] = deque()
        self._erasures: dict[tuple[str, Removal | None], None] = {}
        self._arrived = asyncio.Event()

    def later(self, job: Job) -> None:
        if len(self._waiting) < _MOST_WAITING:
            self._waiting.append(job)
            self._arrived.set()

    def erase(self, viewer: str, removal: Removal | None = None) -> None:
        """All that is kept of the viewer, or what a removal covers. This is never shed."""
        self._erasures[viewer, removal] = None
        self._arrived.set()

    def streamer_said(self, text: str, comments: Sequence[str]) -> None:
        """What they read out from recent comments is not about them."""

        def is_read_out(fact: str) -> bool:
            whole = [fold(comment) for comment in comments if len(comment) >= 0.8 * len(fact)]
            best = process.extractOne(fold(fact), whole, scorer=fuzz.partial_ratio)
            return best is not None and best[1] >= _READ_OUT_FROM

        def learn() -> list[Event]:
            return [
                Remembered("streamer", found.text)
                for found in self.memory.extractor.facts(text, self._encoder.encode([text])[0])
                if not is_read_out(found.text)
                if self.memory.learn(HOST, found, text, approved=False)
            ]

        self.later(learn)

    def host_answered(self, asked: Comment, answer: str, approved: bool) -> None:
        self.later(lambda: self.memory.keep_reply(HOST, asked, answer, approved))

    async def write_forever(self, failed: Callable[[Exception], None]) -> None:
        self.later(self._tidy)
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(_ERASE_AGAIN_AFTER if self._erasures else None):
                    await self._arrived.wait()
            self._arrived.clear()
            await self.catch_up(failed)

    async def finish(self, failed: Callable[[Exception], None]) -> None:
        await self.catch_up(failed)
        self.later(lambda: self._tidy(is_over=True))
        await self.catch_up(failed)

    async def catch_up(self, failed: Callable[[Exception], None]) -> None:
        """Erasures come last, so that nothing which was waiting is written after them. One that
        fails stays on the list."""
        while self._waiting:
            try:
                for event in await self._worker.run(Priority.CHAT, self._next) or ():
                    self._emit(event)
            except Exception as error:
                failed(error)
        for viewer, removal in list(self._erasures):
            try:
                await self._worker.run(Priority.CHAT, self.memory.erase, viewer, removal)
            except Exception as error:
                failed(error)
                return
            del self._erasures[viewer, removal]

    def _next(self) -> Iterable[Event] | None:
        """A job leaves the queue only as it runs, so a stream that is stopped loses none."""
        return self._waiting.popleft()() if self._waiting else None

    def _tidy(self, is_over: bool = False) -> None:
        if self.memory.tidy(is_over) and not is_over:
            self._waiting.append(self._tidy)
