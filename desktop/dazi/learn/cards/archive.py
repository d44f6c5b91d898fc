"""Read members of a zip file into memory, up to a limit. Nothing is ever unpacked to disk."""

import zipfile
import zlib
from pathlib import Path
from typing import Self

from dazi.errors import DaziError


class Archive:
    def __init__(self, path: Path, most_bytes: int) -> None:
        """`most_bytes` is for all that is read from it."""
        self._path = path
        self._most = self._left = most_bytes
        try:
            self._zip = zipfile.ZipFile(path)
        except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
            raise DaziError(f"{path}: the archive is damaged or incomplete.") from error
        self._members = {member.filename.lower(): member for member in self._zip.infolist()}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._zip.close()

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._members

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
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
            raise DaziError(f"{self._path}: {name} is damaged or has a password.") from error
