"""Write to memory in the background, in order, so that no reply waits for it."""

import asyncio
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from itertools import islice

from rapidfuzz import fuzz, process

from dazi.chat.comment import Comment, Removal
from dazi.events import Emit, Event, Problem, Remembered
from dazi.memory.memo import HOST
from dazi.memory.memory import Memory
from dazi.worker import Priority, Worker
from dazi_models.encoder import Encoder
from dazi_models.text import fold

Job = Callable[[], Iterable[Event] | None]

_MOST_WAITING = 2000
_SAVE_AGAIN_AFTER = 2.0  # seconds
_MENDED_AFTER = 600.0  # A fault that comes and goes within this is one fault.
_READ_OUT_FROM = 85
_MOST_NAMED = 20


class Scribe:
    def __init__(self, memory: Memory, encoder: Encoder, worker: Worker, emit: Emit) -> None:
        self.memory = memory
        self._encoder = encoder
        self._worker = worker
        self._emit = emit
        self._waiting: deque[Job] = deque()
        self._erasures: dict[tuple[str, Removal | None], None] = {}
        self._arrived = asyncio.Event()
        self._failed_at = float("-inf")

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
        await asyncio.gather(self._write_forever(failed), self._mend_forever())

    async def finish(self, failed: Callable[[Exception], None]) -> None:
        await self.catch_up(failed)
        await self._mend()
        self.later(lambda: self._tidy(is_over=True))
        await self.catch_up(failed)
        if viewers := self.memory.store.to_forget:
            self._emit(
                Problem(
                    f"Dazi could not erase viewers who asked to be forgotten: {len(viewers)}. "
                    "Erase them on the Memory page, or with `dazi memory erase --who`."
                    f" They are: {', '.join(islice(viewers, _MOST_NAMED))}"
                )
            )

    async def catch_up(self, failed: Callable[[Exception], None]) -> None:
        """Erasures come last, so that nothing which was waiting is written after them."""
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
            self._erasures.pop((viewer, removal), None)

    async def _write_forever(self, failed: Callable[[Exception], None]) -> None:
        while True:
            await self._arrived.wait()
            self._arrived.clear()
            await self.catch_up(failed)

    async def _mend_forever(self) -> None:
        while True:
            await asyncio.sleep(_SAVE_AGAIN_AFTER)
            await self._mend()

    async def _mend(self) -> None:
        store = self.memory.store
        if store.fault:
            await self._worker.run(Priority.CHAT, store.save)
        if fault := store.fault:
            now = asyncio.get_running_loop().time()
            if now - self._failed_at > _MENDED_AFTER:
                self._emit(Problem(f"{fault} What Dazi learns is saved once that is mended."))
            self._failed_at = now

    def _next(self) -> Iterable[Event] | None:
        """A job leaves the queue only as it runs, so a stream that is stopped loses none."""
        return self._waiting.popleft()() if self._waiting else None

    def _tidy(self, is_over: bool = False) -> None:
        if self.memory.tidy(is_over) and not is_over:
            self._waiting.append(self._tidy)
