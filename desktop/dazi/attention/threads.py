"""Who in chat is talking to whom."""

from collections import deque
from dataclasses import dataclass

from dazi.attention.pool import Audience, Entry
from dazi.chat.comment import Comment
from dazi.models import Models
from dazi.recent import Recent
from dazi_models.onnx_session import Floats
from dazi_models.threads import WINDOW, Message, ThreadGraph

_SURE_FROM = 0.75
_A_REPEAT = 0.85
_MOST_IN_A_THREAD = 3


@dataclass(frozen=True)
class _Answer:
    by: Audience
    to: Comment
    text: str
    t: float


class Threads:
    """Spoken answers are messages too, so that a viewer can be seen to go on from them."""

    def __init__(self, models: Models) -> None:
        self._model = models.threads
        self._encoder = models.encoder
        self._graph = ThreadGraph(is_stream=True)
        self._by_id: Recent[str, Message] = Recent(WINDOW)
        self._audiences: Recent[Message, Audience] = Recent(2 * WINDOW)
        self._persons: Recent[Message, str] = Recent(2 * WINDOW)
        self._answers: deque[_Answer] = deque(maxlen=WINDOW)

    def note_answer(self, by: Audience, to: Comment, text: str, now: float) -> None:
        """May be called while the worker is in `place`."""
        self._answers.append(_Answer(by, to, text, now))

    def forget(self, person: str) -> None:
        """Their words reach no later prompt."""
        for message in (message for message, own in self._persons.items() if own == person):
            message.text = ""

    def place(self, entry: Entry, vector: Floats) -> None:
        """A platform's reply or a name is a known edge. The model deduces the rest."""
        while self._answers:
            self._add_answer(self._answers.popleft())
        comment = entry.comment
        author = comment.author or f"anonymous {comment.id}"
        message = self._graph.read(author, comment.text, comment.t, vector)
        parent = self._by_id.get(comment.reply_to)
        if not parent and (entry.audience == "viewer" or not entry.is_addressed):
            candidates, features = self._graph.candidates(message)
            chances = self._model.chances(candidates, features)
            if entry.is_addressed:
                chances *= [one.author in message.named for one in candidates]
            best = int(chances.argmax())
            # Chat repeats itself, and a repeat answers nothing.
            is_sure = chances[best] >= _SURE_FROM and candidates[best].vector @ vector < _A_REPEAT
            if best and (entry.is_addressed or is_sure):
                parent = candidates[best]
        if parent and not entry.is_addressed:
            entry.audience = self._audience(message, parent)
        self._graph.add(message, parent)
        message.text = "" if entry.off_limits else message.text
        self._by_id[comment.id], self._audiences[message] = message, entry.audience
        self._persons[message] = comment.person
        entry.thread = _thread(message)
        entry.answers_to = parent.author if parent and entry.audience == "viewer" else ""

    def _audience(self, message: Message, parent: Message) -> Audience:
        if parent.author == message.author:
            return self._audiences.get(parent, "streamer")
        spoken: dict[str, Audience] = {"the streamer": "streamer", "the companion": "companion"}
        return spoken.get(parent.author, "viewer")

    def _add_answer(self, answer: _Answer) -> None:
        text, vector = answer.text, self._encoder.encode([answer.text])[0]
        message = self._graph.read(f"the {answer.by}", text, answer.t, vector)
        message.named = frozenset([answer.to.author.lower()])
        self._graph.add(message, self._by_id.get(answer.to.id))
        self._persons[message] = answer.to.person


def _thread(message: Message) -> tuple[str, ...]:
    """What led up to it, the latest first, with who spoke to whom."""
    lines: list[str] = []
    while (earlier := message.parent) and earlier.text and len(lines) < _MOST_IN_A_THREAD:
        to = earlier.parent.author if earlier.parent else "the stream"
        lines.append(f"{earlier.author} to {to}: {earlier.text}")
        message = earlier
    return tuple(lines)
