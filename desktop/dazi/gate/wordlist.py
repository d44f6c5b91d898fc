"""The user's own words, found however they are disguised."""

import unicodedata
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

import regex

from dazi_models.text import language_of, words

_STAND_INS = {
    "a": "4@", "b": "8", "e": "3€", "g": "96", "i": "1!|l", "l": "1!|i",
    "o": "0", "s": "5$", "t": "7+", "u": "v", "z": "2",
}  # fmt: skip
_SHORTEST_INSIDE_A_NAME = 4


class WordList:
    def __init__(self, entries: Sequence[str]) -> None:
        self._entries = [_Entry(entry) for entry in entries]

    def find(self, text: str, is_name: bool = False) -> str | None:
        """The entry that the text holds. Names run words together, so there any part counts."""
        if not self._entries:
            return None
        letters, sounds = _skeleton(text), _sounds(text)
        for entry in self._entries:
            pattern = entry.in_name if is_name else entry.in_text
            if pattern.search(letters) or (entry.sounds and entry.sounds.search(sounds)):
                return entry.text
        return None


class _Entry:
    def __init__(self, text: str) -> None:
        self.text = text
        letters = [letter for letter in _skeleton(text) if letter.isalnum()] or list(
            _skeleton(text)
        )
        # Each letter or a stand-in, stretched or not, with any spaces and marks in between.
        body = r"[\W_]{0,4}".join(
            f"[{regex.escape(letter + _STAND_INS.get(letter, ''))}]{{1,12}}" for letter in letters
        )
        chinese = language_of(text) == "zh"
        whole = body if chinese else rf"(?<![a-z]){body}(?:e?s)?(?![a-z])"
        self.in_text = regex.compile(whole)
        self.in_name = regex.compile(body if len(letters) >= _SHORTEST_INSIDE_A_NAME else whole)
        # One syllable, or a very short word, sounds like too many harmless ones.
        sounds = _sounds(text).replace(" ", "") if len(letters) >= (2 if chinese else 4) else ""
        spaced = " ?".join(map(regex.escape, sounds))
        self.sounds = regex.compile(rf"(?<!\S){spaced}(?!\S)") if sounds else None
        if chinese and sounds:  # Typed in pinyin.
            self.in_text = self.in_name = regex.compile(rf"{body}|(?<![a-z]){spaced}(?![a-z])")


def _skeleton(text: str) -> str:
    return "".join(map(_plain_letter, unicodedata.normalize("NFKD", text)))


@lru_cache(maxsize=8192)
def _plain_letter(character: str) -> str:
    """The Latin letter that this one looks like. Accents and invisible characters go."""
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return ""
    if character.isascii() or language_of(character) == "zh":
        return character.lower()
    from anyascii import anyascii
    from confusable_homoglyphs.confusables import confusables_data

    for form in (character, character.upper()):
        for twin in confusables_data.get(form, ()):
            if len(twin["c"]) == 1 and twin["c"].isascii() and twin["c"].isalpha():
                return str(twin["c"]).lower()
    return anyascii(character).lower() if character.isalpha() else character


def _sounds(text: str) -> str:
    return " ".join(map(_sound, words(text)))


@lru_cache(maxsize=50_000)
def _sound(word: str) -> str:
    """Pinyin for a Chinese character; for other words, what the English voice would say."""
    if language_of(word) == "zh":
        from pypinyin import lazy_pinyin

        return lazy_pinyin(word)[0]
    sentences = _english_voice().phonemize(word[:40])
    return regex.sub(r"[ˈˌː\s]", "", "".join(map("".join, sentences)))


@cache
def _english_voice() -> Any:
    from dazi_models.synthesiser import phonemiser

    return phonemiser("en-us")
