"""One thing that is remembered, and whose it is."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from dazi_models.encoder import DIMENSIONS
from dazi_models.heads import encoder_identity
from dazi_models.onnx_session import Floats

HOST = "host"
Kind = Literal["fact", "reply"]


def companion(name: str) -> str:
    return f"companion:{name}"


def encoder_mark() -> int:
    return zlib.crc32(encoder_identity().encode())


@dataclass(frozen=True, slots=True)
class Memo:
    owner: str
    """`host`, `companion:NAME`, or a viewer as `PLATFORM:ID`."""
    kind: Kind
    text: str
    source: str
    """The line that a fact was found in, or the comment that a reply answered."""
    told_at: float
    topic: str = ""
    viewer: str = ""
    """Whose words it holds, and so who may have it erased."""
    stream: str = ""
    source_id: str = ""
    approved: bool = True
    """What the microphone heard is used in a later stream only once it is approved."""
    replaces: int = 0
    """An older fact that it hides. That goes when this one is approved and its stream is over."""
    raised: bool = False
    """Whether the companion has brought it up unasked."""
    fits_persona: int = 0
    """The mark of the persona file that a companion's fact was last checked against."""
    encoder: int = 0
    vector: bytes = b""
    id: int = 0

    @property
    def searched_text(self) -> str:
        return self.text if self.kind == "fact" else self.source


def packed(vector: Floats) -> bytes:
    return bytes(np.round(vector * 127 / np.abs(vector).max()).astype(np.int8).data)


def unpacked(vectors: Sequence[bytes]) -> Floats:
    rows = np.frombuffer(b"".join(vectors), np.int8).reshape(-1, DIMENSIONS).astype(np.float32)
    unit: Floats = rows / np.linalg.norm(rows, axis=1, keepdims=True)
    return unit
