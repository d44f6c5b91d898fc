"""Find the seconds to add to a chat's times to put it on a recording's clock.

Rare sounds that a comment shares with a cue vote for the lag between the two. The votes gather in
up to two humps: viewers echo the streamer just before the true zero, and the streamer reads
comments out some time after it.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from dazi.chat.comment import Comment
from dazi.events import Heard
from dazi_models.phrase import phrase_of

Numbers = NDArray[np.float64]

_MOST_USES = 6  # A pair of sounds that either side uses more often says nothing.
_LEAST_VOTE = 0.2
_WIDTH = 60  # seconds that both humps fit in
_APART = 180  # A topic lingers this long, so a rival lag must lie further off.
_LEAD, _LEAST_LEAD = 2.0, 2.5  # over the best rival: as a factor, and in votes
_SMOOTHING = 2.0  # seconds
_LEAST_HUMP = 5.0  # votes
_VALLEY = 0.35  # of the lower hump
_ECHOES_BELOW = 0.5  # as a share of questions
_SAME_CLOCK_WITHIN = 4.0
_QUICKEST_READING = 4.0


@dataclass(frozen=True)
class _Votes:
    lags: Numbers
    """In order."""
    weights: Numbers
    is_question: NDArray[np.bool_]

    def between(self, first: float, last: float) -> "_Votes":
        kept = slice(*np.searchsorted(self.lags, [first, last]))
        return _Votes(self.lags[kept], self.weights[kept], self.is_question[kept])

    @property
    def total(self) -> float:
        return float(self.weights.sum())

    @property
    def question_share(self) -> float:
        return float(self.weights[self.is_question].sum()) / max(self.total, 1e-9)

    def quantile(self, share: float) -> float:
        return float(self.lags[np.searchsorted(self.weights.cumsum(), share * self.total)])


def find_offset(cues: Sequence[Heard], chat: Iterable[Comment]) -> float | None:
    """None if no lag stands out."""
    votes = _votes(cues, chat)
    if (start := _crowded_from(votes)) is None:
        return None
    near = votes.between(start - _WIDTH / 2, start + 1.5 * _WIDTH)
    if (zero := _end_of_echoes(near)) is not None:
        return 0.0 if abs(zero) <= _SAME_CLOCK_WITHIN else round(zero, 3)
    return _before_the_readings(votes.between(start, start + _WIDTH))


def _votes(cues: Sequence[Heard], chat: Iterable[Comment]) -> _Votes:
    spoken: dict[str, list[int]] = defaultdict(list)
    for number, cue in enumerate(cues):
        for pair in phrase_of(cue.text).sounds.pairs:
            spoken[pair].append(number)
    written: dict[str, list[tuple[float, bool, float]]] = defaultdict(list)
    for comment in chat:
        phrase = phrase_of(comment.text)
        for pair, rarity in phrase.sounds.pairs.items():
            if 0 < len(spoken.get(pair, ())) <= _MOST_USES and len(written[pair]) <= _MOST_USES:
                written[pair].append((comment.t, phrase.is_question, rarity))
    shared: dict[tuple[float, bool, int], float] = defaultdict(float)
    pairs = Counter[tuple[float, bool, int]]()
    for pair, uses in written.items():
        for t, is_question, rarity in uses if len(uses) <= _MOST_USES else ():
            for number in spoken[pair]:
                shared[t, is_question, number] += rarity / (len(uses) * len(spoken[pair]))
                pairs[t, is_question, number] += 1
    rows = sorted(
        (cues[number].start - t, min(1.0, weight), is_question)
        for (t, is_question, number), weight in shared.items()
        if weight >= _LEAST_VOTE and pairs[t, is_question, number] > 1
    )
    lags, weights, are_questions = np.array(rows, np.float64).reshape(-1, 3).T
    return _Votes(lags, weights, are_questions > 0)


def _crowded_from(votes: _Votes) -> float | None:
    """Where the stretch of lags begins that holds far more votes than any other."""
    if not votes.total:
        return None
    so_far = np.append(0, votes.weights.cumsum())
    held = so_far[np.searchsorted(votes.lags, votes.lags + _WIDTH)] - so_far[:-1]
    start = float(votes.lags[held.argmax()])
    rival = held[np.abs(votes.lags - start) > _APART].max(initial=0)
    return start if held.max() >= max(_LEAD * rival, rival + _LEAST_LEAD) else None


def _end_of_echoes(votes: _Votes) -> float | None:
    """None unless the votes form two humps, of which the first looks less like questions."""
    seconds = np.arange(votes.lags[0], votes.lags[-1] + 1)
    density = np.exp(-0.5 * ((seconds[:, None] - votes.lags) / _SMOOTHING) ** 2) @ votes.weights
    lower_peak = np.minimum(
        np.maximum.accumulate(density), np.maximum.accumulate(density[::-1])[::-1]
    )
    valley = int((lower_peak - density).argmax())
    echoes = votes.between(-np.inf, seconds[valley])
    readings = votes.between(seconds[valley], np.inf)
    if (
        min(echoes.total, readings.total) < _LEAST_HUMP
        or density[valley] > _VALLEY * lower_peak[valley]
        or echoes.question_share >= max(_ECHOES_BELOW, readings.question_share - 0.3)
    ):
        return None
    peak = int(density[:valley].argmax())
    foot = density[valley] + 0.2 * (density[peak] - density[valley])
    return float(seconds[peak + int((density[peak:] <= foot).argmax())])


def _before_the_readings(votes: _Votes) -> float | None:
    """With no echoes the true zero is unknown, and any lag before the first reading serves."""
    early, middle = votes.between(-np.inf, 1), votes.quantile(0.5)
    are_echoes = early.question_share < _ECHOES_BELOW
    if -_WIDTH / 2 < middle < _WIDTH and (are_echoes or early.total < 0.05 * votes.total):
        return 0.0
    if votes.question_share < _ECHOES_BELOW:  # These may as well be echoes.
        return None
    return round(votes.quantile(0.02) - _QUICKEST_READING, 3)
