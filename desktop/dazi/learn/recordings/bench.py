"""What a unit of work has at hand, on this machine or on a cluster's."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from dazi.gate.moderation import Moderator
from dazi.models import Models
from dazi.settings import ModelChoices, Safety, Script
from dazi_models.catalogue import Language

_of_this_thread = threading.local()


@dataclass(frozen=True)
class Setup:
    """All of the job that bears on a unit's result. No other setting leaves this machine."""

    language: Language
    script: Script
    recogniser: str
    safety: Safety


@dataclass(frozen=True)
class Bench:
    setup: Setup
    models: Models
    tick: Callable[[float], None] = lambda _: None
    """Takes the seconds of the unit that are done, and may raise to cancel it."""

    @cached_property
    def moderator(self) -> Moderator:
        return Moderator(self.models.moderation, self.models.encoder, self.setup.safety)


def open_bench(setup: Setup) -> Bench:
    choices = ModelChoices(recogniser=setup.recogniser)
    return Bench(setup, Models(setup.language, choices, lambda _: None))


def standing_bench(setup: Setup) -> Bench:
    """A cluster's worker keeps its models from one unit to the next."""
    bench: Bench | None = getattr(_of_this_thread, "bench", None)
    if bench is None or bench.setup != setup:
        bench = _of_this_thread.bench = open_bench(setup)
    return bench
