#!/usr/bin/env python3
"""Build Dazi's bundle, and this system's installer around it."""

import argparse
import importlib
import os
import runpy
import subprocess
import sys
import tomllib
from pathlib import Path

from smoke import smoke_test

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
INSTALLERS = {"linux": "linux.deb", "win32": "windows.installer", "darwin": "macos.disk_image"}
_SET_UP = runpy.run_path(str(ROOT / "run.py"))
CPU_WHEELS, GPU_WHEELS = _SET_UP["CPU_WHEELS"], _SET_UP["GPU_WHEELS"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--variant", choices=("cpu", "nvidia"), default="cpu")
    parser.add_argument("--out", type=Path, default=ROOT / "dist", help="for the results")
    parser.add_argument("--work", type=Path, default=ROOT / "build", help="kept, to be quicker")
    parser.add_argument("--no-installer", action="store_true", help="stop at the bundle")
    parser.add_argument("--no-smoke-test", action="store_true")
    options = parser.parse_args()
    variant, out, work = options.variant, options.out.resolve(), options.work.resolve()
    if variant == "nvidia" and sys.platform == "darwin":
        parser.error("macOS has no NVIDIA variant")

    python = bundles_python(work / variant / "venv", variant)
    prepare_models(python, work / "convert", variant)
    run(
        *(python, "-m", "PyInstaller", "--noconfirm", "--log-level", "WARN"),
        *("--distpath", out, "--workpath", work / variant, HERE / "dazi.spec", "--", variant),
    )
    result = bundle = out / ("Dazi.app" if sys.platform == "darwin" else "Dazi")
    if not options.no_smoke_test:
        smoke_test(console_program(bundle))
    if not options.no_installer:
        project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
        installer = importlib.import_module(INSTALLERS[sys.platform])
        result = installer.make(bundle, out, project["version"], variant)
    print(result)


def bundles_python(folder: Path, variant: str) -> Path:
    """An environment that holds what the bundle will, and PyInstaller."""
    python = environment(folder)
    if variant == "nvidia":  # The CPU and NVIDIA wheels write the same files.
        install(python, ".[bundle,gpu]")
        run(python, "-m", "pip", "uninstall", "--yes", *CPU_WHEELS, *GPU_WHEELS)
        install(python, "--no-deps", *GPU_WHEELS)
    else:
        install(python, ".[bundle]")
    install(python, "--no-deps", "pynput")  # See the `hotkeys` extra.
    return python


def prepare_models(python: Path, converters_folder: Path, variant: str) -> None:
    """They go into the user's cache. torch is installed only if one is missing there."""
    script = (HERE / "bundled_models.py", variant)
    if subprocess.run([python, *script], capture_output=True).returncode:
        converter = environment(converters_folder)
        install(converter, ".[convert]")
        run(converter, *script)


def console_program(bundle: Path) -> Path:
    places = {"win32": "dazi.exe", "darwin": "Contents/MacOS/dazi"}
    return bundle / places.get(sys.platform, "dazi")


def environment(folder: Path) -> Path:
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if not any(python.parent.glob("pip*")):
        run(sys.executable, "-m", "venv", "--clear", folder)
    return python


def install(python: Path, *what: str) -> None:
    run(python, "-m", "pip", "install", "--quiet", "--constraint", "constraints.txt", *what)


def run(*command: str | Path) -> None:
    line = subprocess.list2cmdline(command)
    print(line, file=sys.stderr, flush=True)
    if subprocess.run(command, cwd=ROOT, stdout=sys.stderr).returncode:
        sys.exit(f"The build stopped at: {line}")


if __name__ == "__main__":
    main()
