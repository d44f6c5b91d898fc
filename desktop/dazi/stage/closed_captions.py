"""Fit a clause to CEA-608, the closed captions that OBS puts in a stream."""

import math
import textwrap
import unicodedata
from functools import lru_cache
from itertools import accumulate

from anyascii import anyascii

_LONGEST = 60  # About two lines.
_LONG_WORD = 10
_BEYOND_ASCII = "áàâãäåçéèêëíìîïñóòôõöøúùûüßÁÀÂÃÄÅÇÉÈÊËÍÌÎÏÑÓÒÔÕÖØÚÙÛÜ¿¡£°"


def closed_caption(clause: str, share: float) -> str:
    """The piece that the voice is in, once it has played that share of the clause."""
    pieces = _pieces(clause)
    ends = list(accumulate(map(len, pieces)))
    return next((p for p, end in zip(pieces, ends, strict=True) if end >= share * ends[-1]), "")


@lru_cache(maxsize=1)
def _pieces(clause: str) -> list[str]:
    """They are of about one length, so that the last is not a word that flashes by."""
    text = "".join(map(_encodable, unicodedata.normalize("NFC", clause))).replace("`", "'")
    count = math.ceil(len(text) / (_LONGEST - _LONG_WORD)) if len(text) > _LONGEST else 1
    return textwrap.wrap(text, len(text) // count + _LONG_WORD)


def _encodable(character: str) -> str:
    """OBS ends a caption at the first character that CEA-608 lacks."""
    if character in _BEYOND_ASCII:
        return character
    is_picture = unicodedata.category(character) == "So"
    return "" if is_picture else anyascii(character)
