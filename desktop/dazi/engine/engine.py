"""Runs one stream: it joins the steps, takes commands and emits events."""

import asyncio
from collections.abc import Coroutine
from contextlib import closing
from dataclasses import replace
from typing import Any

from dazi.attention.attention import Attention
from dazi.attention.listener import Listener
from dazi.attention.viewers import asks_to_be_forgotten
from dazi.chat.comment import ChatSource, Comment, Removal
from dazi.clock import Clock
from dazi.engine import policy
from dazi.engine.conversation import Conversation
from dazi.engine.cues import Cues
from dazi.engine.drafts import Drafts
from dazi.engine.plan import Stream
from dazi.engine.reply import Mouth
from dazi.engine.suggestions import Suggestions
from dazi.errors import DaziError, explain
from dazi.events import Emit, Event, Problem, Status
from dazi.hearing.ears import Ears
from dazi.hearing.microphone import Microphone
from dazi.hearing.transcript import transcribe
from dazi.models import Models
from dazi.names import Names
from dazi.persona import unknown_host
from dazi.recent import Recent
from dazi.replies.composer import Composer
from dazi.replies.emotion import Emotions
from dazi.replies.studio import open_studio
from dazi.voice.voice import Voice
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

        persona, host, settings = stream.persona, stream.host, stream.settings
        self._studio = studio = open_studio(models, settings, stream.store, worker, emit)
        self.attention = Attention(
            *(models, studio.moderator, studio.scribe, persona, host, stream.channel),
            *(worker, clock.now, emit),
        )
        voice, as_host = None, None
        if stream.mode == "assist":
            self._composer = as_host = Composer(host or persona, None, studio)
        else:
            host = host or unknown_host(persona.language)
            self._composer = Composer(persona, host, studio)
            if stream.mode == "cohost" and stream.chats:
                as_host = Composer(host, None, studio)
            if stream.speaker.is_audible:
                voice = Voice(models, settings.voice, settings.servers.voice, worker, emit)
        self._mouth = mouth = Mouth(
            *(self._composer, Emotions(models), voice, stream.speaker),
            *(worker, clock, emit, self._failed),
        )
        cues, listener = Cues(self.attention, clock.now), Listener(models, Names(persona.names))
        self._drafts = Drafts(mouth, self.attention.pool, cues)
        self._suggestions = None
        if as_host:
            self._suggestions = Suggestions(as_host, self.attention, cues, clock, emit)
        self._conversation = Conversation(
            stream.mode, mouth, self.attention, listener, cues, self._drafts, self._step
        )
        self._conversation.talkativeness = settings.stream.talkativeness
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

    def mark_answered(self, comment_id: str) -> None:
        if entry := self.attention.pool.find(comment_id):
            self._conversation.withdraw(Removal("answered", id=entry.comment.id))
            self.attention.judge(entry, is_wanted=True)
            self.attention.mark_answered(entry, "streamer", "")

    def keep_suggestion(self, comment_id: str) -> None:
        """The user approves of it, so it goes into the host's reply bank."""
        entry = self.attention.pool.find(comment_id)
        if entry and entry.suggestion and not (entry.is_personal or entry.comment.is_support):
            self._studio.scribe.host_answered(entry.comment, entry.suggestion, approved=True)
        self.mark_answered(comment_id)

    def dismiss(self, comment_id: str) -> None:
        if entry := self.attention.pool.find(comment_id):
            self._conversation.withdraw(Removal("dismissed", id=entry.comment.id))
            self.attention.dismiss(entry)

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
            jobs.append(self._studio.scribe.write_forever(self._failed))
            jobs.append(self._drafts.draft_forever(self._failed))
            if self._suggestions:
                jobs.append(self._suggestions.draft_forever(self._failed))
            jobs.append(self._studio.writer.wake_server())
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
            is_suggesting = self._suggestions is not None and self._suggestions.has_work
            if policy.is_over(self._conversation.step()) and not is_suggesting:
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
        await self._studio.scribe.finish(self._failed)
        await self._studio.writer.close()
        if self._mouth.voice:
            await self._mouth.voice.close()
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
                if asks_to_be_forgotten(item):
                    self._withdraw(Removal("forgotten", viewer=item.viewer))
                    self._studio.scribe.erase(item.person)
            elif isinstance(item, Removal):
                self._withdraw(item)
            else:
                self._emit(item)

    def _withdraw(self, removal: Removal) -> None:
        self._conversation.withdraw(removal)
        self.attention.withdraw(removal)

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
