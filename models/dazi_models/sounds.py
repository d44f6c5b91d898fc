"""Roughly how a word sounds, so that a misheard or mistyped word still matches."""

import re
from functools import lru_cache

from jellyfish import metaphone
from pypinyin import lazy_pinyin

from dazi_models.text import language_of

# Initials and finals that accents, and so recognisers, mix up.
_BLURRED = re.compile(r"(?<=^[zcs])h|(?<=[ei]n)g$")


@lru_cache(maxsize=100_000)
def sound_of(word: str) -> str:
    """Toneless pinyin for a Chinese character, and a Metaphone key for another word."""
    if language_of(word) == "zh":
        return _BLURRED.sub("", lazy_pinyin(word)[0])
    return metaphone(word) or word
