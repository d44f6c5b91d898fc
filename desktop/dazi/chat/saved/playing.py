"""A saved chat as a source."""

import heapq
import math
from collections.abc import AsyncIterator, Iterator
from dataclasses import replace
from pathlib import Path

from dazi.chat.comment import ChatItem, Comment, Removal, masked_names, status
from dazi.chat.saved.formats import read_items
from dazi.clock import Clock
from dazi.events import Problem

_LONG_WAIT = 600  # seconds


class SavedChat:
    """Plays a file in time. It is read through first, so a bad line stops the run at its start."""

    is_live = False

    def __init__(self, path: Path) -> None:
        self.name = path.name
        self._path = path
        self._first, self._disorder, self._is_masked = math.inf, 0.0, False
        latest = -math.inf
        for item in read_items(path):
            latest, self._first = max(latest, item.t), min(self._first, item.t)
            self._disorder = max(self._disorder, latest - item.t)
            self._is_masked |= isinstance(item, Comment) and item.is_masked

    async def read(self, clock: Clock) -> AsyncIterator[ChatItem]:
        yield status(self, "playing")
        if self._is_masked:
            yield masked_names(self)
        if _LONG_WAIT < self._first < math.inf:
            yield Problem(
                f"{self.name}: the first comment comes after {self._first / 60:.0f} minutes, "
                "since times count from the start of the stream."
            )
        for item in self._in_order():
            await clock.sleep_until(item.t)
            yield replace(item, platform="") if isinstance(item, Removal) else item
        yield status(self, "ended")

    def _in_order(self) -> Iterator[Comment | Removal]:
        """Holds only as much of the file as is out of order."""
        held: list[tuple[float, int, Comment | Removal]] = []
        for number, item in enumerate(read_items(self._path)):
            heapq.heappush(held, (item.t, number, item))
            while held and held[0][0] <= item.t - self._disorder:
                yield heapq.heappop(held)[2]
        yield from (item for _, _, item in sorted(held))
