"""The small ONNX models that we train over the encoder's vectors and lexical features."""

import math
import zlib
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import regex

from dazi_models import ModelError
from dazi_models.catalogue import WEIGHTS, first_for
from dazi_models.onnx_session import Floats, open_session
from dazi_models.text import fold, language_of, words

BUCKETS = 1 << 17
_LONGEST_TEXT = 400
_MARK = regex.compile(r"[^\w\s]")


def encoder_identity() -> str:
    encoder = first_for("encoder", "en")
    return f"{encoder.source}@{encoder.revision}"


@lru_cache(maxsize=64)  # Several heads read each text.
def gram_ids(text: str) -> list[int]:
    """The buckets of the text's words, word pairs, word parts, punctuation and shape."""
    text = text[:_LONGEST_TEXT]
    tokens = words(text)
    grams = {*tokens, *_MARK.findall(fold(text))}
    grams.update(f"{a} {b}" for a, b in zip(["^", *tokens], [*tokens, "$"], strict=True))
    for token in tokens:
        if len(token) > 3:
            edged = f"<{token}>"
            grams.update("#" + edged[start : start + 4] for start in range(len(edged) - 3))
    grams.add(f"length={round(2 * math.log2(len(set(tokens)) + 1))}")
    grams.add(f"shouting={text.isupper()} repeating={len(tokens) > 1.5 * len(set(tokens))}")
    return sorted({zlib.crc32(gram.encode()) % BUCKETS for gram in grams})


def by_language(texts: Sequence[str], vectors: Floats) -> Floats:
    """Each vector, then a copy that is signed by its language, so a head can treat them apart."""
    sign = np.array([[0.5 if language_of(text) == "zh" else -0.5] for text in texts], np.float32)
    return np.hstack([vectors, vectors * sign])


def softmax(logits: Floats) -> Floats:
    odds = np.exp(logits - logits.max())
    chances: Floats = odds / odds.sum()
    return chances


class Head:
    """An ONNX file from `weights/`, which must have been trained on the pinned encoder."""

    def __init__(self, name: str, folder: Path = WEIGHTS) -> None:
        self._session = open_session(folder / f"{name}.onnx", threads=1)
        self.notes: dict[str, str] = self._session.get_modelmeta().custom_metadata_map
        if self.notes["encoder"] != encoder_identity():
            raise ModelError(f"The {name} model was trained on another text encoder.")

    def run(self, **inputs: Any) -> Floats:
        output: Floats = self._session.run(None, inputs)[0]
        return output


class TextHead(Head):
    """Gives each text a probability for each of its labels."""

    def score(self, texts: Sequence[str], vectors: Floats) -> list[dict[str, float]]:
        if not texts:
            return []
        ids = [gram_ids(text) for text in texts]
        grams = np.zeros((len(ids), max(map(len, ids))), np.int64)
        weights = np.zeros(grams.shape, np.float32)
        for row, found in enumerate(ids):
            grams[row, : len(found)] = found
            weights[row, : len(found)] = len(found) ** -0.5
        labels = self.notes["labels"].split()
        rows = self.run(vectors=by_language(texts, vectors), grams=grams, weights=weights).tolist()
        return [dict(zip(labels, row, strict=True)) for row in rows]


class BearingHead(Head):
    """Points from a reply, and the comment that it answers, towards the facts that they touch."""

    def __init__(self) -> None:
        super().__init__("bearing")

    def query(self, reply: Floats, comment: Floats | None) -> Floats:
        asked = np.zeros_like(reply) if comment is None else comment
        query: Floats = self.run(reply=reply[None], comment=asked[None])[0]
        return query
