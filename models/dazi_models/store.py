"""Prepared models on disk, and the one path by which they get there."""

import errno
import hashlib
import logging
import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PurePath
from typing import Literal, get_args

from filelock import FileLock
from platformdirs import user_cache_path

from dazi_models import ModelError, extras, manifest
from dazi_models.catalogue import WEIGHTS, Model, Role, catalogue

Device = Literal["cpu", "cuda"]

log = logging.getLogger(__name__)

BUNDLED = (Path(sys.prefix) / "models").resolve() if extras.IS_BUNDLED else None
"""The models that came with the installed app. They are only ever read."""

# Raise one when convert.py would now write something different.
_RECIPES = {"generator": 3, "encoder": 2, "gate": 3}
_ONE_AT_A_TIME = threading.Lock()  # A conversion takes gigabytes of memory.
_RUNTIME_FORMAT: dict[Role, str] = {
    "recogniser": "model.bin",
    "generator": "genai_config.json",
    "voice": "*.onnx",
}
_SAME_ON_EVERY_DEVICE: tuple[Role, ...] = ("recogniser", "voice")
_AS_GOOD_AS_FULL = 10_000_000  # free bytes


def models_folder() -> Path:
    chosen = os.environ.get("DAZI_MODELS")
    return Path(chosen).resolve() if chosen else user_cache_path("dazi", False) / "models"


def location(model: Model, device: Device = "cpu") -> Path:
    """Where the model lies once prepared: where the user keeps it, in the app, or in the cache."""
    source = Path(model.source)
    if model.is_local and _runs_as_it_is(model.role, [source, *source.glob("*")]):
        return source
    name = _folder_name(model, device)
    cached = models_folder() / name
    if BUNDLED and (bundled := BUNDLED / name).exists():
        return cached if manifest.damage(bundled) and cached.exists() else bundled
    return cached


def is_prepared(model: Model, device: Device = "cpu") -> bool:
    place = location(model, device)
    return place.exists() and not manifest.damage(place)


def prepare(model: Model, device: Device = "cpu") -> Path:
    """Download and convert the model unless it is there and whole. Safe to interrupt and to run
    twice."""
    place = location(model, device)
    damage = manifest.damage(place)
    if place.exists() and not damage:
        return place
    if place == Path(model.source):
        raise ModelError(f"{damage} Make that model again, or choose another.")
    try:
        offered = obtainable(model, device)
        if damage:
            log.warning("%s Dazi prepares it again.", damage)
        _install(offered, device, models_folder() / place.name)
    except ModelError as error:
        if damage and place.parent == BUNDLED:
            raise ModelError(f"{damage} Install Dazi again.") from error
        raise ModelError(f"{damage} {error}".lstrip()) from error
    return location(model, device)


def obtainable(model: Model, device: Device = "cpu") -> Model:
    """The model as this installation can get it. Without torch, that is a ready-converted copy."""
    if extras.can_convert() or model.role == "voice" or model not in catalogue().values():
        return model
    if not model.converted:
        raise _needs_torch(model)
    source = model.converted_for_cuda if device == "cuda" else ""
    return replace(model, source=source or model.converted, revision=None)


def bytes_fetched(model: Model) -> int:
    """How far a download has come, be it for the CPU or the GPU."""
    work = {_work_folder(_folder_name(model, device)) for device in get_args(Device)}
    total = 0
    for file in (file for folder in work for file in folder.glob("source/**/*")):
        with suppress(FileNotFoundError):  # It has just been moved into place.
            total += file.stat().st_size
    return total


def installed() -> dict[str, list[Path]]:
    """The prepared folders of each model, by its name."""
    folders: dict[str, list[Path]] = {}
    for shelf in filter(None, (BUNDLED, models_folder())):
        for file in sorted(shelf.glob(f"*/{manifest.NAME_FILE}")):
            folders.setdefault(file.read_text(encoding="utf-8"), []).append(file.parent)
    return folders


def remove(name: str) -> None:
    folders = installed().get(name)
    if not folders:
        raise ModelError(f"{name} is not installed. `dazi models list` shows what is.")
    if not (cached := [folder for folder in folders if folder.parent != BUNDLED]):
        raise ModelError(f"{name} is a part of the installed app, and goes when that does.")
    for folder in cached:
        _discard(folder)


