"""ONNX Runtime sessions that share the machine politely."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from dazi_models import ModelError
from dazi_models.pieces import Pieces
from dazi_models.store import Device

Floats = NDArray[np.float32]


def thread_budget() -> int:
    """Threads for the one model call that runs at a time. The other cores stay with the game."""
    if chosen := os.environ.get("DAZI_THREADS"):
        if not chosen.isdecimal() or not int(chosen):
            raise ModelError(f"DAZI_THREADS is {chosen}; it must be a whole number above 0.")
        return int(chosen)
    cores = os.cpu_count() or 1
    return min(cores, max(2, min(4, cores // 2)))


def open_session(file: Path, device: Device = "cpu", threads: int | None = None) -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads or thread_budget()
    options.log_severity_level = 3
    options.enable_mem_pattern = False  # Shapes seldom recur, so it would only cost memory.
    # Threads that spin after one model's call would slow the next model's.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    providers: list[Any] = ["CPUExecutionProvider"]
    if device == "cuda":
        cuda = {"cudnn_conv_algo_search": "HEURISTIC", "arena_extend_strategy": "kSameAsRequested"}
        providers.insert(0, ("CUDAExecutionProvider", cuda))
    session = onnxruntime.InferenceSession(file, options, providers=providers)
    if device == "cuda" and "CUDAExecutionProvider" not in session.get_providers():
        raise ModelError("ONNX Runtime could not start CUDA")
    return session


class Transformer:
    """An exported text model with its tokeniser."""

    def __init__(self, folder: Path, device: Device, most: int, keeps_end: bool = False) -> None:
        self._session = open_session(folder / "model.onnx", device)
        self._inputs = [item.name for item in self._session.get_inputs()]
        self._pieces = Pieces(folder, most, keeps_end)

    def run(self, texts: Sequence[str | tuple[str, str]]) -> tuple[Floats, NDArray[np.int64]]:
        """The model's first output, and the mask of real tokens."""
        ids, mask = self._pieces.batch(texts)
        feed = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(mask)}
        return self._session.run(None, {name: feed[name] for name in self._inputs})[0], mask
