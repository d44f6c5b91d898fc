"""Runs one stream: it joins the steps, and keeps their jobs going until the stream is over."""

import asyncio
from collections.abc import Coroutine, Iterator
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from dazi.attention.attention import Attention
from dazi.attention.listener import Listener
from dazi.clock import Clock
from dazi.engine import policy
from dazi.engine.controls import Controls
from dazi.engine.conversation import Conversation
from dazi.engine.cues import Cues
from dazi.engine.devices import KeptMicrophone, keep_playing
from dazi.engine.drafts import Drafts
from dazi.engine.feed import Feed
from dazi.engine.plan import Stream
from dazi.engine.questions import Questions
from dazi.engine.reply import Mouth
from dazi.engine.suggestions import Suggestions
from dazi.errors import DaziError, explain
from dazi.events import Emit, Event, Problem, Status
from dazi.hearing.ears import Ears, Transcript
from dazi.hearing.endings import Endings
from dazi.hearing.hush import watch_for_sound
from dazi.hearing.transcript import transcribe
from dazi.models import Models
from dazi.names import Names
from dazi.persona import unknown_host
from dazi.recent import Recent
from dazi.replies.composer import Composer
from dazi.replies.emotion import Emotions
from dazi.replies.studio import open_studio
from dazi.voice.speaker import DeviceSpeaker
from dazi.voice.voice import Voice
from dazi.worker import Priority, Worker
from dazi_models.onnx_session import Floats

if TYPE_CHECKING:
    from dazi.chat.twitch_replies import TwitchReplies

