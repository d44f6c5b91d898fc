#!/usr/bin/env python3
"""Set Dazi up and start it: `python3 run.py [ARGS]`, or `python3 run.py test [PYTEST ARGS]`."""

from __future__ import annotations

import hashlib
import os
import runpy
import shutil
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
OLDEST_PYTHON = (3, 11)
CPU_WHEELS = ("onnxruntime", "onnxruntime-genai")
GPU_WHEELS = ("onnxruntime-gpu", "onnxruntime-genai-cuda")


def main(arguments: list[str]) -> int:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(f"Dazi needs Python 3.11 or newer, and this is {sys.version.split()[0]}.")
    system = runpy.run_path(str(ROOT / "desktop/dazi/system.py"))
    if install(wants_gpu()) and (line := system["install_line"]("sound", "window", "x11")):
        tell(f"Going on without some system libraries. For sound and the window, run: {line}")
    if arguments[:1] not in (["models"], ["doctor"], ["chat"], ["-h"], ["--help"]):
        must([PYTHON, "-m", "dazi", "models", "add"], "The models could not be prepared.")

    if arguments[:1] == ["test"]:
        return call([PYTHON, "-m", "pytest", *arguments[1:]], ROOT)
    played = VENV / "demo-played"
    if not arguments and (not played.exists() or system["why_no_window"]()):
        status = call([PYTHON, "-m", "dazi", "demo"])
        if status == 0:
            played.touch()
        return status
    return call([PYTHON, "-m", "dazi", *arguments])


def wants_gpu() -> bool:
    choice = os.environ.get("DAZI_DEVICE", "auto").lower()
    if choice != "auto":
        return choice == "cuda"
    lister = shutil.which("nvidia-smi")
    return bool(lister and b"GPU " in subprocess.run([lister, "-L"], capture_output=True).stdout)


def install(gpu: bool) -> bool:
    """Bring `.venv` up to date. Return whether there was anything to do."""
    recipe = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    wanted = hashlib.sha256(recipe + f"{ROOT} {gpu}".encode(errors="replace")).hexdigest()
    stamp = VENV / "installed"
    if PYTHON.exists() and stamp.exists() and stamp.read_text(encoding="ascii") == wanted:
        return False
    tell("Installing Dazi into .venv. The first time, this takes a few minutes.")
    stamp.unlink(missing_ok=True)
    if not PYTHON.exists() or not any(PYTHON.parent.glob("pip*")):
        hint = "On Debian and Ubuntu, run: sudo apt-get install python3-venv"
        must([sys.executable, "-m", "venv", "--clear", VENV], f"No .venv could be made. {hint}")
    if not (gpu and install_wheels(gpu=True)):
        if gpu:
            tell(
                "The NVIDIA packages did not install. Dazi uses the CPU; delete .venv to try again."
            )
        if not install_wheels(gpu=False):
            sys.exit("The installation stopped. Run this again to go on.")
    stamp.write_text(wanted, encoding="ascii")
    return True


def install_wheels(gpu: bool) -> bool:
    """The CPU and NVIDIA wheels write the same files, so one kind goes before the other comes."""
    pinned = ("install", "--constraint", "constraints.txt")
    remove_both = ("uninstall", "--yes", *CPU_WHEELS, *GPU_WHEELS)
    has_gpu_wheels = VENV / "gpu-wheels"
    steps: list[tuple[str, ...]] = [remove_both] if has_gpu_wheels.exists() else []
    if gpu:
        has_gpu_wheels.touch()
        steps += [(*pinned, "-e", ".[dev,gpu]"), remove_both, (*pinned, "--no-deps", *GPU_WHEELS)]
    else:
        steps.append((*pinned, "-e", ".[dev]"))
    steps.append((*pinned, "--no-deps", "pynput"))  # See the `hotkeys` extra.
    if not all(pip(*step) for step in steps):
        return False
    if not gpu:
        has_gpu_wheels.unlink(missing_ok=True)
    return True


def pip(*arguments: str) -> bool:
    command = [str(PYTHON), "-m", "pip", *arguments]
    return subprocess.run(command, cwd=ROOT, stdout=sys.stderr).returncode == 0


def must(command: list[str | Path], failure: str) -> None:
    """A set-up step. Its output goes to standard error, which leaves Dazi's own output clean."""
    if subprocess.run(command, stdout=sys.stderr).returncode:
        sys.exit(failure)


def call(command: list[str | Path], folder: Path | None = None) -> int:
    with subprocess.Popen(command, cwd=folder) as child:
        signal.signal(
            signal.SIGINT, signal.SIG_IGN
        )  # Ctrl+C reaches the child, which ends cleanly.
        signal.signal(signal.SIGTERM, lambda *_: child.terminate())
        return child.wait()


def tell(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit("Stopped. Run this again to go on from here.")
