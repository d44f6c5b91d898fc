"""Reading a large file a piece at a time, with its faults explained."""

import codecs
import gzip
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, TypeVar

import ijson
import msgspec

from dazi.errors import DaziError
from dazi.files import open_text

LONGEST_ENTRY = 1_000_000  # characters
_LARGEST_EXPANSION = 200  # Chat shrinks to about a tenth.
_ALWAYS_UNPACKED = 50_000_000  # bytes

T = TypeVar("T")
Number = Annotated[float, msgspec.Meta(ge=-1e18, le=1e18)]
"""Any finite one."""


def is_gzip(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(2) == b"\x1f\x8b"


def lines_of(path: Path) -> Iterator[str]:
    with open_text(path) as file:
        while line := file.readline(LONGEST_ENTRY):
            if len(line) == LONGEST_ENTRY:
                raise DaziError(f"{path}: a line is longer than {LONGEST_ENTRY:,} characters.")
            yield line


def typed_lines(path: Path, shape: type[T]) -> Iterator[T]:
    """JSON Lines. Fields that the shape lacks are skipped unread, and they are most of a line."""
    decode = msgspec.json.Decoder(shape, strict=False).decode
    for number, line in enumerate(lines_of(path), 1):
        try:
            if not line.isspace():
                yield decode(line)
        except (msgspec.DecodeError, RecursionError) as error:
            raise DaziError(f"{path}, line {number}: {error}.") from error


def typed_elements(path: Path, where: str, shape: type[T]) -> Iterator[T]:
    for number, element in enumerate(json_elements(path, where), 1):
        try:
            yield msgspec.convert(element, shape, strict=False)
        except msgspec.ValidationError as error:
            raise DaziError(f"{path}, comment {number}: {error}.") from error


def json_elements(path: Path, where: str) -> Iterator[Any]:
    """The elements of one array in a JSON document, which may be gzipped."""
    try:
        with _Unpacked(path) if is_gzip(path) else path.open("rb") as file:
            if file.read(len(codecs.BOM_UTF8)) != codecs.BOM_UTF8:
                file.seek(0)
            yield from ijson.items(file, where, use_float=True)
    except (ijson.JSONError, UnicodeError, EOFError, zlib.error, gzip.BadGzipFile) as error:
        detail = error.args[0]
        cause = detail.decode(errors="replace") if isinstance(detail, bytes) else str(error)
        raise DaziError(
            f"{path}: damaged or cut short ({cause.splitlines()[0].rstrip('.')})."
        ) from error


class _Unpacked(gzip.GzipFile):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._path = path
        self._most = max(_ALWAYS_UNPACKED, _LARGEST_EXPANSION * path.stat().st_size)

    def read(self, size: int | None = -1) -> bytes:
        if self.tell() > self._most:
            raise DaziError(f"{self._path}: unpacks to over {_LARGEST_EXPANSION} times its size.")
        return super().read(size)
