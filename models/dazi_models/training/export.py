"""Encode training texts, and write a trained head as ONNX."""

import hashlib
import io
import sqlite3
from collections.abc import Sequence
from contextlib import closing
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
    key = hashlib.sha256(encoder_identity().encode()).hexdigest()[:16]
    file = models_folder() / ".training" / f"vectors-{key}.sqlite"
    file.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(file, timeout=60)) as kept, kept:
        kept.execute("CREATE TABLE IF NOT EXISTS vectors (text PRIMARY KEY, vector)")
        query = "SELECT vector FROM vectors WHERE text = ?"
        new = [t for t in dict.fromkeys(texts) if not kept.execute(query, [t]).fetchone()]
        rows = zip(new, map(bytes, _encoder().encode(new)), strict=True)
        kept.executemany("REPLACE INTO vectors VALUES (?, ?)", rows)
        found = [kept.execute(query, [text]).fetchone()[0] for text in texts]
    return np.array([np.frombuffer(vector, np.float32) for vector in found])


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
