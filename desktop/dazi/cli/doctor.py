"""`dazi doctor`."""

import os
import platform
import time
from argparse import Namespace
from collections.abc import Callable
from functools import partial
from importlib.metadata import version

from dazi.audio_devices import Direction, devices
from dazi.errors import EXPECTED, DaziError, explain
from dazi.gate.consistency import self_test
from dazi.models import choose, fits_on_gpu
from dazi.settings import ModelChoices, read_settings, settings_file
from dazi.system import why_no_window
from dazi_models import loading, store
from dazi_models.catalogue import Model, small_tier
from dazi_models.onnx_session import thread_budget


def check(options: Namespace) -> None:
    """Sound, a window and a GPU are optional. Only settings and models can fail the check."""
    print(f"Dazi {version('dazi')}, Python {platform.python_version()}, {platform.platform()}")
    print(f"{os.cpu_count()} cores, {thread_budget()} for the models")
    print(f"{'models':12}{store.models_folder()}")
    _line("microphones", partial(_devices, "input"))
    _line("speakers", partial(_devices, "output"))
    _line("window", lambda: why_no_window() or "available")
    _line("GPU", lambda: "CUDA" if loading.preferred_device() == "cuda" else "not used")
    choices = read_settings().models
    print(f"{'settings':12}{settings_file()}")
    chosen = (choose(model.role, model.languages[0], choices) for model in small_tier())
    results = [_line(model.role, partial(_try, model, choices)) for model in chosen if model]
    if not all(results):
        raise DaziError("Some models do not work. The lines above say why.")


def _line(label: str, probe: Callable[[], str]) -> bool:
    try:
        print(f"{label:12}{probe()}", flush=True)
    except EXPECTED as error:
        print(f"{label:12}{explain(error)}", flush=True)
        return False
    return True


def _devices(direction: Direction) -> str:
    return "; ".join(f"{device.index}: {device.name}" for device in devices(direction)) or "none"


def _try(model: Model, choices: ModelChoices) -> str:
    if not any(store.location(model, device).exists() for device in ("cpu", "cuda")):
        raise DaziError(f"{model.name} is not prepared. Run: dazi models add")
    loaded = loading.load(model, fits_on_gpu(model, model.languages[0], choices))
    if model.role == "gate":
        self_test(loaded.runtime)
    started = time.perf_counter()
    loading.exercise(model.role, loaded.runtime)
    took = f"{1000 * (time.perf_counter() - started):.0f} ms"
    why = loaded.fallback and f" (the GPU failed: {loaded.fallback})"
    return f"{model.name} on the {'GPU' if loaded.device == 'cuda' else 'CPU'}, {took}{why}"
