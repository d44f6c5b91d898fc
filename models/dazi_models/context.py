"""A reply, written in short steps. It holds only tokens, so its generator may be in another
process, and may be started again between two steps."""

import itertools
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from dazi_models.prompt import Message

if TYPE_CHECKING:
    from dazi_models.generator import Generator

REPLY_TOKENS = 48

_numbers = itertools.count()


class Token(NamedTuple):
    id: int
    text: str
    surprise: float
    """Its negative log-probability."""
    ends_reply: bool


class Context:
    """One key-value cache. What a prompt shares with the one before is not computed again."""

    def __init__(self, generator: "Generator") -> None:
        self.room = generator.room
        self._generator = generator
        self._cache = next(_numbers)

    def warm(self, messages: Sequence[Message]) -> Iterator[str]:
        """Cache a conversation up to where the user's next words will go."""
        blank, filled = (
            self._generator.tokens([*messages, {"role": "user", "content": content}])
            for content in ("", "x")
        )
        prefix = blank[: min(shared(blank, filled), self._generator.context_tokens - 1)]
        while not self._generator.feed(self._cache, prefix):
            yield ""

    def stream(
        self, messages: Sequence[Message], opening: str, temperature: float, surprises: list[float]
    ) -> Iterator[str]:
        """Yield the reply's text after each short step of work; a step may add none. Each token's
        surprise is added to `surprises`."""
        generator = self._generator
        prompt = generator.tokens(messages, opening)
        reply: list[int] = []
        while len(reply) < min(REPLY_TOKENS, generator.context_tokens - len(prompt) - 1):
            if not (token := generator.next_token(self._cache, prompt, reply, temperature)):
                yield ""
            elif token.ends_reply:
                return
            else:
                reply.append(token.id)
                surprises.append(token.surprise)
                yield token.text

    def surprises(self, messages: Sequence[Message], reply: str) -> Iterator[float]:
        """That of each of the reply's tokens."""
        generator = self._generator
        tokens = generator.tokens(messages, reply)[: generator.context_tokens - 1]
        for end in range(len(generator.tokens(messages)), len(tokens)):
            yield generator.surprise(self._cache, tokens[:end], tokens[end])


def shared(first: list[int], second: list[int]) -> int:
    """The length of their common start."""
    pairs = enumerate(zip(first, second, strict=False))
    return next((index for index, (a, b) in pairs if a != b), min(len(first), len(second)))
