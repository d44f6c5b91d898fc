"""Text features that training and the live app must compute alike."""

import unicodedata

import regex

from dazi_models.catalogue import Language

NAME_STAND_IN = "Dazi"  # The listener head sees every companion under this name.

_HAN = regex.compile(r"\p{Han}")
_WORD = regex.compile(r"\p{Han}|[[\p{L}\p{N}]--\p{Han}]+", regex.V1)
_APOSTROPHES = str.maketrans("", "", "'’")


def language_of(text: str) -> Language:
    return "zh" if _HAN.search(text) else "en"


def fold(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def words(text: str) -> list[str]:
    """Lower-case words without punctuation. Each Chinese character counts as one."""
    found: list[str] = _WORD.findall(fold(text).translate(_APOSTROPHES))
    return found
