"""A comment or a stretch of speech, prepared for comparing with others."""

import itertools
import zlib
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
import regex
from text_to_num import alpha2digit

from dazi_models.catalogue import WEIGHTS
from dazi_models.heads import BUCKETS
from dazi_models.sounds import sound_of
from dazi_models.text import WORD, language_of, words

RARITY_FILE = WEIGHTS / "rarity.npy"
_MOST_WORDS = 80
_UNSPOKEN = regex.compile(r"\[[^\]]{1,6}\]|@\w+")  # [sticker], @name
_SHORT_FORMS = {
    **{"u": "you", "ya": "you", "ur": "your", "r": "are"},
    **dict.fromkeys(["fav", "fave", "favourite"], "favorite"),
    **dict.fromkeys(["wat", "wut", "whats"], "what"),
    **dict.fromkeys(["pls", "plz"], "please"),
    **dict.fromkeys(["bc", "cuz", "cause"], "because"),
    **dict.fromkeys(["tmrw", "tmr"], "tomorrow"),
    **{"y": "why", "abt": "about", "rn": "now", "ppl": "people", "hrs": "hours", "hw": "how"},
    **{"bday": "birthday", "yrs": "years", "bf": "boyfriend", "gf": "girlfriend", "wht": "what"},
    **{"sibs": "siblings", "bros": "brothers", "sis": "sister", "wats": "what", "wuts": "what"},
}
_READ_AS = {**_SHORT_FORMS, **dict.fromkeys(["whats", "wats", "wuts"], "what's"), "cause": "cause"}
# Whoever reads a comment aloud swaps "you" and "I".
_SAME_WHEN_READ = {
    **dict.fromkeys(["i", "me", "youre", "im", "youve", "ive", "yall", "we"], "you"),
    **dict.fromkeys(["my", "yours", "mine", "our"], "your"),
    **{"am": "are", "is": "are", "were": "was"},
    **{"我": "你", "您": "你", "咱": "你", "她": "他", "它": "他"},
}
_QUESTION = regex.compile(
    r"(?i)[?？吗呢啥]|什么|怎么|哪|多少|^\W*(?:wh?ats?|wh[oye]\w*|which|how|do|did|does|are|r|is|can|have|will|any\w*)\b"
)


def looks_like_question(text: str) -> bool:
    return _QUESTION.search(text) is not None


@dataclass(frozen=True)
class View:
    """A phrase as words or as sounds, with the rarity of each one and of each pair."""

    units: tuple[str, ...]
    singles: dict[str, float]
    pairs: dict[str, float]


@dataclass(frozen=True)
class Phrase:
    words: View
    sounds: View
    letters: str
    is_question: bool
    is_chinese: bool


def written_out(text: str) -> list[str]:
    """The words, with chat's short forms in full."""
    return [_SHORT_FORMS.get(word, word) for word in words(text)]


def in_full(text: str) -> str:
    """The same, for reading aloud: the rest of the text is left as it is."""
    return WORD.sub(lambda word: _READ_AS.get(word[0].lower(), word[0]), text)


def spoken_units(text: str) -> tuple[list[str], list[str]]:
    """The words as they would be read aloud, and their sounds."""
    text = _UNSPOKEN.sub(" ", text)
    if language_of(text) == "en":
        text = alpha2digit(text, "en", threshold=0)
    said = [_SAME_WHEN_READ.get(word, word) for word in written_out(text)[:_MOST_WORDS]]
    return said, ["~" + sound_of(word) for word in said]


def pairs_of(units: list[str]) -> list[str]:
    return [f"{first} {second}" for first, second in itertools.pairwise(units)]


def bucket(gram: str) -> int:
    return zlib.crc32(gram.encode()) % (4 * BUCKETS)


@lru_cache(maxsize=4096)
def phrase_of(text: str) -> Phrase:
    said, sounds = spoken_units(text)
    is_chinese = language_of(text) == "zh"
    letters = "".join(sounds).replace("~", "") if is_chinese else "".join(said)
    return Phrase(_view(said), _view(sounds), letters, looks_like_question(text), is_chinese)


def rarity_of(gram: str) -> float:
    """A tenth of its inverse document frequency: about 0.8 for one that was never seen."""
    return _rarity()[bucket(gram)] / 100


def word_rarity(word: str) -> float:
    return rarity_of(_SAME_WHEN_READ.get(word, word))


def _view(units: list[str]) -> View:
    singles = {unit: rarity_of(unit) for unit in units}
    return View(tuple(units), singles, {pair: rarity_of(pair) for pair in pairs_of(units)})


@cache
def _rarity() -> bytes:
    """Ten times the inverse document frequency, by bucket."""
    return bytes(np.load(RARITY_FILE).tobytes())
