"""Is the streamer talking to the companion, or to chat or the game?"""

from dazi.models import Models
from dazi.names import Names
from dazi_models.phrase import looks_like_question
from dazi_models.text import NAME_STAND_IN, words

_NEEDED = {"named": 0.15, "in conversation": 0.45, "out of the blue": 0.6}


class Listener:
    def __init__(self, models: Models, companion: Names) -> None:
        self._encoder = models.encoder
        self._head = models.listener
        self._companion = companion

    def is_called(self, speech: str) -> bool:
        """Whether the speech opens or closes with the companion's name."""
        return self._companion.without_call(speech) != speech

    def is_name_alone(self, speech: str) -> bool:
        return not words(self._companion.replace(speech, ""))

    def is_for_companion(self, speech: str, in_conversation: bool) -> bool:
        if self.is_called(speech) and looks_like_question(speech):
            return True
        text = self._companion.replace(speech, NAME_STAND_IN)
        scores = self._head.score([text], self._encoder.encode([text]))[0]
        share = scores["companion"] / sum(scores.values())
        if self._companion.are_in(speech):
            return share >= _NEEDED["named"]
        return share >= _NEEDED["in conversation" if in_conversation else "out of the blue"]
