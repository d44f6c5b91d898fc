"""The one SQLite file. Each change is a transaction, so a kill or a second copy does no harm."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, suppress
from dataclasses import fields, replace
from itertools import starmap
from pathlib import Path
from typing import Any

from dazi.memory.calendar import Calendar
from dazi.memory.database import Database, Unusable
from dazi.memory.memo import Kind, Memo, encoder_mark
from dazi.settings import data_folder

_COLUMNS = [field.name for field in fields(Memo)]
_SELECT = f"SELECT {', '.join(_COLUMNS)} FROM memories"
_INSERT = (
    f"INSERT INTO memories ({', '.join(_COLUMNS[:-1])}) VALUES (?{', ?' * (len(_COLUMNS) - 2)})"
)
_EXPIRED = "told_at < ? AND (kind = 'fact' OR NOT approved)"  # Approved replies stay.
_NEEDS_VACUUM = "REPLACE INTO chores VALUES ('vacuum')"
_EXPIRED_AT_ONCE = 500
_IS_CALENDAR = "name GLOB 'calendar *'"
_DATES = (("memories", "told_at"), ("viewers", "seen_at"))


def memory_file() -> Path:
    return data_folder() / "memory.sqlite"


class Store:
    """With no file, nothing outlasts the run. One thread may use it at a time."""

    def __init__(self, file: Path | None = None) -> None:
        self._db = Database(file)

    def close(self) -> None:
        """SQLite zeroes an erased row, but a page split may have left an older copy of it."""
        with closing(self._db), suppress(Unusable):  # If the file is busy, the chore stays.
            if self._db.is_open and self._db.row("SELECT 1 FROM chores WHERE name = 'vacuum'"):
                self._db.rebuild()
                self._db.change("DELETE FROM chores WHERE name = 'vacuum'")
                self._db.flush()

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
            added = self._db.change(_INSERT, *(getattr(memo, name) for name in _COLUMNS[:-1]))
        return replace(memo, id=added.lastrowid or 0)

    def remove(self, memos: Iterable[Memo]) -> None:
        """For what is merely out of date. `erase` is for what must leave no trace."""
        for memo in memos:
            self._db.change("DELETE FROM memories WHERE id = ?", memo.id)

    def change(self, memo: Memo, **values: Any) -> None:
        assert set(values) <= set(_COLUMNS)
        columns = ", ".join(f"{name} = ?" for name in values)
        self._db.change(f"UPDATE memories SET {columns} WHERE id = ?", *values.values(), memo.id)

    def drop_source(self, memo: Memo) -> None:
        """Other facts from the same line would still hold this one's words."""
        query = "UPDATE memories SET source = text WHERE owner = ? AND kind = 'fact' AND source = ?"
        self._db.change(query, memo.owner, memo.source)
        self._db.change(_NEEDS_VACUUM)

    def approve(self, memo: Memo) -> None:
        with self.transaction():
            self._db.change("DELETE FROM memories WHERE id = ?", memo.replaces)
            self.change(memo, approved=True, replaces=0)

    def erase(self, memos: Iterable[Memo], viewers: Iterable[str] = ()) -> None:
        memos, viewers = list(memos), list(viewers)
        with self.transaction():
            self.remove(memos)
            for memo in memos:
                self.drop_source(memo)
            for viewer in viewers:
                if self._db.change("DELETE FROM viewers WHERE viewer = ?", viewer).rowcount:
                    self._db.change(_NEEDS_VACUUM)
        if memos or viewers:
            self._db.flush()

    def erase_all(self) -> None:
        with self.transaction():
            for table in ("memories", "viewers", "channels"):
                self._db.change(f"DELETE FROM {table}")
            self._db.change(_NEEDS_VACUUM)

    def tidy(self, before: float, busy_stream: str = "") -> bool:
        """Drop what has been replaced, and some of what is too old. Say if there may be more."""
        settled = "replaces != 0 AND approved AND stream != ?"
        with self.transaction():
            for change in (
                f"DELETE FROM memories WHERE id IN (SELECT replaces FROM memories WHERE {settled})",
                f"UPDATE memories SET replaces = 0 WHERE {settled}",
            ):
                self._db.change(change, busy_stream)
            counts = [
                self._db.change(
                    f"DELETE FROM {table} WHERE {key} IN "
                    f"(SELECT {key} FROM {table} WHERE {old} LIMIT {_EXPIRED_AT_ONCE})",
                    before,
                ).rowcount
                for table, key, old in (
                    ("memories", "id", _EXPIRED),
                    ("viewers", "viewer", "seen_at < ?"),
                )
            ]
        return _EXPIRED_AT_ONCE in counts

    def knows(self, viewer: str) -> bool:
        return self._db.row("SELECT 1 FROM viewers WHERE viewer = ?", viewer) is not None

    def see(self, viewer: str, name: str, now: float) -> None:
        self._db.change("REPLACE INTO viewers VALUES (?, ?, ?)", viewer, name, now)

    def knows_anyone(self) -> bool:
        return self._db.row("SELECT 1 FROM viewers LIMIT 1") is not None

    def owners(self) -> list[str]:
        return [owner for (owner,) in self._db.rows("SELECT DISTINCT owner FROM memories")]

    def names(self) -> dict[str, str]:
        return dict(self._db.rows("SELECT viewer, name FROM viewers"))

    def channel_weights(self, channel: str) -> tuple[bytes, bool] | None:
        """With whether they were learnt on the present encoder."""
        query = "SELECT weights, encoder = ? FROM channels WHERE name = ?"
        row: tuple[bytes, bool] | None = self._db.row(query, encoder_mark(), channel)
        return row

    def save_channel_weights(self, channel: str, weights: bytes) -> None:
        self._db.change("REPLACE INTO channels VALUES (?, ?, ?)", channel, encoder_mark(), weights)

    def reset_channels(self) -> None:
        self._db.change("DELETE FROM channels")

    def believed_time(self, now: float) -> float:
        """The time that expiry goes by. It is `now`, unless the clock has leapt since last use."""
        noted = self._db.row(f"SELECT name FROM chores WHERE {_IS_CALENDAR}")
        last = Calendar(*map(float, noted[0].split()[1:])) if noted else self._last_used(now)
        calendar = last.at(now)
        with suppress(Unusable), self.transaction():
            self._db.change(f"DELETE FROM chores WHERE {_IS_CALENDAR}")
            note = f"calendar {calendar.believed} {calendar.leap}"
            self._db.change("INSERT INTO chores VALUES (?)", note)
            for table, date in _DATES if last.was_ahead(now) else ():
                redate = f"UPDATE {table} SET {date} = ? WHERE {date} >= ?"
                self._db.change(redate, max(now, last.believed), last.leap)
        return calendar.believed

    def transaction(self) -> AbstractContextManager[None]:
        return self._db.transaction()

    def _last_used(self, now: float) -> Calendar:
        dates = [self._db.row(f"SELECT max({date}) FROM {table}")[0] for table, date in _DATES]
        return Calendar(max(filter(None, dates), default=now))

    def _memos(self, where: str, *values: object) -> Iterator[Memo]:
        return starmap(Memo, self._db.rows(f"{_SELECT} WHERE {where} ORDER BY id", *values))
