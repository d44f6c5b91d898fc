"""Text features that training and the live app must compute alike."""

import unicodedata
from collections.abc import Iterable

import regex

from dazi_models.catalogue import Language

NAME_STAND_IN = "Dazi"  # The listener head sees every companion under this name.

_HAN = regex.compile(r"\p{Han}")
WORD = regex.compile(r"\p{Han}|[[\p{L}\p{N}]--\p{Han}]+", regex.V1)
_CHINESE_GAP = regex.compile(r"(?<=[\p{Han}，。！？；：、”])\n|\n(?=\p{Han})")
_APOSTROPHES = str.maketrans("", "", "'’")


def language_of(text: str) -> Language:
    return "zh" if _HAN.search(text) else "en"


def main_language(text: str) -> Language:
    """Chinese if a quarter of the words are; Chinese is often mixed with English terms."""
    return "zh" if 4 * len(_HAN.findall(text)) >= max(1, len(words(text))) else "en"


def fold(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def words(text: str) -> list[str]:
    """Lower-case words without punctuation. Each Chinese character counts as one."""
    found: list[str] = WORD.findall(fold(text).translate(_APOSTROPHES))
    return found


def join(clauses: Iterable[str]) -> str:
    """Clauses as one text, with spaces except next to Chinese."""
    return _CHINESE_GAP.sub("", "\n".join(filter(None, clauses))).replace("\n", " ")


def last_words(text: str) -> str:
    """What shows whether speech is over. A recogniser's punctuation is left out, as it closes
    even a sentence that was broken off."""
    return join(words(text)[-3:])
