"""Which open comment deserves an answer next, and why."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from dazi.attention.pool import Entry
from dazi.attention.viewers import Viewers
from dazi_models.phrase import phrase_of

WORTH_LISTING = -1.0
WORTH_SPEAKING = 0.0
_SUPPORT_ROWS = 2
_FAIR_WAIT = 120.0  # seconds before one viewer is as welcome again


@dataclass(frozen=True)
class Ranking:
    entry: Entry
    score: float
    """In log-odds that the comment deserves an answer."""

    @property
    def reason(self) -> str:
        entry = self.entry
        reasons = [
            (entry.comment.is_support, f"support: {entry.comment.kind or 'paid'}"),
            (entry.count > 1, f"{entry.count} asking"),
            (entry.audience == "companion", "to the companion"),
            (entry.on_topic > 0.5, "on topic"),
            (phrase_of(entry.comment.text).is_question, "question"),
        ]
        return ", ".join([text for holds, text in reasons if holds][:2]) or "worth a reply"


def rank(entries: Iterable[Entry], viewers: Viewers, now: float) -> list[Ranking]:
    rankings = (Ranking(entry, _score(entry, viewers, now)) for entry in entries)
    ordered = sorted(rankings, key=lambda ranking: -ranking.score)
    # Supporters wait their turn, so that a row of them does not hide every question.
    supporters = [ranking for ranking in ordered if ranking.entry.comment.is_support]
    others = [ranking for ranking in ordered if not ranking.entry.comment.is_support]
    return supporters[:_SUPPORT_ROWS] + others[:3] + supporters[_SUPPORT_ROWS:] + others[3:]


def _score(entry: Entry, viewers: Viewers, now: float) -> float:
    worth = min(0.98, max(0.001, entry.worth))
    score = math.log(worth / (1 - worth))
    if entry.comment.is_support:
        return 10 + max(0.0, score) + math.log1p(max(0.0, entry.comment.amount)) / 10
    # A crowd lifts a real question, but not a wall of emotes.
    score += 1.2 * worth * math.log(min(entry.count, 20)) if len(entry.comments) > 1 else 0
    score += {"companion": 2.0, "streamer": 0.0, "viewer": -3.0}[entry.audience]
    score += 0.7 * entry.on_topic - 2.0 * bool(entry.off_limits)
    score -= 0.7 * max(0.0, 1 - viewers.since_answered(entry.comment, now) / _FAIR_WAIT)
    return score - (now - entry.last_t) / 120
