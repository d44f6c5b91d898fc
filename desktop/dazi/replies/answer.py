"""The fact that answers a question, and whether a draft really gives it."""

from dataclasses import dataclass

import regex

from dazi.memory.search import stem
from dazi_models.phrase import phrase_of
from dazi_models.prompt import Note

_TELLING_FROM = 0.44  # rarity
_ENOUGH_OF_A_FACT = 2  # words
_AS_RARE_WITHIN = 0.06
_FRAME = set(map(stem, ["named", "called", "years", "old", "live", "work", "favorite"]))
_WANTS_A_VALUE = regex.compile(
    r"(?i)\b(?:wh?ats?|who\w*|wh[ei]\w+|how (?:old|many|much|long|tall)|name\w*|called)\b"
    r"|[什哪几谁啥]|多[少大]"
)


@dataclass(frozen=True)
class Answer:
    note: Note
    spoken: str
    """The fact as it is said when no draft gives it."""
    is_sure: bool

    def is_given(self, question: str, reply: str, is_entailed: bool) -> bool:
        """A viewer's fact must be given by its rarest word, as the classifier may miss a name."""
        asked, said = (set(map(stem, phrase_of(text).words.singles)) for text in (question, reply))
        telling = {
            stem(word): 1.0 if word.isdecimal() else rarity
            for word, rarity in phrase_of(self.note.text).words.singles.items()
            if stem(word) not in asked | _FRAME and (rarity >= _TELLING_FROM or word.isdecimal())
        }
        if self.note.role == "viewer" and question:
            rarest = max(telling.values(), default=0) - _AS_RARE_WITHIN
            telling = {word: rarity for word, rarity in telling.items() if rarity >= rarest}
        given = len(said & telling.keys())
        if self.note.role == "own" and _WANTS_A_VALUE.search(question):
            return given >= min(len(telling), _ENOUGH_OF_A_FACT) and bool(given or is_entailed)
        return bool(given) or (self.note.role == "own" and is_entailed)
