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
_SHORTEST_LONG_ENTRY = 4
_GAP = r"(?:[^\w'’，。！？]|_)"


class WordList:
    def __init__(self, entries: Sequence[str], in_disguise: bool = True) -> None:
        """`in_disguise` adds the tricks of someone who evades a list: endings, and other tones."""
        self._entries = [_Entry(entry, in_disguise) for entry in entries]
        self._in_disguise = in_disguise

    def find(self, text: str, is_name: bool = False) -> str | None:
        """The entry that the text holds. Names run words together, so there any part counts."""
        if not self._entries:
            return None
        letters, sounds = _skeleton(text), _sounds(text, not self._in_disguise)
        for entry in self._entries:
            pattern = entry.in_name if is_name else entry.in_text
            if pattern.search(letters) or (entry.sounds and entry.sounds.search(sounds)):
                return entry.text
        return None


class _Entry:
    def __init__(self, text: str, in_disguise: bool) -> None:
        self.text = text
        letters = [one for one in _skeleton(text) if one.isalnum()] or list(_skeleton(text))
        is_short, is_chinese = len(letters) < _SHORTEST_LONG_ENTRY, language_of(text) == "zh"
        forms = []
        for place, letter in enumerate(letters):
            stand_ins = _STAND_INS.get(letter, "") + "*" * (0 < place < len(letters) - 1)
            stand_ins = stand_ins.strip("il") if is_short else stand_ins
            forms.append(f"[{regex.escape(letter + stand_ins)}]{{1,12}}")
        # A short word is whole or spelt out: with one gap, it is two other words.
        body = f"(?:{''.join(forms)}|{(_GAP + '{1,4}').join(forms)})"
        if not is_short or is_chinese or " " in text:
            body = (_GAP + "{0,4}").join(forms)
        ending = "(?:e?s|ing|in|ed|ers?|y)?" if in_disguise and not is_short else "(?:e?s)?"
        whole = body if is_chinese else rf"(?<![a-z]|[a-z]['’]){body}{ending}(?![a-z])"
        inside = whole if is_short else body

        # One syllable, or a very short word, sounds like too many harmless ones.
        self.sounds = None
        if len(letters) >= (2 if is_chinese else _SHORTEST_LONG_ENTRY):
            self.sounds = regex.compile(rf"(?<!\S){_spaced(_sounds(text, not in_disguise))}(?!\S)")
            if is_chinese:  # Typed in pinyin.
                whole = inside = rf"{body}|(?<![a-z]){_spaced(_sounds(text, False))}(?![a-z])"
        self.in_text, self.in_name = regex.compile(whole), regex.compile(inside)


def _spaced(sounds: str) -> str:
    return " ?".join(map(regex.escape, sounds.replace(" ", "")))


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
    plain = anyascii(character).lower()
    return (
        plain
        if plain.isalpha() and not unicodedata.category(character).startswith("P")
        else character
    )


def _sounds(text: str, with_tones: bool) -> str:
    """Sounds do not run on across punctuation, and contractions have none."""
    clauses = regex.split(r"[.,!?，。！？、]|\w+['’]\w+", text)
    return " | ".join(" ".join(_sound(w, with_tones) for w in words(part)) for part in clauses)


@lru_cache(maxsize=50_000)
def _sound(word: str, with_tones: bool) -> str:
    """Pinyin for a Chinese character; for other words, what the English voice would say."""
    if language_of(word) == "zh":
        from pypinyin import Style, lazy_pinyin

        return lazy_pinyin(word, Style.TONE3 if with_tones else Style.NORMAL)[0]
    sentences = _english_voice().phonemize(word[:40])
    return regex.sub(r"[ˈˌː\s]", "", "".join(map("".join, sentences)))


@cache
def _english_voice() -> Any:
    from dazi_models.synthesiser import phonemiser

    return phonemiser("en-us")
