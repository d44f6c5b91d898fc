"""Save a persona, keeping the comments and layout of a file that was written by hand."""

from collections.abc import MutableMapping, MutableSequence
from contextlib import suppress
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from dazi.errors import DaziError
from dazi.files import LONGEST_TEXT, key_as_written, parse_toml, read_text, write_atomically
from dazi.persona import Persona, read_persona


def write_persona(persona: Persona, path: Path, afresh: bool = False) -> None:
    """Only what differs is rewritten, and a file that is not understood is left as it is.
    `afresh` replaces the file whatever it holds."""
    edited = _edited_file(path, persona) if path.exists() and not afresh else ""
    write_atomically(path, edited or persona_text(persona, path))


def persona_text(persona: Persona, path: Path) -> str:
    """Of a new file. What could not be opened again is refused."""
    text, where = _edited("", {}, persona), f"{path}: not saved"
    if len(text) > LONGEST_TEXT:
        raise DaziError(f"{where}: longer than {LONGEST_TEXT:,} characters.")
    parse_toml(text, Persona, where)
    return text


def _edited_file(path: Path, persona: Persona) -> str:
    """Empty where tomlkit trips, as over some dotted keys. The values outrank the layout."""
    before = _plain(read_persona(path))
    with suppress(DaziError, ValueError, LookupError, TOMLKitError):
        edited = _edited(read_text(path), before, persona)
        saved = parse_toml(edited, Persona, "").model_copy(update={"learnt": persona.learnt})
        if saved == persona and len(edited) <= LONGEST_TEXT:
            return edited
    return ""


def _edited(text: str, before: dict[str, Any], persona: Persona) -> str:
    document = tomlkit.parse(text)
    for key, value in _plain(persona).items():
        written = key_as_written(key, document)
        if value == before.get(key) and key != "language":  # A guess would follow the facts.
            continue
        if value:
            _update(document, written, value)
        elif written in document:
            del document[written]
    return tomlkit.dumps(document)


def _plain(persona: Persona) -> dict[str, Any]:
    lore = [entry.model_dump(mode="json", exclude_defaults=True) for entry in persona.lore]
    return persona.model_dump(mode="json") | {"profile": persona.profile, "lore": lore}


def _update(parent: Any, key: str | int, value: Any) -> None:
    old = parent[key] if isinstance(key, int) else parent.get(key)
    if isinstance(old, MutableMapping) and isinstance(value, dict):
        if isinstance(key, int):  # An example's keys may be in any letter case.
            value = {key_as_written(name, old): inner for name, inner in value.items()}
        for gone in old.keys() - value.keys():
            del old[gone]
        for name, inner in value.items():
            _update(old, name, inner)
    elif isinstance(old, MutableSequence) and isinstance(value, list) and old:
        _update_list(old, value)
    elif old != value:
        parent[key] = item = tomlkit.item(value)
        if isinstance(item, tomlkit.items.Array):
            item.multiline(len(item.as_string()) > 80)


def _update_list(old: Any, new: list[Any]) -> None:
    """An item that stays keeps the comment beside it."""
    before, after = ([repr(_as_read(one)) for one in items] for items in (old.unwrap(), new))
    matcher = SequenceMatcher(None, before, after, autojunk=False)
    for change, start, end, first, last in reversed(matcher.get_opcodes()):
        if change == "equal":
            continue
        paired = min(end - start, last - first)
        for offset in range(paired):
            _update(old, start + offset, new[first + offset])
        for place in reversed(range(start + paired, end)):
            del old[place]
        for offset in range(paired, last - first):
            old.insert(start + offset, new[first + offset])


def _as_read(value: object) -> object:
    if isinstance(value, dict):
        return sorted((key.lower(), _as_read(inner)) for key, inner in value.items())
    return " ".join(value.split()) if isinstance(value, str) else value
