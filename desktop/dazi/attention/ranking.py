"""Which open comment deserves an answer next, and why."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from dazi.attention.pool import Entry
from dazi.attention.viewers import Viewers
from dazi_models.encoder import DIMENSIONS
from dazi_models.onnx_session import Floats
from dazi_models.phrase import phrase_of

WORTH_LISTING = -1.0
_WORTH_SPEAKING = 0.0
_SUPPORT_ROWS = 2
_CROWDED_FROM = 10  # comments that are worth speaking to
_FAIR_WAIT = 120.0  # seconds before one viewer is as welcome again

# What each signal counts for, in log-odds, until a channel has taught otherwise.
_STARTING_WEIGHTS = {
    "worth": 1.0,
    "crowd": 1.2,
    "to the companion": 2.0,
    "to a viewer": -3.0,
    "on topic": 0.7,
    "familiar": 0.5,
    "first time": 0.6,
    "returning": 1.0,
    "off limits": -2.0,
    "just answered": -0.7,
    "minutes old": -0.5,
}
STARTING_WEIGHTS = np.array([*_STARTING_WEIGHTS.values(), *[0] * DIMENSIONS], np.float32)
SIGNALS = len(_STARTING_WEIGHTS)


@dataclass(frozen=True)
class Ranking:
    entry: Entry
    score: float
    """In log-odds that the comment deserves an answer."""

    @property
    def is_worth_speaking(self) -> bool:
        return self.score >= _WORTH_SPEAKING

    @property
    def reason(self) -> str:
        entry = self.entry
        reasons = [
            (entry.comment.is_support, f"support: {entry.comment.kind or 'paid'}"),
            (entry.count > 1, f"{entry.count} asking"),
            (entry.audience == "companion", "to the companion"),
            (entry.is_first_time, "first time here"),
            (entry.is_returning, "back again"),
            (entry.on_topic > 0.5, "on topic"),
            (phrase_of(entry.comment.text).is_question, "question"),
        ]
        return ", ".join([text for holds, text in reasons if holds][:2]) or "worth a reply"


def features(entries: Sequence[Entry], viewers: Viewers, now: float) -> Floats:
    """A row for each entry: its signals, then its vector."""
    rows = np.zeros((len(entries), len(STARTING_WEIGHTS)), np.float32)
    if entries:
        rows[:, :SIGNALS] = [_signals(entry, viewers, now) for entry in entries]
        rows[:, SIGNALS:] = np.array([entry.vector for entry in entries])
    return rows


def rank(entries: Sequence[Entry], scores: Floats) -> list[Ranking]:
    rankings = [
        Ranking(entry, _support_score(entry, score) if entry.comment.is_support else score)
        for entry, score in zip(entries, scores.tolist(), strict=True)
    ]
    ordered = sorted(rankings, key=lambda ranking: -ranking.score)
    # Supporters wait their turn, so that a row of them does not hide every question.
    supporters = [ranking for ranking in ordered if ranking.entry.comment.is_support]
    others = [ranking for ranking in ordered if not ranking.entry.comment.is_support]
    ordered = supporters[:_SUPPORT_ROWS] + others[:3] + supporters[_SUPPORT_ROWS:] + others[3:]
    return sorted(ordered, key=lambda ranking: not ranking.entry.is_pinned)


def in_speaking_order(rankings: Sequence[Ranking]) -> list[Ranking]:
    """A plain question of little worth comes last. But a crowd's remarks never run out, so there
    every question goes before them."""
    worthy = [row for row in rankings if row.is_worth_speaking]
    plain = [row for row in rankings if row.entry.is_plain_question and not row.is_worth_speaking]
    if len(worthy) < _CROWDED_FROM:
        return worthy + plain
    lifted = [replace(row, score=_WORTH_SPEAKING) for row in plain]
    return sorted(worthy + lifted, key=lambda row: _is_remark(row.entry))


def _is_remark(entry: Entry) -> bool:
    is_due = entry.comment.is_support or entry.audience == "companion" or entry.is_greeting
    return not (is_due or entry.is_plain_question)


def _support_score(entry: Entry, score: float) -> float:
    return 10 + max(0.0, score) + math.log1p(max(0.0, entry.comment.amount)) / 10


def _signals(entry: Entry, viewers: Viewers, now: float) -> tuple[float, ...]:
    worth = min(0.98, max(0.001, entry.worth))
    return (
        math.log(worth / (1 - worth)),
        # A crowd lifts a real question, but not a wall of emotes.
        worth * math.log(min(entry.count, 20)) if len(entry.comments) > 1 else 0,
        entry.audience == "companion",
        entry.audience == "viewer",
        entry.on_topic,
        max(0.0, 2 * entry.familiar - 0.5),
        entry.is_first_time,
        entry.is_returning,
        bool(entry.off_limits),
        max(0.0, 1 - viewers.since_answered(entry.comment, now) / _FAIR_WAIT),
        (now - entry.last_t) / 60,
    )
