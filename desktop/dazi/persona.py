"""Who the companion, or the host, is."""

import math
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any

import regex
from pydantic import AfterValidator, StringConstraints, field_validator, model_validator

from dazi.files import StrictRecord, read_toml
from dazi_assets import PERSONAS
from dazi_models.catalogue import Language
from dazi_models.statements import Statement
from dazi_models.text import main_language

Text = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=2000),
    AfterValidator(lambda text: " ".join(text.split())),
]

_NAMELESS = {"en": "the streamer", "zh": "主播"}
_LANGUAGE_NAMES = {"english": "en", "chinese": "zh", "中文": "zh"}
_KEY_AS_PATTERN = re.compile(r"/(.+)/([a-z]*)")
_MOST_COUNTED_REPEATS = 10_000


class Example(StrictRecord):
    comment: Text
    reply: Text


class Lore(StrictRecord):
    """Background that is looked up when a comment calls for it."""

    text: Text
    keys: tuple[Text, ...] = ()
    """One must be in the comment. With none, the text is always at hand."""
    second_keys: tuple[Text, ...] = ()
    """If there are any, one of these must be in it too."""
    case_sensitive: bool = False

    @field_validator("keys", "second_keys")
    @classmethod
    def _refuse_bad_patterns(cls, keys: tuple[str, ...]) -> tuple[str, ...]:
        for key in keys:
            key_pattern(key)
        return keys


class Persona(StrictRecord):
    name: Text
    aliases: tuple[Text, ...] = ()
    language: Language = "en"
    style: str = ""
    voice: str = ""
    learnt: str = ""
    """The folder that `dazi learn` and `dazi tune` fill, relative to the persona's file."""
    facts: tuple[Text, ...] = ()
    profile: dict[str, Any] = {}  # noqa: RUF012  (pydantic copies defaults)
    examples: tuple[Example, ...] = ()
    lore: tuple[Lore, ...] = ()

    @model_validator(mode="before")
    @classmethod
    def _guess_language(cls, data: Any) -> Any:
        if not isinstance(data, dict) or "language" in map(str.lower, data):
            return data
        facts = next((value for key, value in data.items() if key.lower() == "facts"), None)
        return {**data, "language": main_language(str(facts or list(data.values())))}

    @field_validator("language", mode="before")
    @classmethod
    def _drop_region(cls, value: object) -> str:
        name = re.split("[-_]", str(value).strip().lower())[0]
        return _LANGUAGE_NAMES.get(name, name)

    @field_validator("profile")
    @classmethod
    def _refuse_misplaced_keys(cls, profile: dict[str, Any]) -> dict[str, Any]:
        for key in profile:
            if key.lower() in ("facts", "examples", "aliases"):
                raise ValueError(f"{key} belongs above the [profile] line")
        return profile

    @property
    def names(self) -> tuple[str, ...]:
        return (self.name, *self.aliases)

    def statements(self) -> list[Statement]:
        return [
            *([] if self.name in _NAMELESS.values() else [Statement("profile", self.name, "name")]),
            *profile_statements(self.profile),
            *(Statement("fact", fact) for fact in self.facts),
        ]


def profile_statements(profile: Mapping[str, Any], parent: str = "") -> Iterator[Statement]:
    for key, value in profile.items():
        name = f"{parent} {key}".strip()
        if isinstance(value, dict):
            yield from profile_statements(value, name)
            continue
        text = ", ".join(map(str, value)) if isinstance(value, list) else str(value)
        if text.strip() and value is not None:
            yield Statement("profile", text.strip(), name)


def key_pattern(key: str) -> regex.Pattern[str] | None:
    """The regular expression of a lore key that is written as /pattern/flags."""
    if not (written := _KEY_AS_PATTERN.fullmatch(key)):
        return None
    # Counted repeats are unrolled, so nested ones would fill the memory.
    counts = re.findall(r"\{\s*(\d+)", written[1])
    if math.prod(int(count) or 1 for count in counts) > _MOST_COUNTED_REPEATS:
        raise ValueError(f"{key} repeats too often")
    try:
        return regex.compile(written[1], regex.I if "i" in written[2] else 0)
    except (regex.error, RecursionError) as error:
        raise ValueError(f"{key} is not a valid pattern") from error


def unknown_host(language: Language) -> Persona:
    """Stands for a streamer who has no persona file. It claims nothing about them."""
    return Persona(name=_NAMELESS[language], language=language)


def read_persona(path: Path) -> Persona:
    """A bundled persona may be given by its name alone."""
    bundled = PERSONAS / f"{str(path).lower()}.toml"
    is_bundled = str(path).isalpha() and not path.exists() and bundled.exists()
    persona = read_toml(bundled if is_bundled else path, Persona)
    learnt = persona.learnt and str(path.absolute().parent / persona.learnt)
    return persona.model_copy(update={"learnt": learnt})