def _folder_name(model: Model, device: Device) -> str:
    """It changes with anything that the model is made from."""
    parts: list[object] = [_RECIPES.get(model.role, 1), model.role, model.source, model.revision]
    parts.append("cpu" if model.role in _SAME_ON_EVERY_DEVICE else device)
    if model.adapter:
        parts.append(hashlib.sha256((WEIGHTS / model.adapter).read_bytes()).hexdigest())
    if model.is_local:
        files = Path(model.source).glob("*")
        parts += sorted((file.name, file.stat().st_mtime_ns) for file in files)
    fingerprint = hashlib.sha256(repr(parts).encode()).hexdigest()[:10]
    return f"{re.sub(r'[^A-Za-z0-9_.-]', '_', model.name)}-{fingerprint}"


def _work_folder(name: str) -> Path:
    return models_folder() / ".work" / name


def _runs_as_it_is(role: Role, files: Iterable[PurePath]) -> bool:
    pattern = _RUNTIME_FORMAT.get(role)
    return pattern is not None and any(file.match(pattern) for file in files)


def _install(model: Model, device: Device, target: Path) -> None:
    """Everything is made aside, and comes into place in one step."""
    work = _work_folder(target.name)
    try:
        work.mkdir(parents=True, exist_ok=True)
        with _ONE_AT_A_TIME, FileLock(work.with_name(f"{work.name}.lock")):
            if not target.exists() or manifest.damage(target):
                built = _build(model, device, work)
                manifest.write(built, model.name)
                if target.exists():
                    _discard(target)
                built.rename(target)
            shutil.rmtree(work, ignore_errors=True)
    except OSError as error:
        if error.errno != errno.ENOSPC:
            raise
        raise ModelError(
            f"{model.name} could not be prepared: the disk is too full. "
            f"Make room on the disk of {models_folder()}, then try again."
        ) from error


def _discard(folder: Path) -> None:
    """It leaves its place first, so that an interruption leaves no half of a model there."""
    aside = _work_folder("discarded")
    shutil.rmtree(aside, ignore_errors=True)
    aside.parent.mkdir(exist_ok=True)
    shutil.rmtree(folder.rename(aside), ignore_errors=True)


def _build(model: Model, device: Device, work: Path) -> Path:
    from dazi_models.download import download, needed_files

    source = Path(model.source)
    files = [*source.glob("*")] if model.is_local else needed_files(model)
    is_ready = _runs_as_it_is(model.role, files)
    if not is_ready and (model.role == "voice" or all(f.name != "config.json" for f in files)):
        raise ModelError(f"{model.source} holds no {model.role} model that Dazi can read.")
    if not (is_ready or extras.can_convert()):
        raise _needs_torch(model)
    if not model.is_local:
        source = download(model, work / "source")
    return source if is_ready else _convert(model, device, source, work)


def _needs_torch(model: Model) -> ModelError:
    advice = extras.how_to_add("convert")
    if extras.IS_BUNDLED:
        ready = [
            one.name for one in catalogue().values() if one.role == model.role and one.converted
        ]
        others = [*ready, *["a model server"] * (model.role == "generator")]
        advice += " What is converted there works here too."
        advice += f" These need no converting: {', '.join(others)}." if others else ""
    return ModelError(f"{model.name} must be converted first, which needs torch. {advice}")


def _convert(model: Model, device: Device, source: Path, work: Path) -> Path:
    """Convert in a child process, so that torch and its memory never enter the app."""
    log.info("Converting %s. This happens once.", model.name)
    for killed in work.glob("attempt-*"):
        shutil.rmtree(killed, ignore_errors=True)
    # The child of a killed run may still be writing, so each attempt has a folder of its own.
    attempt, report = Path(tempfile.mkdtemp(prefix="attempt-", dir=work)), work / "convert.log"
    target, adapter = attempt / "converted", [WEIGHTS / model.adapter] if model.adapter else []
    command = [sys.executable, "-m", "dazi_models.convert", model.role, device]
    try:
        child = subprocess.run(
            [*command, source, target, report, *adapter], env=os.environ | {"TMPDIR": str(attempt)}
        )
        if child.returncode:
            said = report.read_text(encoding="utf-8", errors="replace") if report.exists() else ""
            if os.strerror(errno.ENOSPC) in said or shutil.disk_usage(work).free < _AS_GOOD_AS_FULL:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
            raise ModelError(f"{model.name} could not be converted. The details are in {report}.")
    except BaseException:
        shutil.rmtree(attempt, ignore_errors=True)
        raise
    return target
