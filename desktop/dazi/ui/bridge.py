"""The engine on its own thread, with its events brought to the window in batches."""

import asyncio
import threading
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from dazi.engine.engine import Engine
from dazi.engine.plan import Plan
from dazi.errors import explain
from dazi.events import Emit, Event

Runner = Callable[[Plan, Emit, Callable[[Engine], None]], Awaitable[None]]

_BATCH_MILLISECONDS = 80
_MOST_WAITING = 20_000


class Bridge(QObject):
    events = Signal(list)
    ended = Signal(str)
    """With the reason, if the stream failed."""

    def __init__(self, run_stream: Runner, log: Emit) -> None:
        super().__init__()
        self._run_stream = run_stream
        self._log = log
        self._waiting: deque[Event] = deque(maxlen=_MOST_WAITING)
        self._thread: threading.Thread | None = None
        self._stream: asyncio.Task[None] | None = None
        self._engine: Engine | None = None
        self._voice_is_muted = self._microphone_is_muted = False
        self._failure = ""
        self._timer = QTimer(self, interval=_BATCH_MILLISECONDS)
        self._timer.timeout.connect(self._deliver)

    @property
    def is_running(self) -> bool:
        return self._thread is not None

    def start(self, plan: Plan) -> None:
        self._failure, self._engine = "", None
        runner = asyncio.Runner(loop_factory=asyncio.new_event_loop)
        self._stream = stream = runner.get_loop().create_task(self._run(plan))

        def work() -> None:
            with runner:
                runner.run(asyncio.wait([stream]))

        self._thread = threading.Thread(target=work, name="dazi-engine")
        self._thread.start()
        self._timer.start()

    def stop(self, wait: bool = False) -> None:
        if self._stream and self._thread:
            self._call(self._stream.cancel)
            if wait:
                self._thread.join()

    def mute_voice(self, muted: bool) -> None:
        self._voice_is_muted = muted
        self._call(self._apply_mutes)

    def mute_microphone(self, muted: bool) -> None:
        self._microphone_is_muted = muted
        self._call(self._apply_mutes)

    def command(self, method: Callable[[Engine, str], None], comment_id: str) -> None:
        if self._engine:
            self._call(partial(method, self._engine, comment_id))

    def _call(self, command: Callable[[], object]) -> None:
        if self._stream:
            with suppress(RuntimeError):  # The stream has just ended by itself.
                self._stream.get_loop().call_soon_threadsafe(command)

    async def _run(self, plan: Plan) -> None:
        try:
            await self._run_stream(plan, self._listen, self._ready)
        except Exception as error:
            self._failure = explain(error)

    def _listen(self, event: Event) -> None:
        self._log(event)
        self._waiting.append(event)

    def _ready(self, engine: Engine) -> None:
        self._engine = engine
        self._apply_mutes()

    def _apply_mutes(self) -> None:
        if self._engine:
            self._engine.mute_voice(self._voice_is_muted)
            self._engine.mute_microphone(self._microphone_is_muted)

    def _deliver(self) -> None:
        has_ended = self._thread is not None and not self._thread.is_alive()
        if batch := [self._waiting.popleft() for _ in range(len(self._waiting))]:
            self.events.emit(batch)
        if has_ended:
            self._timer.stop()
            self._thread = self._stream = self._engine = None
            self.ended.emit(self._failure)
