"""The thread model: a graph of speakers and messages, and which message a new one answers."""

import math
import re
from collections import deque
from dataclasses import dataclass, field

import numpy as np

from dazi_models.heads import Head, softmax
from dazi_models.onnx_session import Floats
from dazi_models.phrase import looks_like_question, rarity_of
from dazi_models.text import words

WINDOW = 100
MOST_CANDIDATES = 26
_NEAREST = 18  # Older messages are candidates only if they involve the same people.
_MOST_SPEAKERS = 5000
_NAME = re.compile(r"[\w\[\]\\^`{}|-]+")
_SIGNS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"^\W*!\w",
        r"https?://|www\.",
        r"\b(?:thanks?|thx|ty|cheers)\b|谢",
        r"\b(?:any ?(?:one|body)|some ?(?:one|body)|guys|chat|every ?one|all)\b|有人|大家",
        r"\b(?:you|your|u|ur)\b|你",
        r"^\W*(?:hi|hello|hey|yo|morning)\b",
        r"^\W*(?:yes|yeah|yep|no|nope|ok|okay|ah|oh|hm+|lol|heh\w*|haha\w*|sure|np)\b",
        r"^\W*(?:and|but|or|so|then|also|it|its|that|\*)\b",
    )
]
_PAIR_FEATURES = len(_SIGNS) + 35


@dataclass(eq=False)
class Message:
    author: str
    """In lower case. Empty on a system line."""
    text: str
    seconds: float
    vector: Floats
    named: frozenset[str] = frozenset()
    parent: "Message | None" = None
    """What it answers. The graph cuts this link when the parent leaves its window."""
    thread: int = 0
    answers: int = 0
    rarities: dict[str, float] = field(default_factory=dict)
    signs: list[float] = field(default_factory=list)


