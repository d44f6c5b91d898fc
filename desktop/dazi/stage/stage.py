"""The listener that puts replies on air: in the overlay, in OBS and on a Live2D or VRM model."""

import asyncio
from collections.abc import Callable

from dazi.events import (
    Caption,
    Emit,
    Event,
    Felt,
    Hidden,
    Said,
    Sounded,
    Speaking,
    Status,
    Withdrawn,
)
from dazi.settings.stage import StageChoices
from dazi.stage.part import Part

_STAGED = (Speaking, Caption, Felt, Sounded, Said, Withdrawn, Hidden, Status)


class Stage:
    """It outlives streams. `on_air` is called when OBS starts or stops streaming."""

    def __init__(self, choices: StageChoices, report: Emit, on_air: Callable[[bool], None]) -> None:
        self._choices = choices
        self._report = report
        self._on_air = on_air
        self._parts: list[Part] = []

    def __call__(self, event: Event) -> None:
        if isinstance(event, _STAGED):
            for part in self._parts:
                try:
                    part(event)
                except Exception as error:
                    part.stumble(error)

    async def run(self) -> None:
        """Until cancelled. Failures are reported, and never raised."""
        self._parts = await asyncio.to_thread(self._chosen_parts)
        async with asyncio.TaskGroup() as tasks:
            for part in self._parts:
                tasks.create_task(part.run())
            await asyncio.Future()

    def _chosen_parts(self) -> list[Part]:
        """Their libraries are slow to import, so only the chosen are, and off the loop."""
        choices = self._choices
        parts: list[Part] = []
        if choices.overlay:
            from dazi.stage.overlay_server import Overlay

            parts.append(Overlay(choices, self._report))
        if choices.obs_follow or choices.obs_captions:
            from dazi.stage.obs import Obs

            parts.append(Obs(choices, self._report, self._on_air))
        if choices.vtube_studio:
            from dazi.stage.vtube_studio import VTubeStudio

            parts.append(VTubeStudio(choices, self._report))
        if choices.vmc:
            from dazi.stage.vmc import Vmc

            parts.append(Vmc(choices, self._report))
        return parts
