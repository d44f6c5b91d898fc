"""A persona's lore. Only the entries that a comment calls for are read, so any amount fits."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np
import regex

from dazi.gate.speakable import sentences
from dazi.persona import Lore, key_pattern
from dazi.recent import Recent
from dazi.replies.lookup import Shelf
from dazi_models.encoder import DIMENSIONS, Encoder
from dazi_models.onnx_session import Floats
from dazi_models.prompt import Note
from dazi_models.text import join

_MOST_ALWAYS, _MOST_CALLED = 300, 16  # sentences
_VECTORS_KEPT = 2000
_SECONDS_FOR_A_KEY = 0.005
_LETTER = r"[[\p{L}\p{N}]--\p{Han}]"
_GOES_ON = regex.compile(r"(?:S?[Hh]e|It|They|His|Her|Its|Their)\b|[他她它]")
_LONGEST_NOTE = 200  # bytes; the prompt cuts off the rest


class Lorebook:
    """Its calls run on the worker."""

    def __init__(self, lore: Sequence[Lore], encoder: Encoder) -> None:
        self._encoder = encoder
        self._vectors: Recent[str, Floats] = Recent(_VECTORS_KEPT)
        self._keyed = [entry for entry in lore if entry.keys]
        self._patterns = {
            key: pattern
            for entry in lore
            for key in (*entry.keys, *entry.second_keys)
            if (pattern := key_pattern(key))
        }
        self._always = self._shelf([entry for entry in lore if not entry.keys], _MOST_ALWAYS)

    def open_at(self, comment: str, vector: Floats) -> tuple[list[Shelf], tuple[Note, ...]]:
        """The shelves that may hold an answer, and the nearest sentence that a key called up."""
        called = self._shelf([e for e in self._keyed if self._calls(comment, e)], _MOST_CALLED)
        if not called.notes:
            return [self._always], ()
        return [self._always, called], (called.notes[int((called.vectors @ vector).argmax())],)

    def _calls(self, comment: str, entry: Lore) -> bool:
        return all(
            any(self._is_in(key, comment, entry.case_sensitive) for key in keys)
            for keys in (entry.keys, entry.second_keys)
            if keys
        )

    def _is_in(self, key: str, comment: str, case_sensitive: bool) -> bool:
        if pattern := self._patterns.get(key):
            try:
                return pattern.search(comment, timeout=_SECONDS_FOR_A_KEY) is not None
            except TimeoutError:
                del self._patterns[key]
                return False
        if not case_sensitive:
            key, comment = key.casefold(), comment.casefold()
        if key not in comment:
            return False
        inside_a_word = rf"(?<={_LETTER}){_LETTER}"
        whole = rf"(?V1)(?!{inside_a_word}){regex.escape(key)}(?:e?s)?(?!{inside_a_word})"
        return regex.search(whole, comment) is not None

    def _shelf(self, entries: Sequence[Lore], most: int) -> Shelf:
        texts = list(islice((one for entry in entries for one in _notes(entry.text)), most))
        known = {text: self._vectors[text] for text in texts if text in self._vectors}
        new = [text for text in texts if text not in known]
        known.update(zip(new, self._encoder.encode(new), strict=True))
        self._vectors.update(known)
        vectors = np.array([known[text] for text in texts], np.float32).reshape(-1, DIMENSIONS)
        return Shelf("own", texts, vectors)


def _notes(text: str) -> Iterator[str]:
    """Its sentences. One that opens with a pronoun comes with the one that says who is meant."""
    subject = ""
    for sentence in sentences(text):
        if _GOES_ON.match(sentence):
            both = join([subject, sentence])
            yield both if len(both.encode()) <= _LONGEST_NOTE else sentence
        else:
            yield (subject := sentence)
