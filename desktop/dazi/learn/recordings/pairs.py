"""A comment with the streamer's reply, and which answers make one."""

import bisect
from collections.abc import Sequence

import numpy as np
import regex

from dazi.attention.answers import Answer
from dazi.attention.pool import merge_key
from dazi.attention.viewers import is_automatic
from dazi.chat.comment import Comment
from dazi.files import Record
from dazi_models.phrase import looks_like_question
from dazi_models.text import language_of, words

_MOST_CANDIDATES = 50
_DELAYS_NEEDED = 20
_ALWAYS_USUAL, _USUAL_SPREADS = 0.45, 4.5  # of the delay's logarithm; median deviations
_PLAIN_ECHO_FROM = 4.5  # log-odds
_COURTESY = regex.compile(
    r"(?i)\b(?:(?:thanks?|cheers)\b(?!(?: you)? for asking)|appreciate|welcome|shout ?out)"
    r"|[谢感多]谢|欢迎"
)
_CLAUSE_END = regex.compile(r"[,.!?，。！？]")
_CAPTION = regex.compile(r"^\s*【")  # A viewer's transcript of what was just said.
_FILLER = frozenset(
    words("uh um oh so well like haha lol 啊呀啦嘛吗呢哦嗯哈呃哎吧的了这那你我们个就")
)
_LEAST_WORDS = {"en": 2, "zh": 3}
_LEAST_BESIDE_THANKS = {"en": 4, "zh": 6}


class Pair(Record):
    """Times are in seconds on the recording's clock."""

    comment: str
    reply: str
    author: str = ""
    author_id: str = ""
    recording: str = ""
    t: float = 0
    start: float = 0
    end: float = 0
    score: float = 0
    """The matcher's log-odds."""
    candidates: tuple[str, ...] = ()
    """The comments that were passed over since the last one that was answered."""
    is_private: bool = False
    is_sayable: bool = True
    """Whether both sides pass moderation."""
    is_lasting: bool = False
    """Whether it answers a question, in a way that may hold on another day."""


def worth_pairing(answers: Sequence[Answer]) -> list[Answer]:
    """Hindsight shows the streamer's usual delay. An answer far from it needs a plain echo."""
    delays = np.log([max(1, answer.start - answer.match.comment.t) for answer in answers])
    is_usual = np.ones(len(answers), bool)
    if len(answers) >= _DELAYS_NEEDED:
        off = np.abs(delays - np.median(delays))
        is_usual = off <= max(_ALWAYS_USUAL, _USUAL_SPREADS * np.median(off))
    return [
        answer
        for answer, usual in zip(answers, is_usual, strict=True)
        if (usual or answer.match.log_odds >= _PLAIN_ECHO_FROM) and _says_something(answer)
    ]


def _says_something(answer: Answer) -> bool:
    """It must say something that the comment did not, besides thanks and welcomes."""
    asked, language = answer.match.comment.text, language_of(answer.text)
    clauses = _CLAUSE_END.split(answer.text)
    others = [clause for clause in clauses if not _COURTESY.search(clause)]
    own = set(words(" ".join(others))) - set(words(asked)) - _FILLER
    if len(others) < len(clauses):
        least = _LEAST_BESIDE_THANKS[language]
    else:
        least = _LEAST_WORDS[language] - looks_like_question(asked)
    return len(own) >= least and not _CAPTION.match(asked)


def passed_over(chat: Sequence[Comment], since: float, answered: Comment) -> tuple[str, ...]:
    """The latest ones that differ, in the order of the chat."""
    seen, texts = {merge_key(answered)}, list[str]()
    last = bisect.bisect_right(chat, answered.t, key=lambda comment: comment.t)
    for comment in (chat[place] for place in reversed(range(last))):
        if comment.t <= since or len(texts) == _MOST_CANDIDATES:
            break
        if comment.id != answered.id and not is_automatic(comment):
            if (key := merge_key(comment)) not in seen:
                texts.append(comment.text)
            seen.add(key)
    return tuple(reversed(texts))
