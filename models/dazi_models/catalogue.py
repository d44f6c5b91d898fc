"""Which model fills each role."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

from dazi_models import ModelError

Role = Literal["recogniser", "generator", "voice", "encoder", "gate"]
Language = Literal["en", "zh"]

WEIGHTS = Path(__file__).parent / "weights"
CHOOSABLE_ROLES: tuple[Role, ...] = ("recogniser", "generator", "voice")

_HUB_ID = re.compile(r"\w[\w.-]*(/\w[\w.-]*)+", re.ASCII)
_PIPER_ID = re.compile(r"(([a-z]{2,3})_[A-Z]{2})-(\w+)-(x_low|low|medium|high)")


@dataclass(frozen=True)
class Model:
    name: str
    role: Role
    source: str
    """A local path, or a hub id that may go on into a folder of the repository."""
    revision: str | None = None
    adapter: str | None = None
    tier: str = "small"
    languages: tuple[Language, ...] = ("en", "zh")
    licence: str = ""
    converted: str = ""
    """The hub id of a copy in the runtime's format, for an installation that cannot convert."""
    converted_for_cuda: str = ""

    @property
    def is_local(self) -> bool:
        return Path(self.source).is_absolute()


@cache
def catalogue() -> dict[str, Model]:
    entries = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    for entry in entries.values():
        entry["languages"] = tuple(entry.get("languages", Model.languages))
    return {name: Model(name, **entry) for name, entry in entries.items()}


def small_tier() -> list[Model]:
    return [model for model in catalogue().values() if model.tier == "small"]


def first_for(role: Role, language: Language) -> Model:
    """The smallest catalogue model that does this job in this language."""
    return next(m for m in catalogue().values() if m.role == role and language in m.languages)


def resolve(role: Role, choice: str) -> Model:
    """Read a user's choice: a catalogue name, a local path, a Piper voice id or a hub id."""
    for model in catalogue().values():
        if choice.casefold() in (model.name.casefold(), model.source.casefold()):
            if model.role != role:
                raise ModelError(f"{choice} is a {model.role} model, not a {role}.")
            return model
    if (path := Path(choice).expanduser()).exists():
        return Model(path.resolve().name, role, str(path.resolve()))
    if role == "voice" and (voice := _PIPER_ID.fullmatch(choice)):
        locale, family, speaker, quality = voice.groups()
        return Model(choice, role, f"rhasspy/piper-voices/{family}/{locale}/{speaker}/{quality}")
    if _HUB_ID.fullmatch(choice):
        return Model(choice, role, choice)
    raise ModelError(f"{choice} is not a catalogue name, a hub id (owner/name) or a folder.")
