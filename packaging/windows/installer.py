"""Wrap the bundle in a per-user NSIS installer.

NSIS cannot write a file above 2 GB, and neither does a GitHub release take one. So a larger bundle
is dealt over the setup program and numbered parts, which the setup program checks and runs."""

import os
import shutil
import subprocess
import sys
import tempfile
import uuid
from collections.abc import Iterable
from pathlib import Path

HERE = Path(__file__).resolve().parent
LARGEST_PART = 1_900_000_000  # bytes before packing, so that it holds for files that do not shrink


def make(bundle: Path, out: Path, version: str, variant: str) -> Path:
    """Return the setup program. Its parts, if any, lie beside it."""
    bundle, out = bundle.resolve(), out.resolve()
    found = sorted(path.relative_to(bundle) for path in bundle.rglob("*"))
    folders = [path for path in found if (bundle / path).is_dir()]
    sizes = {path: (bundle / path).stat().st_size for path in found if (bundle / path).is_file()}
    first, *others = _deal(sizes)
    setup = out / f"Dazi-{version}-windows-{variant}.exe"
    parts = [out / f"{setup.stem}-{number}.bin" for number, _ in enumerate(others, 2)]
    out.mkdir(parents=True, exist_ok=True)
    for stale in (setup, *out.glob(f"{setup.stem}-*.bin")):
        stale.unlink(missing_ok=True)

    facts = [
        f'!define VERSION "{version}"',
        f'!define EDITION "{"NVIDIA" if variant == "nvidia" else "CPU"}"',
        f'!define BUILD "{uuid.uuid4().hex}"',
        f'!define ICON "{bundle.parent / "dazi.ico"}"',
        f"!define KILOBYTES {sum(sizes.values()) // 1024}",
        f"!define KILOBYTES_IN_PARTS {sum(sizes[f] for files in others for f in files) // 1024}",
        *_for_each("FILE", map(_installed, sizes)),
        *_for_each("FOLDER", map(_installed, reversed(folders))),
        *_for_each("PART", (part.name for part in parts)),
    ]
    for part, files in zip(parts, others, strict=True):
        _compile("part.nsi", part, [*facts, *_unpacking(bundle, files)])
    _compile("setup.nsi", setup, [*facts, *_unpacking(bundle, first)])
    return setup


def _deal(sizes: dict[Path, int]) -> list[list[Path]]:
    """Each file goes into the first part that has room."""
    parts: list[list[Path]] = []
    rooms: list[int] = []
    for file, size in sizes.items():
        if size > LARGEST_PART:
            sys.exit(f"{file} is too large for an NSIS installer.")
        place = next((place for place, room in enumerate(rooms) if size <= room), len(rooms))
        if place == len(rooms):
            parts.append([])
            rooms.append(LARGEST_PART)
        parts[place].append(file)
        rooms[place] -= size
    return parts


def _installed(path: Path) -> str:
    return "\\".join(["$INSTDIR", *(name.replace("$", "$$") for name in path.parts)])


def _for_each(kind: str, items: Iterable[str]) -> list[str]:
    return [f"!macro EACH_{kind} DO", *(f'${{DO}} "{item}"' for item in items), "!macroend"]


def _unpacking(bundle: Path, files: list[Path]) -> list[str]:
    lines = []
    for folder in dict.fromkeys(file.parent for file in files):
        lines.append(f'CreateDirectory "{_installed(folder)}"')
    lines += [f'File "/oname={_installed(file)}" "{bundle / file}"' for file in files]
    return ["!macro UNPACK", *lines, "!macroend"]


def _compile(script: str, target: Path, facts: list[str]) -> None:
    usual_place = Path(os.environ.get("PROGRAMFILES(X86)", "/"), "NSIS")
    compiler = shutil.which("makensis") or shutil.which("makensis", path=usual_place)
    if not compiler:
        sys.exit("The installer needs NSIS 3.08 or newer: winget install NSIS.NSIS")
    with tempfile.TemporaryDirectory() as scratch:
        contents = Path(scratch, "contents.nsh")
        contents.write_text("\n".join([f'OutFile "{target}"', *facts, ""]), encoding="utf-8")
        options = ["-V2", "-WX", "-INPUTCHARSET", "UTF8", f"-DCONTENTS={contents}"]
        if subprocess.run([compiler, *options, HERE / script], stdout=sys.stderr).returncode:
            target.unlink(missing_ok=True)
            sys.exit(f"NSIS could not make {target}.")
