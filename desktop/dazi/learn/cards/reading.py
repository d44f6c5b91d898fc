"""A character card as a persona."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from copy import copy
from pathlib import Path
from typing import Any

import regex
from pydantic import ValidationError

from dazi.errors import DaziError
from dazi.files import checked
from dazi.gate.speakable import sentences
from dazi.learn.cards.card import Card, Entry, open_card
from dazi.learn.cards.dialogue import Dialogue
from dazi.learn.cards.export import exported_persona
from dazi.learn.cards.first_person import Reteller
from dazi.learn.cards.macros import expand
from dazi.learn.cards.orders import is_order
from dazi.learn.cards.outline import outline
from dazi.learn.profile import profile_from, settled
from dazi.models import Models
from dazi.persona import LONGEST_ENTRY, Example, Lore, Persona, unknown_host
from dazi_models.catalogue import Language
from dazi_models.text import join, main_language, words

_LONGEST_NAME, _LONGEST_PIECE = 80, 400  # characters
_LONGEST_FIELD, _LONGEST_CARD = 200_000, 4_000_000
_MOST_TOLD, _MOST_LABELS, _MOST_TRAITS, _MOST_EXAMPLES, _MOST_NAMES = 300, 40, 8, 500, 20
_WORDING = {
    "en": {"friend": "friend", "hello": "hello!", "style": "Your manner: {}.", "comma": ", "},
    "zh": {"friend": "朋友", "hello": "你好！", "style": "你的性格：{}。", "comma": "、"},
}
_OF_NAMES = ("nickname", "nicknames", "alias", "aliases", "昵称", "别名", "外号")
_OF_MANNER = ("personality", "persona", "mind", "traits", "speech", "性格", "个性", "说话方式")
_NOT_OF_THE_CHARACTER = regex.compile(
    r"name|character|char|facts|examples|.*(?:system|note|rule|instruction|prompt|scenario|genre"
    r"|tags|setting|format|user).*|姓名|名字|名称|角色|.*(?:规则|指令|系统|注意|格式).*"
)
_TRAIT = regex.compile(r"[\p{Latin}-]{3,20}(?: [\p{Latin}-]{2,20})?|\p{Han}{2,5}")
_BETWEEN_TRAITS = regex.compile(r"\s*(?:[,;+.!，、；。]|\b(?:and|but|yet)\b|但是?|而且?)\s*")
_CLAIM = regex.compile(r"(?:I|My) .{5,200}$|我.{3,70}$")
_DECORATION = regex.compile(r"(?m)^@@.*|[\[\]]")  # V3's decorators, and a prompt's brackets
_SAYS_IS = regex.compile(r"^(?:I am |我(?:的?性格)?(?:很|非常|十分)?)")


def read_card(path: Path, models: Models, name: str = "") -> Persona:
    """`name` replaces the card's own. The models may be of either language."""
    card = open_card(path)
    if (persona := exported_persona(card)) and not _gives_orders(persona):
        return persona.model_copy(update={"name": name.strip() or persona.name})
    names = [" ".join(one.split()) for one in (name, card.name, card.nickname) if one.strip()]
    if not names:
        raise DaziError(f"{path}: name is blank. Give the character one with --name.")
    if max(map(len, names)) > _LONGEST_NAME:
        raise DaziError(f"{path}: name is longer than {_LONGEST_NAME} characters.")
    _check_lengths(card, path)
    reader = _Reader(card, names, name.strip() or card.nickname.strip() or names[0])
    return checked(reader.fields(models), Persona, str(path))


def left_out_of(path: Path) -> list[str]:
    """The card's fields that hold orders for a model, which an import never takes over."""
    card = open_card(path)
    return [one for one in ("system_prompt", "post_history_instructions") if getattr(card, one)]


