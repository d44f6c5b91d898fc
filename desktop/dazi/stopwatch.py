"""Where a reply's time goes."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager


class Stopwatch:
    def __init__(self, now: Callable[[], float] = float) -> None:
        self.stages: dict[str, float] = {}
        self._now = now

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        started = self._now()
        yield
        self.stages[name] = self.stages.get(name, 0) + self._now() - started
