"""Who the companion, or the host, is."""

import math
import re
import unicodedata
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any

import regex
from pydantic import AfterValidator, BeforeValidator, Field, field_validator, model_validator

from dazi.files import StrictRecord, key_as_written, read_toml
from dazi_assets import PERSONAS
from dazi_models.catalogue import Language
from dazi_models.statements import Statement
from dazi_models.text import main_language

LONGEST_ENTRY = 2000  # characters of a name, a fact, an example, a profile's value or lore
MOST_ALIASES, _MOST_FACTS, _MOST_EXAMPLES, MOST_LORE = 200, 5000, 20_000, 20_000
_LONGEST_STYLE = 20_000
_MOST_PROFILE_VALUES, _DEEPEST_PROFILE = 1000, 8
_MOST_LORE_KEYS, _MOST_PATTERNS = 100_000, 5000  # in all
_READ_FOR_LANGUAGE = 100_000  # characters
_NAMELESS = {"en": "the streamer", "zh": "主播"}
_LANGUAGE_NAMES = {"english": "en", "chinese": "zh", "中文": "zh"}
_KEY_AS_PATTERN = re.compile(r"/(.+)/([a-z]*)")
_MOST_COUNTED_REPEATS = 10_000


def _on_one_line(text: object) -> object:
    return " ".join(unicodedata.normalize("NFC", text).split()) if isinstance(text, str) else text


def _refuse_escapes(place: str) -> str:
    if re.search(r"[\0-\x1f]", place.strip()):
        raise ValueError(r"a backslash was read as an escape. Put a path in single quotes")
    return place.strip()


Text = Annotated[str, Field(min_length=1, max_length=LONGEST_ENTRY), BeforeValidator(_on_one_line)]
Place = Annotated[str, Field(max_length=LONGEST_ENTRY), AfterValidator(_refuse_escapes)]
"""A name or a path. In "D:\\new\\test", TOML finds a new line and a tab."""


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
    aliases: tuple[Text, ...] = Field(default=(), max_length=MOST_ALIASES)
    language: Language = "en"
    style: str = Field(default="", max_length=_LONGEST_STYLE)
    voice: Place = ""
    learnt: Place = ""
    """The folder that `dazi learn` and `dazi tune` fill, relative to the persona's file."""
    facts: tuple[Text, ...] = Field(default=(), max_length=_MOST_FACTS)
    profile: dict[str, Any] = {}  # noqa: RUF012  (pydantic copies defaults)
    examples: tuple[Example, ...] = Field(default=(), max_length=_MOST_EXAMPLES)
    lore: tuple[Lore, ...] = Field(default=(), max_length=MOST_LORE)

    @model_validator(mode="before")
    @classmethod
    def _guess_language(cls, data: Any) -> Any:
        if not isinstance(data, dict) or key_as_written("language", data) in data:
            return data
        told = str(data.get(key_as_written("facts", data)) or list(data.values()))
        return {**data, "language": main_language(told[:_READ_FOR_LANGUAGE])}

    @field_validator("language", mode="before")
    @classmethod
    def _drop_region(cls, value: object) -> str:
        name = re.split("[-_]", str(value).strip().lower())[0]
        return _LANGUAGE_NAMES.get(name, name)

    @field_validator("profile")
    @classmethod
    def _check_profile(cls, profile: dict[str, Any]) -> dict[str, Any]:
        for key in profile:
            if key.lower() in ("facts", "examples", "aliases"):
                raise ValueError(f"{key} belongs above the [profile] line")
        for count, value in enumerate(_values_in(profile), 1):
            if count > _MOST_PROFILE_VALUES:
                raise ValueError(f"more than {_MOST_PROFILE_VALUES:,} values")
            if value is None or len(str(value)) > LONGEST_ENTRY:
                raise ValueError(f"a value is null, or longer than {LONGEST_ENTRY:,} characters")
        return profile

    @field_validator("lore")
    @classmethod
    def _limit_keys(cls, lore: tuple[Lore, ...]) -> tuple[Lore, ...]:
        """Each is looked for in every comment that is answered."""
        keys = [key for entry in lore for key in (*entry.keys, *entry.second_keys)]
        patterns = sum(_KEY_AS_PATTERN.fullmatch(key) is not None for key in keys)
        if len(keys) > _MOST_LORE_KEYS or patterns > _MOST_PATTERNS:
            raise ValueError(f"more than {_MOST_LORE_KEYS:,} keys or {_MOST_PATTERNS:,} patterns")
        return lore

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


def _values_in(value: object, depth: int = 0) -> Iterator[object]:
    if depth > _DEEPEST_PROFILE:
        raise ValueError(f"nested more than {_DEEPEST_PROFILE} deep")
    if not (value and isinstance(value, dict | list)):
        yield from [value] if depth else []
        return
    for inner in value.values() if isinstance(value, dict) else value:
        yield from _values_in(inner, depth + 1)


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
