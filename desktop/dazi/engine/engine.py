"""Runs one stream: it joins the steps, takes commands and emits events."""

import asyncio
from collections.abc import Coroutine
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import Any

from dazi.attention.attention import Attention
from dazi.attention.listener import Listener
from dazi.chat.comment import ChatSource, Comment, Removal
from dazi.clock import Clock
from dazi.engine import policy
from dazi.engine.conversation import Conversation
from dazi.engine.plan import Stream
from dazi.engine.reply import Mouth
from dazi.engine.suggestions import Suggestions
from dazi.errors import DaziError, explain
from dazi.events import Emit, Event, Problem, Status
from dazi.gate.moderation import Moderator
from dazi.hearing.ears import Ears
from dazi.hearing.microphone import Microphone
from dazi.hearing.transcript import transcribe
from dazi.models import Models
from dazi.names import Names
from dazi.persona import Persona
from dazi.recent import Recent
from dazi.replies.composer import Composer
from dazi.worker import Priority, Worker

_TICK = 0.25  # seconds
_REOPEN_AFTER = 3.0
_SAME_PROBLEM_AFTER = 60.0


def stamped(emit: Emit, clock: Clock) -> Emit:
    def stamp(event: Event) -> None:
        emit(replace(event, t=clock.now()))

    return stamp


class Engine:
    def __init__(
        self, stream: Stream, models: Models, worker: Worker, clock: Clock, emit: Emit
    ) -> None:
        """Loads the models, so it is slow, and may be called off the event loop."""
        self._stream = stream
        self._worker = worker
        self._clock = clock
        self._emit = emit
        self._reported: Recent[str, float] = Recent(100)
        self._warming: asyncio.Task[None] | None = None

        persona, host, is_silent = stream.persona, stream.host, stream.mode == "assist"
        moderator = Moderator(models.moderation, models.encoder, stream.settings.safety)
        own_names, host_names = Names(persona.names), Names(host.names if host else ())
        self.attention = Attention(
            models, moderator, own_names, host_names, worker, clock.now, emit
        )
        composer = partial(Composer, models=models, moderator=moderator, worker=worker, emit=emit)
        self._composer = composer(host or persona, None) if is_silent else composer(persona, host)
        self._suggestions = None
        if stream.mode != "solo" and stream.chats:
            # With no host persona, a co-host's suggestions may claim nothing about the host.
            unknown_host = Persona(name="the streamer", language=persona.language)
            drafter = self._composer if is_silent else composer(host or unknown_host, None)
            self._suggestions = Suggestions(drafter, self.attention, clock, emit)

        voice = models.synthesiser if stream.speaker.is_audible and not is_silent else None
        mouth = Mouth(self._composer, voice, stream.speaker, worker, clock, emit, self._failed)
        self._conversation = Conversation(
            stream.mode, mouth, self.attention, Listener(models, own_names), self._step
        )
        self._ears = None
        if stream.microphone:
            recogniser, names = models.recogniser, [persona.name]
            self._ears = Ears(
                models.voice_detector,
                lambda audio: worker.run(
                    Priority.LISTEN, transcribe, recogniser, audio, persona.language, names
                ),
                self._conversation,
            )

    def mute_voice(self, muted: bool) -> None:
        if muted == self._conversation.is_muted:
            return
        self._conversation.is_muted = muted
        if muted and self._conversation.reply:
            self._conversation.reply.cancel()
        self._emit(Status("companion", "muted" if muted else "live"))

    def mute_microphone(self, muted: bool) -> None:
        if self._ears and muted != self._ears.muted:
            self._ears.muted = muted
            self._emit(Status("microphone", "muted" if muted else "listening"))

    async def run(self) -> None:
        """Return when the files have ended and all is said. A live stream runs until cancelled."""
        stream = self._stream
        await self._composer.warm(Priority.REPLY)
        with closing(stream.speaker):
            stream.speaker.open()
            self._clock.start()
            self._emit(Status("speaker", stream.speaker.name))
            self._emit(Status("stream", "live"))
            inputs = [(chat.is_live, self._read_chat(chat)) for chat in stream.chats]
            if stream.microphone:
                inputs.append((stream.microphone.is_live, self._listen(stream.microphone)))
            files = [asyncio.create_task(job) for is_live, job in inputs if not is_live]
            jobs = [job for is_live, job in inputs if is_live]
            jobs.append(self.attention.read_forever(self._failed))
            if self._suggestions:
                jobs.append(self._suggestions.draft_forever(self._failed))
            tasks = [*files, *map(asyncio.create_task, jobs)]
            try:
                await self._until_over(files, tasks)
            finally:
                await self._stop(tasks)

    async def _until_over(
        self, files: list[asyncio.Task[None]], tasks: list[asyncio.Task[None]]
    ) -> None:
        can_end = bool(files) and not any(chat.is_live for chat in self._stream.chats)
        while True:
            await self._clock.sleep(_TICK)
            for task in tasks:
                if task.done():
                    task.result()
            ended = can_end and all(task.done() for task in files) and not self.attention.has_unread
            if ended and self._conversation.inputs_ended_at is None:
                self._conversation.inputs_ended_at = self._clock.now()
            self.attention.refresh()
            self._conversation.step()
            is_drafting = self._suggestions is not None and self._suggestions.has_work
            if policy.is_over(self._conversation.room()) and not is_drafting:
                return

    async def _stop(self, tasks: list[asyncio.Task[None]]) -> None:
        self._conversation.is_muted = True
        if reply := self._conversation.reply:
            reply.cancel()
            await reply.finished
        tasks = [*tasks, *filter(None, [self._warming])]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        self._emit(Status("stream", "ended"))

    def _step(self) -> None:
        """A reply has ended. The cache is made ready for the streamer's next question."""
        self._conversation.step()
        if self._ears and not self._conversation.reply:
            if self._warming:
                self._warming.cancel()
            self._warming = asyncio.create_task(self._guarded(self._composer.warm(Priority.CHAT)))

    async def _read_chat(self, source: ChatSource) -> None:
        async for item in source.read(self._clock):
            if isinstance(item, Comment):
                self.attention.receive(item)
            elif isinstance(item, Removal):
                self._conversation.withdraw(item)
                self.attention.withdraw(item)
            else:
                self._emit(item)

    async def _listen(self, microphone: Microphone) -> None:
        assert self._ears is not None
        while True:
            self._emit(Status("microphone", f"listening to {microphone.name}"))
            try:
                await self._ears.listen(microphone, self._clock)
            except DaziError as error:
                if not microphone.is_live:
                    raise
                self._emit(Status("microphone", "lost; trying again"))
                self._failed(error)
                await self._clock.sleep(_REOPEN_AFTER)
            else:
                self._emit(Status("microphone", "ended"))
                return

    async def _guarded(self, job: Coroutine[Any, Any, None]) -> None:
        try:
            await job
        except Exception as error:
            self._failed(error)

    def _failed(self, error: BaseException) -> None:
        """The streamer is told once, and the stream goes on. Error text never reaches the voice."""
        message, now = explain(error), self._clock.now()
        if now - self._reported.get(message, -_SAME_PROBLEM_AFTER) >= _SAME_PROBLEM_AFTER:
            self._reported[message] = now
            self._emit(Problem(message))
