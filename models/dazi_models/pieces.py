"""Tokens for the encoder and the classifiers.

SentencePiece holds these large vocabularies in a fifth of the memory that `tokenizers` needs.
"""

import base64
import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sentencepiece import SentencePieceProcessor

_FILE = "pieces.model"


class Pieces:
    def __init__(self, folder: Path, most: int, keeps_end: bool = False) -> None:
        self._model = SentencePieceProcessor(model_proto=(folder / _FILE).read_bytes())
        self._most = most
        self._keeps_end = keeps_end

    def batch(
        self, texts: Sequence[str | tuple[str, str]]
    ) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """The padded ids, and the mask of real ones."""
        rows = [self.ids([text] if isinstance(text, str) else text) for text in texts]
        mask = np.arange(max(map(len, rows))) < np.array([[len(row)] for row in rows])
        ids = np.full(mask.shape, self._model.pad_id(), np.int64)
        ids[mask] = np.concatenate(rows)
        return ids, mask.astype(np.int64)

    def ids(self, texts: Sequence[str]) -> list[int]:
        """One text or a pair. Where they do not fit, the longer gives way."""
        room = self._most - 1 - len(texts)
        parts = [self._model.encode(text.encode(errors="ignore")) for text in texts]
        ids = [self._model.bos_id()]
        for place, part in enumerate(parts):
            others = sum(map(len, parts)) - len(part)
            is_longer = len(part) + place > others
            kept = max(room - others, (room + is_longer) // 2)
            ids += [*(part[-kept:] if self._keeps_end else part[:kept]), self._model.eos_id()]
        return ids


def write_pieces(source: Path, target: Path) -> None:
    """From a hub model's Unigram `tokenizer.json`, with the same ids."""
    from sentencepiece.sentencepiece_model_pb2 import ModelProto

    tokenizer = json.loads((source / "tokenizer.json").read_bytes())
    model, kinds = ModelProto(), ModelProto.SentencePiece
    special = {token["content"] for token in tokenizer["added_tokens"] if token["special"]}
    for piece, score in tokenizer["model"]["vocab"]:
        # A control piece is never read from text, so "[SEP]" in a comment is only text.
        model.pieces.add(piece=piece, score=score, type=kinds.CONTROL if piece in special else None)
    unknown = model.pieces[tokenizer["model"]["unk_id"]]
    unknown.type = kinds.UNKNOWN
    first, _, last = (step.get("SpecialToken") for step in tokenizer["post_processor"]["single"])
    names = model.trainer_spec
    names.bos_piece, names.eos_piece, names.unk_piece = first["id"], last["id"], unknown.piece
    names.pad_piece = next(piece for piece in special if "pad" in piece.lower())
    for step in tokenizer["normalizer"].get("normalizers", [tokenizer["normalizer"]]):
        if step["type"] == "Precompiled":
            model.normalizer_spec.precompiled_charsmap = base64.b64decode(
                step["precompiled_charsmap"]
            )
    (target / _FILE).write_bytes(model.SerializeToString())
