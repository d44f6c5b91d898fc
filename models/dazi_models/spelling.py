"""A question in plain spelling, since the encoder makes little of typos and chat's short forms."""

from functools import cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from dazi_models.catalogue import WEIGHTS
from dazi_models.phrase import written_out
from dazi_models.text import language_of, words

WORDS_FILE = WEIGHTS / "words.txt"
_SHORTEST_TYPO = 3
_ROOM_FOR_TWO_SLIPS = 6  # letters


def tidied(question: str, expected: str) -> str:
    """An unknown word becomes the nearest one in `expected`, or else the commonest near one."""
    if language_of(question) == "zh":
        return question
    nearby = dict.fromkeys(words(expected))
    return " ".join(_corrected(word, nearby) for word in written_out(question)).capitalize() + "?"


def is_common(word: str) -> bool:
    return word in _common() or word.removesuffix("s") in _common()


def _corrected(word: str, nearby: dict[str, None]) -> str:
    if word in nearby or word in _common() or len(word) < _SHORTEST_TYPO or not word.isalpha():
        return word
    for slips in (1, 2)[: 1 + (len(word) >= _ROOM_FOR_TWO_SLIPS)]:
        for known in (nearby, _common()) if slips == 1 else (nearby,):
            near = process.extract(word, [*known], scorer=OSA.distance, score_cutoff=slips, limit=9)
            # A letter is more often dropped or swapped than replaced.
            if best := max(near, key=lambda found: set(word) <= set(found[0]), default=None):
                return str(best[0])
    return word


@cache
def _common() -> dict[str, None]:
    """The commonest first."""
    return dict.fromkeys(WORDS_FILE.read_text(encoding="utf-8").split())
