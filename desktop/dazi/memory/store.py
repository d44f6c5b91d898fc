"""The one SQLite file. Each change is a transaction, so a kill or a second copy does no harm."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from filelock import FileLock

from dazi.errors import DaziError
from dazi.memory.memo import Kind, Memo, encoder_mark
from dazi.memory.schema import MIGRATIONS
from dazi.settings import data_folder

_COLUMNS = [field.name for field in fields(Memo)]
_SELECT = f"SELECT {', '.join(_COLUMNS)} FROM memories"
_INSERT = (
    f"INSERT INTO memories ({', '.join(_COLUMNS[:-1])}) VALUES (?{', ?' * (len(_COLUMNS) - 2)})"
)
_EXPIRED = "told_at < ? AND (kind = 'fact' OR NOT approved)"  # Approved replies stay.
_NEEDS_VACUUM = "REPLACE INTO chores VALUES ('vacuum')"
_EXPIRED_AT_ONCE = 500


def memory_file() -> Path:
    return data_folder() / "memory.sqlite"


class Store:
    """With no file, nothing outlasts the run. One thread may use it at a time."""

    def __init__(self, file: Path | None = None) -> None:
        self._file = file
        with self._explained():
            if file:
                file.parent.mkdir(parents=True, exist_ok=True)
                file.touch(0o600)
            self._db = sqlite3.connect(
                file or ":memory:", isolation_level=None, check_same_thread=False
            )
            try:
                self._prepare()
            except BaseException:
                self._db.close()
                raise

    def close(self) -> None:
        """SQLite zeroes an erased row, but a page split may have left an older copy of it."""
        with closing(self._db), suppress(DaziError):  # If the file is busy, the chore stays.
            if self._run("SELECT 1 FROM chores WHERE name = 'vacuum'").fetchone():
                self._run("VACUUM")
                self._run("DELETE FROM chores WHERE name = 'vacuum'")
                self._flush()

    def of(self, owner: str, kind: Kind, oldest: float = 0) -> list[Memo]:
        """The oldest first."""
        return list(
            self._memos(f"owner = ? AND kind = ? AND NOT ({_EXPIRED})", owner, kind, oldest)
        )

    def get(self, number: int) -> Memo | None:
        return next(self._memos("id = ?", number), None)

    def everything(self, owners: Sequence[str] | None = None) -> Iterator[Memo]:
        if owners is None:
            yield from self._memos("TRUE")
        for owner in owners or ():
            yield from self._memos("owner = ? OR viewer = ?", owner, owner)

    def add(self, memo: Memo, in_place_of: Iterable[Memo] = ()) -> Memo:
        with self.transaction():
            self.remove(in_place_of)
            added = self._db.execute(_INSERT, [getattr(memo, name) for name in _COLUMNS[:-1]])
        return replace(memo, id=added.lastrowid or 0)

    def remove(self, memos: Iterable[Memo]) -> None:
        """For what is merely out of date. `erase` is for what must leave no trace."""
        for memo in memos:
            self._run("DELETE FROM memories WHERE id = ?", memo.id)

    def change(self, memo: Memo, **values: Any) -> None:
        assert set(values) <= set(_COLUMNS)
        columns = ", ".join(f"{name} = ?" for name in values)
        self._run(f"UPDATE memories SET {columns} WHERE id = ?", *values.values(), memo.id)

    def drop_source(self, memo: Memo) -> None:
        """Other facts from the same line would still hold this one's words."""
        query = "UPDATE memories SET source = text WHERE owner = ? AND kind = 'fact' AND source = ?"
        self._run(query, memo.owner, memo.source)
        self._run(_NEEDS_VACUUM)

    def approve(self, memo: Memo) -> None:
        with self.transaction():
            self._db.execute("DELETE FROM memories WHERE id = ?", [memo.replaces])
            self.change(memo, approved=True, replaces=0)

    def erase(self, memos: Iterable[Memo], viewers: Iterable[str] = ()) -> None:
        memos = list(memos)
        with self.transaction():
            before = self._db.total_changes
            self.remove(memos)
            for memo in memos:
                self.drop_source(memo)
            for viewer in viewers:
                if self._db.execute("DELETE FROM viewers WHERE viewer = ?", [viewer]).rowcount:
                    self._run(_NEEDS_VACUUM)
        if self._db.total_changes > before:
            self._flush()

    def erase_all(self) -> None:
        with self.transaction():
            for table in ("memories", "viewers", "channels"):
                self._db.execute(f"DELETE FROM {table}")
            self._run(_NEEDS_VACUUM)

    def tidy(self, before: float, busy_stream: str = "") -> bool:
        """Drop what has been replaced, and some of what is too old. Say if there may be more."""
        settled = "replaces != 0 AND approved AND stream != ?"
        with self.transaction():
            for change in (
                f"DELETE FROM memories WHERE id IN (SELECT replaces FROM memories WHERE {settled})",
                f"UPDATE memories SET replaces = 0 WHERE {settled}",
            ):
                self._db.execute(change, [busy_stream])
            counts = [
                self._db.execute(
                    f"DELETE FROM {table} WHERE {key} IN "
                    f"(SELECT {key} FROM {table} WHERE {old} LIMIT {_EXPIRED_AT_ONCE})",
                    [before],
                ).rowcount
                for table, key, old in (
                    ("memories", "id", _EXPIRED),
                    ("viewers", "viewer", "seen_at < ?"),
                )
            ]
        return _EXPIRED_AT_ONCE in counts

    def knows(self, viewer: str) -> bool:
        return self._run("SELECT 1 FROM viewers WHERE viewer = ?", viewer).fetchone() is not None

    def see(self, viewer: str, name: str, now: float) -> None:
        self._run("REPLACE INTO viewers VALUES (?, ?, ?)", viewer, name, now)

    def knows_anyone(self) -> bool:
        return self._run("SELECT 1 FROM viewers LIMIT 1").fetchone() is not None

    def owners(self) -> list[str]:
        return [owner for (owner,) in self._run("SELECT DISTINCT owner FROM memories")]

    def names(self) -> dict[str, str]:
        return dict(self._run("SELECT viewer, name FROM viewers"))

    def channel_weights(self, channel: str) -> tuple[bytes, bool] | None:
        """With whether they were learnt on the present encoder."""
        query = "SELECT weights, encoder = ? FROM channels WHERE name = ?"
        row: tuple[bytes, bool] | None = self._run(query, encoder_mark(), channel).fetchone()
        return row

    def save_channel_weights(self, channel: str, weights: bytes) -> None:
        self._run("REPLACE INTO channels VALUES (?, ?, ?)", channel, encoder_mark(), weights)

    def reset_channels(self) -> None:
        self._run("DELETE FROM channels")

    @contextmanager
    def transaction(self) -> Iterator[None]:
        if self._db.in_transaction:
            yield
            return
        with self._explained(), self._db:
            self._db.execute("BEGIN IMMEDIATE")
            yield

    def _prepare(self) -> None:
        if self._version() > len(MIGRATIONS):
            raise DaziError(f"{self._file}: written by a newer Dazi. Update Dazi to open it.")
        if self._file and self._run("PRAGMA journal_mode").fetchone()[0] != "wal":
            with FileLock(f"{self._file}.lock"):  # SQLite does not wait for this change's lock.
                self._run("PRAGMA journal_mode = WAL")
        self._run("PRAGMA synchronous = NORMAL")
        self._run("PRAGMA secure_delete = ON")
        if self._version() < len(MIGRATIONS):
            with self.transaction():
                for step in MIGRATIONS[self._version() :]:
                    for statement in step:
                        self._run(statement)
                self._run(f"PRAGMA user_version = {len(MIGRATIONS)}")

    def _version(self) -> int:
        return int(self._run("PRAGMA user_version").fetchone()[0])

    def _flush(self) -> None:
        """The write-ahead log still holds the erased text."""
        self._run("PRAGMA wal_checkpoint(TRUNCATE)")

    def _memos(self, where: str, *values: object) -> Iterator[Memo]:
        with self._explained():
            for row in self._db.execute(f"{_SELECT} WHERE {where} ORDER BY id", values):
                yield Memo(*row)

    def _run(self, statement: str, *values: object) -> sqlite3.Cursor:
        with self._explained():
            return self._db.execute(statement, values)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            raise DaziError(f"{self._file}: {error}.") from error
