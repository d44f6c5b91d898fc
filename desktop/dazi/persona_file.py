"""Save a persona, keeping the comments and layout of a file that was written by hand."""

import tomllib
from collections.abc import MutableMapping, MutableSequence
from contextlib import suppress
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from dazi.files import key_as_written, write_atomically
from dazi.persona import Persona, read_persona


def write_persona(persona: Persona, path: Path, afresh: bool = False) -> None:
    """Only what differs is rewritten, and a file that is not understood is left as it is.
    `afresh` replaces the file whatever it holds."""
    text = _edited("", {}, persona)
    if path.exists() and not afresh:
        before = _plain(read_persona(path))
        # tomlkit trips over some dotted keys. The values then outrank the layout.
        with suppress(ValueError, LookupError, TOMLKitError):
            edited = _edited(path.read_text(encoding="utf-8-sig"), before, persona)
            saved = Persona.model_validate(tomllib.loads(edited))
            is_right = saved.model_copy(update={"learnt": persona.learnt}) == persona
            text = edited if is_right else text
    write_atomically(path, text)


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
