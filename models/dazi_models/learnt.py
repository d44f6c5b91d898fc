"""The folder that `dazi learn` and `dazi tune` fill for one persona. Any part may be missing."""

import hashlib
import zipfile
import zlib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dazi_models import ModelError
from dazi_models.encoder import DIMENSIONS, Encoder
from dazi_models.heads import encoder_identity
from dazi_models.loading import preferred_device
from dazi_models.onnx_session import Floats
from dazi_models.saving import replacing
from dazi_models.store import Device

_LARGEST_PART = 100_000_000  # bytes, unpacked
_FAULTS = (
    *(ValueError, KeyError, TypeError, EOFError, RuntimeError, MemoryError),
    *(zipfile.BadZipFile, zlib.error),
)

Arrays = dict[str, NDArray[Any]]


class Learnt:
    def __init__(self, folder: str | Path) -> None:
        """An empty name stands for a persona that has no such folder."""
        self._folder = Path(folder) if folder else None

    def ranker(self) -> Floats | None:
        """The channel's correction to the ranker's weights."""
        weights: Floats | None = self._read("ranker", _is_ranker).get("weights")
        return weights

    def save_ranker(self, weights: Floats) -> None:
        self._write("ranker", weights=weights)

    def encode(self, texts: Sequence[str], encoder: Encoder) -> Floats:
        """Only the texts that have no saved vector are encoded, so a large bank opens at once."""
        saved = self._read("vectors", _is_bank)
        known = dict(zip(saved["marks"].tolist(), saved["vectors"], strict=True)) if saved else {}
        marks = [*map(_mark, texts)]
        new = {mark: text for mark, text in zip(marks, texts, strict=True) if mark not in known}
        known.update(zip(new, encoder.encode([*new.values()]), strict=True))
        return np.array([known[mark] for mark in marks], np.float32).reshape(-1, DIMENSIONS)

    def save_vectors(self, texts: Sequence[str], vectors: Floats) -> None:
        marks = np.array([*map(_mark, texts)], np.uint64)
        self._write("vectors", marks=marks, vectors=vectors.astype(np.float16))

    def generator(self) -> str:
        """The tuned generator that suits this machine; empty if there is none."""
        if self._folder is None:
            return ""
        folders = map(self.generator_folder, (preferred_device(), "cpu"))
        return next((str(folder) for folder in folders if folder.is_dir()), "")

    def generator_folder(self, device: Device) -> Path:
        assert self._folder is not None
        return self._folder / f"generator-{device}"

    def _read(self, part: str, is_whole: Callable[[Arrays], bool]) -> Arrays:
        """What was made with another encoder counts as missing."""
        if self._folder is None or not (file := self._folder / f"{part}.npz").exists():
            return {}
        try:
            with file.open("rb") as packed, np.load(packed) as arrays:
                if sum(member.file_size for member in arrays.zip.infolist()) > _LARGEST_PART:
                    raise ValueError("too large")
                if arrays["encoder"] != encoder_identity():
                    return {}
                if not is_whole(found := dict(arrays)):
                    raise ValueError("other shapes")
                return found
        except _FAULTS as error:
            raise ModelError(f"{file}: damaged. Delete it, or run `dazi learn` again.") from error

    def _write(self, part: str, **arrays: Any) -> None:
        assert self._folder is not None
        with replacing(self._folder / f"{part}.npz") as out:
            np.savez(out, encoder=encoder_identity(), **arrays)


def _is_ranker(arrays: Arrays) -> bool:
    return bool(np.isfinite(arrays["weights"]).all())


def _is_bank(arrays: Arrays) -> bool:
    marks, vectors = arrays["marks"], arrays["vectors"]
    fits = marks.ndim == 1 and vectors.shape == (len(marks), DIMENSIONS)
    return fits and bool(np.isfinite(vectors).all())


def _mark(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(errors="ignore"), digest_size=8).digest())
