"""Cut the microphone's sound into utterances, and transcribe each during the pause after it."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

import numpy as np

from dazi.clock import Clock
from dazi.events import Heard
from dazi.hearing.endings import AFTER_NOISE, LONGEST_WAIT, is_asked
from dazi.hearing.microphone import Microphone
from dazi.samples import loudness
from dazi_models.onnx_session import Floats
from dazi_models.voice_detector import FRAME, SAMPLE_RATE

_FRAME_SECONDS = FRAME / SAMPLE_RATE
_STARTS_ABOVE, _GOES_ON_ABOVE = 0.5, 0.35
# The detector trails the voice by a tenth of a second. A fall in loudness shows the end at once.
_FADED_BELOW, _PEAK_DECAY = 0.04, 0.97
_LEAD_IN_FRAMES = 10
_MOST_UNDELIVERED = 4
_MOST_EAGER_TRIES = 3  # unless the companion has been named
# In seconds:
_SHORTEST_SPEECH = 0.09
_EAGER_PAUSE, _PLAIN_PAUSE = 0.06, 0.25  # before transcribing
_MONOLOGUE = 8.0  # Past this, the next plain pause ends a piece.
_LONGEST_PIECE = 24.0
_PROBE_EVERY = 0.9


class Transcript(NamedTuple):
    text: str
    wait: float
    """The silence after it that ends the turn."""
    names_companion: bool = False


class Listener(Protocol):
    @property
    def is_speaking(self) -> bool:
        """Whether the companion has the voice, and so must soon know if a sound is words."""

    @property
    def may_answer(self) -> bool:
        """Whether it is worth transcribing at pauses that may turn out not to be the end."""

    def voice_changed(self, active: bool) -> None: ...

    def words_began(self, text: str) -> None: ...

    def pausing(self, speech: Heard | None) -> None:
        """What was said up to a pause that may be the end; None once the voice goes on."""

    async def heard(self, speech: Heard) -> None: ...

    def hearing_failed(self, error: Exception) -> None: ...


@dataclass
class _Utterance:
    start: float
    end: float
    frames: list[Floats]
    peak: float
    voiced: float = 0.0
    probed: float = 0.0
    tries: int = 0
    names_companion: bool = False
    transcript: asyncio.Task[Transcript] | None = None
    outdated: asyncio.Task[Transcript] | None = None
    """The voice went on after it was begun. It may still show that the companion is meant."""
    probes: list[asyncio.Task[Transcript]] = field(default_factory=list)


class Ears:
    def __init__(
        self,
        detect: Callable[[Floats], float],
        transcribe: Callable[[Floats, bool], Awaitable[Transcript]],
        listener: Listener,
    ) -> None:
        """`transcribe` is also told whether the sound closely follows a question."""
        self._question_ended = float("-inf")
        self.muted = False
        """What was being said is thrown away."""
        self.is_open = True
        """While it is not, nothing is heard, but what was being said counts as finished."""
        self._detect = detect
        self._transcribe = transcribe
        self._listener = listener
        self._lead_in: deque[Floats] = deque(maxlen=_LEAD_IN_FRAMES)
        self._current: _Utterance | None = None
        self._finished: asyncio.Queue[_Utterance] = asyncio.Queue(_MOST_UNDELIVERED)
        self._undelivered = 0
        self._active = False

    async def listen(self, microphone: Microphone, clock: Clock) -> None:
        jobs = [
            asyncio.create_task(job) for job in (self._read(microphone, clock), self._deliver())
        ]
        try:
            done, _ = await asyncio.wait(jobs, return_when=asyncio.FIRST_COMPLETED)
            done.pop().result()
        finally:
            for job in jobs:
                job.cancel()
            await asyncio.wait(jobs)
            self._finished, self._undelivered = asyncio.Queue(_MOST_UNDELIVERED), 0
            self._discard()

    async def _read(self, microphone: Microphone, clock: Clock) -> None:
        rest: Floats = np.zeros(0, np.float32)
        async for end, block in microphone.read(clock):
            rest = np.concatenate([rest, block])
            while len(rest) >= FRAME:
                frame, rest = rest[:FRAME], rest[FRAME:]
                if self.is_open and not self.muted:
                    await self._hear(frame, end - len(rest) / SAMPLE_RATE)
                    continue
                if not self.muted:
                    await self._finish()
                self._discard()
        await self._finish()
        await self._finished.join()

    async def _hear(self, frame: Floats, now: float) -> None:
        chance, utterance = self._detect(frame), self._current
        if utterance is None:
            self._lead_in.append(frame)
            if chance > _STARTS_ABOVE:
                start, frames = now - _FRAME_SECONDS, [*self._lead_in]
                self._current = _Utterance(start, now, frames, loudness(frame))
                self._lead_in.clear()
            return
        utterance.frames.append(frame)
        level = loudness(frame)
        utterance.peak = max(level, utterance.peak * _PEAK_DECAY)
        is_voice = chance > (_STARTS_ABOVE if utterance.transcript else _GOES_ON_ABOVE)
        if is_voice and level > _FADED_BELOW * utterance.peak:
            self._voice_goes_on(utterance, now)
        silence, length = now - utterance.end, now - utterance.start
        has_tries = utterance.names_companion or utterance.tries < _MOST_EAGER_TRIES
        is_eager = self._listener.may_answer and has_tries
        if utterance.voiced < _SHORTEST_SPEECH:
            if silence > AFTER_NOISE:
                self._discard()
        elif transcript := utterance.transcript:
            if silence > (transcript.result().wait if transcript.done() else LONGEST_WAIT):
                await self._finish()
        elif length > _MONOLOGUE:
            if silence > _PLAIN_PAUSE or length > _LONGEST_PIECE:
                await self._finish()
        elif silence > (_EAGER_PAUSE if is_eager else _PLAIN_PAUSE):
            utterance.tries += 1
            utterance.transcript = self._start_transcribing(utterance)

    def _voice_goes_on(self, utterance: _Utterance, now: float) -> None:
        utterance.end = now
        utterance.voiced += _FRAME_SECONDS
        if utterance.transcript:
            utterance.outdated, utterance.transcript = utterance.transcript, None
        if utterance.voiced >= _SHORTEST_SPEECH:
            self._listener.pausing(None)
        if self._listener.is_speaking and utterance.voiced - utterance.probed > _PROBE_EVERY:
            utterance.probed = utterance.voiced
            utterance.probes.append(self._start_transcribing(utterance))
        self._report_activity()

    def _start_transcribing(self, utterance: _Utterance) -> asyncio.Task[Transcript]:
        follows_question = utterance.start - self._question_ended < LONGEST_WAIT
        if utterance.outdated:
            utterance.outdated.cancel()

        async def transcribe(audio: Floats) -> Transcript:
            try:
                transcript = await self._transcribe(audio, follows_question)
            except Exception as error:  # One lost sentence must not end the listening.
                self._listener.hearing_failed(error)
                return Transcript("", AFTER_NOISE)
            utterance.names_companion |= transcript.names_companion
            if transcript.text and asyncio.current_task() is not utterance.outdated:
                self._listener.words_began(transcript.text)
                is_latest = utterance is self._current and not self._undelivered
                is_promising = transcript.wait < LONGEST_WAIT
                if is_latest and is_promising and utterance.transcript is asyncio.current_task():
                    self._listener.pausing(Heard(transcript.text, utterance.start, utterance.end))
            return transcript

        return asyncio.create_task(transcribe(np.concatenate(utterance.frames)))

    async def _finish(self) -> None:
        utterance = self._current
        if utterance and utterance.voiced >= _SHORTEST_SPEECH:
            utterance.transcript = utterance.transcript or self._start_transcribing(utterance)
            self._current = None
            self._undelivered += 1
            await self._finished.put(utterance)

    def _discard(self) -> None:
        if self._current:
            for task in (self._current.transcript, self._current.outdated, *self._current.probes):
                if task:
                    task.cancel()
            if self._current.transcript:
                self._listener.pausing(None)
        self._current = None
        self._lead_in.clear()
        self._report_activity()

    async def _deliver(self) -> None:
        while True:
            utterance = await self._finished.get()
            assert utterance.transcript is not None
            if text := (await utterance.transcript).text:
                self._question_ended = utterance.end if is_asked(text) else float("-inf")
                await self._listener.heard(Heard(text, utterance.start, utterance.end))
            self._undelivered -= 1
            self._report_activity()
            self._finished.task_done()

    def _report_activity(self) -> None:
        """The streamer keeps the floor until all that they said has been understood."""
        speaking = self._current is not None and self._current.voiced >= _SHORTEST_SPEECH
        if (active := speaking or self._undelivered > 0) != self._active:
            self._active = active
            self._listener.voice_changed(active)
