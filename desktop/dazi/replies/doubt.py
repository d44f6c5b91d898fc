"""The small generator talks most nonsense where it is least sure, so its drafts are trimmed there.

Surprise is the negative log-probability of a clause's tokens, summed.
"""

import random
from collections import deque
from dataclasses import dataclass, field

import regex

from dazi.gate.speakable import ends_sentence
from dazi_models.phrase import looks_like_question, written_out
from dazi_models.spelling import is_common
from dazi_models.text import join, words

SURE_BELOW = 8.5  # the surprise of an answer that is better than admitting to none
_AFTERTHOUGHT_BELOW = 9.0
_STANDS_ALONE_FROM = 4  # words
_LONGEST_SUBJECT = 6
_OF_THE_TWO_SPEAKERS = regex.compile(r"\b(?:you|your|youre|i|im|my|me|or)\b")
_POINTS_ELSEWHERE = regex.compile(r"\b(?:he|she|they|him|her|his|this|that|any(?:one|body)|who)\b")
_ADMITS = regex.compile(
    r"(?i)(?:but |and )?(?:I (?:really |honestly )?(?:don't|do not) know"
    r"|I(?: have|'ve) no (?:idea|clue)"
    r"|no (?:idea|clue)|I'm not sure|(?:I|you|they)(?: haven't| have not|'ve not) (?:been )?"
    r"(?:told|heard|said|mentioned)|nobody has (?:told|said|mentioned))\b"
)
_ADMISSIONS = [
    "I don't know, sorry.",
    "I honestly couldn't tell you.",
    "No clue, but maybe chat knows.",
    "You've stumped me there.",
    "I wish I knew!",
    "I'm as curious as you are.",
    "I haven't the faintest idea.",
    "That one's a mystery to me.",
    "I'd only be guessing.",
    "I really can't say for sure.",
    "Beats me, I'm afraid.",
    "I don't know enough to say.",
    "Your guess is as good as mine.",
    "I'm drawing a blank on that.",
]


def asks_of_the_unseen(question: str) -> bool:
    """Whether it asks about someone or something that only those who watch could know."""
    said = written_out(question)
    if not looks_like_question(question) or _OF_THE_TWO_SPEAKERS.search(" ".join(said)):
        return False
    return bool(_POINTS_ELSEWHERE.search(" ".join(said))) or not all(map(is_common, said))


class Admissions:
    """Ways to say that it does not know. None comes again until all have been used."""

    def __init__(self) -> None:
        self._lines = deque(random.sample(_ADMISSIONS, len(_ADMISSIONS)))

    def next(self) -> str:
        self._lines.rotate()
        return self._lines[0]


@dataclass
class Trimmer:
    """For one draft. It takes the clauses as they come, and gives those that are worth saying."""

    admissions: Admissions | None
    """None where a fact answers, so that its own words are never taken for an admission."""
    said: list[str]
    cannot_know: bool = False
    surprise: float = 0.0
    """Of the answer itself, without an afterthought."""
    is_over: bool = False
    _afterthought: list[str] = field(default_factory=list)
    _afterthought_surprise: float = 0.0

    def feed(self, clause: str, surprise: float) -> list[str]:
        if self.cannot_know and self.admissions:
            self.is_over = True
            is_subject = clause[-1] in "?," and len(words(clause)) <= _LONGEST_SUBJECT
            subject = [f"{clause[:-1]}?"] if is_subject and not self.said else []
            self.surprise = 0 if subject else SURE_BELOW
            return [*subject, self.admissions.next()]
        answer = join(self.said)
        is_whole = ends_sentence(answer) and not answer.endswith("?")
        if is_whole and len(words(answer)) >= _STANDS_ALONE_FROM:
            return self._weigh_afterthought(clause, surprise)
        if self.admissions and _ADMITS.match(clause):  # What it goes on to say is a guess.
            self.is_over, self.surprise = True, SURE_BELOW
            return [self.admissions.next()]
        self.said.append(clause)
        self.surprise += surprise
        return [clause]

    def _weigh_afterthought(self, clause: str, surprise: float) -> list[str]:
        self._afterthought.append(clause)
        self._afterthought_surprise += surprise
        is_doubtful = self._afterthought_surprise >= _AFTERTHOUGHT_BELOW or _ADMITS.match(clause)
        self.is_over = bool(is_doubtful) or ends_sentence(clause)
        return self._afterthought if self.is_over and not is_doubtful else []
