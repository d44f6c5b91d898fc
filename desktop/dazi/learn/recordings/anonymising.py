"""Viewers as `anon1`, `anon2`..., as authors and wherever a text names them."""

import sqlite3
from collections.abc import Iterable, Iterator

import regex

from dazi.gate.links import LINK
from dazi.learn.recordings.pairs import Pair
from dazi.memory.privacy import looks_private
from dazi.names import Names, name_parts
from dazi_models.phrase import word_rarity
from dazi_models.text import WORD, fold, language_of, words

STAND_IN = regex.compile(r"anon\d+")
_MENTION = regex.compile(r"@([\w-]+)")
_MOST_WORDS_IN_A_NAME = 12
_RARE_FROM = 0.62  # A word below this is seldom meant as a name, whoever has taken it for one.
_SHORTEST = {"en": 4, "zh": 3}


class Anonymiser:
    """The numbers follow the order of first mention, so they say nothing of the names."""

    def __init__(self, db: sqlite3.Connection, authors: Iterable[str], streamer: str) -> None:
        self._db = db
        self._streamer = _letters(streamer)
        db.execute("CREATE TEMP TABLE spellings (letters TEXT PRIMARY KEY, name TEXT, plain INT)")
        db.execute("CREATE TEMP TABLE numbers (number INTEGER PRIMARY KEY, name TEXT UNIQUE)")
        for author in authors:
            spellings = _spellings(author) - {self._streamer}
            is_one_word = author.isalpha() and len(words(" ".join(name_parts(author)))) == 1
            rows = [(letters, fold(author), is_one_word) for letters in spellings]
            db.executemany("INSERT OR IGNORE INTO spellings VALUES (?, ?, ?)", rows)

    def pair(self, pair: Pair) -> Pair:
        """Comments that were passed over go if they look private."""
        author = self._stand_in(pair.author or pair.author_id) if pair.author_id else ""
        shown = (text for text in pair.candidates if not looks_private(text))
        changes = {
            "author": author,
            "author_id": author,
            "comment": self.text(pair.comment, pair.author),
            "reply": self.text(pair.reply, pair.author),
            "candidates": tuple(map(self.text, shown)),
        }
        return pair.model_copy(update=changes)

    def text(self, text: str, author: str = "") -> str:
        """The `author` of the comment is also known by a part of their name, or by its sound."""
        text = LINK.sub("[link]", text)
        text = _MENTION.sub(self._mentioned, text)
        text = self._without_known_names(text)
        if _spoken_names(author).are_in(text):
            return _spoken_names(author).replace(text, self._stand_in(author))
        return text

    def names_a_viewer(self, text: str, author: str) -> bool:
        """A name of one word, other than the author's, is more likely a pet's or a town's."""
        return (
            _MENTION.search(text) is not None
            or _spoken_names(author).are_in(text)
            or not all(is_one_word for *_, is_one_word in self._known_names(text))
        )

    def _mentioned(self, mention: regex.Match[str]) -> str:
        is_streamer = _letters(mention[1]) == self._streamer
        return mention[0] if is_streamer else f"@{self._stand_in(mention[1])}"

    def _without_known_names(self, text: str) -> str:
        pieces, done = [], 0
        for start, end, name, _ in self._known_names(text):
            pieces += [text[done:start], self._stand_in(name)]
            done = end
        return "".join([*pieces, text[done:]])

    def _known_names(self, text: str) -> Iterator[tuple[int, int, str, bool]]:
        """The longest at each place. It may be written with spaces, as it would be said."""
        tokens, done = [*WORD.finditer(text)], 0
        letters = [fold(token[0]) for token in tokens]
        for first, token in enumerate(tokens):
            if token.start() < done or STAND_IN.fullmatch(token[0]):
                continue
            ends = range(first + 1, min(first + _MOST_WORDS_IN_A_NAME, len(tokens)) + 1)
            runs = {"".join(letters[first:end]): end for end in ends}
            query = f"SELECT * FROM spellings WHERE letters IN ({'?,' * len(runs)} '')"
            if found := self._db.execute(query, [*runs]).fetchall():
                spelling, name, is_one_word = max(found, key=lambda row: len(row[0]))
                done = tokens[runs[spelling] - 1].end()
                yield token.start(), done, name, is_one_word

    def _stand_in(self, name: str) -> str:
        self._db.execute("INSERT OR IGNORE INTO numbers (name) VALUES (?)", [fold(name)])
        query = "SELECT number FROM numbers WHERE name = ?"
        return f"anon{self._db.execute(query, [fold(name)]).fetchone()[0]}"


def without_the_call(reply: str, author: str) -> str:
    """Drop the "Sam," before a reply, or the ", Sam" after it."""
    return _spoken_names(author).without_call(reply)


def _spoken_names(author: str) -> Names:
    parts = name_parts(author)
    whole = [" ".join(parts), "".join(parts)] if len(parts) > 1 else []
    rare = [part for part in parts if len(part) >= _SHORTEST[language_of(part)] - 1]
    return Names([*whole, *filter(_is_rare, rare)])


def _spellings(author: str) -> set[str]:
    """As it is written, and without its digits and decoration."""
    parts = name_parts(author)
    return {
        letters
        for letters in (_letters(author), _letters("".join(parts)))
        if len(letters) >= _SHORTEST[language_of(letters)] and not letters.isdecimal()
        if _is_rare(letters)
    }


def _is_rare(name: str) -> bool:
    return language_of(name) == "zh" or word_rarity(name.lower()) >= _RARE_FROM


def _letters(name: str) -> str:
    return "".join(words(name))
