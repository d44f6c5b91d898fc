"""The memory file, and `dazi memory`."""

import json
import random
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

from dazi.engine.plan import Plan, demo_plan, open_stream
from dazi.errors import DaziError
from dazi.memory import database
from dazi.memory.memo import Memo
from dazi.memory.schema import MIGRATIONS
from dazi.memory.store import Store, memory_file
from dazi.settings import Settings

WRITER = """
import sys
from dazi.memory.memo import Memo
from dazi.memory.store import Store, memory_file
store, owner = Store(memory_file()), sys.argv[1]
for n in range(int(sys.argv[2])):
    store.add(Memo(owner, "fact", str(n), "", 0), store.of(owner, "fact"))
"""


def fact(owner, text):
    return Memo(owner, "fact", text, text, time.time(), viewer=owner)


def texts():
    with closing(Store(memory_file())) as store:
        return [memo.text for memo in store.everything()]


def writer(owner, count):
    return subprocess.Popen([sys.executable, "-c", WRITER, owner, count])


@pytest.fixture
def filled():
    with closing(Store(memory_file())) as store:
        for owner, name, text in [
            ("twitch:1", "Ann", "I have a goat"),
            ("twitch:2", "Bo", "我养了猫\x1b[2J"),
            ("file:Bo", "Bo", "I play 100% chess"),
        ]:
            store.see(owner, name, time.time())
            store.add(fact(owner, text))


def test_format_1_opens_whole():
    memory_file().parent.mkdir()
    with closing(sqlite3.connect(memory_file())) as old:
        old.executescript((Path(__file__).parent / "memory-format-1.sql").read_text("utf-8"))
    with closing(Store(memory_file())) as store:
        assert [(m.owner, m.kind, m.text, m.approved) for m in store.everything()] == [
            ("twitch:1", "fact", "我养了猫", True),
            ("host", "reply", "A red one.", False),
        ]
        assert store.names() == {"twitch:1": "Ann"}
        assert store.channel_weights("twitch:me")[0] == b"\0\0\x80\x3f"


def test_a_migration_happens_whole_or_not_at_all(filled, monkeypatch):
    step = ("UPDATE memories SET text = upper(text)", "ALTER TABLE viewers ADD COLUMN colour")
    monkeypatch.setattr(database, "MIGRATIONS", [*MIGRATIONS, (*step, "not SQL")])
    with pytest.raises(DaziError):
        texts()
    monkeypatch.setattr(database, "MIGRATIONS", MIGRATIONS)
    assert texts()[0] == "I have a goat"
    monkeypatch.setattr(database, "MIGRATIONS", [*MIGRATIONS, step])
    assert texts()[0] == "I HAVE A GOAT"
    monkeypatch.setattr(database, "MIGRATIONS", MIGRATIONS)
    with pytest.raises(DaziError, match="newer Dazi"):
        texts()


def test_two_copies_can_start_and_write_at_once():
    with writer("ann", "200") as first, writer("bo", "200") as second:
        assert [first.wait(), second.wait()] == [0, 0]
    assert texts() == ["199", "199"]


def test_erased_text_is_gone_from_the_file_however_its_pages_were_split():
    rng = random.Random(1)
    with closing(Store(memory_file())) as store:
        for n in range(3000):
            owner = f"file:{rng.choice(['secret', 'other'])}{rng.randrange(500)}"
            store.see(owner, "", 0)
            store.add(fact(owner, owner * rng.randrange(1, 20) + str(n)))
        secret = [owner for owner in store.owners() if "secret" in owner]
        store.erase(store.everything(secret), secret)
    content = b"".join(file.read_bytes() for file in memory_file().parent.iterdir())
    assert b"other" in content
    assert b"secret" not in content


def test_a_damaged_file_is_reported_and_left_alone(dazi):
    memory_file().parent.mkdir()
    memory_file().write_bytes(b"not a database" * 100)
    assert f"{memory_file()}: the file is damaged" in dazi("memory", "erase", "--all")[0]
    assert memory_file().read_bytes() == b"not a database" * 100


def test_the_demo_and_a_user_who_turned_memory_off_make_no_file():
    off = Plan(
        mic="none", speaker="none", mode="solo", settings=Settings(memory={"enabled": False})
    )
    for plan in (demo_plan("none"), demo_plan("none", "zh"), off):
        with closing(open_stream(plan, None).store) as store:
            store.add(fact("file:ann", "I have a goat"))
    assert not memory_file().exists()


def test_list_search_and_export(filled, dazi):
    assert dazi("memory")[1].count("\n") == 3
    assert "\x1b" not in dazi("memory")[1]
    assert "Ann (twitch:1): I have a goat" in dazi("memory", "list", "@ann")[1]
    assert dazi("memory", "search", "%")[1].count("\n") == 1
    assert "twitch:2" in dazi("memory", "search", "猫", "BO")[1]
    [row] = map(json.loads, dazi("memory", "export", "twitch:1")[1].splitlines())
    assert (row["name"], row["text"], row["source"]) == ("Ann", "I have a goat", "I have a goat")


def test_edit_and_erase(filled, dazi):
    assert dazi("memory", "edit", "1", "I have a sheep")[0] == 0
    assert b"goat" not in memory_file().read_bytes()
    assert "twitch:2" in dazi("memory", "erase", "--who", "bo")[0]
    assert "no memory 9" in dazi("memory", "erase", "1", "9")[0]
    assert "which" in dazi("memory", "erase")[0]
    assert len(texts()) == 3
    assert dazi("memory", "erase", "--who", "twitch:2", "3")[0] == 0
    assert texts() == ["I have a sheep"]
    assert dazi("memory", "erase", "--all")[0] == 0
    assert b"Ann" not in memory_file().read_bytes()


def test_all_beside_a_name_means_all_of_theirs(filled, dazi):
    assert dazi("memory", "erase", "--who", "ann", "--all")[0] == 0
    assert len(texts()) == 2


def test_an_erased_fact_does_not_live_on_as_anothers_source(dazi):
    with closing(Store(memory_file())) as store:
        for text in ("I live in Lima", "I have a cat"):
            store.add(Memo("file:a", "fact", text, "I live in Lima and I have a cat", time.time()))
    dazi("memory", "erase", "1")
    assert b"Lima" not in memory_file().read_bytes()
