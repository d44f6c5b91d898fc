"""Which of the streamer's words are a question for the companion."""

from dazi.attention.listener import Listener
from dazi.events import Heard
from dazi.worker import Priority, Worker
from dazi_models.text import join

_GOES_ON_WITHIN = 2.0  # seconds; speech this soon after a question is a part of it
_LONGEST_QUESTION = 8.0
_CONVERSATION_LASTS = 8.0


class Questions:
    def __init__(self, listener: Listener, worker: Worker) -> None:
        self.open: Heard | None = None
        """The one that has no answer yet."""
        self.asked_at = 0.0
        self.called_until = float("-inf")
        """Speech that starts before this was made with the talk key held."""
        self._listener = listener
        self._worker = worker

    def is_called(self, speech: Heard) -> bool:
        return speech.start < self.called_until or self._listener.is_called(speech.text)

    async def find(self, speech: Heard, previous: Heard | None, answered_at: float) -> Heard | None:
        """The speech, with any earlier part of it, if it is for the companion. Nothing is kept."""
        earlier = self.open
        if not earlier and self._listener.is_name_alone(speech.text):
            earlier = previous  # "Is this a trap? ... Juno"
        if (
            earlier
            and speech.start - earlier.end < _GOES_ON_WITHIN
            and speech.end - earlier.start < _LONGEST_QUESTION
        ):
            return Heard(join([earlier.text, speech.text]), earlier.start, speech.end)
        in_conversation = speech.start - answered_at < _CONVERSATION_LASTS
        is_asked = speech.start < self.called_until or await self._worker.run(
            Priority.LISTEN, self._listener.is_for_companion, speech.text, in_conversation
        )
        return speech if is_asked else None
