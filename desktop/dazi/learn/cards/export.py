"""A persona as a character card."""

from pathlib import Path
from typing import Any

from pydantic import ValidationError

from dazi.errors import DaziError
from dazi.files import write_atomically
from dazi.learn.cards.card import Card
from dazi.learn.cards.container import CARD_SUFFIXES, pack
from dazi.persona import Persona, key_pattern, profile_statements
from dazi_models.text import join, words

_GREETINGS = (["hello"], ["hi"], ["你", "好"])
_LOCAL = {"voice", "learnt"}  # These name files, so a card neither shows nor sets them.
_OWN_EXTENSION = "dazi"


def write_card(persona: Persona, path: Path, picture: Path | None = None) -> None:
    """The path's ending chooses the kind of file. `picture` is the face of a PNG card."""
    suffix = path.suffix.lower()
    if suffix not in CARD_SUFFIXES:
        raise DaziError(f"{path}: a card's name must end in {', '.join(CARD_SUFFIXES)}.")
    if picture and suffix != ".png":
        raise DaziError(f"{path}: only a PNG card takes a picture.")
    whole = persona.model_dump(mode="json", exclude=_LOCAL)
    fields = _fields(persona) | {"extensions": {_OWN_EXTENSION: whole}}
    write_atomically(path, pack(fields, suffix, picture))


def exported_persona(card: Card) -> Persona | None:
    """The persona that a card was made from, unless the card has been edited since."""
    try:
        persona = Persona.model_validate(card.extensions[_OWN_EXTENSION])
    except (TypeError, KeyError, ValidationError, RecursionError):
        return None
    unedited = Card.model_validate(_fields(persona) | {"extensions": card.extensions})
    return persona.model_copy(update=dict.fromkeys(_LOCAL, "")) if unedited == card else None


def _fields(persona: Persona) -> dict[str, Any]:
    greetings = [one.reply for one in persona.examples if words(one.comment) in _GREETINGS]
    profile = map(str, profile_statements(persona.profile))
    examples = (
        f"<START>\n{{{{user}}}}: {one.comment}\n{{{{char}}}}: {one.reply}"
        for one in persona.examples
    )
    entries = [
        {
            "keys": lore.keys,
            "secondary_keys": lore.second_keys,
            "content": lore.text,
            "enabled": True,
            "constant": not lore.keys,
            "selective": bool(lore.second_keys),
            "case_sensitive": lore.case_sensitive,
            "use_regex": any(map(key_pattern, lore.keys)),
            "insertion_order": order,
            "extensions": {},
        }
        for order, lore in enumerate(persona.lore)
    ]
    return {
        "name": persona.name,
        "description": "\n".join([*profile, join(persona.facts)]).strip(),
        "personality": persona.style,
        "first_mes": greetings[0] if greetings else "",
        "alternate_greetings": greetings[1:],
        "mes_example": "\n".join(examples),
        **({"character_book": {"entries": entries, "extensions": {}}} if entries else {}),
        **dict.fromkeys(["scenario", "system_prompt", "post_history_instructions"], ""),
        **dict.fromkeys(["creator", "creator_notes", "character_version"], ""),
        "tags": [],
        "group_only_greetings": [],
    }
