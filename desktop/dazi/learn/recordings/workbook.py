"""A job's work so far, on disk: a killed job goes on from here, and a long one needs no memory.

It holds viewers' names, so it lies with the user's data and not in the folder that gets shared.
"""

import hashlib
import json
import sqlite3
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from dazi.attention.viewers import asks_to_be_forgotten
from dazi.chat.comment import LONGEST_COMMENT, Comment
from dazi.errors import DaziError
from dazi.events import Heard
from dazi.settings import data_folder

_RECIPE = 2  # Raise when the same input would now give other results.
_KEPT_FOR = 30 * 86_400  # seconds since it was last used
_TABLES = """
    PRAGMA journal_mode = WAL; PRAGMA secure_delete = ON; PRAGMA temp_store = FILE;
    CREATE TABLE IF NOT EXISTS results (key TEXT PRIMARY KEY, value TEXT);
    CREATE TABLE IF NOT EXISTS cues (speech TEXT, start REAL, end REAL, text TEXT);
    CREATE INDEX IF NOT EXISTS cues_in_order ON cues (speech, start);
    CREATE TEMP TABLE chat (
        stream INT, t REAL, author TEXT, text TEXT, author_id TEXT, kind TEXT, amount REAL,
        platform TEXT, person TEXT
    );
    CREATE INDEX chat_in_order ON chat (stream, t);
    CREATE TEMP TABLE forgotten (person TEXT PRIMARY KEY);
    CREATE TEMP TABLE used (key TEXT PRIMARY KEY);
"""
_ANY_TIME = float("inf")


def key_of(*parts: object) -> str:
    """A file among the parts counts by its name, size and date."""
    marks = [
        (part.name, part.stat().st_size, part.stat().st_mtime_ns)
        if isinstance(part, Path)
        else part
        for part in parts
    ]
    return hashlib.sha256(ascii([_RECIPE, *marks]).encode()).hexdigest()[:24]


class Workbook:
    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db
        db.executescript(_TABLES)

    def get(self, key: str) -> Any:
        """None if it is still to be done."""
        self.db.execute("INSERT OR IGNORE INTO used VALUES (?)", [key])
        row = self.db.execute("SELECT value FROM results WHERE key = ?", [key]).fetchone()
        return row and json.loads(row[0])

    def put(self, key: str, value: object) -> None:
        """Commits, along with any cues that were added."""
        self.db.execute("INSERT OR IGNORE INTO used VALUES (?)", [key])
        self.db.execute("REPLACE INTO results VALUES (?, ?)", [key, json.dumps(value)])
        self.db.commit()

    def drop_unused(self, prefix: str) -> None:
        query = "DELETE FROM results WHERE key LIKE ? AND key NOT IN used"
        self.db.execute(query, [f"{prefix}%"])
        self.db.commit()

    def add_cues(self, speech: str, cues: Iterable[Heard]) -> None:
        rows = ((speech, cue.start, cue.end, cue.text) for cue in cues)
        self.db.executemany("INSERT INTO cues VALUES (?, ?, ?, ?)", rows)

    def cues(self, speech: str, start: float = 0, end: float = _ANY_TIME) -> Iterator[Heard]:
        query = "SELECT text, start, end FROM cues WHERE speech = ? AND start >= ? AND start < ?"
        return (
            Heard(*row) for row in self.db.execute(f"{query} ORDER BY start", [speech, start, end])
        )

    def add_chat(self, stream: int, chat: Iterable[Comment]) -> int:
        """Return how many comments there were with words in them."""
        count = 0
        for one in (comment for comment in chat if comment.text.strip()):
            count += 1
            self.db.execute(
                "INSERT INTO chat VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                [
                    *(stream, one.t, one.author, " ".join(one.text[:LONGEST_COMMENT].split())),
                    *(one.author_id, one.kind, one.amount, one.platform, one.person),
                ],
            )
            if asks_to_be_forgotten(one):
                self.db.execute("INSERT OR IGNORE INTO forgotten VALUES (?)", [one.person])
        return count

    def chat(
        self,
        stream: int,
        offset: float = 0,
        start: float = -_ANY_TIME,
        end: float = _ANY_TIME,
        forgotten: bool = False,
    ) -> Iterator[Comment]:
        """In order and moved by the offset. The viewers who asked to be forgotten come apart."""
        rows = self.db.execute(
            "SELECT t, author, text, author_id, kind, amount, platform FROM chat WHERE stream = ?"
            " AND t >= ? AND t < ? AND (person IN forgotten) = ? ORDER BY t",
            [stream, start - offset, end - offset, forgotten],
        )
        for number, (t, author, text, author_id, kind, amount, platform) in enumerate(rows):
            t = round(t + offset, 3)
            yield Comment(t, author, text, str(number), author_id, kind, amount, platform=platform)

    def authors(self) -> Iterator[str]:
        return (row[0] for row in self.db.execute("SELECT DISTINCT author FROM chat"))


@contextmanager
def open_workbook(out: Path) -> Iterator[Workbook]:
    folder = data_folder() / "learning"
    folder.mkdir(parents=True, exist_ok=True)
    file = folder / f"{key_of(str(out.resolve()))}.sqlite"
    try:
        with FileLock(file.with_suffix(".lock"), timeout=0):
            file.touch(0o600)
            _drop_old(folder)
            with closing(sqlite3.connect(file)) as db:
                yield Workbook(db)
    except Timeout as error:
        raise DaziError(f"{out}: another job is writing to this folder.") from error
    except sqlite3.OperationalError as error:  # A full disk, most often.
        raise DaziError(f"{file}: {error}. What is done is kept.") from error
    except sqlite3.Error as error:
        raise DaziError(f"{file}: {error}. Delete it to start the job afresh.") from error


def _drop_old(folder: Path) -> None:
    for file in folder.glob("*.sqlite"):
        if time.time() - file.stat().st_mtime > _KEPT_FOR:
            for part in folder.glob(f"{file.stem}.*"):
                part.unlink(missing_ok=True)
