"""Which open comment has the streamer just answered aloud?"""

import heapq
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import regex
from rapidfuzz import fuzz, process

from dazi.attention.habits import Habits
from dazi.attention.pool import Entry
from dazi.chat.comment import Comment
from dazi.events import Heard
from dazi.gate.speakable import sentences
from dazi.models import Models
from dazi.names import name_parts
from dazi_models.pairs import overlap
from dazi_models.phrase import looks_like_question, phrase_of
from dazi_models.text import language_of, words

_READING_TIME = 1.0  # seconds; nobody answers a comment sooner
_SHORT_LIST = 4
_LEAST_OVERLAP = 0.5
_MOST_SENTENCES = 6
_SHORTEST_NAME = {"en": 3, "zh": 2}
_SAME_NAME = 86
_THANKS = regex.compile(r"(?i)\b(?:thank\w*|cheers|appreciate\w*|welcome|shout ?out)\b|[谢欢]")
_IDLE_DOUBT = 1.5  # A mere reaction must be echoed more plainly than a question.
_SURE_FROM = {"en": -1.0, "zh": 1.2}  # log-odds


@dataclass(frozen=True)
class Match:
    entry: Entry
    comment: Comment
    """The one among the duplicates that best fits the streamer's delay."""
    log_odds: float
    sentence: str


def thanked(speech: Heard, entries: Sequence[Entry]) -> list[Entry]:
    """The supporters whom the streamer has just thanked by name. A question needs its answer."""
    if not _THANKS.search(speech.text):
        return []
    said = words(speech.text)
    runs = {"".join(said[start : start + n]) for start in range(len(said)) for n in range(1, 7)}
    named = ((e, _letters(e.comment.author)) for e in entries if e.comment.is_support)
    return [
        entry
        for entry, name in named
        if len(name) >= _SHORTEST_NAME[language_of(name)]
        and not looks_like_question(entry.comment.text)
        and process.extractOne(name, runs, scorer=fuzz.ratio, score_cutoff=_SAME_NAME)
    ]


def _delay(speech: Heard, comment: Comment) -> float:
    return max(_READING_TIME, speech.start - comment.t)


def _letters(author: str) -> str:
    return "".join(name_parts(author)).lower()


class Matcher:
    def __init__(self, models: Models) -> None:
        self._encoder = models.encoder
        self._model = models.addressee
        self._worth = models.worth
        self._habits = Habits()

    def answered(self, speech: Heard, entries: Sequence[Entry]) -> list[Match]:
        """At most one comment for each sentence, the surest first."""
        # A comment that came later is chat echoing the streamer.
        open_entries = [e for e in entries if e.comment.t <= speech.start - _READING_TIME]
        matches: list[Match] = []
        parts = sentences(speech.text)[:_MOST_SENTENCES]
        # A rephrasing may show only when its sentences are read together.
        for text in [*parts, speech.text] if 1 < len(parts) < 4 else parts:
            if text == speech.text and matches:
                break
            if match := self._best(replace(speech, text=text), open_entries):
                matches.append(match)
                open_entries.remove(match.entry)
                self._habits.note_delay(_delay(speech, match.comment))
        self._habits.note_speech(speech)
        return sorted(matches, key=lambda match: -match.log_odds)

    def _best(self, speech: Heard, entries: Sequence[Entry]) -> Match | None:
        spoken, language = phrase_of(speech.text), language_of(speech.text)
        # Rounded, since a sum over a set varies in its last digits from one process to another.
        heard = {e: round(overlap(phrase_of(e.comment.text), spoken), 9) for e in entries}
        likely = heapq.nlargest(_SHORT_LIST, heard, key=heard.__getitem__)
        likely = [entry for entry in likely if heard[entry] >= _LEAST_OVERLAP]
        # In Chinese, whose transcripts are rougher, only an echo is trusted.
        read = [e for e in entries if e.vector is not None] if language == "en" else []
        if not (likely or read):
            return None
        unread = [entry for entry in likely if entry.vector is None]
        vector, *vectors = self._encoder.encode([speech.text, *(e.comment.text for e in unread)])
        for entry, own in zip(unread, vectors, strict=True):
            entry.vector = own
        if read:
            nearest = np.argsort(np.array([entry.vector for entry in read]) @ -vector)[:_SHORT_LIST]
            likely = list(dict.fromkeys([*likely, *(read[place] for place in nearest)]))
        texts = [entry.comment.text for entry in likely]
        known = np.array([entry.vector for entry in likely])
        logits = self._model.score(speech.text, vector, texts, known).alone
        if language == "en":
            worths = self._worth.score(texts, known)
            logits -= [_IDLE_DOUBT * (1 - worth["answerable"]) for worth in worths]
        matches = [
            self._weigh(speech, entry, logit)
            for entry, logit in zip(likely, logits.tolist(), strict=True)
            if logit >= _SURE_FROM[language]
        ]
        best = max(matches, key=lambda match: match.log_odds, default=None)
        return best if best and best.log_odds >= _SURE_FROM[language] else None

    def _weigh(self, speech: Heard, entry: Entry, logit: float) -> Match:
        in_time = [c for c in entry.comments if c.t <= speech.start - _READING_TIME][-10:]
        in_time = in_time or [entry.comment]  # A deletion may have come meanwhile.
        doubts = {c: self._habits.delay_doubt(_delay(speech, c)) for c in in_time}
        comment = min(doubts, key=doubts.__getitem__)
        theirs = self._habits.phrase_doubt(
            phrase_of(entry.comment.text), phrase_of(speech.text), entry.comment.t
        )
        return Match(entry, comment, logit - doubts[comment] - theirs, speech.text)
