"""Read members of a zip file into memory, up to a limit. Nothing is ever unpacked to disk."""

import io
import zipfile
import zlib
from pathlib import Path
from typing import Self

from dazi.errors import DaziError

_LARGEST_INDEX = 10_000_000  # bytes; about 100,000 members
_FAULTS = (
    *(zipfile.BadZipFile, zlib.error, EOFError),
    *(RuntimeError, ValueError, OverflowError, OSError),
)


class _File(io.FileIO):
    """zipfile reads the whole index in one go, and keeps ten times its size."""

    is_opening = True

    def read(self, size: int | None = -1, /) -> bytes:
        if self.is_opening and (size or 0) > _LARGEST_INDEX:
            raise DaziError(f"{self.name}: the archive holds too many files.")
        return super().read(size)


class Archive:
    def __init__(self, path: Path, most_bytes: int) -> None:
        """`most_bytes` is for all that is read from it."""
        self._path = path
        self._most = self._left = most_bytes
        self._file = _File(str(path))
        try:
            self._zip = zipfile.ZipFile(self._file)
        except _FAULTS as error:
            self._file.close()
            raise DaziError(f"{path}: the archive is damaged or incomplete.") from error
        self._file.is_opening = False
        self._members = {member.filename.lower(): member for member in self._zip.infolist()}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._file.close()

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._members

    def read_text(self, name: str) -> str:
        try:
            return self.read(name).decode("utf-8-sig")
        except UnicodeDecodeError as error:
            raise DaziError(f"{self._path}: {name} is not UTF-8 text.") from error

    def read(self, name: str) -> bytes:
        if name not in self:
            raise DaziError(f"{self._path}: {name} is missing from the archive.")
        member = self._members[name.lower()]
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise DaziError(f"{self._path}: {name} is compressed in a way that is not allowed.")
        self._left -= member.file_size
        if self._left < 0:
            raise DaziError(f"{self._path}: larger than {self._most // 1_000_000} MB unpacked.")
        try:
            with self._zip.open(member) as file:
                return file.read(member.file_size)
        except _FAULTS as error:
            raise DaziError(f"{self._path}: {name} is damaged or has a password.") from error
