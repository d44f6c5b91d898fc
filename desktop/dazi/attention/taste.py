"""What this channel's streamer likes to answer, learnt from each match and each click."""

import numpy as np

from dazi.attention.ranking import SIGNALS, STARTING_WEIGHTS
from dazi.memory.store import Store
from dazi_models.heads import softmax
from dazi_models.onnx_session import Floats

_SIGNAL_RATE, _MEANING_RATE = 0.01, 0.5
_FADING = 0.002  # with each label, towards the starting weights
_MOST_SHIFT = 2.0  # log-odds


class Taste:
    """A linear correction to the ranker, over its signals and the comment's vector."""

    def __init__(self, store: Store, channel: str, from_recordings: Floats | None = None) -> None:
        """What is learnt on air is added to `from_recordings`, and kept apart from it."""
        self._store = store
        self._channel = channel
        self._learnt = np.zeros_like(STARTING_WEIGHTS)
        self._given = np.zeros_like(STARTING_WEIGHTS)
        if from_recordings is not None and from_recordings.shape == STARTING_WEIGHTS.shape:
            self._given = from_recordings
        self._rates = np.full_like(STARTING_WEIGHTS, _MEANING_RATE)
        self._rates[:SIGNALS] = _SIGNAL_RATE
        if saved := store.channel_weights(channel):
            weights, has_same_encoder = saved
            kept = slice(None if has_same_encoder else SIGNALS)
            self._learnt[kept] = np.frombuffer(weights, np.float32)[kept]

    @property
    def correction(self) -> Floats:
        return self._given + self._learnt

    def scores(self, features: Floats) -> Floats:
        """The correction reorders the comments, and leaves how many are worth listing alone."""
        shifts = features @ self.correction
        starting: Floats = features @ STARTING_WEIGHTS
        if len(features):
            weights = softmax(starting)
            starting += (shifts - weights @ shifts).clip(-_MOST_SHIFT, _MOST_SHIFT)
        return starting

    def learn(self, features: Floats, chosen: int, is_wanted: bool) -> None:
        """The streamer took, or dismissed, one of these open comments."""
        others = softmax(self.scores(features))
        if not is_wanted:
            others[chosen] = 0
            others /= max(others.sum(), 1e-9)
        step = (features[chosen] - others @ features) * others.sum()
        self._learnt = (1 - _FADING) * self._learnt + (1 if is_wanted else -1) * self._rates * step

    def save(self) -> None:
        self._store.save_channel_weights(self._channel, self._learnt.astype(np.float32).tobytes())
