"""A stream whose memory file is locked, full, read-only or damaged, or whose clock is wrong."""

import csv
import io
import os
import runpy
import sqlite3
import sys
import tempfile
import time
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from fakes import Models, Show, comment

from dazi.chat.comment import Removal
from dazi.memory import bank, live_store
from dazi.memory.browsing import opened
from dazi.memory.calendar import DAY
from dazi.memory.extractor import Found
from dazi.memory.memo import Memo
from dazi.memory.memory import Memory
from dazi.memory.store import Store, memory_file

only_posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX limits and owners")


def kept():
    with closing(Store(memory_file())) as store:
        return sorted(memo.text for memo in store.everything())


def play(*chat, commands=()):
    return Show("solo", chat=list(chat), commands=list(commands), memory=memory_file()).play()


def lock():
    other = sqlite3.connect(memory_file(), isolation_level=None)
    other.execute("BEGIN IMMEDIATE")
    return other.close


def lock_out_readers():
    other = sqlite3.connect(memory_file(), isolation_level=None)
    other.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE")
    return other.close


def fill():
    import resource

    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    reader = sqlite3.connect(memory_file())  # It has the shared index made while there is room.
    reader.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, before[1]))
    return lambda: (resource.setrlimit(resource.RLIMIT_FSIZE, before), reader.close())


def protect():
    memory_file().chmod(0o400)
    return lambda: memory_file().chmod(0o600)


def damage(start=0):
    whole = memory_file().read_bytes()
    memory_file().write_bytes(spoilt := whole[:start] + b"\xff" * (len(whole) - start))

    def restore():
        assert memory_file().read_bytes() == spoilt
        (copy := memory_file().with_name("copy")).write_bytes(whole)
        copy.replace(memory_file())

    return restore


def damage_tables():
    return damage(start=4096)


@pytest.fixture(autouse=True)
def short_waits_for_locks(monkeypatch):
    monkeypatch.setattr(live_store, "_PATIENCE", 0.02)


@contextmanager
def as_ordinary_user(monkeypatch):
    """Root may write to any file."""
    user = os.geteuid()
    with tempfile.TemporaryDirectory() as folder:
        monkeypatch.setenv("DAZI_DATA", folder)
        os.chown(folder, user or 65_534, -1)
        os.seteuid(user or 65_534)
        try:
            yield
        finally:
            os.seteuid(user)


def ride_out(fault, cause, from_start=True):
    play(comment(1, "I have a goat", "ann"), comment(2, "I live in Lima", "cy"))
    mends = [fault()] if from_start else []
    commands = [] if from_start else [(1, lambda _: mends.append(fault()))]
    try:
        show = play(
            comment(5, "I have a hamster called Nugget", "bo"),
            comment(6, "I have a newt", "di", id="newt"),
            (8, Removal("deleted", id="newt", viewer="di")),
            comment(9, "!forgetme", "cy"),
            comment(70, "what is my hamster called?", "bo", id="asks"),
            comment(140, "I have a canoe", "ed"),
            commands=[*commands, (130, lambda _: mends.pop()())],
        )
    finally:
        for mend in mends:
            mend()
    [problem] = show.all("problem")
    assert cause in problem.message
    assert str(memory_file()) in problem.message
    assert "Nugget" in {said.to: said.text for said in show.all("said")}["asks"]
    assert [event.fact for event in show.all("remembered")] == ["I have a canoe"]
    assert kept() == ["I have a canoe", "I have a goat", "I have a hamster called Nugget"]


@pytest.mark.parametrize(
    ("fault", "cause", "from_start"),
    [
        (lock, "locked", True),
        (lock, "locked", False),
        (lock_out_readers, "locked", True),
        pytest.param(fill, "disk is full", True, marks=only_posix),
        pytest.param(fill, "disk is full", False, marks=only_posix),
        (damage, "damaged", True),
        (damage_tables, "damaged", True),
    ],
)
def test_one_notice_replies_go_on_and_what_waited_is_saved(fault, cause, from_start):
    ride_out(fault, cause, from_start)


@only_posix
def test_a_read_only_file_is_written_again_once_it_may_be(monkeypatch):
    play(comment(1, "I have a hamster", "a"), comment(9, "what is my hamster called?", "a"))
    with as_ordinary_user(monkeypatch):  # All is imported by now.
        ride_out(protect, "read-only")


def test_a_viewer_who_cannot_be_erased_is_not_spoken_of_and_the_streamer_is_told():
    play(comment(1, "I have a hamster called Nugget", "ann"))
    unlock = lock()
    show = play(comment(1, "!forgetme", "ann"), comment(9, "what is my hamster called?", "ann"))
    unlock()
    assert show.all("said")
    assert "Nugget" not in str(show.texts("said"))
    assert show.all("problem")[-1].message.endswith("file:ann")


def test_a_taste_that_could_not_be_read_is_not_overwritten():
    with closing(Store(memory_file())) as store:
        store.save_channel_weights("den", b"of many streams")
    restore = damage()
    with closing(live_store.LiveStore(Store(memory_file()))) as store:
        assert store.channel_weights("den") is None
        restore()
        store.save_channel_weights("den", b"of one")
        store.save()
        assert (store.fault, store.channel_weights("den")[0]) == ("", b"of many streams")


