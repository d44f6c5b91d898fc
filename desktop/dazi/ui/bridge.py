"""The engine and the stage on a thread of their own, with their events brought over in batches."""

import asyncio
import gc
import importlib
import threading
from collections import deque
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from dazi.errors import explain
from dazi.events import Emit, Event
from dazi.log import note_problem
from dazi.settings.stage import StageChoices
from dazi.stage.stage import Stage

if TYPE_CHECKING:
    from dazi.engine.controls import Controls
    from dazi.engine.engine import Engine
    from dazi.engine.plan import Plan

Runner = Callable[["Plan", Emit, Callable[["Engine"], None]], Awaitable[None]]
Command = Callable[["Controls"], object]

_BATCH_MILLISECONDS = 50
_MOST_WAITING = 20_000


async def _run_stream(plan: "Plan", listener: Emit, ready: Callable[["Engine"], None]) -> None:
    """The engine is slow to import, so the window opens without it."""
    await importlib.import_module("dazi.engine.session").run_stream(plan, listener, ready)


class Bridge(QObject):
    events = Signal(list)
    ended = Signal(str)
    """With the reason, if the stream failed."""
    on_air = Signal(bool)
    """OBS has started or stopped streaming."""
    _arrived = Signal()
    _over = Signal(str)

    def __init__(self, log: Emit, run_stream: Runner = _run_stream) -> None:
        super().__init__()
        self.is_running = False
        self._run_stream = run_stream
        self._log = log
        self._waiting: deque[Event] = deque(maxlen=_MOST_WAITING)
        self._is_announced = False
        self._switches: dict[str, Command] = {}
        self._controls: Controls | None = None
        self._stage: Stage | None = None
        self._stream: asyncio.Task[None] | None = None
        self._staging: asyncio.Task[None] | None = None
        self._timer = QTimer(self, interval=_BATCH_MILLISECONDS, singleShot=True)
        self._timer.timeout.connect(self._deliver)
        self._arrived.connect(self._timer.start, Qt.ConnectionType.QueuedConnection)
        self._over.connect(self._end, Qt.ConnectionType.QueuedConnection)
        # Windows' usual loop closes a server for good when a client leaves while being accepted.
        self._loop = asyncio.SelectorEventLoop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="dazi-engine")
        self._thread.daemon = True
        self._thread.start()

    def start(self, make_plan: Callable[[], "Plan"]) -> None:
        def begin() -> None:
            self._stream = self._loop.create_task(self._run_stream_of(make_plan))
            self._stream.add_done_callback(self._finished)

        self.is_running = True
        self._call(begin)

    def stop(self) -> None:
        self._call(lambda: self._stream and not self._stream.cancelling() and self._stream.cancel())

    def command(self, command: Command) -> None:
        """It is dropped if no stream is running. Any thread may call this."""
        self._call(lambda: self._controls and command(self._controls))

    def switch(self, name: str, command: Command) -> None:
        """A command that also holds for every later stream, until it is given anew."""
        self._call(lambda: self._switches.update({name: command}))
        self.command(command)

    def set_stage(self, choices: StageChoices) -> None:
        async def run(earlier: asyncio.Task[None] | None) -> None:
            await _ended(earlier)
            self._stage = Stage(choices, self._keep, self.on_air.emit)
            await self._stage.run()

        def begin() -> None:
            self._staging = self._loop.create_task(run(self._staging))

        self._call(begin)

    def close(self) -> None:
        """Waits, so that memory is written and the devices are free."""

        async def end_all() -> None:
            await _ended(self._stream)
            await _ended(self._staging)

        if self._thread.is_alive():
            asyncio.run_coroutine_threadsafe(end_all(), self._loop).result()
            self._call(self._loop.stop)
            self._thread.join()

    def _call(self, call: Callable[[], object]) -> None:
        self._loop.call_soon_threadsafe(call)

    async def _run_stream_of(self, make_plan: Callable[[], "Plan"]) -> None:
        stream = asyncio.current_task()

        def listen(event: Event) -> None:
            """A model that was loading when its stream was stopped reports later all the same."""
            if stream is self._stream:
                if self._stage:
                    self._stage(event)
                self._keep(event)

        await self._run_stream(make_plan(), listen, self._ready)

    def _finished(self, stream: asyncio.Task[None]) -> None:
        self._controls = self._stream = None
        error = None if stream.cancelled() else stream.exception()
        self._over.emit(explain(error) if error else "")
        self._loop.call_later(1, gc.collect)  # The stream's parts hang in cycles.

    def _keep(self, event: Event) -> None:
        note_problem(event)
        self._log(event)
        self._waiting.append(event)
        if not self._is_announced:
            self._is_announced = True
            self._arrived.emit()

    def _ready(self, engine: "Engine") -> None:
        self._controls = engine.controls
        for command in self._switches.values():
            command(engine.controls)

    def _deliver(self) -> None:
        self._is_announced = False
        if batch := [self._waiting.popleft() for _ in range(len(self._waiting))]:
            self.events.emit(batch)

    def _end(self, failure: str) -> None:
        self._deliver()
        self.is_running = False
        self.ended.emit(failure)


async def _ended(task: asyncio.Task[None] | None) -> None:
    if task:
        if not task.cancelling():  # A second cancellation would break off its tidying up.
            task.cancel()
        await asyncio.wait([task])