class ThreadGraph:
    def __init__(self, is_stream: bool) -> None:
        """Most of a stream's chat is meant for someone who does not write in it."""
        self._is_stream = is_stream
        self._window: deque[Message] = deque()
        self._speakers: dict[str, None] = {}
        self._threads = 0

    def _meet(self, author: str) -> None:
        """Whoever has written can be named."""
        self._speakers.pop(author := author.lower(), None)
        self._speakers[author] = None
        if len(self._speakers) > _MOST_SPEAKERS:
            del self._speakers[next(iter(self._speakers))]

    def read(self, author: str, text: str, seconds: float, vector: Floats) -> Message:
        """A message that is not in the graph yet."""
        self._meet(author or text.partition(" ")[0])
        author, lower = author.lower(), text.lower()
        tokens = _NAME.findall(lower)
        named = {token for token in tokens if len(token) > 1 and self._is_name(token, lower)}
        if tokens and not named and re.match(r"@?[^\s,:]{3,}[,:]", lower):  # A name cut short.
            named = {m.author for m in self._window if m.author.startswith(tokens[0])}
        said = [word for word in words(lower) if word not in named]
        body = text.partition(" ")[2] if tokens and tokens[0] in named else text
        signs = [
            *(float(sign.search(body) is not None) for sign in _SIGNS),
            float(not author),
            float(looks_like_question(body)),
            math.log1p(len(said)) / 2,
            float(bool(named - {author})),
            float(bool(tokens) and tokens[0] in named),
            float(author.endswith(("bot", "botu", "bottu"))),
            float(text.rstrip().endswith((",", "..", ":"))),
        ]
        rarities = {word: rarity_of(word) for word in said}
        return Message(
            author, text, seconds, vector, frozenset(named - {author}), None, 0, 0, rarities, signs
        )

    def add(self, message: Message, parent: Message | None) -> None:
        self._threads += 1
        message.parent, message.thread = parent, parent.thread if parent else self._threads
        if parent:
            parent.answers += 1
        self._window.append(message)
        if len(self._window) > WINDOW:
            self._window.popleft().parent = None

    def candidates(self, message: Message) -> tuple[list[Message], Floats]:
        """What it may answer, with a row of features each. The first is the message itself."""
        earlier = list(reversed(self._window))
        own = next((m for m in earlier if m.author == message.author != ""), None)
        partners = {own.parent.author} | own.named if own and own.parent else set()
        since_own = earlier.index(own) if own else WINDOW
        shared = [
            *message.signs,
            float(self._is_stream),
            float(own is None),
            math.log1p(since_own) / 2,
            _wait(message, own) if own else 0.0,
            float(bool(own and own.named)),
            float(any(message.author in m.named for m in earlier[:since_own])),
            float(any(m.author in message.named for m in earlier)),
            len({m.author for m in earlier[:_NEAREST]}) / _NEAREST,
        ]
        chosen, rows = [message], []
        later_by: dict[str, int] = {}
        later_in: dict[int, int] = {}
        later_to_me: dict[str, int] = {}
        for distance, other in enumerate(earlier):
            to_me = message.author in other.named
            by, to = later_by.get(other.author, 0), later_to_me.get(other.author, 0)
            is_involved = other.author in message.named or other.author == message.author or to_me
            if len(chosen) < MOST_CANDIDATES and (distance < _NEAREST or (is_involved and by < 3)):
                chosen.append(other)
                rows.append(
                    [
                        *other.signs,
                        *_pair(message, other, own),
                        math.log1p(distance) / 2,
                        float(distance == 0),
                        float(distance < since_own),
                        float(other.author in partners),
                        float(by == 0),
                        math.log1p(by),
                        math.log1p(to),
                        float(other.thread not in later_in),
                        math.log1p(later_in.get(other.thread, 0)),
                    ]
                )
            later_by[other.author] = by + 1
            later_to_me[other.author] = to + to_me
            later_in[other.thread] = later_in.get(other.thread, 0) + 1
        features = np.zeros((len(chosen), 1 + len(shared) + _PAIR_FEATURES), np.float32)
        features[0, 0], features[:, 1 : 1 + len(shared)] = 1, shared
        if rows:
            features[1:, 1 + len(shared) :] = rows
        return chosen, features

    def _is_name(self, token: str, text: str) -> bool:
        """A name that is also a common word counts only where it is plainly a call."""
        return token in self._speakers and (
            rarity_of(token) > 0.72 or f"@{token}" in text or text.startswith(f"{token}:")
        )


def _pair(message: Message, other: Message, own: Message | None) -> list[float]:
    common = [message.rarities[word] for word in message.rarities.keys() & other.rarities.keys()]
    answered = other.parent.author if other.parent else None
    return [
        _wait(message, other),
        float(other.author == message.author),
        float(other.author in message.named),
        float(message.author in other.named),
        float(bool(message.named & other.named)),
        float(bool(other.named) and message.author not in other.named),
        float(other.parent is None),
        float(answered == message.author),
        float(answered == other.author),
        float(answered in message.named),
        float(own is not None and own.thread == other.thread),
        float(own is not None and own.parent is other),
        float(own is not None and other.parent is own),
        float(own is not None and other.author in own.named),
        math.log1p(other.answers),
        math.log1p(sum(rarity**2 for rarity in common)),
        max(common, default=0),
        len(common) / (len(message.rarities) + 1),
        float(not other.author and other.text.lower().startswith(f"{message.author} ")),
    ]


def _wait(message: Message, earlier: Message) -> float:
    return math.log1p(abs(message.seconds - earlier.seconds) / 10) / 2


class ThreadModel(Head):
    def __init__(self) -> None:
        super().__init__("threads")

    def chances(self, candidates: list[Message], features: Floats) -> Floats:
        """That the first answers each. Answering itself means opening a thread."""
        vectors = np.array([candidate.vector for candidate in candidates])
        return softmax(self.run(features=features[None], vectors=vectors[None])[0])


def clock_seconds(time: str) -> float:
    """A log's HH:MM or HH:MM:SS."""
    return float(sum(int(part) * 60 ** (2 - n) for n, part in enumerate(time.split(":"))))
