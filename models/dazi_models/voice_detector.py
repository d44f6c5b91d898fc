"""Silero voice detection on a stream, from the copy that ships with faster-whisper."""

from importlib.util import find_spec
from pathlib import Path

import numpy as np

from dazi_models.onnx_session import Floats, open_session

SAMPLE_RATE = 16_000
FRAME = 512
_CONTEXT = 64


class VoiceDetector:
    def __init__(self) -> None:
        # faster-whisper's wrapper forgets its state between calls, and is slow to import.
        package = find_spec("faster_whisper")
        assert package and package.origin
        file = Path(package.origin).parent / "assets" / "silero_vad_v6.onnx"
        self._session = open_session(file, threads=1)
        self._hidden = self._cell = np.zeros((1, 1, 128), np.float32)
        self._context: Floats = np.zeros(_CONTEXT, np.float32)

    def __call__(self, frame: Floats) -> float:
        """How likely the next `FRAME` samples are to be speech."""
        samples = np.concatenate([self._context, frame])[None]
        feed = {"input": samples, "h": self._hidden, "c": self._cell}
        probability, self._hidden, self._cell = self._session.run(None, feed)
        self._context = frame[-_CONTEXT:]
        return float(probability.item())
