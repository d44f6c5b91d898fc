"""The personas that the window offers: the bundled ones, and the user's own."""

import itertools
from pathlib import Path

from pathvalidate import sanitize_filename

from dazi.settings import data_folder
from dazi_assets import DEFAULT_PERSONA, PERSONAS

_TITLES = {"tangyuan": "汤圆"}


def choices() -> dict[str, str]:
    """Each as it is written in the settings, with its title."""
    bundled = sorted(PERSONAS.glob("*.toml"), key=lambda file: (file != DEFAULT_PERSONA, file))
    own = sorted([*_folder().glob("[!.]*.[tT][oO][mM][lL]"), *_folder().glob("*/persona.toml")])
    return {choice: title_of(choice) for choice in [*(f.stem for f in bundled), *map(str, own)]}


def title_of(choice: str) -> str:
    file = Path(choice)
    if not file.suffix:
        return _TITLES.get(choice, choice.title())
    return file.parent.name if file.name == "persona.toml" else file.stem


def is_bundled(choice: str) -> bool:
    return choice.isalpha() or Path(choice).parent == PERSONAS


def new_file(name: str) -> Path:
    stems = itertools.chain([_safe(name)], (f"{_safe(name)} {n}" for n in itertools.count(2)))
    return next(file for stem in stems if not (file := _folder() / f"{stem}.toml").exists())


def new_folder(name: str) -> Path:
    return _folder() / _safe(name)


def _safe(name: str) -> str:
    return sanitize_filename(name[:60], platform="universal").strip(". ") or "persona"


def _folder() -> Path:
    return data_folder() / "personas"
