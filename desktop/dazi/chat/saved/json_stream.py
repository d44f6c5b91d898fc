"""One large JSON document, a value at a time.

The standard decoder reads each value. Unlike with ijson, a value's size and depth have a bound."""

import json
import re
from collections.abc import Iterator
from typing import Any, TextIO

from dazi.files import LONGEST_TEXT, json_fault, without_half_characters

_CHUNK = 262_144  # characters
_SPACE = re.compile(r"\s*")
_decode = json.JSONDecoder().raw_decode


class JsonStream:
    """Its faults are `ValueError`s."""

    def __init__(self, file: TextIO) -> None:
        self._file = file
        self._text, self._at = "", 0

    def each_key(self) -> Iterator[str]:
        """An object's. The caller reads each one's value before it asks for the next."""
        for _ in self._members("{", "}"):
            key = str(self.value())
            self._take(":")
            yield key

    def find(self, wanted: str) -> None:
        """Go to an object's value for this key."""
        for key in self.each_key():
            if key == wanted:
                return
            self.value()
        raise ValueError(f"it has no {wanted}")

    def elements(self) -> Iterator[Any]:
        return (self.value() for _ in self._members("[", "]"))

    def value(self) -> Any:
        self.peek()
        while True:
            try:
                value, end = _decode(self._text, self._at)
            except json.JSONDecodeError as error:
                pending = len(self._text) - self._at
                if pending >= LONGEST_TEXT:
                    raise ValueError(
                        f"an entry is damaged, or longer than {LONGEST_TEXT:,} characters"
                    ) from None
                if self._read(min(pending, LONGEST_TEXT - pending)):
                    continue
                raise ValueError(f"damaged or cut short ({error.msg})") from None
            except (ValueError, RecursionError) as error:
                raise ValueError(json_fault(error)) from None
            if len(self._text) - end < 32 and self._read():  # A number may go on.
                continue
            written = self._text[self._at : end]
            if (whole := without_half_characters(written)) != written:
                value = json.loads(whole)
            self._at = end
            return value

    def peek(self) -> str:
        """The next mark; empty at the end."""
        while True:
            self._at = space.end() if (space := _SPACE.match(self._text, self._at)) else self._at
            if self._at < len(self._text) or not self._read():
                return self._text[self._at : self._at + 1]

    def _members(self, opening: str, closing: str) -> Iterator[None]:
        self._take(opening)
        if self.peek() == closing:
            self._at += 1
            return
        yield
        while self._take("," + closing) == ",":
            yield

    def _take(self, marks: str) -> str:
        mark = self.peek()
        if not mark or mark not in marks:
            raise ValueError(f"damaged or cut short (expected {' or '.join(marks)})")
        self._at += 1
        return mark

    def _read(self, at_least: int = 0) -> bool:
        more = self._file.read(max(_CHUNK, at_least))
        if more:
            self._text, self._at = self._text[self._at :] + more, 0
        return bool(more)
