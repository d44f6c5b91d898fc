"""The one text encoder. Every trained head builds on its vectors."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from dazi_models.onnx_session import Floats, Transformer
from dazi_models.store import Device

DIMENSIONS = 384
_MAX_TOKENS = 96
_BATCH = 16


class Encoder:
    def __init__(self, folder: Path, device: Device) -> None:
        self._model = Transformer(folder, device, _MAX_TOKENS)

    def encode(self, texts: Sequence[str]) -> Floats:
        """One unit vector for each text."""
        vectors = np.zeros((len(texts), DIMENSIONS), np.float32)
        by_length = sorted(range(len(texts)), key=lambda index: len(texts[index]))
        for start in range(0, len(texts), _BATCH):
            batch = by_length[start : start + _BATCH]
            tokens, mask = self._model.run([texts[index] for index in batch])
            summed = (tokens * mask[:, :, None].astype(np.float32)).sum(axis=1)
            vectors[batch] = summed / np.linalg.norm(summed, axis=1, keepdims=True)
        return vectors
