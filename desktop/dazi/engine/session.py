"""From a plan to a running engine, for the terminal and the window alike."""

import asyncio
import gc
from collections.abc import Callable
from contextlib import closing
from functools import partial

from dazi.background import in_background
from dazi.clock import Clock
from dazi.engine.engine import Engine, stamped
from dazi.engine.plan import Plan, Stream, open_stream
from dazi.events import Emit, Problem, Status
from dazi.models import Models, choices_for
from dazi.worker import Worker
from dazi_models.hosting import Host


async def run_stream(
    plan: Plan, listener: Emit, ready: Callable[[Engine], None] = lambda _: None
) -> None:
    clock = Clock(plan.speed)
    emit = stamped(listener, clock)
    stream = open_stream(plan, clock)
    emit(Status("stream", "loading"))
    choices = choices_for(plan.settings.models, stream.persona, stream.host)
    host = Host(lambda message: emit(Problem(message)))
    with closing(stream.store), closing(Worker()) as worker, closing(host):
        models = Models(stream.persona.language, choices, emit, host)
        await asyncio.gather(*map(in_background, _loaders(stream, models)))
        engine = await in_background(lambda: Engine(stream, models, worker, clock, emit))
        gc.freeze()  # Searching all that has been loaded would stall the sound and the window.
        ready(engine)
        try:
            await engine.run()
        finally:
            gc.unfreeze()


def _loaders(stream: Stream, models: Models) -> list[Callable[[], object]]:
    """The large models that this stream needs. They load side by side."""
    servers = stream.settings.servers
    has_voice = stream.speaker.is_audible or stream.settings.stage.overlay_audio
    needed = {
        "generator": not servers.generator.url,
        "recogniser": stream.microphone is not None,
        "synthesiser": has_voice and stream.mode != "assist" and not servers.voice.url,
        "encoder": True,
    }
    loaders = [partial(getattr, models, name) for name, is_needed in needed.items() if is_needed]
    return [*loaders, partial(models.consistency, stream.persona.language)]
