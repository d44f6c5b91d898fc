"""Gather the licences of what the bundle holds into one file."""

import platform
import re
import sys
import sysconfig
from collections.abc import Iterable
from importlib.metadata import Distribution, PackagePath, distribution, distributions
from pathlib import Path

from dazi_models.catalogue import small_tier

_LICENCE_FILE = re.compile(r"(?i)^(licen[cs]e|copying|notice|thirdpartynotices)(?!.*\.pyc?$)")
_RULE = "=" * 100


def write(sources: Iterable[str], folder: Path) -> list[Path]:
    """`sources` are the bundled files, which tell the packages that are really there."""
    bundled = set(map(Path, sources))
    own = {file.name: _read(file) for file in _licence_files(distribution("dazi"))}
    packages = {
        package.name.casefold(): package
        for package in distributions()
        if package.name != "dazi"
        and any(Path(file.locate()) in bundled for file in package.files or ())
    }
    models = (f"{model.name}: {model.source} ({model.licence})" for model in small_tier())
    licence = own.pop("LICENSE")
    sections = [
        own.pop("THIRD-PARTY.md"),
        "\n".join(["The bundled models, by their ids on the Hugging Face hub:", "", *models]),
        *own.values(),
        f"Python {platform.python_version()}\n\n{_pythons_licence()}",
        *(_section(packages[name]) for name in sorted(packages)),
    ]
    papers = {"LICENSE.txt": licence, "NOTICES.txt": f"\n\n{_RULE}\n".join(sections)}
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in papers.items():
        (folder / name).write_text(text, encoding="utf-8")
    return [folder / name for name in papers]


def _section(package: Distribution) -> str:
    about = package.metadata.get_all
    kinds = [line.rpartition(" :: ")[2] for line in about("Classifier", []) if "License" in line]
    texts = [f"--- {file}\n{_read(file)}" for file in _licence_files(package)]
    return "\n".join(
        [
            f"{package.name} {package.version}",
            *(about("License-Expression") or kinds or about("License", [])),
            *(f"By {name}" for name in about("Author") or about("Author-email", [])),
            *about("Home-page", []),
            *about("Project-URL", []),
            *("", *texts),
        ]
    )


def _licence_files(package: Distribution) -> list[PackagePath]:
    return [
        file
        for file in package.files or ()
        if _LICENCE_FILE.match(file.name)
        or (file.parts[1:2] == ("licenses",) and file.suffix not in (".py", ".pyc"))
    ]


def _read(file: PackagePath) -> str:
    return file.read_binary().decode(errors="replace").replace("\r\n", "\n")


def _pythons_licence() -> str:
    folder = sys.base_prefix if sys.platform == "win32" else sysconfig.get_path("stdlib")
    return Path(folder, "LICENSE.txt").read_text(encoding="utf-8")
