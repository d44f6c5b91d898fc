"""Where generated text comes from: a server if one is set and works, else the local model."""

import asyncio
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing, suppress
from typing import TYPE_CHECKING, Any

from dazi.errors import ServerLost
from dazi.events import Emit
from dazi.models import Models
from dazi.replies.reasoning import GREETING, ServerHabit, Sieve
from dazi.settings import Server
from dazi.worker import Priority, Worker
from dazi_models.prompt import ROOMY, Message, Room

if TYPE_CHECKING:
    from dazi_models.context import Context

Messages = Callable[[Room], list[Message]]
"""Each generator has its own room for a prompt."""

Cache = tuple[str, bool]
"""A speaker, and whether the prompt holds all their facts. Each such prefix stays cached."""

_MOST_TOKENS = 200  # Some servers count a model's reasoning in.
_LONGEST_PAUSE = 8.0  # seconds; a server's keep-alive lines would outwit the client's own limit
_NO_REASONING = {"chat_template_kwargs": {"enable_thinking": False}, "reasoning_effort": "none"}
_GO_ON = "Your reply was cut off there. Write only the words that come next."


class Writer:
    def __init__(self, models: Models, server: Server, worker: Worker, emit: Emit) -> None:
        """With a server, the local model is loaded only when it is needed."""
        self._models = models
        self._worker = worker
        self._contexts: dict[Cache, Context] = {}
        self._extras: dict[str, Any] = _NO_REASONING
        self._habit = ServerHabit()
        self._link = None
        if server.url:
            from dazi.servers import Link

            self._link = Link("generator", server, emit)
        self.can_write = self._link is not None or models.generator is not None

    async def warm(self, cache: Cache, messages: Messages, priority: Priority) -> None:
        """Cache the prompt up to the next line."""
        if not self._link and (context := await self._context(cache)):
            async for _ in self._worker.steps(priority, context.warm(messages(context.room))):
                pass

    async def wake_server(self) -> None:
        """A server may load its model only when first asked, which no reply can wait for."""
        if self._link:
            with suppress(ServerLost), self._link.watched():
                hello: Message = {"role": "user", "content": GREETING}
                async with await self._request([hello], max_tokens=1, timeout=120) as chunks:
                    if not (came := [chunk async for chunk in chunks]):
                        raise ValueError("no reply came")
                choices = (choice for chunk in came for choice in chunk.choices or ())
                self._habit.note_greeting("".join(map(_text_of, choices)))

    async def close(self) -> None:
        if self._link:
            await self._link.client.close()

    async def write(
        self,
        cache: Cache,
        messages: Messages,
        opening: str,
        temperature: float,
        priority: Priority,
        surprises: list[float],
    ) -> AsyncGenerator[str]:
        """If the server fails, this raises `ServerLost`, and the next call is served locally.
        The small generator adds each token's surprise to `surprises`."""
        if self._link and self._link.is_up:
            async with aclosing(self._from_server(messages(ROOMY), opening, temperature)) as pieces:
                async for piece in pieces:
                    yield piece
        elif context := await self._context(cache):
            reported = [] if context.room is ROOMY else surprises
            steps = context.stream(messages(context.room), opening, temperature, reported)
            async for piece in self._worker.steps(priority, steps):
                yield piece

    async def _context(self, cache: Cache) -> "Context | None":
        if cache not in self._contexts:
            generator = (
                await self._models.late("generator") if self._link else self._models.generator
            )
            if generator is None:
                return None
            if generator.room is ROOMY and cache[1]:  # Its prompt always holds them.
                return await self._context((cache[0], False))
            self._contexts[cache] = generator.open_context()
        return self._contexts[cache]

    async def _from_server(
        self, messages: list[Message], opening: str, temperature: float
    ) -> AsyncGenerator[str]:
        assert self._link is not None
        if opening:  # Not every server can go on from a begun reply.
            messages += [
                {"role": "assistant", "content": opening},
                {"role": "user", "content": _GO_ON},
            ]
        with self._link.watched():
            options = {"temperature": temperature, "top_p": 0.9, "max_tokens": _MOST_TOKENS}
            finish, has_text, sieve = None, False, Sieve(self._habit)
            async with await self._request(messages, **options) as chunks:
                while True:
                    async with asyncio.timeout(_LONGEST_PAUSE):
                        chunk = await anext(chunks, None)
                    if chunk is None:
                        break
                    for choice in chunk.choices or ():
                        finish = choice.finish_reason or finish
                        if text := sieve.feed(_text_of(choice)):
                            has_text = True
                            yield text
            if finish in (None, "abort", "error") or (finish == "length" and not has_text):
                raise ValueError("the reply broke off, or reasoning used up its tokens")
            if finish != "length" and (text := sieve.finish()):
                yield text

    async def _request(self, messages: list[Message], **options: Any) -> Any:
        """Servers differ in how reasoning is turned off, and strict ones refuse the others' way."""
        from openai import BadRequestError, UnprocessableEntityError

        assert self._link is not None
        create: Any = self._link.client.chat.completions.create
        options |= {"model": self._link.server.model, "messages": messages, "stream": True}
        try:
            return await create(**options, extra_body=self._extras)
        except (BadRequestError, UnprocessableEntityError):
            chunks = await create(**options)
            self._extras = {}
            return chunks


def _text_of(choice: Any) -> str:
    text = choice.delta and choice.delta.content
    return text if isinstance(text, str) else ""  # A list holds reasoning.
