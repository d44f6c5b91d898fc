"""Text to speech with Piper."""

import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from piper import PhonemeType, PiperConfig, PiperVoice, SynthesisConfig
from piper.phonemize_espeak import ESPEAK_DATA_DIR

from dazi_models import ModelError
from dazi_models.onnx_session import Floats, open_session
from dazi_models.store import Device

_AUDIBLE = 0.01
_LONG_FROM = 160  # phoneme ids: some 70 letters
_NO_BRACKETS = str.maketrans("[]", "()")  # Piper reads [[...]] as raw phonemes.


class _FrugalSession:
    """Each letter needs about a megabyte, which ONNX Runtime would keep for the whole stream."""

    def __init__(self, file: Path, device: Device) -> None:
        self._session = open_session(file, device)
        self._giving_back = onnxruntime.RunOptions()
        arenas = "cpu:0;gpu:0" if device == "cuda" else "cpu:0"
        self._giving_back.add_run_config_entry("memory.enable_memory_arena_shrinkage", arenas)

    def run(self, outputs: None, feed: dict[str, Any]) -> Any:
        is_long = feed["input"].size >= _LONG_FROM
        return self._session.run(outputs, feed, self._giving_back if is_long else None)


class Synthesiser:
    def __init__(self, path: Path, device: Device) -> None:
        _check_espeak()
        file = path if path.is_file() else min(path.glob("*.onnx"))
        config = PiperConfig.from_dict(json.loads(Path(f"{file}.json").read_bytes()))
        self._voice = PiperVoice(_FrugalSession(file, device), config)
        self.rate: int = config.sample_rate

    def synthesise(self, text: str, speed: float = 1.0) -> Floats:
        """The spoken text, without the silence that Piper puts before it."""
        manner = SynthesisConfig(length_scale=self._voice.config.length_scale / speed)
        chunks = self._voice.synthesize(text.translate(_NO_BRACKETS), manner)
        audio: Floats = np.concatenate(
            [np.zeros(1, np.float32), *(chunk.audio_float_array for chunk in chunks)]
        )
        onset = int(np.argmax(np.abs(audio) > _AUDIBLE))
        return audio[max(0, onset - self.rate // 200) :]


def phonemiser(espeak_voice: str) -> PiperVoice:
    """A voice without a model: it can only `phonemize`, under Piper's own lock on eSpeak."""
    _check_espeak()
    config = PiperConfig(0, 1, 0, espeak_voice, {}, PhonemeType.ESPEAK)
    return PiperVoice(None, config)


def _check_espeak() -> None:
    """eSpeak reads its UTF-8 path in the system's code page, and exits if it finds nothing."""
    folder = str(ESPEAK_DATA_DIR)
    if sys.platform == "win32" and folder.encode("mbcs", "replace") != folder.encode():
        raise ModelError(
            f"{folder}: the voice's library cannot open this path. "
            "Put Dazi in a folder with English letters alone, or use the installer."
        )
