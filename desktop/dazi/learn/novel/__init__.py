"""A character of a novel to a persona that talks like them."""

from dazi.learn.novel.book import BOOK_SUFFIXES, Book, read_book
from dazi.learn.novel.characters import Character, character_called, characters_in
from dazi.learn.novel.portrait import persona_from

__all__ = [
    "BOOK_SUFFIXES",
    "Book",
    "Character",
    "character_called",
    "characters_in",
    "persona_from",
    "read_book",
]
