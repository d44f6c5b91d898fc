"""Load each model where it runs best: on the GPU if it really works there, else on the CPU."""

import logging
import os
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from dazi_models import ModelError, store
from dazi_models.catalogue import Language, Model, Role
from dazi_models.store import Device

log = logging.getLogger(__name__)

Opener = Callable[[Role, Path, Device, Language], Any]

_TRIAL_SECONDS = 120


@dataclass(frozen=True)
class Loaded:
    runtime: Any
    device: Device
    fallback: str = ""
    """Why the GPU is not used, where there is one."""


def preferred_device() -> Device:
    """CUDA if its build of ONNX Runtime is installed, unless DAZI_DEVICE says otherwise."""
    choice = os.environ.get("DAZI_DEVICE", "auto").lower()
    if choice not in ("auto", "cpu", "cuda"):
        raise ModelError(f"DAZI_DEVICE is {choice}; it must be auto, cpu or cuda.")
    if choice == "auto":
        import onnxruntime

        return "cuda" if "CUDAExecutionProvider" in onnxruntime.get_available_providers() else "cpu"
    return "cuda" if choice == "cuda" else "cpu"


def load(model: Model, may_use_gpu: bool = True, opener: Opener | None = None) -> Loaded:
    """Prepare the model if need be, open it, and run it once. Without `opener`, in this process."""
    language, fallback, opener = model.languages[0], "", opener or _open_after_trial
    if may_use_gpu and preferred_device() == "cuda":
        try:
            folder = store.prepare(model, "cuda")
            return Loaded(opener(model.role, folder, "cuda", language), "cuda")
        except Exception as error:  # Each runtime has exception types of its own.
            fallback = last_line(str(error))
        log.warning("%s runs on the CPU, because the GPU failed: %s", model.name, fallback)
    folder = store.prepare(model)
    try:
        return Loaded(opener(model.role, folder, "cpu", language), "cpu", fallback)
    except Exception as error:
        remedy = "" if model.is_local else f" `dazi models remove {model.name}` starts it afresh."
        raise ModelError(f"{folder} does not load: {last_line(str(error))}{remedy}") from error


def prepare(model: Model) -> None:
    """Prepare the model for the device that `load` will try first, or else for the CPU."""
    if preferred_device() == "cuda":
        with suppress(ModelError):
            store.prepare(model, "cuda")
            return
    store.prepare(model)


def exercise(role: Role, runtime: Any) -> None:
    """One small real call. Missing CUDA libraries show only then, and it warms the model."""
    calls: dict[Role, Callable[[], object]] = {
        "recogniser": lambda: runtime.transcribe(np.zeros(16_000, np.float32), "en"),
        "generator": lambda: runtime.exercise(),
        "voice": lambda: runtime.synthesise("Testing."),
        "encoder": lambda: runtime.encode(["Testing."]),
        "gate": lambda: runtime.score([[]], "", "Testing."),
    }
    calls[role]()


def open_runtime(role: Role, folder: Path, device: Device, language: Language) -> Any:
    if device == "cuda":
        from dazi_models.cuda import load_libraries

        load_libraries()
    runtime: Any
    match role:
        case "recogniser":
            from dazi_models.recogniser import Recogniser

            runtime = Recogniser(folder, device)
        case "generator":
            from dazi_models.generator import Generator

            runtime = Generator(folder, device)
        case "voice":
            from dazi_models.synthesiser import Synthesiser

            runtime = Synthesiser(folder, device)
        case "encoder":
            from dazi_models.encoder import Encoder

            runtime = Encoder(folder, device)
        case "gate":
            from dazi_models.consistency import ConsistencyModel

            runtime = ConsistencyModel(folder, device, language)
    exercise(role, runtime)
    return runtime


def _open_after_trial(role: Role, folder: Path, device: Device, language: Language) -> Any:
    """The GPU is first tried in a child process, which may safely crash."""
    if device == "cuda":
        command = [sys.executable, "-m", "dazi_models.loading", role, str(folder), language]
        trial = subprocess.run(
            command, capture_output=True, text=True, errors="replace", timeout=_TRIAL_SECONDS
        )
        if trial.returncode:
            raise ModelError(trial.stderr.strip() or "the trial run crashed")
    return open_runtime(role, folder, device, language)


def last_line(text: str) -> str:
    return text.strip().rpartition("\n")[2][:300]


if __name__ == "__main__":
    trial_arguments: list[Any] = sys.argv[1:]
    open_runtime(trial_arguments[0], Path(trial_arguments[1]), "cuda", trial_arguments[2])
