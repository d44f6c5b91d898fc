"""Where chat meets memory: what a comment tells of its author, and who has come back."""

from dataclasses import dataclass, field

from dazi.attention.pool import Entry
from dazi.chat.comment import Comment
from dazi.events import Remembered
from dazi.memory.memory import Memory
from dazi.memory.privacy import looks_private
from dazi.recent import Recent
from dazi_models.onnx_session import Floats
from dazi_models.phrase import looks_like_question
from dazi_models.text import words

_PASTED_BY, _PASTED_WORDS = 3, 7  # viewers; words
_MOST_CLAIMS = 5000
_KNOWN_SHOWN = 3
_GREETING_WORTH = 0.5
_BETWEEN_GREETINGS = 120.0  # seconds


@dataclass
class News:
    remembered: list[Remembered] = field(default_factory=list)
    pasted: list[Comment] = field(default_factory=list)
    """Earlier comments that were taken for facts, and have turned out to be copypasta."""


class Regulars:
    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self._claims: Recent[str, dict[str, Comment]] = Recent(_MOST_CLAIMS)
        self._greeted_at = float("-inf")

    def read(self, entry: Entry, text: str, vector: Floats, news: News) -> None:
        entry.is_personal |= self._remember(entry, text, vector, news)
        self._meet(entry)

    def _remember(self, entry: Entry, text: str, vector: Floats, news: News) -> bool:
        told_by = {comment.person: comment for comment in entry.comments if comment.person}
        if entry.off_limits or not told_by:
            return False
        if len(self._claims.get(entry.key, ())) == _PASTED_BY:
            return False
        found = self._memory.extractor.facts(text, vector)
        if not found or looks_private(entry.comment.text):
            return False
        if len(words(text)) >= _PASTED_WORDS:
            earlier = self._claims.get(entry.key, {})
            self._claims[entry.key] = dict([*(earlier | told_by).items()][:_PASTED_BY])
            if len(self._claims[entry.key]) == _PASTED_BY:
                news.pasted += earlier.values()
                return False
        for person, comment in told_by.items():
            new = [one for one in found if self._memory.learn(person, one, comment.text, comment)]
            news.remembered += [Remembered(comment.author, one.text) for one in new]
        return True

    def _meet(self, entry: Entry) -> None:
        """A regular who only says hello is greeted with something that is remembered of them."""
        comment, person = entry.comment, entry.comment.person
        standing = self._memory.meet(comment)
        entry.is_first_time = standing == "new"
        entry.is_returning = standing == "returning" and bool(self._memory.worth_raising(person))
        if person and entry.audience != "nobody":
            entry.known = tuple(memo.text for memo in self._memory.recall(person)[-_KNOWN_SHOWN:])
        says_little = entry.worth < _GREETING_WORTH and not looks_like_question(comment.text)
        is_taken = entry.is_personal or entry.off_limits or comment.is_support
        is_due = comment.t - self._greeted_at >= _BETWEEN_GREETINGS and entry.audience != "viewer"
        if entry.is_returning and says_little and is_due and not is_taken:
            self._greeted_at, entry.worth, entry.audience = comment.t, _GREETING_WORTH, "streamer"
            entry.is_greeting = entry.is_personal = True
