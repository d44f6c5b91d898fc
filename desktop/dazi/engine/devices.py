"""Microphones and speakers that are unplugged during a stream, and come back."""

from collections.abc import Awaitable, Callable
from contextlib import aclosing, suppress
from functools import partial

from dazi.background import in_background
from dazi.clock import Clock
from dazi.errors import DaziError, explain
from dazi.events import Emit, Problem, Status
from dazi.hearing.microphone import Blocks, Microphone
from dazi.voice.speaker import DeviceSpeaker

Listen = Callable[[Microphone, Clock], Awaitable[None]]

# In seconds:
_REOPEN_AFTER = 3.0
_LOOK_EVERY = 0.4
_MOST_SILENT_LOOKS = 3
_LOST = "lost; trying again"


class KeptMicrophone:
    """It is reopened until it sounds again. One outage gives one notice."""

    def __init__(self, part: str, microphone: Microphone, emit: Emit) -> None:
        self.name, self.is_live = microphone.name, microphone.is_live
        self._part = part
        self._microphone = microphone
        self._emit = emit
        self._is_lost = False

    async def serve(self, listen: Listen, clock: Clock) -> None:
        self._show(f"listening to {self.name}")
        while True:
            try:
                await listen(self, clock)
            except Exception as error:
                if not self.is_live:
                    raise
                if not self._is_lost:
                    self._is_lost = True
                    self._show(_LOST)
                    self._emit(Problem(f"{explain(error)} Dazi listens again when it is back."))
                await clock.sleep(_REOPEN_AFTER)
            else:
                self._show("ended")
                return

    async def read(self, clock: Clock) -> Blocks:
        async with aclosing(self._microphone.read(clock)) as blocks:
            async for block in blocks:
                if self._is_lost:
                    self._is_lost = False
                    self._show(f"listening to {self.name}")
                yield block

    def _show(self, state: str) -> None:
        self._emit(Status(self._part, state))


async def keep_playing(part: str, speaker: DeviceSpeaker, clock: Clock, emit: Emit) -> None:
    while True:
        await clock.sleep(_REOPEN_AFTER)  # A wireless one is slow to start.
        silent_looks = 0
        while silent_looks < _MOST_SILENT_LOOKS:
            before = speaker.blocks_played
            await clock.sleep(_LOOK_EVERY)
            silent_looks = silent_looks + 1 if speaker.blocks_played == before else 0
        if speaker.line.is_closed:  # A second speaker that has been given up.
            return
        speaker.do_without_device()
        emit(Status(part, _LOST))
        emit(
            Problem(
                f"The speaker {speaker.name} stopped playing. Dazi uses it again when it is back."
            )
        )
        while speaker.blocks_played == before:
            with suppress(DaziError):
                await in_background(partial(speaker.line.open, was_lost=True))
            await clock.sleep(_REOPEN_AFTER)
        emit(Status(part, speaker.name))
