"""Check this machine, and run each model once."""

import os
import platform
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version

import psutil

from dazi.audio_devices import Direction, devices
from dazi.errors import DaziError, explain
from dazi.gate.consistency import self_test
from dazi.models import choose, fits_on_gpu
from dazi.settings import ModelChoices, read_settings, settings_file
from dazi.system import why_no_window
from dazi_models import loading, store
from dazi_models.catalogue import Model, small_tier
from dazi_models.onnx_session import thread_budget


@dataclass(frozen=True)
class Finding:
    part: str
    text: str
    is_fault: bool = False

    def __str__(self) -> str:
        return f"{self.part:12}{self.text}"


def findings() -> Iterator[Finding]:
    """Sound, a window and a GPU are optional. Only settings and models can be at fault."""
    python, gigabytes = platform.python_version(), psutil.virtual_memory().total / 2**30
    yield Finding("Dazi", f"{version('dazi')}, Python {python}, {platform.platform()}")
    cores = f"{os.cpu_count()} cores, {thread_budget()} for the models"
    yield Finding("machine", f"{cores}; {gigabytes:.0f} GB of memory")
    yield Finding("models", str(store.models_folder()))
    optional: dict[str, Callable[[], str]] = {
        "microphones": partial(_devices, "input"),
        "speakers": partial(_devices, "output"),
        "window": lambda: why_no_window() or "available",
        "GPU": lambda: "CUDA" if loading.preferred_device() == "cuda" else "not used",
    }
    for part, probe in optional.items():
        yield Finding(part, _found(part, probe).text)
    yield (settings := _found("settings", _settings))
    choices = ModelChoices() if settings.is_fault else read_settings().models
    for model in small_tier():
        yield _found(model.role, partial(_try, model, choices))


def _found(part: str, probe: Callable[[], str]) -> Finding:
    try:
        return Finding(part, probe())
    except Exception as error:  # The check matters most on a machine where something is broken.
        return Finding(part, explain(error), is_fault=True)


def _settings() -> str:
    read_settings()
    return str(settings_file())


def _devices(direction: Direction) -> str:
    return "; ".join(f"{device.index}: {device.name}" for device in devices(direction)) or "none"


def _try(usual: Model, choices: ModelChoices) -> str:
    model = choose(usual.role, usual.languages[0], choices) or usual
    if not any(store.is_prepared(model, device) for device in ("cpu", "cuda")):
        raise DaziError(f"{model.name} is not prepared. Run: dazi models add")
    loaded = loading.load(model, fits_on_gpu(model, model.languages[0], choices))
    if model.role == "gate":
        self_test(loaded.runtime)
    started = time.perf_counter()
    loading.exercise(model.role, loaded.runtime)
    took = f"{1000 * (time.perf_counter() - started):.0f} ms"
    why = loaded.fallback and f" (the GPU failed: {loaded.fallback})"
    return f"{model.name} on the {'GPU' if loaded.device == 'cuda' else 'CPU'}, {took}{why}"
