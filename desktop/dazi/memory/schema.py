"""The memory file's tables, as steps from an empty file. A released step is never changed."""

MIGRATIONS: list[tuple[str, ...]] = [
    (
        """CREATE TABLE memories (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            owner TEXT NOT NULL,
            kind TEXT NOT NULL CHECK (kind IN ('fact', 'reply')),
            text TEXT NOT NULL,
            source TEXT NOT NULL,
            told_at REAL NOT NULL,
            topic TEXT NOT NULL,
            viewer TEXT NOT NULL,
            stream TEXT NOT NULL,
            source_id TEXT NOT NULL,
            approved INTEGER NOT NULL,
            replaces INTEGER NOT NULL,
            raised INTEGER NOT NULL,
            fits_persona INTEGER NOT NULL,
            encoder INTEGER NOT NULL,
            vector BLOB NOT NULL
        )""",
        "CREATE INDEX memories_by_owner ON memories (owner, kind)",
        "CREATE INDEX memories_by_viewer ON memories (viewer)",
        "CREATE INDEX memories_by_age ON memories (told_at)",
        "CREATE INDEX memories_replacing ON memories (replaces) WHERE replaces != 0",
        "CREATE TABLE chores (name TEXT PRIMARY KEY)",
        """CREATE TABLE viewers (
            viewer TEXT PRIMARY KEY, name TEXT NOT NULL, seen_at REAL NOT NULL
        ) WITHOUT ROWID""",
        "CREATE INDEX viewers_by_age ON viewers (seen_at)",
        """CREATE TABLE channels (
            name TEXT PRIMARY KEY, encoder INTEGER NOT NULL, weights BLOB NOT NULL
        )""",
    ),
]
