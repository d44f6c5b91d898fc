"""The `transcribe` and `reply` tasks."""

from collections.abc import Sequence
from functools import cached_property

import jiwer

from dazi.hearing.microphone import RATE, read_sound
from dazi.hearing.transcript import transcribe
from dazi.persona import read_persona
from dazi.replies.composer import Composer
from dazi.replies.cue import Cue
from dazi.tasks.task import Measures, Row, Task, share
from dazi.worker import Priority, Worker
from dazi_assets import DEFAULT_PERSONA
from dazi_models.catalogue import Language
from dazi_models.recogniser import LONGEST_CLIP
from dazi_models.text import join, words


class _TranscribeRow(Row):
    audio: str
    language: Language = "en"
    gold: str | None = None


class Transcribe(Task[_TranscribeRow]):
    row = _TranscribeRow

    async def answer(self, row: _TranscribeRow) -> str:
        from faster_whisper.vad import VadOptions, get_speech_timestamps

        sound = read_sound(self.file.parent / row.audio)
        options = VadOptions(max_speech_duration_s=LONGEST_CLIP - 1, min_speech_duration_ms=120)
        pieces = [
            sound[span["start"] : span["end"]]
            for span in get_speech_timestamps(sound, options, RATE)
        ]
        return join([transcribe(self.models.recogniser, piece, row.language) for piece in pieces])

    def measure(self, rows: Sequence[_TranscribeRow], answers: Sequence[str]) -> Measures:
        """`words` gives Chinese by the character, so one formula serves both."""
        measures: Measures = {}
        for language, name in (("en", "word_error"), ("zh", "character_error")):
            pairs = [
                (" ".join(words(row.gold or "")), " ".join(words(answer)))
                for row, answer in zip(rows, answers, strict=True)
                if row.language == language
            ]
            if pairs:
                measures[name] = round(jiwer.wer([g for g, _ in pairs], [a for _, a in pairs]), 4)
        return measures


class _ReplyRow(Row):
    comment: str
    author: str = ""


class Reply(Task[_ReplyRow]):
    row = _ReplyRow
    needs_gold = False

    @cached_property
    def _composer(self) -> Composer:
        persona = self.persona or read_persona(DEFAULT_PERSONA)
        return Composer(persona, None, self.models, self.moderator, Worker(), self.emit)

    async def answer(self, row: _ReplyRow) -> str | None:
        """The rows are one stream: what was said binds the replies after it."""
        cue = Cue("comment", row.comment, row.author)
        text = join([clause.text async for clause in self._composer.compose(cue, Priority.REPLY)])
        if text:
            await self._composer.remember(cue, text)
        return text or None

    def measure(self, rows: Sequence[_ReplyRow], answers: Sequence[str | None]) -> Measures:
        measures: Measures = {"answered": share([answer is not None for answer in answers])}
        replies = [words(answer) for answer in answers if answer]
        for n in (1, 2):
            grams = [tuple(r[i : i + n]) for r in replies for i in range(len(r) - n + 1)]
            measures[f"distinct_{n}"] = round(len(set(grams)) / len(grams), 4) if grams else None
        return measures
