"""From a plan to a running engine, for the terminal and the window alike."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import closing

from dazi.clock import Clock
from dazi.engine.engine import Engine, stamped
from dazi.engine.plan import Plan, open_stream
from dazi.events import Emit, Status
from dazi.models import Models
from dazi.worker import Worker


async def run_stream(
    plan: Plan, listener: Emit, ready: Callable[[Engine], None] = lambda _: None
) -> None:
    clock = Clock(plan.speed)
    emit = stamped(listener, clock)
    stream = open_stream(plan, clock, emit)
    emit(Status("stream", "loading"))
    choices = plan.settings.models
    if stream.persona.voice:
        choices = choices.model_copy(update={"voice": stream.persona.voice})
    models = Models(stream.persona.language, choices, emit)
    with closing(stream.store), closing(Worker()) as worker:
        engine = await _in_background(lambda: Engine(stream, models, worker, clock, emit))
        ready(engine)
        await engine.run()


async def _in_background(load: Callable[[], Engine]) -> Engine:
    """On a thread that nobody waits for, so that stopping does not wait for a download."""
    result: Future[Engine] = Future()
    result.set_running_or_notify_cancel()

    def work() -> None:
        try:
            result.set_result(load())
        except Exception as error:
            result.set_exception(error)

    threading.Thread(target=work, name="dazi-loading", daemon=True).start()
    return await asyncio.wrap_future(result)
