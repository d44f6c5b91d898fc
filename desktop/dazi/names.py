"""Find a persona's name in what was typed or heard."""

from collections.abc import Sequence

import regex
from rapidfuzz import fuzz

from dazi_models.sounds import sound_of
from dazi_models.text import language_of

_TOKEN = regex.compile(r"\p{Han}|[[\p{L}\p{N}]--\p{Han}]+", regex.V1)
_CALL = regex.compile(
    r"(?i)^\W*(?:(?:hey|hi|ok|okay|so|yo|oh)\W+)?\0(?!['’])\W*"
    r"|\W*(?<!\b(?:is|about|to|with|of) )\0(?=\W*$)"
)


class Names:
    def __init__(self, names: Sequence[str]) -> None:
        self._names = [tokens for name in names if (tokens := _TOKEN.findall(name.lower()))]

    def replace(self, text: str, stand_in: str) -> str:
        """Put the stand-in for each mention, also one that is spelt as it sounds."""
        tokens = list(_TOKEN.finditer(text))
        pieces, done = [], 0
        for start, token in enumerate(tokens):
            for name in self._names if token.start() >= done else ():
                run = tokens[start : start + len(name)]
                if len(run) == len(name) and all(map(_same_word, (t[0] for t in run), name)):
                    pieces += [text[done : token.start()], stand_in]
                    done = run[-1].end()
                    break
        return "".join([*pieces, text[done:]])

    def are_in(self, text: str) -> bool:
        return "\0" in self.replace(text, "\0")

    def without_call(self, text: str) -> str:
        """Drop the "Hey Juno," before a question, or the ", Juno" after it."""
        bare = _CALL.sub("", self.replace(text, "\0"))
        if bare == text or "\0" in bare or not _TOKEN.search(bare):
            return text
        return bare[0].upper() + bare[1:]


def _same_word(heard: str, name: str) -> bool:
    heard = heard.lower()
    if heard == name or language_of(name) == "zh":
        return sound_of(heard) == sound_of(name)
    needed = 80 if sound_of(heard) == sound_of(name) else 91
    return len(name) > 3 and fuzz.ratio(heard, name) > needed
