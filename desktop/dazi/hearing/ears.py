"""Cut the microphone's sound into utterances, and transcribe each during the pause after it."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from dazi.clock import Clock
from dazi.events import Heard
from dazi.hearing.microphone import Microphone
from dazi_models.onnx_session import Floats
from dazi_models.text import words
from dazi_models.voice_detector import FRAME, SAMPLE_RATE

_FRAME_SECONDS = FRAME / SAMPLE_RATE
_STARTS_ABOVE, _GOES_ON_ABOVE = 0.5, 0.35
_LEAD_IN_FRAMES = 10
_MOST_UNDELIVERED = 4
# In seconds:
_SHORTEST_SPEECH = 0.12
_PAUSE_BEFORE_TRANSCRIBING = 0.09
_PAUSE_AFTER = {"question": 0.2, "sentence": 0.45, "unfinished": 0.8, "call": 1.3}
_MONOLOGUE = 8.0  # Past this, the next short pause ends a piece.
_PAUSE_IN_MONOLOGUE = 0.19
_LONGEST_PIECE = 24.0
_PROBE_EVERY = 0.9


class Listener(Protocol):
    @property
    def is_speaking(self) -> bool:
        """Whether the companion has the voice, and so must soon know if a sound is words."""

    def voice_changed(self, active: bool) -> None: ...

    def words_began(self, text: str) -> None: ...

    async def heard(self, speech: Heard) -> None: ...

    def hearing_failed(self, error: Exception) -> None: ...


@dataclass
class _Utterance:
    start: float
    end: float
    frames: list[Floats]
    voiced: float = 0.0
    probed: float = 0.0
    transcript: asyncio.Task[str] | None = None
    probes: list[asyncio.Task[str]] = field(default_factory=list)


class Ears:
    def __init__(
        self,
        detect: Callable[[Floats], float],
        transcribe: Callable[[Floats], Awaitable[str]],
        listener: Listener,
    ) -> None:
        self.muted = False
        self._detect = detect
        self._transcribe = transcribe
        self._listener = listener
        self._lead_in: deque[Floats] = deque(maxlen=_LEAD_IN_FRAMES)
        self._current: _Utterance | None = None
        self._finished: asyncio.Queue[_Utterance] = asyncio.Queue(_MOST_UNDELIVERED)
        self._undelivered = 0
        self._active = False
        self._silence = 0.0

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
                await self._hear(frame, end - len(rest) / SAMPLE_RATE)
        await self._finish()
        await self._finished.join()

    async def _hear(self, frame: Floats, now: float) -> None:
        if self.muted:
            self._discard()
            return
        chance, utterance = self._detect(frame), self._current
        if utterance is None:
            self._lead_in.append(frame)
            if chance > _STARTS_ABOVE:
                self._current = _Utterance(now - _FRAME_SECONDS, now, list(self._lead_in))
                self._lead_in.clear()
            return
        utterance.frames.append(frame)
        if chance > (_STARTS_ABOVE if utterance.transcript else _GOES_ON_ABOVE):
            self._voice_goes_on(utterance, now)
        self._silence = now - utterance.end
        length = now - utterance.start
        if utterance.voiced < _SHORTEST_SPEECH:
            if self._silence > _PAUSE_AFTER["question"]:
                self._discard()
        elif length > _MONOLOGUE and utterance.transcript is None:
            if self._silence > _PAUSE_IN_MONOLOGUE or length > _LONGEST_PIECE:
                await self._finish()
        elif self._silence > _PAUSE_BEFORE_TRANSCRIBING:
            if utterance.transcript is None:
                utterance.transcript = self._start_transcribing(utterance)
            if self._turn_is_over(utterance.transcript):
                await self._finish()

    def _voice_goes_on(self, utterance: _Utterance, now: float) -> None:
        utterance.end = now
        utterance.voiced += _FRAME_SECONDS
        if utterance.transcript:
            utterance.transcript.cancel()
            utterance.transcript = None
        if self._listener.is_speaking and utterance.voiced - utterance.probed > _PROBE_EVERY:
            utterance.probed = utterance.voiced
            utterance.probes.append(self._start_transcribing(utterance))
        self._report_activity()

    def _turn_is_over(self, transcript: asyncio.Task[str]) -> bool:
        kind = "unfinished"
        if transcript.done():
            text = transcript.result()
            if not text or text.endswith(("?", "？", "吗", "呢")):
                kind = "question"
            elif len(words(text)) <= 2:  # A name alone is misheard, and its question follows.
                kind = "call"
            elif text.endswith((*".!。！",)) and not text.endswith(".."):
                kind = "sentence"
        return self._silence > _PAUSE_AFTER[kind]

    def _start_transcribing(self, utterance: _Utterance) -> asyncio.Task[str]:
        async def transcribe(audio: Floats) -> str:
            try:
                text = await self._transcribe(audio)
            except Exception as error:  # One lost sentence must not end the listening.
                self._listener.hearing_failed(error)
                return ""
            if text:
                self._listener.words_began(text)
            return text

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
            for task in (self._current.transcript, *self._current.probes):
                if task:
                    task.cancel()
        self._current = None
        self._lead_in.clear()
        self._report_activity()

    async def _deliver(self) -> None:
        while True:
            utterance = await self._finished.get()
            assert utterance.transcript is not None
            if text := await utterance.transcript:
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
