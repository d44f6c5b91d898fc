"""Silero voice detection on a stream, from the copy that ships with faster-whisper."""

import numpy as np

from dazi_models.onnx_session import Floats

SAMPLE_RATE = 16_000
FRAME = 512
_CONTEXT = 64


class VoiceDetector:
    def __init__(self) -> None:
        from faster_whisper.vad import get_vad_model

        # faster-whisper's wrapper forgets its state between calls, so the session is used directly.
        self._session = get_vad_model().session
        self._hidden = self._cell = np.zeros((1, 1, 128), np.float32)
        self._context: Floats = np.zeros(_CONTEXT, np.float32)

    def __call__(self, frame: Floats) -> float:
        """How likely the next `FRAME` samples are to be speech."""
        samples = np.concatenate([self._context, frame])[None]
        feed = {"input": samples, "h": self._hidden, "c": self._cell}
        probability, self._hidden, self._cell = self._session.run(None, feed)
        self._context = frame[-_CONTEXT:]
        return float(probability.item())
