"""A TXT or EPUB file as paragraphs of quotations and narration."""

import statistics
import unicodedata
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import regex

from dazi.errors import DaziError
from dazi.files import NotText, read_text
from dazi.learn.novel.epub import paragraphs_of_epub
from dazi.learn.novel.quotes import Splitter
from dazi_models.catalogue import Language
from dazi_models.speakers import Line
from dazi_models.text import join, main_language

BOOK_SUFFIXES = (".txt", ".epub")

_LARGEST_BOOK = 20_000_000  # characters
_LONGEST_PARAGRAPH = 20_000
_WIDEST_WRAP = 100
_GUTENBERG_MARK = regex.compile(r"(?i)\*\*\* ?(?:start|end) of th\w+ project gutenberg")
_ENDS_SENTENCE = regex.compile(r"""[.!?…。！？:："'”’」』»—]\s*$""")
_NOT_TEXT = regex.compile(r"[_\p{Cc}\p{Cf}--\s]", regex.V1)  # Underscores stand for italics.


@dataclass(frozen=True)
class Book:
    path: Path
    language: Language
    paragraphs: tuple[tuple[Line, ...], ...]


def read_book(path: Path, encoding: str = "utf-8") -> Book:
    """`encoding` is that of a TXT file."""
    with path.open("rb") as file:
        opening = file.read(4)
    if opening == b"%PDF":
        raise DaziError(f"{path}: a PDF cannot be read. Save the book as TXT or EPUB.")
    if opening == b"PK\3\4" or zipfile.is_zipfile(path):
        found = paragraphs_of_epub(path)
    else:
        found = list(_paragraphs(_text_of(path, encoding).splitlines()))
    texts = _story([text for one in found if (text := _tidy(one))])
    if any(len(text) > _LONGEST_PARAGRAPH for text in texts):
        raise DaziError(f"{path}: a paragraph is longer than {_LONGEST_PARAGRAPH:,} characters.")
    paragraphs = tuple(map(Splitter(texts), texts))
    if not any(line.is_quote for paragraph in paragraphs for line in paragraph):
        raise DaziError(f"{path}: nobody speaks in it: there is no dialogue in quotation marks.")
    sample = " ".join(text[:200] for text in texts[:: 1 + len(texts) // 500])
    return Book(path, main_language(sample), paragraphs)


def _text_of(path: Path, encoding: str) -> str:
    try:
        return read_text(path, _LARGEST_BOOK, encoding).removeprefix("\ufeff")
    except LookupError as error:
        raise DaziError(f"{path}: {encoding} is not a known encoding.") from error
    except NotText as error:
        raise DaziError(
            f"{path}: not {encoding.upper()} text. Save it as UTF-8, or name its encoding, "
            "such as --encoding gb18030, utf-16 or cp1252."
        ) from error


def _paragraphs(lines: list[str]) -> Iterator[str]:
    """Each line is one, unless the text was wrapped to a fixed width."""
    filled = [line for line in lines if line.strip()]
    widths = [len(line.rstrip()) for line in filled]
    cut_short = sum(not _ENDS_SENTENCE.search(line[-20:]) for line in filled)
    if len(filled) < 2 or 3 * cut_short < len(filled):
        yield from filled
        return
    width = statistics.quantiles(widths, n=10, method="inclusive")[-1]
    if width > _WIDEST_WRAP:
        yield from filled
        return
    blanks = len(lines) - len(filled)
    if all(not (one.strip() and following.strip()) for one, following in pairwise(lines)):
        lines, blanks = filled, 0  # Double spacing marks no paragraphs.
    has_gaps = 30 * blanks > len(filled)
    margin = min(len(line) - len(line.lstrip()) for line in filled)
    paragraph: list[str] = []
    for before, line in zip(["", *lines], lines, strict=False):
        is_last = len(before.rstrip()) < 0.8 * width and _ENDS_SENTENCE.search(before)
        if not line.strip() or (not has_gaps and (is_last or line[margin].isspace())):
            yield _unwrapped(paragraph)
            paragraph = []
        paragraph.append(line.strip())
    yield _unwrapped(paragraph)


def _unwrapped(lines: list[str]) -> str:
    return join("\n".join(lines).replace("-\n", "-").split("\n"))


def _tidy(paragraph: str) -> str:
    text = unicodedata.normalize("NFC", _NOT_TEXT.sub("", paragraph))
    return " ".join(text.replace("--", "—").split())


def _story(paragraphs: list[str]) -> list[str]:
    """Without Project Gutenberg's header and licence."""
    marks = [place for place, text in enumerate(paragraphs) if _GUTENBERG_MARK.search(text)]
    return paragraphs[marks[0] + 1 : marks[1]] if len(marks) == 2 else paragraphs
