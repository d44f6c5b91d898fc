"""What the matcher learns of this streamer: how late they answer, and what they say anyway."""

import math
import statistics
from collections import deque

from dazi.events import Heard
from dazi_models.phrase import Phrase, phrase_of

_LINES_KEPT = 300
_DELAYS_KEPT = 60
_TIGHTEST_SPREAD = 0.45  # of the delay's logarithm
_ECHO_WITHIN = 20.0  # seconds
_MOST_DOUBT = 2.5


class Habits:
    """Its doubts are in log-odds."""

    def __init__(self) -> None:
        self._said: deque[tuple[float, Phrase]] = deque(maxlen=_LINES_KEPT)
        self._log_delays: deque[float] = deque(maxlen=_DELAYS_KEPT)

    def note_speech(self, speech: Heard) -> None:
        self._said.append((speech.start, phrase_of(speech.text)))

    def note_delay(self, seconds: float) -> None:
        self._log_delays.append(math.log(seconds))

    def delay_doubt(self, seconds: float) -> float:
        """Nothing at first; it grows as the usual delay shows."""
        if not (delays := self._log_delays):
            return 0.0
        usual = statistics.median(delays)
        spread = max(_TIGHTEST_SPREAD, 1.48 * statistics.median(abs(d - usual) for d in delays))
        doubt = ((math.log(seconds) - usual) / spread) ** 2 / 2
        return min(_MOST_DOUBT, doubt) * len(delays) / (len(delays) + 5)

    def phrase_doubt(self, comment: Phrase, speech: Phrase, posted: float) -> float:
        """Words that the streamer used before the comment came are theirs: a pet phrase, or one
        that chat is echoing."""
        rarity = comment.sounds.pairs
        just_before = (phrase for start, phrase in self._said if 0 < posted - start < _ECHO_WITHIN)
        if len(rarity) > 1 and any(rarity.keys() <= one.sounds.pairs.keys() for one in just_before):
            return math.inf
        earlier = [phrase.sounds.pairs for start, phrase in self._said if start < posted]
        shared = rarity.keys() & speech.sounds.pairs.keys()
        fresh = sum(rarity[pair] / (1 + sum(pair in line for line in earlier)) for pair in shared)
        return 2 * math.log((sum(rarity[pair] for pair in shared) + 0.2) / (fresh + 0.2))