class _Reader:
    def __init__(self, card: Card, names: list[str], called: str) -> None:
        self._card, self._called = card, called
        self._names = list(dict.fromkeys(names))
        prose = expand(f"{card.description} {card.personality} {card.first_mes}", "", "")
        self._language: Language = main_language(prose if words(prose) else called)
        self._wording = _WORDING[self._language]
        self._dialogue = Dialogue([called, *names], self._wording["friend"])
        self._profile: dict[str, str] = {}
        self._traits: list[str] = []
        self._told: list[str] = []
        self._background: list[str] = []

    def fields(self, models: Models) -> dict[str, Any]:
        card = self._card
        description, more_examples = self._dialogue.split_off(card.description)
        description, personality = self._expanded(description), self._expanded(card.personality)
        self._names += self._first_names(description)
        reteller = Reteller(self._names, f"{description}\n{personality}")
        self._read(description, personality, reteller)
        told = list(dict.fromkeys(self._told))
        models = copy(models)  # It keeps what is loaded.
        models.language = self._language
        # The author vouches for each claim, so none has to convince the extractor.
        claims = [(one, "other") for one in told if _CLAIM.match(one)]
        facts = settled(claims[:_MOST_TOLD], models)
        known = {tuple(words(fact)) for fact in facts}
        background = [
            *(one for one in told if tuple(words(one)) not in known),
            *self._background,
            *map(reteller.where_named, sentences(self._expanded(card.scenario))),
        ]
        traits = self._wording["comma"].join(list(dict.fromkeys(self._traits))[:_MOST_TRAITS])
        entries = sorted(
            card.character_book.entries, key=lambda e: (-e.priority, e.insertion_order)
        )
        name, *aliases = [*dict.fromkeys(self._names)][:_MOST_NAMES]
        return {
            "name": name,
            "aliases": aliases,
            "language": self._language,
            "style": traits and self._wording["style"].format(traits),
            "facts": facts,
            "profile": profile_from(facts) | self._profile,
            "examples": [*dict.fromkeys(self._examples(more_examples))][:_MOST_EXAMPLES],
            "lore": [
                *(Lore(text=text) for text in _passages(background)),
                *(lore for one in entries if one.enabled for lore in self._lore(one, reteller)),
            ],
        }

    def _first_names(self, description: str) -> list[str]:
        return [
            first
            for first, *rest in map(str.split, self._names)
            if rest
            and regex.search(rf"(?<!\w){regex.escape(first)}(?:['’]s| \p{{Ll}})", description)
            and first.lower() not in ("the", "a", "an")
        ]

    def _read(self, description: str, personality: str, reteller: Reteller) -> None:
        pieces = [(key or "personality", text) for key, text in outline(personality)]
        for key, text in (*outline(description), *pieces):
            if len(text) > _LONGEST_PIECE or _NOT_OF_THE_CHARACTER.fullmatch(key):
                continue
            told = reteller.retold(text)
            if is_order(told or text):
                continue
            if key in _OF_MANNER:
                listed = _BETWEEN_TRAITS.split(_SAYS_IS.sub("", told or text).lower())
                self._traits += [t for t in listed if _TRAIT.fullmatch(t) and not is_order(t)]
            if key in _OF_NAMES:
                self._names += regex.findall(r"\w[^,，、/]{0,30}", text.rstrip(".。"))
            elif told:
                self._told.append(told)
            elif key and (key in self._profile or len(self._profile) < _MOST_LABELS):
                self._add_to_profile(key, text.rstrip(".。"))
            else:
                self._background.append(text)

    def _add_to_profile(self, key: str, value: str) -> None:
        joined = self._wording["comma"].join(filter(None, (self._profile.get(key), value)))
        if len(joined) <= _LONGEST_PIECE:
            self._profile[key] = joined

    def _examples(self, more: str) -> Iterator[Example]:
        for text in (self._card.mes_example, more):
            yield from self._dialogue.examples(text)
        for greeting in (self._card.first_mes, *self._card.alternate_greetings[:_MOST_EXAMPLES]):
            if spoken := self._dialogue.spoken(greeting):
                yield Example(comment=self._wording["hello"], reply=spoken)

    def _lore(self, entry: Entry, reteller: Reteller) -> Iterator[Lore]:
        keys = () if entry.constant else self._keys(entry.keys, entry)
        is_selective = keys and entry.needs_a_second_key
        second_keys = self._keys(entry.secondary_keys, entry) if is_selective else ()
        content = _DECORATION.sub("", self._expanded(entry.content))
        lines = map(reteller.where_named, sentences(content))
        for text in _passages(lines) if keys or entry.constant else ():
            with suppress(ValidationError):  # By the specification, a bad pattern never matches.
                yield Lore(
                    text=text,
                    keys=keys,
                    second_keys=second_keys,
                    case_sensitive=entry.case_sensitive,
                )

    def _keys(self, written: Iterable[str], entry: Entry) -> tuple[str, ...]:
        keys = (self._expanded(key).strip() for key in written)
        flags = "" if entry.case_sensitive else "i"
        return tuple(
            f"/{key}/{flags}"
            if entry.use_regex and regex.match(r"(?!/).*[|\\(\[?*^$]", key)
            else key
            for key in keys
            if key
        )

    def _expanded(self, text: str) -> str:
        return expand(text, self._called, unknown_host(self._language).name)


def _check_lengths(card: Card, path: Path) -> None:
    entries = card.character_book.entries
    fields = ("description", "personality", "scenario", "first_mes", "mes_example")
    texts = [
        *((field, getattr(card, field)) for field in fields),
        *(("alternate_greetings", text) for text in card.alternate_greetings),
        *(("character_book", one.content) for one in entries),
        *(("character_book", " ".join(one.keys + one.secondary_keys)) for one in entries),
    ]
    for field, text in texts:
        if len(text) > _LONGEST_FIELD:
            raise DaziError(f"{path}: {field} is longer than {_LONGEST_FIELD:,} characters.")
    if sum(len(text) for _, text in texts) > _LONGEST_CARD:
        raise DaziError(f"{path}: its texts are longer than {_LONGEST_CARD:,} characters in all.")


def _gives_orders(persona: Persona) -> bool:
    texts = [persona.style, *map(str, persona.statements()), *(one.text for one in persona.lore)]
    return any(is_order(line) for text in texts for line in sentences(text))


def _passages(lines: Iterable[str]) -> Iterator[str]:
    """Sentences that give no orders, joined into texts of the length that a persona allows."""
    passage = ""
    for line in lines:
        if len(line) > LONGEST_ENTRY or is_order(line):
            continue
        if len(passage) + len(line) >= LONGEST_ENTRY:
            yield passage
            passage = ""
        passage = join([passage, line])
    if passage:
        yield passage
