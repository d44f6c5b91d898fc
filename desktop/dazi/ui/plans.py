"""The window's plans. They are made on the engine's thread, which pays for the imports."""

import asyncio
from collections.abc import Callable
from typing import TYPE_CHECKING

from dazi.errors import DaziError
from dazi.settings import Settings
from dazi_models.catalogue import Language

if TYPE_CHECKING:
    from dazi.engine.plan import Plan

Maker = Callable[[], "Plan"]


def saved_plan(settings: Settings) -> "Plan":
    from dazi.engine.plan import plan_from

    return plan_from(settings)


def demo_plan(settings: Settings, language: Language) -> "Plan":
    """With no speaker that works, the demo plays as captions."""
    from dazi.audio_devices import find_device
    from dazi.engine import plan

    try:
        speaker = find_device(settings.stream.speaker, "output").name
    except DaziError:
        speaker = "none"
    return plan.demo_plan(speaker, language)


def with_models(make_plan: Maker, lacks_models: Callable[["Plan"], None]) -> "Plan":
    """The engine would download unseen, so a stream that lacks a model is called off."""
    from dazi.engine import preflight

    plan = make_plan()
    if preflight.missing_models(plan):
        lacks_models(plan)
        raise asyncio.CancelledError
    return plan
