"""The feeling that a reply shows, for the avatar."""

from dazi.models import Models

_SHOWN_FROM = 0.3


class Emotions:
    def __init__(self, models: Models) -> None:
        self._encoder = models.encoder
        self._head = models.emotion

    def of(self, text: str) -> str:
        scores = self._head.score([text], self._encoder.encode([text]))[0]
        strongest = max(scores, key=scores.__getitem__)
        return strongest if scores[strongest] >= _SHOWN_FROM else "neutral"
