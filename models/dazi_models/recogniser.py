"""Speech to text with Whisper, on a window that is not much longer than the speech."""

from pathlib import Path

import numpy as np
from faster_whisper import WhisperModel
from faster_whisper.tokenizer import Tokenizer
from faster_whisper.transcribe import get_compression_ratio, get_suppressed_tokens

from dazi_models.onnx_session import Floats, thread_budget
from dazi_models.store import Device
from dazi_models.text import words
from dazi_models.voice_detector import SAMPLE_RATE

LONGEST_CLIP = 28  # seconds
_FULL_WINDOW = 30
# A tighter window than these makes Whisper loop.
_SHORTEST_WINDOW, _SHORTEST_IN_ENGLISH = 10, 6
_MARGIN = 2
_TOKENS_A_SECOND = 12


class Recogniser:
    def __init__(self, folder: Path, device: Device) -> None:
        precision = "int8" if device == "cpu" else "auto"
        self.whisper = WhisperModel(
            str(folder), device, compute_type=precision, cpu_threads=thread_budget()
        )
        self._suppressed = list(get_suppressed_tokens(self._tokenizer("en"), [-1]))

    def transcribe(self, audio: Floats, language: str, hint: str = "") -> str:
        """The words in a clip of at most `LONGEST_CLIP` seconds. `hint` holds names to expect."""
        seconds = len(audio) / SAMPLE_RATE
        window = min(_FULL_WINDOW, max(_SHORTEST_WINDOW, seconds + _MARGIN))
        if language == "en":
            window = min(window, max(_SHORTEST_IN_ENGLISH, 2 * seconds))
        text = self._decode(audio, window, language, hint)
        return self._decode(audio, _FULL_WINDOW, language, "") or "" if text is None else text

    def _decode(self, audio: Floats, window: float, language: str, hint: str) -> str | None:
        """None if the model looped."""
        tokenizer, frames = self._tokenizer(language), int(window * 50) * 2
        padded = np.pad(audio, (0, max(0, int(window * SAMPLE_RATE) - len(audio))))
        encoded = self.whisper.encode(self.whisper.feature_extractor(padded)[:, :frames])
        prompt = self.whisper.get_prompt(tokenizer, [], without_timestamps=True, hotwords=hint)
        most = min(200, 8 + int(len(audio) / SAMPLE_RATE * _TOKENS_A_SECOND))
        result = self.whisper.model.generate(
            encoded,
            [prompt],
            beam_size=1,
            # CTranslate2 writes at most half of max_length.
            max_length=min(448, 2 * (most + len(prompt))),
            return_scores=True,
            return_no_speech_prob=True,
            suppress_tokens=self._suppressed,
        )[0]
        tokens = result.sequences_ids[0]
        text: str = tokenizer.decode(tokens).strip()
        if result.no_speech_prob > 0.6 and result.scores[0] < -1:
            return ""
        half = len(said := words(text)) // 2
        is_doubled = window < _SHORTEST_WINDOW and half > 2 and said[:half] == said[half:]
        has_looped = is_doubled or len(tokens) >= most or get_compression_ratio(text) > 2.4
        return None if has_looped else text

    def _tokenizer(self, language: str) -> Tokenizer:
        multilingual = self.whisper.model.is_multilingual
        return Tokenizer(self.whisper.hf_tokenizer, multilingual, "transcribe", language)
