"""The stream's clock. It follows the event loop's, so tests can run a stream without waiting."""

import asyncio


class Clock:
    def __init__(self, speed: float = 1.0) -> None:
        self._loop = asyncio.get_running_loop()
        self._speed = speed
        self._zero: float | None = None

    def start(self) -> None:
        self._zero = self._loop.time()

    def now(self) -> float:
        """Zero until the stream starts."""
        return 0.0 if self._zero is None else (self._loop.time() - self._zero) * self._speed

    async def sleep(self, seconds: float) -> None:
        await asyncio.sleep(max(0.0, seconds) / self._speed)

    async def sleep_until(self, moment: float) -> None:
        await self.sleep(moment - self.now())
