"""Who says what in a book, a paragraph at a time."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

import regex

from dazi.gate.speakable import ends_sentence
from dazi.learn.novel.book import Book
from dazi_models.speakers import Cast, Line, SpeakerModel
from dazi_models.text import join

_SURE_FROM = 0.9
_OPEN_END = regex.compile(r"[,;:，；：]$")


@dataclass(frozen=True)
class Turn:
    paragraph: int
    text: str
    speaker: str | None
    chance: float


def turns_in(book: Book, cast: Cast, progress: Callable[[int, int], None]) -> Iterator[Turn]:
    lines = [line for paragraph in book.paragraphs for line in paragraph]
    numbers = [number for number, paragraph in enumerate(book.paragraphs) for _ in paragraph]
    found = SpeakerModel().attribute(lines, cast)
    for paragraph, inside in groupby(found, lambda quote: numbers[quote[0]]):
        progress(paragraph, len(book.paragraphs))
        quotes = [(_closed(lines, place), chances) for place, chances in inside]
        # A paragraph is one person's, unless the model is sure of two.
        sure = {name for _, chances in quotes for name in chances if chances[name] >= _SURE_FROM}
        for group in [quotes] if len(sure) < 2 else [[quote] for quote in quotes]:
            yield _turn(paragraph, group)


def _turn(paragraph: int, quotes: Sequence[tuple[str, Mapping[str, float]]]) -> Turn:
    total: dict[str, float] = defaultdict(float)
    for _, chances in quotes:
        for name, chance in chances.items():
            total[name] += chance / len(quotes)
    speaker = max(total, key=total.__getitem__, default=None)
    return Turn(paragraph, join(text for text, _ in quotes), speaker, total[speaker or ""])


def _closed(lines: Sequence[Line], place: int) -> str:
    """The comma before "she said" is a full stop, unless the sentence goes on after that."""
    if place + 1 < len(lines) and not ends_sentence(lines[place + 1].text):
        return lines[place].text
    return _OPEN_END.sub(lambda mark: "." if mark[0].isascii() else "。", lines[place].text)
