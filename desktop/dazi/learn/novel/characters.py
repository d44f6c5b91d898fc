"""Who is in a book, and about how much each of them says."""

import difflib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from dazi.errors import DaziError
from dazi.learn.novel.book import Book
from dazi.learn.novel.chinese_names import chinese_names
from dazi.learn.novel.english_names import english_names
from dazi_models.speakers import Mentions
from dazi_models.text import words


@dataclass(frozen=True)
class Character:
    name: str
    aliases: tuple[str, ...] = ()
    lines: int = 0
    """An estimate, by rule alone."""

    @property
    def names(self) -> tuple[str, ...]:
        return (self.name, *self.aliases)

    def has_title(self, titles: str) -> bool:
        """Whether any of their names opens with one of these, given as "Mr|Sir"."""
        return any(name.split()[0].rstrip(".") in titles.split("|") for name in self.names)


def characters_in(book: Book) -> list[Character]:
    """Those who say most come first. This needs no model."""
    find = chinese_names if book.language == "zh" else english_names
    cast = {name: tuple(aliases) for name, *aliases in find(book.paragraphs)}
    mentions, counts = Mentions(cast), Counter[str | None]()
    last: str | None = None
    before_last = last
    for paragraph in book.paragraphs:
        named = (name for line in paragraph if not line.is_quote for *_, name in mentions(line))
        if any(line.is_quote for line in paragraph):
            before_last, last = last, next(named, before_last)  # Two people take turns.
            counts[last] += 1
        elif (name := next(named, last)) != last:
            before_last = name
    found = [Character(name, aliases, counts[name]) for name, aliases in cast.items()]
    return sorted(found, key=lambda character: -character.lines)


def character_called(
    book: Book, name: str, add: Sequence[str] = (), remove: Sequence[str] = ()
) -> Character:
    """By any of their names, in any letter case, and with corrections to their aliases. An alias
    that was taken for another person brings that person's names along."""
    everyone = characters_in(book)
    given = [" ".join(one.split()) for one in (name, *add) if words(one)]
    asked = [words(one) for one in given]
    same = [one for one in everyone if any(words(alias) in asked for alias in one.names)]
    same = same or [one for one in everyone if _is_short_for(one, name)][:1]
    unwanted = [words(one) for one in remove]
    spelt = {tuple(words(alias)): alias for one in same for alias in one.names}
    names = [
        *(spelt.get(tuple(words(one)), one) for one in given),
        *(n for one in same for n in one.names),
    ]
    first, *aliases = dict.fromkeys(names or [name])
    character = Character(first, tuple(one for one in aliases if words(one) not in unwanted))

    mentions = Mentions({first: character.aliases})
    if not any(any(mentions(line)) for paragraph in book.paragraphs for line in paragraph):
        likely = difflib.get_close_matches(name, [n for one in everyone for n in one.names], 1)
        hint = f"Did you mean {likely[0]}?" if likely else "Without --character, all are listed."
        raise DaziError(f"{book.path}: nobody in it is called {name}. {hint}")
    return replace(character, lines=sum(one.lines for one in same))


def cast_of(*people: Character) -> dict[str, tuple[str, ...]]:
    return {one.name: one.aliases for one in people}


def others_than(book: Book, character: Character) -> list[Character]:
    """Everyone else, without any name that is the character's own."""
    return [
        Character(left[0], tuple(left[1:]), other.lines)
        for other in characters_in(book)
        if (left := [name for name in other.names if name not in character.names])
    ]


def _is_short_for(character: Character, name: str) -> bool:
    """The user may know a surname that the book never gives."""
    return words(character.name) == words(name)[:1]
