"""One owner's stored replies, searched by the comment that each answered."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from dazi.memory.memo import Memo, packed, unpacked
from dazi_models.encoder import DIMENSIONS
from dazi_models.manner import Manner
from dazi_models.onnx_session import Floats
from dazi_models.phrase import phrase_of

_MOST_REPLIES = 100_000  # the newest; older ones stay in the file
_SHORT_LIST = 300
_REPLIES_FOR_MANNER = 200


class ReplyBank:
    """The signs of the vectors make a short list, which is then compared in full."""

    def __init__(self) -> None:
        self.manner = Manner()
        self._memos: list[Memo] = []
        self._signs = _signs([])

    def add(self, memos: Sequence[Memo]) -> None:
        self._memos += memos
        self._signs = np.hstack([self._signs, _signs([memo.vector for memo in memos])])
        del self._memos[:-_MOST_REPLIES]
        self._signs = self._signs[:, -_MOST_REPLIES:]
        for memo in memos[-_REPLIES_FOR_MANNER:]:
            self.manner.add(phrase_of(memo.text))

    def drop(self, goes: Callable[[Memo], bool]) -> None:
        kept = [place for place, memo in enumerate(self._memos) if not goes(memo)]
        self._memos, self._signs = [self._memos[place] for place in kept], self._signs[:, kept]

    def nearest(self, vector: Floats, count: int) -> list[tuple[Memo, float]]:
        """Each with its likeness, the nearest first; of equals, the newest."""
        places = np.arange(len(self._memos))
        if len(places) > _SHORT_LIST:
            distances = np.bitwise_count(self._signs ^ _signs([packed(vector)])).sum(0, np.uint16)
            places = np.argpartition(distances, _SHORT_LIST)[:_SHORT_LIST]
        likeness = unpacked([self._memos[place].vector for place in places]) @ vector
        best = np.lexsort((-places, -likeness.round(3)))[:count]
        return [(self._memos[places[n]], float(likeness[n])) for n in best]


def _signs(vectors: Sequence[bytes]) -> NDArray[np.uint64]:
    """One column for each vector."""
    values = np.frombuffer(b"".join(vectors), np.int8).reshape(-1, DIMENSIONS)
    return np.ascontiguousarray(np.packbits(values > 0, axis=1).view(np.uint64).T)
