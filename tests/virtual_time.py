"""An event loop whose clock jumps to the next timer, so a long stream takes no time."""

import asyncio
import selectors
from concurrent.futures import Executor, Future
from functools import partial


class _Selector(selectors.SelectSelector):
    now = 0.0

    def select(self, timeout=None):
        assert timeout is not None, "every task waits for ever"
        self.now += timeout
        assert self.now < 100_000, "the stream never ends"
        return []


class VirtualLoop(asyncio.SelectorEventLoop):
    def __init__(self):
        self._virtual = _Selector()
        super().__init__(self._virtual)

    def time(self):
        return self._virtual.now

    def run_in_executor(self, executor, call, *arguments):
        """This clock would not wait for a thread."""
        return asyncio.wrap_future((executor or SlowExecutor(0)).submit(partial(call, *arguments)))

    def _write_to_self(self):
        """There is no other thread to wake this loop."""


class SlowExecutor(Executor):
    """Runs each call on the loop, after some virtual time."""

    def __init__(self, seconds=0.02):
        self.seconds = seconds

    def submit(self, call):
        future = Future()

        def finish():
            try:
                future.set_result(call())
            except Exception as error:
                future.set_exception(error)

        asyncio.get_running_loop().call_later(self.seconds, finish)
        return future


def run_virtually(coroutine):
    with asyncio.Runner(loop_factory=VirtualLoop) as runner:
        return runner.run(coroutine)
