"""ONNX Runtime sessions that share the machine politely."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from dazi_models import ModelError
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

    def __init__(self, folder: Path, device: Device, max_tokens: int, cut: str = "right") -> None:
        self._session = open_session(folder / "model.onnx", device)
        self._inputs = [item.name for item in self._session.get_inputs()]
        self._tokenizer = load_tokenizer(folder, max_tokens, cut)

    def run(self, texts: Sequence[str | tuple[str, str]]) -> tuple[Floats, NDArray[np.int64]]:
        """The model's first output, and the mask of real tokens."""
        encodings = self._tokenizer.encode_batch(list(texts))
        mask = np.array([encoding.attention_mask for encoding in encodings], np.int64)
        feed = {
            "input_ids": np.array([encoding.ids for encoding in encodings], np.int64),
            "attention_mask": mask,
            "token_type_ids": np.zeros_like(mask),
        }
        return self._session.run(None, {name: feed[name] for name in self._inputs})[0], mask


def load_tokenizer(folder: Path, max_tokens: int, cut: str) -> Any:
    tokenizer = Tokenizer.from_str((folder / "tokenizer.json").read_text(encoding="utf-8"))
    tokenizer.encode_special_tokens = True  # "[SEP]" in a comment is only text.
    tokenizer.enable_truncation(max_tokens, direction=cut)
    tokenizer.enable_padding()
    return tokenizer
