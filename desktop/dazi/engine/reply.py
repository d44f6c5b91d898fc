"""One reply. Cancelling it stops generation, checking, synthesis and playback together."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import aclosing
from dataclasses import dataclass

from dazi.attention.pool import Entry
from dazi.chat.comment import Removal
from dazi.clock import Clock
from dazi.engine.policy import Turn
from dazi.events import Caption, Emit, Felt, Said, Speaking
from dazi.gate.speakable import ends_sentence, sentences
from dazi.replies.composer import Composer, Draft
from dazi.replies.cue import Clause, Cue
from dazi.replies.emotion import Emotions
from dazi.stopwatch import Stopwatch
from dazi.voice.playback import Playback
from dazi.voice.speaker import Speaker
from dazi.voice.voice import Sound, Voice
from dazi.worker import Priority, Worker
from dazi_models.text import join, words


@dataclass(frozen=True)
class Mouth:
    """What every reply needs in order to be spoken."""

    composer: Composer
    emotions: Emotions
    voice: Voice | None
    speaker: Speaker
    worker: Worker
    clock: Clock
    emit: Emit
    failed: Callable[[BaseException], None]

    async def sound(self, text: str, priority: Priority) -> Sound | None:
        return await self.voice.sound(text, priority) if self.voice else None


def speaks_of(cue: Cue, clauses: Sequence[Clause], removal: Removal) -> bool:
    """Until its words are there, a topic may be about any viewer who is present."""
    viewers = [clause.brief.viewer for clause in clauses if clause.brief] or cue.present
    return any(one and removal.covers(one) for one in [cue.comment, *cue.supporters, *viewers])


class Reply:
    def __init__(
        self,
        mouth: Mouth,
        turn: Turn,
        cue: Cue,
        entries: Sequence[Entry] = (),
        since: float | None = None,
        draft: Draft | None = None,
    ) -> None:
        """`since` is when the wait for this reply began: the end of the streamer's question."""
        self.turn = turn
        self.cue = cue
        self.entries = entries
        self.clauses: list[Clause] = []
        self.heard = ""
        self.has_answered = False
        self.has_thanked = False
        self.is_cancelled = False
        self.has_failed = False
        self._mouth = mouth
        self._watch = Stopwatch(mouth.clock.now)
        if since is not None:
            self._watch.stages["hear"] = mouth.clock.now() - since
        self._since = mouth.clock.now() if since is None else since
        self._timings: dict[str, float] = {}
        self._draft = draft
        self._emotion = "neutral"
        self._to = cue.comment.id if cue.comment else "streamer" if cue.kind == "streamer" else None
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
            self._playback.cut()

    async def _speak(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._playback.follow())
            try:
                await self._queue_clauses()
            except Exception as error:  # What has passed the gate may still be played out.
                self._fail(error)
            self._playback.complete()

    def _fail(self, error: BaseException) -> None:
        self.has_failed = True
        self._mouth.failed(error)

    async def _queue_clauses(self) -> None:
        mouth = self._mouth
        clauses = mouth.composer.compose(self.cue, Priority.REPLY, self._watch, self._draft)
        with mouth.worker.reserved(Priority.REPLY):
            await self._introduce()
            async with aclosing(clauses):
                async for clause in clauses:
                    with self._watch.stage("voice"):
                        sound = await mouth.sound(clause.text, Priority.REPLY)
                    self._playback.add(clause.text, sound)
                    self.clauses.append(clause)
                    self._timings = self._timings or {
                        stage: round(seconds, 3) for stage, seconds in self._watch.stages.items()
                    }
                    await self._feel()

    async def _introduce(self) -> None:
        mouth, comment, author, text = self._mouth, self.cue.comment, "", ""
        if comment:
            author, text = await mouth.worker.run(Priority.REPLY, mouth.composer.shown, comment)
        is_off_limits = any(entry.off_limits for entry in self.entries)
        self._playback.announce(Speaking(self._to, author, "" if is_off_limits else text))

    async def _feel(self) -> None:
        mouth = self._mouth
        if answer := join(clause.text for clause in self.clauses if not clause.is_lead):
            emotion = await mouth.worker.run(Priority.REPLY, mouth.emotions.of, answer)
            if emotion != self._emotion:
                self._emotion = emotion
                self._playback.announce(Felt(emotion))

    async def _finish(self) -> None:
        """Every outcome ends here, so the voice is always freed."""
        mouth, playback = self._mouth, self._playback
        await asyncio.wait([self._speaking])
        heard = playback.stop()
        if not self._speaking.cancelled() and (error := self._speaking.exception()):
            self._fail(error.exceptions[0] if isinstance(error, ExceptionGroup) else error)
        if playback.start is None:
            return
        if not words(heard):
            mouth.emit(Caption(""))
            return
        own = [clause for clause in self.clauses if not clause.is_lead] or self.clauses
        leads = [place for place, clause in enumerate(self.clauses, 1) if clause.is_lead]
        lead = join(clause.text for clause in self.clauses[: max(leads, default=0)])
        self.heard, answer = heard, heard[len(lead) :].strip()
        self.has_thanked = bool(self.cue.supporters and lead) and len(heard) >= len(lead)
        is_whole = playback.is_played_out and answer[-1:] not in ("", ",", "，")
        self.has_answered = is_whole or any(map(ends_sentence, sentences(answer)))
        mouth.emit(
            Said(
                text=self.heard,
                emotion=self._emotion,
                to=self._to,
                source=own[0].source,
                start=playback.start,
                end=playback.end,
                interrupted=not playback.is_played_out,
                timings=self._timings,
                delay=playback.start - self._since,
            )
        )
        try:
            if words(answer):
                await mouth.composer.remember(own[-1], answer)
        except Exception as failure:
            mouth.failed(failure)
