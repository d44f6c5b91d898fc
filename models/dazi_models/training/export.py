"""Encode training texts, and write a trained head as ONNX."""

import hashlib
import io
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
import onnx
import torch

from dazi_models.catalogue import WEIGHTS, first_for
from dazi_models.heads import encoder_identity
from dazi_models.loading import load
from dazi_models.onnx_session import Floats
from dazi_models.store import models_folder


@cache
def _encoder() -> Any:
    return load(first_for("encoder", "en")).runtime


def encode(texts: Sequence[str]) -> Floats:
    """The live encoder's vectors, kept on disk for the next run."""
    key = hashlib.sha256(repr((encoder_identity(), list(texts))).encode()).hexdigest()[:16]
    file = models_folder() / ".training" / f"vectors-{key}.npy"
    if not file.exists():
        file.parent.mkdir(parents=True, exist_ok=True)
        np.save(file, _encoder().encode(texts))
    vectors: Floats = np.load(file)
    return vectors


def export(name: str, module: Any, sample: dict[str, Any], **notes: str) -> None:
    """`sample` holds one input for each name. Every axis of it may vary."""
    written: Any = io.BytesIO()
    torch.onnx.export(
        module.eval(),
        tuple(sample.values()),
        written,
        input_names=list(sample),
        dynamic_axes={key: list(range(value.dim())) for key, value in sample.items()},
        dynamo=False,
        do_constant_folding=False,
    )
    model = onnx.load_from_string(written.getvalue())
    onnx.helper.set_model_props(model, {"encoder": encoder_identity(), **notes})
    onnx.save(model, WEIGHTS / f"{name}.onnx")
