"""The connection to the memory file. It opens when it is first used, and again after a fault."""

import sqlite3
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock

from dazi.errors import DaziError
from dazi.memory.schema import MIGRATIONS

_PATIENCE = 5.0  # seconds
_DAMAGED = "the file is damaged. Put a copy in its place, or move it away to start anew"
_LOCKED = "another program has locked the file"
_CAUSES = {
    sqlite3.SQLITE_BUSY: _LOCKED,
    sqlite3.SQLITE_LOCKED: _LOCKED,
    sqlite3.SQLITE_FULL: "the disk is full",
    sqlite3.SQLITE_IOERR: "the disk is full or failing",
    sqlite3.SQLITE_READONLY: "the file or its folder is read-only",
    sqlite3.SQLITE_CANTOPEN: "the file cannot be opened",
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_NOTADB: _DAMAGED,
}
# After these the connection is kept: it can still read, and a new one might not.
_PASSING = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)


class Unusable(DaziError):
    """The file cannot be read or written just now."""


class Database:
    def __init__(self, file: Path | None) -> None:
        self._file = file
        self._connection: sqlite3.Connection | None = None
        self._patience = _PATIENCE
        self._is_changing = False
        self._damaged_at: tuple[int, ...] | None = None

    @property
    def is_open(self) -> bool:
        return self._connection is not None

    def wait_at_most(self, seconds: float) -> None:
        """For another program's lock."""
        self._patience = seconds
        if self._connection:
            self._connection.execute(f"PRAGMA busy_timeout = {round(1000 * seconds)}")

    def close(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None

    def rows(self, query: str, *values: object) -> Iterator[Any]:
        with self._explained():
            yield from self._connected().execute(query, values)

    def row(self, query: str, *values: object) -> Any:
        with self._explained():
            return self._connected().execute(query, values).fetchone()

    def change(self, statement: str, *values: object) -> sqlite3.Cursor:
        with self.transaction():
            return self._connected().execute(statement, values)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        if self._is_changing:
            yield
            return
        self._refuse_if_damaged()
        with self._explained(), self._connected() as connection:
            connection.execute("BEGIN IMMEDIATE")
            self._is_changing = True
            try:
                yield
            finally:
                self._is_changing = False

    def rebuild(self) -> None:
        self._refuse_if_damaged()
        self.row("VACUUM")

    def flush(self) -> None:
        """Empty the write-ahead log, which still holds erased text."""
        self.row("PRAGMA wal_checkpoint(TRUNCATE)")

    def _connected(self) -> sqlite3.Connection:
        if not self._connection:
            if self._file:
                _make_ready(self._file)
            connection = sqlite3.connect(
                self._file or ":memory:",
                self._patience,
                isolation_level=None,
                check_same_thread=False,
            )
            try:
                self._prepare(connection)
            except BaseException:
                connection.close()
                raise
            self._connection = connection
        return self._connection

    def _prepare(self, connection: sqlite3.Connection) -> None:
        def pragma(text: str) -> Any:
            return next(connection.execute(f"PRAGMA {text}"), [None])[0]

        if pragma("user_version") > len(MIGRATIONS):
            raise Unusable(f"{self._file}: written by a newer Dazi. Update Dazi to open it.")
        if self._file and pragma("journal_mode") != "wal":
            # SQLite does not wait for this change's lock.
            with FileLock(f"{self._file}.lock", timeout=self._patience):
                pragma("journal_mode = WAL")
        pragma("synchronous = NORMAL")
        pragma("secure_delete = ON")
        if pragma("user_version") < len(MIGRATIONS):
            with connection:
                connection.execute("BEGIN IMMEDIATE")
                for step in MIGRATIONS[pragma("user_version") :]:
                    for statement in step:
                        connection.execute(statement)
                pragma(f"user_version = {len(MIGRATIONS)}")

    def _refuse_if_damaged(self) -> None:
        """Writing could spoil what is left, so it waits for another file."""
        if self._damaged_at is not None:
            if self._damaged_at == self._state():
                raise Unusable(f"{self._file}: {_DAMAGED}.")
            self._damaged_at = None
            self.close()

    def _state(self) -> tuple[int, ...]:
        with suppress(OSError):
            if self._file:
                state = self._file.stat()
                return state.st_ino, state.st_size, state.st_mtime_ns
        return ()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise Unusable(f"{self._file}: {error.strerror or _LOCKED}.") from error
        except sqlite3.DatabaseError as error:
            if self._is_changing:  # The transaction is rolled back first.
                raise
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if self._file and code not in _PASSING:
                self.close()
            if _CAUSES.get(code) == _DAMAGED:
                self._damaged_at = self._state()
            raise Unusable(f"{self._file}: {_CAUSES.get(code, error)}.") from error


def _make_ready(file: Path) -> None:
    if not file.exists():
        file.parent.mkdir(parents=True, exist_ok=True)
        file.touch(0o600)
    # Beside a read-only file SQLite leaves read-only ones, which would outlast the mending.
    for beside in (Path(f"{file}-wal"), Path(f"{file}-shm")):
        with suppress(OSError):
            if file.stat().st_mode & ~beside.stat().st_mode & stat.S_IWUSR:
                beside.chmod(stat.S_IMODE(file.stat().st_mode))