_TICK = 0.25  # seconds
_SAME_PROBLEM_AFTER = 60.0  # without it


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
        self._clock = clock
        self._reported: Recent[str, float] = Recent(100)
        self._spawned: set[asyncio.Task[Any]] = set()
        self._in_chat = _chat_writers(stream, emit)

        def emit_to_all(event: Event) -> None:
            emit(event)
            for writer in self._in_chat:
                writer(event)

        self._emit = tell = emit_to_all if self._in_chat else emit
        persona, settings, names = stream.persona, stream.settings, Names(stream.persona.names)
        self._studio = studio = open_studio(models, settings, stream.store, worker, tell)
        self.attention = attention = Attention(
            *(models, studio.moderator, studio.scribe, persona, stream.host, stream.channel),
            *(worker, clock.now, tell),
        )
        composer = Composer(persona, stream.host or unknown_host(persona.language), studio)
        voice = None
        if stream.speaker.is_audible or settings.stage.overlay_audio:
            voice = Voice(models, settings.voice, settings.servers.voice, worker, tell)
        self._mouth = mouth = Mouth(
            composer, Emotions(models), voice, stream.speaker, worker, clock, tell, self._failed
        )
        cues = Cues(attention, clock.now, settings.chat.hold)
        questions = Questions(Listener(models, names), worker)
        # A speech server may charge for words that are never said.
        voiced_ahead = () if settings.servers.voice.url else persona.examples
        self._drafts = Drafts(mouth, attention.pool, cues, voiced_ahead)
        self._suggestions = Suggestions(stream, studio, attention, cues, clock)
        self._conversation = conversation = Conversation(
            stream.mode, settings, mouth, attention, questions, cues, self._drafts, self._spawn
        )
        self._ears = self._open_ears(models, names) if stream.microphone else None
        self.controls = Controls(
            *(stream, conversation, attention, self._suggestions, cues, mouth, self._ears),
            *(studio.scribe, self._spawn),
        )
        self._feed = Feed(
            *(attention, conversation, self.controls, studio),
            lambda comment: any(writer.is_own(comment) for writer in self._in_chat),
            *(self._spawn, self._failed),
        )

    async def run(self) -> None:
        """Return when the files have ended and all is said. A live stream runs until cancelled."""
        stream, clock = self._stream, self._clock
        with ExitStack() as devices:
            self._open_speakers(devices)
            clock.start()
            self._emit(Status("speaker", stream.speaker.name))
            self._emit(Status("stream", "live"))
            self._drafts.is_cold = True
            inputs = [(chat.is_live, self._feed.read(chat, clock)) for chat in stream.chats]
            if self._ears and (microphone := stream.microphone):
                kept = KeptMicrophone("microphone", microphone, self._emit)
                inputs.append((microphone.is_live, kept.serve(self._ears.listen, clock)))
            files = [asyncio.create_task(job) for is_live, job in inputs if not is_live]
            jobs = [
                *(job for is_live, job in inputs if is_live),
                *(writer.run() for writer in self._in_chat),
                self.attention.read_forever(self._failed),
                self._studio.scribe.write_forever(self._failed),
                self._drafts.draft_forever(self._failed),
                self._suggestions.draft_forever(self._failed),
                self._studio.writer.wake_server(),
                *self._device_jobs(),
            ]
            tasks = [*files, *map(asyncio.create_task, jobs)]
            try:
                await self._until_over(files, tasks)
            finally:
                await self._stop(tasks)

    def _device_jobs(self) -> Iterator[Coroutine[Any, Any, None]]:
        stream, clock, emit = self._stream, self._clock, self._emit
        if stream.quiet_input:
            watch = partial(watch_for_sound, changed=self._conversation.hush)
            yield KeptMicrophone("quiet input", stream.quiet_input, emit).serve(watch, clock)
        for part, speaker in ("speaker", stream.speaker), ("second speaker", stream.speaker.mirror):
            if isinstance(speaker, DeviceSpeaker):
                yield keep_playing(part, speaker, clock, emit)

    def _open_speakers(self, devices: ExitStack) -> None:
        speaker = self._stream.speaker
        devices.callback(speaker.close)
        try:
            speaker.open()
        except DaziError as error:
            if self._stream.mode != "assist":
                raise
            self._failed(error)
        devices.enter_context(speaker.mirrored(self._failed))

    def _open_ears(self, models: Models, names: Names) -> Ears:
        endings = Endings(models, names)
        recogniser, persona = models.recogniser, self._stream.persona
        script, worker = self._stream.settings.stream.script, self._mouth.worker

        def hear(audio: Floats, follows_question: bool) -> Transcript:
            text = transcribe(recogniser, audio, persona.language, persona.name, script)
            return Transcript(text, endings.wait_after(text, follows_question), names.are_in(text))

        return Ears(
            models.voice_detector, partial(worker.run, Priority.LISTEN, hear), self._conversation
        )

    async def _until_over(
        self, files: list[asyncio.Task[None]], tasks: list[asyncio.Task[None]]
    ) -> None:
        can_end = bool(files) and not any(chat.is_live for chat in self._stream.chats)
        while True:
            await self._clock.sleep(_TICK)
            if asleep := self._clock.time_asleep(counts=self._stream.is_live):
                self._conversation.fall_silent()
                self._emit(Problem(f"This machine slept for {asleep / 60:.0f} min. Dazi goes on."))
            for task in tasks:
                if task.done():
                    task.result()
            ended = can_end and all(task.done() for task in files) and not self.attention.has_unread
            if ended and self._conversation.inputs_ended_at is None:
                self._conversation.inputs_ended_at = self._clock.now()
            self.attention.refresh()
            is_busy = self._suggestions.has_work or self._spawned
            if policy.is_over(self._conversation.step()) and not is_busy:
                return

    async def _stop(self, tasks: list[asyncio.Task[None]]) -> None:
        self._conversation.is_muted = True
        self._conversation.fall_silent()
        if reply := self._conversation.reply:
            await reply.finished
        # A call that is running cannot be taken back, so it first delivers its events.
        with self._mouth.worker.reserved(Priority.REPLY):
            await self._mouth.worker.run(Priority.REPLY, lambda: None)
            tasks = [*tasks, *self._spawned]
            for task in tasks:
                task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        await self._studio.scribe.finish(self._failed)
        await self._studio.writer.close()
        if self._mouth.voice:
            await self._mouth.voice.close()
        self._emit(Status("stream", "ended"))

    def _spawn(self, job: Coroutine[Any, Any, Any]) -> None:
        def finished(task: asyncio.Task[Any]) -> None:
            self._spawned.discard(task)
            if not task.cancelled() and (error := task.exception()):
                self._failed(error)

        self._spawned.add(task := asyncio.create_task(job))
        task.add_done_callback(finished)

    def _failed(self, error: BaseException) -> None:
        """The streamer is told once, and the stream goes on. Error text never reaches the voice."""
        message, now = explain(error), self._clock.now()
        if now - self._reported.get(message, -_SAME_PROBLEM_AFTER) >= _SAME_PROBLEM_AFTER:
            self._emit(Problem(message))
        self._reported[message] = now


def _chat_writers(stream: Stream, emit: Emit) -> "list[TwitchReplies]":
    channels = [chat.name for chat in stream.chats if chat.name.startswith("twitch:")]
    if not (channels and stream.settings.chat.reply_on_twitch):
        return []
    from dazi.chat.twitch_replies import TwitchReplies

    return [TwitchReplies(channel, stream.settings.chat, emit) for channel in channels]
