"""The `transcribe` task."""

from collections.abc import Sequence

import jiwer

from dazi.hearing.microphone import read_sound
from dazi.hearing.transcript import transcribe
from dazi.tasks.task import Measures, Row, Task
from dazi_models.catalogue import Language
from dazi_models.recogniser import LONGEST_CLIP
from dazi_models.text import join, words
from dazi_models.voice_detector import SAMPLE_RATE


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
            for span in get_speech_timestamps(sound, options, SAMPLE_RATE)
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
