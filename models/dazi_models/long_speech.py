"""Minutes of audio to timed words: only the speech, packed into windows and decoded in batches."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from faster_whisper import BatchedInferencePipeline
from faster_whisper.transcribe import get_ctranslate2_storage

from dazi_models.onnx_session import Floats
from dazi_models.voice_detector import SAMPLE_RATE

_BATCH = {"cpu": 4, "cuda": 16}  # windows; on a CPU, more take memory and save little time
_SHORT_WINDOW, _MARGIN = 20, 2  # seconds; with no margin, Whisper loops
_FRAMES_A_SECOND = 100
_LOOPS_FROM = 2.4  # compression ratio
_SPEECH = {"min_silence_duration_ms": 300, "speech_pad_ms": 250}
_QUICKLY = {"beam_size": 1}
_AGAINST_LOOPS = {"beam_size": 3, "no_repeat_ngram_size": 6, "repetition_penalty": 1.1}


@dataclass(frozen=True)
class Word:
    text: str
    """With its punctuation, and the space before it."""
    start: float
    end: float


class _OnShortWindows:
    """Whisper for a CPU. Attention's cost grows with the square of the window, and one window's
    scores fit the cache better than a batch's."""

    def __init__(self, whisper: Any) -> None:
        self._whisper = whisper

    def __getattr__(self, name: str) -> Any:
        return getattr(self._whisper, name)

    def encode(self, batch: Floats) -> Any:
        windows = batch[:, :, : _SHORT_WINDOW * _FRAMES_A_SECOND]
        encoded = [np.array(self._whisper.encode(window)) for window in windows]
        return get_ctranslate2_storage(np.concatenate(encoded))


def timed_words(whisper: Any, audio: Floats, language: str) -> Iterator[Word]:
    """Nothing is sampled, so the same audio always gives the same words."""
    quick, options = whisper, _QUICKLY
    if whisper.model.device == "cpu":
        quick = _OnShortWindows(whisper)
        options = _QUICKLY | {"chunk_length": _SHORT_WINDOW - _MARGIN}
    for window in _windows(quick, audio, language, **options):
        if window.compression_ratio <= _LOOPS_FROM:
            yield from _words_of(window, 0)
            continue
        start = max(0.0, window.start - 0.5)
        part = audio[int(start * SAMPLE_RATE) : int((window.end + 0.5) * SAMPLE_RATE)]
        for again in _windows(whisper, part, language, **_AGAINST_LOOPS):
            yield from _words_of(again, start)


def _windows(whisper: Any, audio: Floats, language: str, **options: float) -> Any:
    windows, _ = BatchedInferencePipeline(whisper).transcribe(
        audio,
        language,
        batch_size=_BATCH[whisper.model.device],
        word_timestamps=True,
        vad_parameters=dict(_SPEECH),
        temperature=0.0,
        **options,
    )
    return windows


def _words_of(window: Any, shift: float) -> Iterator[Word]:
    if window.no_speech_prob <= 0.6 or window.avg_logprob >= -1:
        for word in window.words:
            yield Word(word.word, float(word.start) + shift, float(word.end) + shift)
