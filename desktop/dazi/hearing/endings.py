"""How long a silence must last before the streamer's turn is over."""

from dazi.models import Models
from dazi.names import Names
from dazi_models.text import NAME_STAND_IN, last_words, words

# In seconds:
AFTER_NOISE = 0.2
_AFTER_QUESTION, _AFTER_SENTENCE, _IN_DOUBT, LONGEST_WAIT = 0.2, 0.45, 1.0, 1.3
_FINISHED_FROM, _UNFINISHED_BELOW = 0.78, 0.4


def is_asked(text: str) -> bool:
    return text.endswith(("?", "？", "吗", "呢"))


class Endings:
    """It runs on the worker."""

    def __init__(self, models: Models, companion: Names) -> None:
        self._encoder = models.encoder
        self._head = models.ending
        self._companion = companion

    def wait_after(self, text: str, follows_question: bool) -> float:
        if not text:
            return AFTER_NOISE
        is_question = is_asked(text)
        is_closed = is_question or (text.endswith((*".!。！",)) and not text.endswith(".."))
        if not words(self._companion.replace(text, "")):
            return _AFTER_QUESTION if follows_question else LONGEST_WAIT
        # A name alone is often misheard as a few other words, and its question follows.
        if len(words(text)) <= 2 - is_question:
            return LONGEST_WAIT
        ending = [last_words(self._companion.replace(text, NAME_STAND_IN))]
        finished = self._head.score(ending, self._encoder.encode(ending))[0]["finished"]
        if finished >= _FINISHED_FROM and is_closed:
            return _AFTER_QUESTION if is_question else _AFTER_SENTENCE
        is_in_doubt = finished >= (_UNFINISHED_BELOW if is_closed else _FINISHED_FROM)
        return _IN_DOUBT if is_in_doubt else LONGEST_WAIT
