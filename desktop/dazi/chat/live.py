"""What every live source shares: reconnecting, noticing a dead link, states and repeats."""

import asyncio
import random
import time
from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import dataclass, replace

from dazi.chat.comment import ChatItem, Comment, Removal, masked_names, on_platform, status
from dazi.clock import Clock
from dazi.errors import DaziError
from dazi.events import Problem
from dazi.log import note_exception
from dazi.recent import Recent

_TRIES_BEFORE_NOTICE = 3
_MOST_REMEMBERED = 20_000
_OUT_OF_ORDER = 10.0  # seconds by which a service's own times may be
_OLD_AFTER = 60.0  # seconds
_BACKLOG_WITHIN = 5.0


@dataclass(frozen=True)
class Patience:
    """In real seconds, whatever the stream's speed."""

    answer: float = 10
    heartbeat: float = 20
    first_retry: float = 1
    longest_retry: float = 60


class Dropped(DaziError):
    """The link failed, and a later try may work. The message is a short cause, without secrets."""

    def __init__(self, cause: str, wait: float = 0) -> None:
        super().__init__(cause)
        self.wait = wait


class Refused(DaziError):
    """Trying again cannot help. The message says what can."""


class Ended(Exception):
    """The stream is over."""


@dataclass(frozen=True)
class Alive:
    """The link works, and the next sign of it is due within a heartbeat or this many seconds."""

    next_in: float = 0


@dataclass(frozen=True)
class Arrival:
    item: Comment | Removal
    sent_at: float = 0
    """By the service's clock; 0 if it does not say."""
    is_history: bool = False


Signal = Alive | Arrival | Problem


class LiveChat(ABC):
    is_live = True

    def __init__(self, name: str, platform: str, patience: Patience | None) -> None:
        self.name = name
        self._platform = platform
        self._patience = patience or Patience()
        self._seen: Recent[str, int | None] = Recent(_MOST_REMEMBERED)
        self._newest = self._newest_before_drop = 0.0
        self._told: Recent[str, None] = Recent(100)
        self._due_by = self._backlog_until = 0.0

    @abstractmethod
    def _connection(self) -> AsyncGenerator[Signal, None]:
        """One link, from its opening to its loss. It is up from the first `Alive`."""

    async def read(self, clock: Clock) -> AsyncGenerator[ChatItem, None]:
        loop, patience, failures = asyncio.get_running_loop(), self._patience, 0
        yield status(self, "connecting")
        while True:
            began, dropped = loop.time(), Dropped("the server closed the connection")
            connected = status(self, "connected")
            was_up = False
            try:
                async with aclosing(self._watched(clock)) as items:
                    async for item in items:
                        was_up = was_up or item == connected
                        yield item
            except Ended:
                yield status(self, "ended")
                return
            except Refused as refusal:
                yield Problem(f"Dazi has stopped reading {self.name}. {refusal}")
                yield status(self, "stopped")
                return
            except Dropped as error:
                dropped = error
            except OSError as error:
                dropped = Dropped(error.strerror or "no answer")
            except (ValueError, OverflowError):
                dropped = Dropped("the server's address or answer is not understood")
            except Exception as error:  # No source is worth the stream.
                note_exception(error)
                dropped = Dropped(f"an unexpected {type(error).__name__}")
            # A link that drops as soon as it is made counts as a failure too.
            has_lasted = was_up and loop.time() - began > 2 * patience.heartbeat + patience.answer
            failures = 1 if has_lasted else failures + 1
            self._newest_before_drop = self._newest
            yield status(self, "reconnecting")
            if failures == _TRIES_BEFORE_NOTICE:
                yield Problem(f"Cannot read {self.name} ({dropped}). Dazi keeps trying.")
            delay = min(patience.first_retry * 2 ** min(failures - 1, 16), patience.longest_retry)
            await asyncio.sleep(max(dropped.wait, delay * random.uniform(0.8, 1)))

    async def _watched(self, clock: Clock) -> AsyncGenerator[ChatItem, None]:
        """Raises TimeoutError when the link takes too long to come up, or goes quiet."""
        loop, patience, is_up = asyncio.get_running_loop(), self._patience, False
        time_left = 3 * patience.answer
        async with aclosing(self._connection()) as signals:
            while True:
                await asyncio.sleep(0)  # A full buffer must not keep the loop from the microphone.
                deadline = loop.time() + time_left
                async with asyncio.timeout_at(deadline):
                    signal = await anext(signals, None)
                time_left = deadline - loop.time()
                if signal is None:
                    return
                # By the wall clock, since the loop's may stand still while the machine sleeps.
                if 0 < self._due_by < time.time():
                    self._backlog_until, self._due_by = loop.time() + _BACKLOG_WITHIN, 0
                if isinstance(signal, Alive):
                    interval = max(patience.heartbeat, signal.next_in)
                    self._due_by = time.time() + interval + _OLD_AFTER
                    time_left = interval + 2 * patience.answer
                    if not is_up:
                        is_up = True
                        yield status(self, "connected")
                elif isinstance(signal, Problem):
                    if self._is_news(signal):
                        yield signal
                elif self._is_new(signal) and not self._has_waited(signal, loop.time()):
                    item = self._stamped(signal.item, clock.now())
                    is_masked = isinstance(item, Comment) and item.is_masked
                    if is_masked and self._is_news(masked_names(self)):
                        yield masked_names(self)
                    yield item

    def _is_news(self, problem: Problem) -> bool:
        is_news = problem.message not in self._told
        self._told[problem.message] = None
        return is_news

    def _is_new(self, arrival: Arrival) -> bool:
        """Old messages are known by their id, or by a time from before the last link dropped."""
        item = arrival.item
        self._newest = max(self._newest, arrival.sent_at)
        is_old = 0 < arrival.sent_at < self._newest_before_drop - _OUT_OF_ORDER
        if item.id:
            # None marks a deleted message, which stays out even if it comes after its deletion.
            content = hash((item.author, item.text)) if isinstance(item, Comment) else None
            if item.id in self._seen and self._seen[item.id] in (None, content):
                return False
            self._seen[item.id] = content
        is_deletion = isinstance(item, Removal) and bool(item.id)
        return is_deletion or not (is_old or arrival.is_history)

    def _has_waited(self, arrival: Arrival, now: float) -> bool:
        """Talk that piled up in a sleep or an outage. Support and removals still count."""
        is_talk = isinstance(arrival.item, Comment) and not arrival.item.is_support
        is_fresh = abs(time.time() - arrival.sent_at) < _OLD_AFTER
        return is_talk and now < self._backlog_until and not is_fresh

    def _stamped(self, item: Comment | Removal, now: float) -> Comment | Removal:
        platform = item.platform or self._platform
        if isinstance(item, Comment):
            return replace(item, t=now, platform=platform, source=self.name)
        return replace(item, t=now, platform=platform, viewer=on_platform(platform, item.viewer))
