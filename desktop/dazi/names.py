"""Names in what was typed or heard."""

from collections.abc import Sequence

import regex
from rapidfuzz import fuzz

from dazi_models.sounds import sound_of
from dazi_models.text import WORD, language_of

_CALL = regex.compile(
    r"(?i)^\W*(?:(?:hey|hi|ok|okay|so|yo|oh)\W+)?\0(?!['’的是]| (?:is|has|was|and)\b(?!.*\?))\W*"
    r"|(?:[,，] *|(?<=[?？.。]) *|(?<=[吗呢呀啊吧]))\0(?=\W*$)"
)
_SPOKEN_TO = regex.compile(r"[\W你]|$")
_NAME_PART = regex.compile(r"\p{Han}+|\p{Lu}?\p{Ll}+|\p{Lu}+(?!\p{Ll})|\p{Lo}+")


def name_parts(author: str) -> list[str]:
    """The words of a name such as xX_DarkLord_99."""
    return [part for part in _NAME_PART.findall(author) if part.lower().strip("x")]


class Names:
    def __init__(self, names: Sequence[str]) -> None:
        self._names = [tokens for name in names if (tokens := WORD.findall(name.lower()))]

    def replace(self, text: str, stand_in: str) -> str:
        """Put the stand-in for each mention, also one that is spelt as it sounds."""
        tokens = list(WORD.finditer(text))
        pieces, done = [], 0
        for start, token in enumerate(tokens):
            for name in self._names if token.start() >= done else ():
                run = tokens[start : start + len(name)]
                if len(run) == len(name) and _is_name(text, run, name):
                    pieces += [text[done : token.start()], stand_in]
                    done = run[-1].end()
                    break
        return "".join([*pieces, text[done:]])

    def are_in(self, text: str) -> bool:
        return "\0" in self.replace(text, "\0")

    def bare(self, comment: str) -> str:
        """A comment without the names that only say whom it is for."""
        return self.without_call(regex.sub(r"@\w+[,:]?", "", comment).strip() or comment)

    def without_call(self, text: str) -> str:
        """Drop the "Hey Juno," before a question, or the ", Juno" after it."""
        bare = _CALL.sub("", self.replace(text, "\0"))
        if bare == text or "\0" in bare or not WORD.search(bare):
            return text
        return bare[0].upper() + bare[1:]


def _is_name(text: str, run: Sequence[regex.Match[str]], name: Sequence[str]) -> bool:
    found = [token[0].lower() for token in run]
    if found == name:
        return True
    sounds_alike = list(map(sound_of, found)) == list(map(sound_of, name))
    if language_of(name[0]) == "zh":  # Two syllables turn up inside many other words.
        return sounds_alike and _SPOKEN_TO.match(text, run[-1].end()) is not None
    spelt, wanted = " ".join(found), " ".join(name)
    return len(wanted) > 3 and fuzz.ratio(spelt, wanted) > (80 if sounds_alike else 91)
