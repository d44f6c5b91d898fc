"""One reply. Cancelling it stops generation, checking, synthesis and playback together."""

import asyncio
from collections.abc import Callable
from contextlib import aclosing
from dataclasses import dataclass
from typing import TYPE_CHECKING

from dazi.attention.pool import Entry
from dazi.clock import Clock
from dazi.engine.policy import Turn
from dazi.events import Caption, Emit, ReplySource, Said
from dazi.gate.speakable import ends_sentence, sentences
from dazi.replies.composer import Composer
from dazi.replies.cue import Cue
from dazi.replies.phrases import emotion_of
from dazi.stopwatch import Stopwatch
from dazi.voice.playback import Playback
from dazi.voice.speaker import Speaker
from dazi.worker import Priority, Worker
from dazi_models.text import words

if TYPE_CHECKING:
    from dazi_models.synthesiser import Synthesiser


@dataclass(frozen=True)
class Mouth:
    """What every reply needs in order to be spoken."""

    composer: Composer
    synthesiser: "Synthesiser | None"
    speaker: Speaker
    worker: Worker
    clock: Clock
    emit: Emit
    failed: Callable[[BaseException], None]


class Reply:
    def __init__(
        self, mouth: Mouth, turn: Turn, cue: Cue, entry: Entry | None, since: float | None = None
    ) -> None:
        """`since` is when the wait for this reply began: the end of the streamer's question."""
        self.turn = turn
        self.cue = cue
        self.entry = entry
        self.comment = entry.comment if entry else None
        self.heard = ""
        self.has_answered = False
        self.is_cancelled = False
        self._mouth = mouth
        self._watch = Stopwatch(mouth.clock.now)
        if since is not None:
            self._watch.stages["hear"] = mouth.clock.now() - since
        self._timings: dict[str, float] = {}
        self._source: ReplySource = "generated"
        self._playback = Playback(mouth.speaker, mouth.clock, mouth.emit)
        self._speaking = asyncio.create_task(self._speak())
        self.finished = asyncio.create_task(self._finish())

    @property
    def is_audible(self) -> bool:
        return self._playback.has_begun

    @property
    def text(self) -> str:
        return self._playback.text

    def cancel(self) -> None:
        if not self._speaking.done():
            self.is_cancelled = True
            self._speaking.cancel()
            self._mouth.speaker.clear()

    async def _speak(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._playback.follow())
            try:
                await self._queue_clauses()
            except Exception as error:  # What has passed the gate may still be played out.
                self._mouth.failed(error)
            self._playback.complete()

    async def _queue_clauses(self) -> None:
        mouth, voice = self._mouth, self._mouth.synthesiser
        clauses = mouth.composer.compose(self.cue, Priority.REPLY, self._watch)
        with mouth.worker.reserved(Priority.REPLY):
            async with aclosing(clauses):
                async for clause in clauses:
                    sound = None
                    if voice:
                        with self._watch.stage("voice"):
                            samples = await mouth.worker.run(
                                Priority.REPLY, voice.synthesise, clause.text
                            )
                        sound = (samples, voice.rate)
                    self._playback.add(clause.text, sound)
                    self._source = clause.source
                    self._timings = self._timings or {
                        stage: round(seconds, 3) for stage, seconds in self._watch.stages.items()
                    }

    async def _finish(self) -> None:
        """Every outcome ends here, so the voice is always freed."""
        mouth, playback = self._mouth, self._playback
        await asyncio.wait([self._speaking])
        heard = playback.stop()
        if not self._speaking.cancelled() and (error := self._speaking.exception()):
            mouth.failed(error.exceptions[0] if isinstance(error, ExceptionGroup) else error)
        if playback.start is None:
            return
        if not words(heard):
            mouth.emit(Caption(""))
            return
        to = self.comment.id if self.comment else "streamer" if self.turn == "streamer" else None
        self.heard = heard
        self.has_answered = playback.is_played_out or any(map(ends_sentence, sentences(heard)))
        mouth.emit(
            Said(
                text=self.heard,
                emotion=emotion_of(playback.text),
                to=to,
                source=self._source,
                start=playback.start,
                end=playback.end,
                interrupted=not playback.is_played_out,
                timings=self._timings,
            )
        )
        try:
            await mouth.composer.remember(self.cue, heard)
        except Exception as failure:
            mouth.failed(failure)
