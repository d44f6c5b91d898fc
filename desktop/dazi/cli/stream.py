"""`dazi`, `dazi run` and `dazi demo`."""

import asyncio
import signal
from argparse import Namespace
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from dazi.audio_devices import Direction, find_device
from dazi.cli.terminal import Terminal, tell
from dazi.engine.plan import Plan, demo_plan
from dazi.errors import DaziError
from dazi.event_log import event_log
from dazi.events import Emit, Event, Problem
from dazi.log import note_problem
from dazi.settings import read_settings
from dazi.system import why_no_window
from dazi_assets import DEFAULT_PERSONA


def demo(options: Namespace) -> None:
    notices: list[str] = []
    speaker = options.speaker or _default("output", options.speed, notices)
    plan = replace(demo_plan(speaker, options.language), speed=options.speed)
    _play(plan, options, notices, shows_chat=True)


def run(options: Namespace) -> None:
    notices: list[str] = []
    is_silent = options.mode == "assist"
    settings = read_settings()
    pace = {"talkativeness": options.talkativeness or settings.stream.talkativeness}
    today = settings.today | dict(options.note)
    stream = settings.stream.model_copy(update=pace)
    stage = settings.stage.model_copy(update={"overlay": True} if options.overlay else {})
    plan = Plan(
        persona=options.persona or DEFAULT_PERSONA,
        host=options.host,
        chats=tuple(options.chat),
        mic=options.mic or _default("input", options.speed, notices),
        speaker=options.speaker
        or ("none" if is_silent else _default("output", options.speed, notices)),
        mode=options.mode,
        speed=options.speed,
        settings=settings.model_copy(update={"stream": stream, "today": today, "stage": stage}),
        second_speaker=options.second_speaker,
        quiet_input=options.quiet_input,
    )
    _play(plan, options, notices, shows_chat=False)


def _default(direction: Direction, speed: float, notices: list[str]) -> str:
    """A device that was not asked for by name may be missing."""
    try:
        find_device("default", direction)
    except DaziError as error:
        without = "Dazi does not listen" if direction == "input" else "Replies go out as captions"
        notices.append(f"{without}. {error}")
        return "none"
    return "default" if speed == 1 else "none"


def _play(plan: Plan, options: Namespace, notices: list[str], shows_chat: bool) -> None:
    _refuse_to_overwrite(plan, options.events)
    obstacle = "" if options.headless else why_no_window()
    if obstacle:
        tell(f"{obstacle} Going on in the terminal.")
    with event_log(options.events, tell) as log:
        if not (options.headless or obstacle):
            from dazi.ui.app import open_window

            open_window(plan, log, notices)
            return
        terminal = Terminal(shows_chat)

        def emit(event: Event) -> None:
            note_problem(event)
            log(event)
            terminal(event)

        for notice in notices:
            emit(Problem(notice))
        # Windows' own loop closes a listening socket for good if one client resets too soon.
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            runner.run(_headless(plan, emit))


async def _headless(plan: Plan, emit: Emit) -> None:
    """Nobody can click here, so no reply waits for approval."""
    from dazi.engine.session import run_stream
    from dazi.stage.overlay import overlay_url
    from dazi.stage.stage import Stage

    def stop() -> None:
        if not stream.cancelling():  # A second cancellation would break off its tidying up.
            stream.cancel()

    def follow_obs(is_on_air: bool) -> None:
        if not is_on_air:
            stop()

    def report(event: Event) -> None:
        """The stage has no clock, so its reports take the time of the last event."""
        emit(replace(event, t=now))

    stage, now = Stage(plan.settings.stage, report, follow_obs), 0.0
    if plan.settings.stage.overlay:
        tell(f"In OBS, add a browser source with {overlay_url(plan.settings.stage)}")

    def listen(event: Event) -> None:
        nonlocal now
        now = event.t
        emit(event)
        stage(event)

    loop, staging = asyncio.get_running_loop(), asyncio.create_task(stage.run())
    stream = asyncio.create_task(
        run_stream(plan, listen, lambda engine: engine.controls.set_approve_first(False))
    )
    previous = signal.signal(signal.SIGTERM, lambda *_: loop.call_soon_threadsafe(stop))
    try:
        with suppress(asyncio.CancelledError):
            await stream
    finally:
        signal.signal(signal.SIGTERM, previous)
        staging.cancel()


def _refuse_to_overwrite(plan: Plan, events: Path | None) -> None:
    named = [plan.persona, plan.host, plan.mic, plan.quiet_input, *plan.chats]
    taken = {Path(name).resolve() for name in named if name and name not in ("none", "default")}
    for output in map(Path, filter(None, [events, plan.speaker, plan.second_speaker])):
        if output.suffix and output.resolve() in taken:
            raise DaziError(f"{output}: this run already uses that file. Write to another.")
        taken.add(output.resolve())
