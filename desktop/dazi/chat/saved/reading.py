"""Reading a large file a piece at a time, with its faults explained."""

import codecs
import gzip
import io
import zlib
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from dazi.chat.saved.json_stream import JsonStream
from dazi.errors import DaziError
from dazi.files import open_text, read_lines, without_half_characters

LONGEST_ENTRY = 1_000_000  # characters
CHUNK = 65_536  # bytes
_LARGEST_EXPANSION = 200  # Chat shrinks to about a tenth.
_ALWAYS_UNPACKED = 50_000_000  # bytes

T = TypeVar("T")


class _Unpacking(io.RawIOBase):
    def __init__(self, path: Path) -> None:
        self._path = path
        self._left = max(_ALWAYS_UNPACKED, _LARGEST_EXPANSION * path.stat().st_size)
        self._archive = gzip.GzipFile(path)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            count = self._archive.readinto(buffer)
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise DaziError(f"{self._path}: a damaged archive, or one cut short.") from error
        self._left -= count
        if self._left < 0:
            raise DaziError(f"{self._path}: unpacks to far more than a chat of its size does.")
        return count

    def close(self) -> None:
        self._archive.close()
        super().close()


def unpacking(path: Path) -> io.RawIOBase | None:
    """None unless the file is gzipped."""
    with path.open("rb") as file:
        return _Unpacking(path) if file.read(2) == b"\x1f\x8b" else None


def chunks_of(path: Path) -> Generator[str, None, None]:
    """A recorder that crashed may have stopped within a character, which is left out."""
    decode = codecs.getincrementaldecoder("utf-8-sig")().decode
    with open_text(path, unpacking(path)) as file:
        while chunk := file.buffer.read(CHUNK):
            yield decode(chunk)


def lines_of(path: Path) -> Iterator[str]:
    return read_lines(path, LONGEST_ENTRY, unpacking(path))


def typed_entries(path: Path, shape: type[T], is_array: bool) -> Iterator[T]:
    return typed_elements(path, shape) if is_array else _typed_lines(path, shape)


def _typed_lines(path: Path, shape: type[T]) -> Iterator[T]:
    """JSON Lines. Fields that the shape lacks are skipped unread, and they are most of a line."""
    decode = msgspec.json.Decoder(shape, strict=False).decode
    for number, line in enumerate(lines_of(path), 1):
        try:
            if not line.isspace():
                yield decode(without_half_characters(line))
        except (msgspec.DecodeError, RecursionError) as error:
            cause = "nested too deeply" if isinstance(error, RecursionError) else error
            raise DaziError(f"{path}, line {number}: {cause}.") from error


def typed_elements(path: Path, shape: type[T], key: str = "") -> Iterator[T]:
    for number, element in enumerate(json_elements(path, key), 1):
        try:
            yield msgspec.convert(element, shape, strict=False)
        except msgspec.ValidationError as error:
            raise DaziError(f"{path}, comment {number}: {error}.") from error


def json_elements(path: Path, key: str = "") -> Iterator[Any]:
    """Those of the array that a document is, or holds under this key."""
    count = 0
    try:
        with open_text(path, unpacking(path)) as file:
            document = JsonStream(file)
            if key:
                document.find(key)
            for element in document.elements():
                count += 1
                yield element
            if not key and document.peek():
                raise ValueError("more follows the end of the list")
    except ValueError as error:
        place = f", after comment {count}" if count else ""
        raise DaziError(f"{path}{place}: {error}.") from error
