"""The consistency classifier: does a reply agree with some statements?"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from dazi_models import ModelError
from dazi_models.catalogue import Language
from dazi_models.onnx_session import Floats, Transformer
from dazi_models.statements import Statement, classifier_input
from dazi_models.store import Device

MAX_TOKENS = 160
LABELS = ("contradicted", "entailed", "irrelevant")
# It reads far better than a head does, so it also gives a second opinion on a text by itself.
READINGS = ("fact", "private", "sexual", "politics", "self_harm")
OUTPUTS = (*LABELS, "invented", *READINGS)


@dataclass(frozen=True)
class Scores:
    """The first three sum to one."""

    contradicted: float
    entailed: float
    irrelevant: float
    invented: float
    """That the reply claims a family, age, home, job or pet which the statements do not give."""


class ConsistencyModel:
    def __init__(self, folder: Path, device: Device, language: Language) -> None:
        self.language = language
        # An input that is too long loses its start: the newest clause is at the end.
        self._model = Transformer(folder, device, MAX_TOKENS, keeps_end=True)

    def score(
        self, premises: Sequence[Sequence[Statement]], comment: str, reply: str
    ) -> list[Scores]:
        """Judge one reply against each group of statements."""
        pairs = [classifier_input(group, comment, reply, self.language) for group in premises]
        logits = self._logits(pairs)
        labels = np.exp(logits[:, :3] - logits[:, :3].max(axis=1, keepdims=True))
        labels /= labels.sum(axis=1, keepdims=True)
        invented = 1 / (1 + np.exp(-logits[:, 3]))
        return [Scores(*row) for row in np.column_stack([labels, invented]).tolist()]

    def read(self, texts: Sequence[str]) -> list[dict[str, float]]:
        """For each text, the chance of each of `READINGS`."""
        logits = self._logits([classifier_input([], "", text, self.language) for text in texts])
        chances = 1 / (1 + np.exp(-logits[:, -len(READINGS) :]))
        return [dict(zip(READINGS, row, strict=True)) for row in chances.tolist()]

    def _logits(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        logits, _ = self._model.run(pairs)
        if not np.isfinite(logits).all():
            raise ModelError("The consistency model gave no usable answer.")
        return logits
