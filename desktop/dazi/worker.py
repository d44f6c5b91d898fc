"""Model calls, one at a time off the event loop, the most urgent first."""

import asyncio
import heapq
import itertools
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from enum import IntEnum
from functools import partial
from typing import Any, TypeVar

T = TypeVar("T")


class Priority(IntEnum):
    LISTEN = 0
    REPLY = 1
    CHAT = 2
    DRAFT = 3


class Worker:
    """Each call may use the whole thread budget. Long jobs come as short steps, so none blocks."""

    def __init__(self, executor: Executor | None = None) -> None:
        self._executor = executor or ThreadPoolExecutor(1, "dazi-models")
        self._waiting: list[tuple[Priority, int, Callable[[], Any], asyncio.Future[Any]]] = []
        self._order = itertools.count()
        self._reserved: list[Priority] = []
        self._busy = False
        self._least_urgent = Priority.DRAFT

    async def run(self, priority: Priority, call: Callable[..., T], *arguments: Any) -> T:
        result: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        bound: Callable[[], Any] = partial(call, *arguments)
        heapq.heappush(self._waiting, (priority, next(self._order), bound, result))
        self._dispatch()
        return await result

    async def steps(self, priority: Priority, job: Iterator[str]) -> AsyncIterator[str]:
        while (step := await self.run(priority, next, job, None)) is not None:
            yield step

    @contextmanager
    def reserved(self, priority: Priority) -> Iterator[None]:
        """Keep less urgent calls from slipping in between this job's steps."""
        self._reserved.append(priority)
        try:
            yield
        finally:
            self._reserved.remove(priority)
            self._dispatch()

    def put_off_drafts(self, put_off: bool) -> None:
        """A running call cannot be stopped, so none is begun just before something urgent."""
        self._least_urgent = Priority.CHAT if put_off else Priority.DRAFT
        self._dispatch()

    def close(self) -> None:
        self._waiting.clear()
        self._executor.shutdown()

    def _dispatch(self) -> None:
        while self._waiting and not self._busy:
            if self._waiting[0][0] > min([self._least_urgent, *self._reserved]):
                return
            _, _, call, result = heapq.heappop(self._waiting)
            if not result.cancelled():
                self._busy = True
                running = result.get_loop().run_in_executor(self._executor, call)
                running.add_done_callback(partial(self._finish, result))

    def _finish(self, result: asyncio.Future[Any], finished: asyncio.Future[Any]) -> None:
        self._busy = False
        error = finished.exception()
        if not result.cancelled():
            if error:
                result.set_exception(error)
            else:
                result.set_result(finished.result())
        self._dispatch()
