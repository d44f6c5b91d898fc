"""What the stage's outputs share: waking on events, trying again, and telling the user once."""

import asyncio
import contextlib
import math
import time
from abc import ABC, abstractmethod
from collections.abc import Coroutine
from typing import Any, ClassVar

from dazi.errors import DaziError
from dazi.events import Emit, Event, Problem, Status
from dazi.log import note_exception
from dazi.recent import Recent

FIRST_RETRY = 0.5
LONGEST_RETRY = 10.0
_TRIES_BEFORE_NOTICE = 3
_STEADY_AFTER = 30.0


class Refused(DaziError):
    """Trying again would only nag: the user has to change something."""


class Part(ABC):
    name: ClassVar[str]

    def __init__(self, report: Emit) -> None:
        self._report = report
        self._state = ""
        self._told: Recent[str, None] = Recent(100)

    @abstractmethod
    def __call__(self, event: Event) -> None: ...

    @abstractmethod
    async def _work(self) -> None:
        """One connection, for as long as it lasts."""

    @abstractmethod
    def _advice(self) -> str:
        """What to tell a user for whom connecting keeps failing."""

    async def run(self) -> None:
        self._set_state("connecting")
        try:
            await self._keep_trying()
        except Refused as refusal:
            self._tell(str(refusal))
        finally:
            self._set_state("stopped")

    def stumble(self, error: Exception) -> None:
        """No output is worth the stream. The error's own words may hold a token."""
        note_exception(error)
        self._tell(f"{self.name} failed with an unexpected {type(error).__name__}. Dazi goes on.")

    async def _keep_trying(self) -> None:
        failures = 0
        while True:
            start, is_told = time.monotonic(), False
            try:
                with contextlib.suppress(OSError):
                    await self._work()
            except Refused:
                raise
            except Exception as error:
                self.stumble(error)
                is_told = True
            # A link that drops as soon as it is made counts as a failure too.
            failures = 1 if time.monotonic() - start > _STEADY_AFTER else failures + 1
            self._set_state("reconnecting")
            if failures == _TRIES_BEFORE_NOTICE and not is_told:
                self._report(Problem(f"{self._advice()} Dazi keeps trying."))
            await asyncio.sleep(min(FIRST_RETRY * 2 ** min(failures - 1, 16), LONGEST_RETRY))

    def _set_state(self, state: str) -> None:
        if state != self._state:
            self._state = state
            self._report(Status(self.name, state))

    def _tell(self, problem: str) -> None:
        if problem not in self._told:
            self._told[problem] = None
            self._report(Problem(problem))


class Bell:
    """Wakes a sender. Many rings count as one, so a slow receiver builds no backlog."""

    def __init__(self) -> None:
        self._rung = asyncio.Event()
        self.ring = self._rung.set

    async def wait(self, seconds: float) -> None:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(None if seconds == math.inf else seconds):
                await self._rung.wait()
        self._rung.clear()


async def until_one_ends(*jobs: Coroutine[Any, Any, object]) -> None:
    """Cancel the others then, and raise what that one raised."""
    tasks = [asyncio.create_task(job) for job in jobs]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
    next(task for task in tasks if task in done).result()
