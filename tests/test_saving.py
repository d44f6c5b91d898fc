"""Every save is whole or leaves the old file, whatever happens around it."""

import errno
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from dazi.errors import DaziError, explain
from dazi.files import write_atomically
from dazi.learn.cards import write_card
from dazi.learn.recordings.exports import export
from dazi.learn.recordings.pairs import Pair
from dazi.persona import Persona
from dazi.persona_file import write_persona
from dazi.settings import read_settings, settings_file, update_settings
from dazi_models import saving
from dazi_models.learnt import Learnt

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX links, modes or limits")

SAVES = {
    "settings.toml": lambda _, n: update_settings("stream", chat=f"twitch:den{n}"),
    "wren.toml": lambda file, n: write_persona(Persona(name=f"Wren {n}"), file),
    "card.png": lambda file, n: write_card(Persona(name=f"Wren {n}"), file),
    "ranker.npz": lambda file, n: Learnt(file.parent).save_ranker(np.full(3, n, np.float32)),
    "pairs.jsonl": lambda file, n: export(
        lambda: [Pair(comment="hi", reply=f"reply {n}")], "Wren", file.parent
    ),
}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("DAZI_DATA", str(tmp_path / "直播 [Café]"))
    (tmp_path / "直播 [Café]").mkdir()
    return tmp_path / "直播 [Café]"


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir() if file.suffix != ".lock"}


@posix_only
@pytest.mark.parametrize("name", SAVES)
def test_a_write_that_the_disk_refuses_leaves_the_old_file_and_no_litter(folder, name):
    import resource

    SAVES[name](folder / name, 1)
    before, usual = contents(folder), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (10, usual[1]))
    try:
        with pytest.raises(OSError) as failure:
            SAVES[name](folder / name, 2)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert Path(failure.value.filename).name in before
    assert explain(failure.value).endswith(f": not saved ({os.strerror(errno.EFBIG)}).")
    assert contents(folder) == before


@posix_only
@pytest.mark.parametrize("name", SAVES)
def test_a_link_stays_a_link_and_the_permissions_stay(folder, tmp_path, name):
    SAVES[name](file := folder / name, 1)
    real = file.rename(tmp_path / "synced")
    file.symlink_to(real)
    real.chmod(0o640)
    before = real.read_bytes()
    SAVES[name](file, 2)
    assert file.is_symlink() and real.read_bytes() != before
    assert real.stat().st_mode & 0o777 == 0o640


def test_a_kill_leaves_the_old_file_and_the_next_save_clears_up(folder):
    write_atomically(file := folder / "wren [1].toml", "old")
    script = (
        "import pathlib, sys, dazi_models.saving as saving\n"
        "with saving.replacing(pathlib.Path(sys.argv[1])) as out:\n"
        "    out.write(b'half'); out.flush(); print(flush=True); sys.stdin.read()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script, file], **pipes) as saver:
        saver.stdout.readline()
        write_atomically(file, "newer")
        saver.kill()
    assert sorted(contents(folder).values()) == [b"half", b"newer"]
    write_atomically(file, "newest")
    assert contents(folder) == {file.name: b"newest"}


def test_threads_never_mix_their_files(folder):
    texts = [letter * 100_000 for letter in "abcd"] * 5
    with ThreadPoolExecutor(4) as threads:
        [*threads.map(lambda text: write_atomically(folder / "one", text), texts)]
    [saved] = contents(folder).values()
    assert saved.decode() in texts


def test_no_setting_is_lost_between_threads_and_processes(folder):
    script = (
        "from dazi.settings import update_settings\nprint(flush=True)\n"
        "for n in range(10): update_settings('today', **{f'other {n}': 'yes'})"
    )
    with (
        subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as other,
        ThreadPoolExecutor(3) as threads,
    ):
        other.stdout.readline()
        [*threads.map(lambda n: update_settings("today", **{f"own {n}": "yes"}), range(10))]
    assert len(read_settings().today) == 20


@pytest.mark.parametrize(("refusals", "saved"), [(3, b"new"), (99, b"old")])
def test_windows_gets_time_to_let_go_of_an_open_file(folder, monkeypatch, refusals, saved):
    (file := folder / "wren.toml").write_bytes(b"old")
    left, replace = [*range(refusals)], Path.replace

    def replace_unless_open(draft, target):
        if left:
            raise PermissionError(errno.EACCES, f"Access is denied ({left.pop()})")
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", replace_unless_open)
    monkeypatch.setattr(saving.time, "sleep", lambda _: None)
    try:
        write_atomically(file, "new")
    except OSError as error:
        assert explain(error).startswith(f"{file}: not saved (another program has it open")
    assert contents(folder) == {file.name: saved}


@posix_only
def test_a_read_only_file_and_a_pipe_are_left_alone_and_a_secret_is_private(folder):
    (folder / "locked").touch(0o444)
    os.mkfifo(folder / "pipe")
    for name, cause in (("locked", "read-only"), ("pipe", "device")):
        with pytest.raises(OSError, match=cause):
            write_atomically(folder / name, "new")
    write_atomically(folder / ("长" * 85), "key", is_private=True)
    assert (folder / ("长" * 85)).stat().st_mode & 0o777 == 0o600


def test_a_persona_that_could_not_be_opened_again_is_not_saved(folder):
    with pytest.raises(DaziError, match="not saved: name: longer than 2,000"):
        write_persona(Persona(name="a").model_copy(update={"name": "a" * 3000}), folder / "a.toml")
    assert not contents(folder)


def test_learning_spares_files_that_it_did_not_write(folder, dazi):
    for name in ("a.srt", "a.jsonl", "report.html"):
        (folder / name).write_text("mine")
    assert "report.html: the results would overwrite" in dazi("learn", folder, "--out", folder)[0]
    assert set(contents(folder).values()) == {b"mine"}


@pytest.mark.parametrize(
    "written",
    [
        '\ufeff[Servers.Voice]\r\nURL = "http://a"\r\n',
        'servers.voice.url = "http://a"\nstream.mode = "solo"',
        'servers = {voice = {url = "http://a"}}',
        '[servers.voice]\nurl = "http://a"\n[stream]\n[servers.generator]\n',
        '[stream]\napprove-first = false\n[servers]\nvoice.url = "http://a"',
    ],
)
def test_settings_in_any_layout_take_a_change(folder, written):
    settings_file().write_bytes(written.encode())
    update_settings("servers.voice", model="m")
    update_settings("servers.generator", model="g")
    update_settings("stream", approve_first=True)
    found = read_settings()
    assert (found.servers.voice.url, found.servers.voice.model) == ("http://a", "m")
    assert (found.servers.generator.model, found.stream.approve_first) == ("g", True)
