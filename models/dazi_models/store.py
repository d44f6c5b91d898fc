"""Prepared models on disk, and the one path by which they get there."""

import hashlib
import importlib.util
import logging
import os
import re
import shutil
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Literal, get_args

from filelock import FileLock
from platformdirs import user_cache_path

from dazi_models import ModelError
from dazi_models.catalogue import WEIGHTS, Model, Role

Device = Literal["cpu", "cuda"]

log = logging.getLogger(__name__)

# Raise one when convert.py would now write something different.
_RECIPES = {"generator": 3, "encoder": 2, "gate": 2}
_ONE_AT_A_TIME = threading.Lock()  # A conversion takes gigabytes of memory.
_NAME_FILE = "dazi-model.txt"
_RUNTIME_FORMAT: dict[Role, str] = {
    "recogniser": "model.bin",
    "generator": "genai_config.json",
    "voice": "*.onnx",
}
_SAME_ON_EVERY_DEVICE: tuple[Role, ...] = ("recogniser", "voice")


def models_folder() -> Path:
    chosen = os.environ.get("DAZI_MODELS")
    return Path(chosen).resolve() if chosen else user_cache_path("dazi", False) / "models"


def location(model: Model, device: Device = "cpu") -> Path:
    """Where the model lies once prepared. The name changes with anything that it is made from."""
    source = Path(model.source)
    if model.is_local and _runs_as_it_is(model.role, source):
        return source
    parts: list[object] = [_RECIPES.get(model.role, 1), model.role, model.source, model.revision]
    parts.append("cpu" if model.role in _SAME_ON_EVERY_DEVICE else device)
    if model.adapter:
        parts.append(hashlib.sha256((WEIGHTS / model.adapter).read_bytes()).hexdigest())
    if model.is_local:
        parts += sorted((file.name, file.stat().st_mtime_ns) for file in source.glob("*"))
    fingerprint = hashlib.sha256(repr(parts).encode()).hexdigest()[:10]
    return models_folder() / f"{re.sub(r'[^A-Za-z0-9_.-]', '_', model.name)}-{fingerprint}"


def prepare(model: Model, device: Device = "cpu") -> Path:
    """Download and convert the model unless that is done. Safe to interrupt and to run twice."""
    target = location(model, device)
    if target.exists():
        return target
    work = models_folder() / ".work" / target.name
    work.mkdir(parents=True, exist_ok=True)
    with _ONE_AT_A_TIME, FileLock(work.parent / f"{target.name}.lock"):
        if not target.exists():
            _build(model, device, work).rename(target)
        shutil.rmtree(work, ignore_errors=True)
    return target


def bytes_fetched(model: Model) -> int:
    """How far a download has come, be it for the CPU or the GPU."""
    work = (models_folder() / ".work" / location(model, device).name for device in get_args(Device))
    total = 0
    for file in (file for folder in set(work) for file in folder.glob("source/**/*")):
        with suppress(FileNotFoundError):  # It has just been moved into place.
            total += file.stat().st_size
    return total


def installed() -> dict[str, list[Path]]:
    """The prepared folders of each model, by its name."""
    folders: dict[str, list[Path]] = {}
    for file in sorted(models_folder().glob(f"*/{_NAME_FILE}")):
        folders.setdefault(file.read_text(encoding="utf-8"), []).append(file.parent)
    return folders


def remove(name: str) -> None:
    folders = installed().get(name)
    if not folders:
        raise ModelError(f"{name} is not installed. `dazi models list` shows what is.")
    for folder in folders:
        shutil.rmtree(folder)


def _runs_as_it_is(role: Role, source: Path) -> bool:
    pattern = _RUNTIME_FORMAT.get(role)
    return pattern is not None and (source.match(pattern) or any(source.glob(pattern)))


def _build(model: Model, device: Device, work: Path) -> Path:
    from dazi_models.download import download

    built = Path(model.source) if model.is_local else download(model, work / "source")
    if not _runs_as_it_is(model.role, built):
        built = _convert(model, device, built, work)
    (built / _NAME_FILE).write_text(model.name, encoding="utf-8")
    return built


def _convert(model: Model, device: Device, source: Path, work: Path) -> Path:
    """Convert in a child process, so that torch and its memory never enter the app."""
    if model.role == "voice" or not (source / "config.json").exists():
        raise ModelError(f"{model.source} holds no {model.role} model that Dazi can read.")
    if importlib.util.find_spec("torch") is None:
        raise ModelError(
            f"{model.name} must be converted first, which needs Dazi's `convert` extra. "
            "`python3 run.py` installs it."
        )
    log.info("Converting %s. This happens once.", model.name)
    target, report = work / "converted", work / "convert.log"
    shutil.rmtree(target, ignore_errors=True)
    adapter = [WEIGHTS / model.adapter] if model.adapter else []
    command = [sys.executable, "-m", "dazi_models.convert", model.role, device]
    if subprocess.run([*command, source, target, report, *adapter], check=False).returncode:
        raise ModelError(f"{model.name} could not be converted. The details are in {report}.")
    return target
