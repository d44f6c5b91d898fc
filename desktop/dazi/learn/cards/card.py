"""The fields of a character card that Dazi reads. Any others are passed over."""

import re
import unicodedata
from pathlib import Path
from typing import Annotated, Any

from pydantic import AliasChoices, BeforeValidator, Field, field_validator

from dazi.errors import DaziError
from dazi.files import Record, checked, key_as_written
from dazi.learn.cards.container import unpack
from dazi.persona import MOST_LORE


def _as_text(value: object) -> object:
    if isinstance(value, list) and all(isinstance(line, str) for line in value):
        value = "\n".join(value)
    if isinstance(value, str):
        return "\n".join(unicodedata.normalize("NFC", value).splitlines())
    return value


def _as_list(value: object) -> object:
    if isinstance(value, dict):
        return list(value.values())
    return [one for one in value if one is not None] if isinstance(value, list | tuple) else [value]


def _as_keys(value: object) -> object:
    return re.split("[,，]", value) if isinstance(value, str) else _as_list(value)


Prose = Annotated[str, BeforeValidator(_as_text)]
Keys = Annotated[tuple[Prose, ...], BeforeValidator(_as_keys)]


def _also(*names: str, default: Any = "") -> Any:
    """A field that older programs wrote under another name."""
    return Field(default, validation_alias=AliasChoices(*names))


class Entry(Record):
    content: Prose = ""
    keys: Keys = _also("keys", "key", default=())
    secondary_keys: Keys = _also("secondary_keys", "keysecondary", default=())
    enabled: bool = True
    constant: bool = False
    selective: bool = False
    case_sensitive: bool = False
    use_regex: bool = False
    priority: float = 0
    insertion_order: float = 0
    extensions: Any = None

    @property
    def needs_a_second_key(self) -> bool:
        """In SillyTavern's logics 1 and 2, the second keys rule the entry out."""
        logic = self.extensions.get("selectiveLogic") if isinstance(self.extensions, dict) else 0
        return self.selective and logic not in (1, 2, "1", "2")


class Lorebook(Record):
    entries: Annotated[
        tuple[Entry, ...], Field(max_length=MOST_LORE), BeforeValidator(_as_list)
    ] = ()


class Card(Record):
    name: Prose = _also("name", "char_name")
    nickname: Prose = ""
    description: Prose = _also("description", "char_persona")
    personality: Prose = ""
    scenario: Prose = _also("scenario", "world_scenario")
    first_mes: Prose = _also("first_mes", "char_greeting")
    mes_example: Prose = _also("mes_example", "example_dialogue")
    alternate_greetings: Annotated[tuple[Prose, ...], BeforeValidator(_as_list)] = ()
    system_prompt: Prose = ""
    post_history_instructions: Prose = ""
    character_book: Lorebook = Lorebook()
    extensions: Any = None

    @field_validator("character_book", mode="before")
    @classmethod
    def _allow_bare_entries(cls, book: object) -> object:
        return book if isinstance(book, dict) else {"entries": book or []}


def open_card(path: Path) -> Card:
    data = unpack(path)
    if isinstance(data, dict):
        inner = data.get(key_as_written("data", data))
        data = inner if isinstance(inner, dict) else data
    card = checked(data, Card, str(path))
    if not card.model_fields_set:
        raise DaziError(f"{path}: not a character card: it has no name and no description.")
    return card
