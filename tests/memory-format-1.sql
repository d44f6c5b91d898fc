-- A memory file in format 1. Every later release must open it whole.
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE channels ( name TEXT PRIMARY KEY, encoder INTEGER NOT NULL, weights BLOB NOT NULL );
INSERT INTO "channels" VALUES('twitch:me',1268549797,X'0000803F');
CREATE TABLE memories ( id INTEGER PRIMARY KEY AUTOINCREMENT, owner TEXT NOT NULL, kind TEXT NOT NULL CHECK (kind IN ('fact', 'reply')), text TEXT NOT NULL, source TEXT NOT NULL, told_at REAL NOT NULL, topic TEXT NOT NULL, viewer TEXT NOT NULL, stream TEXT NOT NULL, source_id TEXT NOT NULL, approved INTEGER NOT NULL, replaces INTEGER NOT NULL, raised INTEGER NOT NULL, fits_persona INTEGER NOT NULL, encoder INTEGER NOT NULL, vector BLOB NOT NULL );
INSERT INTO "memories" VALUES(1,'twitch:1','fact','我养了猫','我养了猫',1798900000.0,'other','twitch:1','','',1,0,0,0,0,X'');
INSERT INTO "memories" VALUES(2,'host','reply','A red one.','which keyboard?',1798900000.0,'','twitch:1','','',0,0,0,0,0,X'');
CREATE TABLE viewers ( viewer TEXT PRIMARY KEY, name TEXT NOT NULL, seen_at REAL NOT NULL ) WITHOUT ROWID;
INSERT INTO "viewers" VALUES('twitch:1','Ann',1798900000.0);
CREATE INDEX memories_by_owner ON memories (owner, kind);
CREATE INDEX memories_by_viewer ON memories (viewer);
CREATE INDEX memories_by_age ON memories (told_at);
CREATE INDEX viewers_by_age ON viewers (seen_at);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('memories',2);
CREATE INDEX memories_replacing ON memories (replaces) WHERE replaces != 0;
CREATE TABLE chores (name TEXT PRIMARY KEY);
COMMIT;
