"""The stream's clock. It follows the event loop's, so tests can run a stream without waiting."""

import asyncio
import sys
import time

_ASLEEP_FROM = 60.0  # seconds


def time_since_boot() -> float:
    """Unlike the loop's clock, it runs on while the machine sleeps. Nobody can set it."""
    if sys.platform == "linux":
        return time.clock_gettime(time.CLOCK_BOOTTIME)
    if sys.platform == "darwin":
        return time.clock_gettime(time.CLOCK_MONOTONIC)
    return time.monotonic()


class Clock:
    def __init__(self, speed: float = 1.0) -> None:
        self._loop = asyncio.get_running_loop()
        self._speed = speed
        self._zero: float | None = None
        self._last_look = time_since_boot(), self._loop.time()

    def start(self) -> None:
        self._zero = self._loop.time()
        self._last_look = time_since_boot(), self._zero

    def now(self) -> float:
        """Zero until the stream starts."""
        return 0.0 if self._zero is None else (self._loop.time() - self._zero) * self._speed

    def time_asleep(self, counts: bool) -> float:
        """Since the last of frequent calls. If it `counts`, the stream is that much older."""
        (real, on_loop), self._last_look = self._last_look, (time_since_boot(), self._loop.time())
        asleep = self._last_look[0] - real
        if asleep < _ASLEEP_FROM or self._zero is None:
            return 0.0
        if counts:
            self._zero -= max(0.0, asleep - (self._last_look[1] - on_loop))
        return asleep

    async def sleep(self, seconds: float) -> None:
        await asyncio.sleep(max(0.0, seconds) / self._speed)

    async def sleep_until(self, moment: float) -> None:
        await self.sleep(moment - self.now())