def test_a_change_that_no_file_could_take_holds_up_no_other():
    store = live_store.LiveStore(Store())
    with pytest.raises(UnicodeError):
        store.see("file:ann", "\ud83d", 0)
    assert store.add(Memo("file:bo", "fact", "I have a goat", "", 0)).id > 0


def test_a_locked_file_can_still_be_exported(dazi, monkeypatch):
    play(comment(1, "I have a goat", "ann"))
    monkeypatch.setattr("dazi.memory.database._PATIENCE", 0)
    unlock = lock()
    assert "goat" in dazi("memory", "export")[1]
    assert "locked" in dazi("memory", "erase", "--all")[0]
    unlock()


def test_kills_lose_nothing_that_was_written():
    kills = runpy.run_path(str(Path(__file__).parents[1] / "benchmarks" / "kills.py"))
    faults, _, facts = kills["kill_repeatedly"](3)
    assert (faults, facts >= 15) == ([], True)


@pytest.fixture
def on_day(monkeypatch):
    """Run a stream on that day by the computer's clock. Return what it knew, and what is left."""

    def run(day, tells="", jumps_to=None):
        clock = [day]
        monkeypatch.setattr(time, "time", lambda: (20_000 + clock[0]) * DAY)
        with closing(Store(memory_file())) as store:
            memory = Memory(store, Models(), 180)
            clock[0] = jumps_to or day
            if tells:
                found = Found(tells, "other", Models().encoder.encode([tells])[0])
                memory.learn("file:ann", found, tells, comment(0, tells, "ann"))
            memory.tidy(is_over=True)
            known = sorted(memo.text for memo in memory.recall("file:ann"))
        clock[0] = day
        with opened():
            assert kept() == known
        return known

    return run


@pytest.mark.parametrize("wrong", [-10_000, -200, 30, 200, 30_000])
@pytest.mark.parametrize("is_on_air", [False, True])
def test_a_wrong_clock_expires_nothing_and_keeps_nothing_for_ever(on_day, wrong, is_on_air):
    on_day(-170, "goat")
    on_day(-1)
    on_day(0)
    on_day(1)
    both = on_day(1, "newt", jumps_to=wrong) if is_on_air else on_day(wrong, "newt")
    assert both == on_day(2) == on_day(3) == on_day(4) == ["goat", "newt"]
    assert [on_day(day) for day in (20, 21, 190, 191)][1::2] == [["newt"], []]


def test_a_weekly_streamers_memory_expires_a_stream_late_whatever_the_clock_then_says(on_day):
    on_day(0, "goat")
    assert [on_day(day) for day in (175, 30_000, 176, 183, 190)] == [["goat"]] * 4 + [[]]


def test_what_memory_holds_in_the_process_has_bounds(monkeypatch):
    monkeypatch.setattr("dazi.memory.memory._MOST_PRESENT", 20)
    monkeypatch.setattr(live_store, "_MOST_VIEWERS", 20)
    monkeypatch.setattr(live_store, "_MOST_MEMOS", 20)
    monkeypatch.setattr(bank, "_MOST_REPLIES", 20)
    memory_file().parent.mkdir()
    memory_file().write_bytes(b"not a database" * 100)
    memory = Memory(Store(memory_file()), Models(), 180)
    for n in range(60):
        memory.meet(asked := comment(n, f"why {n}?"))
        memory.keep_reply("host", asked, f"Because {n}.", approved=True)
        memory.erase(f"file:other{n}", Removal("banned") if n % 2 else None)
    holders = (memory, memory.store, memory.bank("host"))
    held = [one for holder in holders for one in vars(holder).values()]
    assert max(len(one) for one in held if isinstance(one, dict | list | set)) == 20
    [(nearest, _)] = memory.bank("host").nearest(Models().encoder.encode(["why 57?"])[0], 1)
    assert nearest.text == "Because 57."


def test_an_answer_is_scored_once_to_see_whether_it_lasts():
    models, scored = Models(), []
    score = models.facts.score
    models.facts = type("Head", (), {"score": lambda _, *a: scored.extend(a[0]) or score(*a)})()
    assert Memory(Store(), models, 180).is_lasting("which zither?", "The big one.")
    assert scored == ["which zither?", "The big one."]


def test_a_table_keeps_text_as_text(dazi):
    risky = ["=1+1", " +A1", "-2", "@SUM(1)", "\t=1", "＝1", "007", "1/2", "1e5", "TRUE"]
    plain = ['I say "hi", twice\nover', "我养了猫", "2 cats live here"]
    with closing(Store(memory_file())) as store:
        for text in risky + plain:
            store.see(f"file:{text}", text, time.time())
            store.add(Memo(f"file:{text}", "fact", text, text, time.time()))
    out = dazi("memory", "export", "--csv")[1]
    rows = [*csv.DictReader(io.StringIO(out.removeprefix("\ufeff")))]
    assert out.startswith("\ufeff")
    for column in ("name", "text", "source"):
        assert [row[column] for row in rows] == [f"'{text}" for text in risky] + plain
