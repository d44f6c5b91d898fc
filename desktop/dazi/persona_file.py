"""Save a persona, keeping the comments and layout of a file that was written by hand."""

from collections.abc import MutableMapping, MutableSequence
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

import tomlkit

from dazi.files import key_as_written, write_atomically
from dazi.persona import Persona, read_persona


def write_persona(persona: Persona, path: Path) -> None:
    """Only what differs is rewritten. A file that is not understood is never overwritten."""
    document, before = tomlkit.document(), {}
    if path.exists():
        before = _plain(read_persona(path))
        document = tomlkit.parse(path.read_text(encoding="utf-8-sig"))
    for key, value in _plain(persona).items():
        written = key_as_written(key, document)
        if value == before.get(key) and key != "language":
            continue
        if value or value is False:
            _update(document, written, value)
        elif written in document:
            del document[written]
    write_atomically(path, tomlkit.dumps(document))


def _plain(persona: Persona) -> dict[str, Any]:
    return persona.model_dump(mode="json") | {"profile": persona.profile}


def _update(parent: Any, key: str | int, value: Any) -> None:
    old = parent[key] if isinstance(key, int) else parent.get(key)
    if isinstance(old, MutableMapping) and isinstance(value, dict):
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
    matcher = SequenceMatcher(None, [*map(repr, old.unwrap())], [*map(repr, new)], autojunk=False)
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
