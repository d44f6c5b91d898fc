"""What may leave Dazi: its log, its support bundle, its messages and its connections."""

import runpy
import subprocess
import sys
from pathlib import Path, PureWindowsPath

import pytest

from dazi import checkup, log
from dazi.chat.sources import open_source
from dazi.errors import DaziError, explain
from dazi.events import Problem
from dazi.keys import local_token, read_key, save_key
from dazi.redaction import without_home, without_url_secrets
from dazi.settings import data_folder, settings_file

CRASHES = """
import asyncio, os, threading
from dazi.errors import explain
from dazi.log import keep_crashes
keep_crashes()
def fail(): raise KeyError("a viewer's " + "words")
def in_thread(): fail()
def on_loop(): fail()
def survived():
    try: fail()
    except KeyError as error: explain(error)
async def run(): asyncio.get_running_loop().call_soon(on_loop); await asyncio.sleep(0)
thread = threading.Thread(target=in_thread); thread.start(); thread.join()
asyncio.run(run())
survived()
import atexit; atexit.register(lambda: os.abort())
def in_main(): fail()
in_main()
"""


def logged():
    return "".join(file.read_text("utf-8") for file in log.log_files() if file.exists())


def test_a_crash_anywhere_leaves_its_place_in_the_log_and_not_its_words(tmp_path):
    run = subprocess.run([sys.executable, "-c", CRASHES], capture_output=True, cwd=tmp_path)
    for place in ("in_thread", "on_loop", "survived", "in_main", "Fatal Python error"):
        assert place in logged()
    assert "viewer" not in logged()
    assert run.stderr.count(b"Traceback") == 3


def test_the_log_stays_small_and_a_repeat_is_written_once():
    for n in range(600):
        log.note_problem(Problem(f"Problem {n // 2}. {'x' * 1000}"))
    assert logged().count("Problem 299.") == 1
    assert log.LARGEST < len(logged()) < 2.1 * log.LARGEST


@pytest.fixture
def no_models(monkeypatch):
    monkeypatch.setattr(checkup, "_try", lambda model, _: f"{model.name} works")
    monkeypatch.setattr(checkup, "_devices", lambda _: "0: Zelda's headset")


def test_the_bundle_holds_no_secret_no_viewer_and_no_home(dazi, tmp_path, monkeypatch, no_models):
    home = tmp_path / "zelda"
    for name, value in {"HOME": home, "USERPROFILE": home, "DAZI_DATA": home / "data"}.items():
        monkeypatch.setenv(name, str(value))
    monkeypatch.setenv("DAZI_YOUTUBE_KEY", "planted-key")
    token = local_token("bridge")
    settings_file().write_text(
        f"[stream]\nchat = 'http://127.0.0.1:1/{token}'\npersona = '{home}/planted.toml'\n"
        "mode = 'solo'\n[servers.generator]\nurl = 'http://127.0.0.1:1/v1?key=planted'\n"
        f"[models]\nvoice = '{home}/voices'\n[chat]\nblocked_viewers = ['planted']\nhold = 7\n"
        "twitch_client_id = 'planted'\n[today]\nplanted = 'planted'\n[safety]\n"
        "never_say = ['planted']\n[voice.pronounce]\nplanted = 'planted'\n",
        encoding="utf-8",
    )
    for message in (
        explain(ValueError("planted words of a viewer")),
        f"{home / 'a.toml'}: not found, with planted-key and {token}.",
        "Cannot reach https://me:planted@example.test/v1?key=planted.",
        "Dazi could not erase viewers who asked to be forgotten: 1. They are: file:planted",
    ):
        log.note_problem(Problem(message))
    log.log_files()[-1].write_text(f'File "{home}/x.py", line 3 in crashed', encoding="utf-8")
    bundle = tmp_path / "support.txt"
    assert dazi("doctor", "--bundle", bundle)[0] == 0
    text = bundle.read_text("utf-8")
    assert [word for word in ("planted", token, "zelda") if word in text.lower()] == []
    for wanted in (
        *("stream.mode = solo", "chat.hold = 7", "chat.blocked_viewers = (1 set)", "~/voices"),
        *("ValueError", "example.test/v1", "in crashed", "headset", " works", "onnxruntime "),
    ):
        assert wanted in text


def test_a_bundle_is_written_when_things_are_broken_and_over_no_other_file(dazi, no_models):
    data_folder().mkdir()
    settings_file().write_text("[strem]", encoding="utf-8")
    for _ in range(2):
        assert "does not work" in dazi("doctor", "--bundle", data_folder() / "support.txt")[0]
    assert "did you mean stream?" in (data_folder() / "support.txt").read_text("utf-8")
    assert "Another file" in dazi("doctor", "--bundle", settings_file())[0]
    assert settings_file().read_text("utf-8") == "[strem]"


def test_a_home_folder_is_known_however_windows_writes_it(monkeypatch):
    monkeypatch.setattr(Path, "home", lambda: PureWindowsPath(r"C:\Users\李 Ann"))
    text = r"C:\Users\李 Ann\a, 'c:\\users\\李 ann\\b', C:/Users/李 Ann/c, D:\李 Ann"
    assert without_home(text) == r"~\a, '~\\b', ~/c, D:\USER"


@pytest.mark.parametrize(
    "url",
    ["http://me:planted@127.0.0.1:1/v1", "me:planted@127.0.0.1", "http://127.0.0.1:1/?k=planted"],
)
def test_a_servers_address_with_a_secret_is_neither_saved_nor_shown(dazi, url):
    message = dazi("models", "server", url, "--model", "tiny")[0]
    assert "DAZI_GENERATOR_KEY" in message
    assert "planted" not in message
    assert not settings_file().exists()


def test_the_bridges_address_is_not_repeated_when_it_is_pasted_as_a_chat():
    with pytest.raises(DaziError) as refusal:
        open_source(f"http://127.0.0.1:17363/{local_token('bridge')}")
    assert str(refusal.value).startswith("http://127.0.0.1:17363/***: not a chat")
    assert without_url_secrets(plain := "See https://twitch.tv/videos/1.") == plain


@pytest.mark.models
@pytest.mark.skipif(sys.platform != "linux", reason="strace is Linux's")
def test_running_every_model_opens_no_connection(program, tmp_path):
    program("strace")
    script = Path(__file__).parents[1] / "benchmarks" / "connections.py"
    tried = runpy.run_path(str(script))["addresses_tried"]
    to_itself = (
        "from socket import *; own = create_server(('127.0.0.1', 0)); "
        "create_connection(own.getsockname())"
    )
    assert len(tried(["-c", to_itself], tmp_path)[1]) == 1
    assert tried(["-m", "dazi", "doctor"], tmp_path) == (0, [])


def test_a_keyring_that_fails_in_its_own_way_gives_a_plain_message(monkeypatch):
    def fail(*arguments):
        raise LookupError(arguments)

    monkeypatch.setattr("keyring.get_password", fail)
    monkeypatch.setattr("keyring.set_password", fail)
    assert read_key("obs") == ""
    with pytest.raises(DaziError, match="DAZI_OBS_KEY") as refusal:
        save_key("obs", "planted")
    assert "planted" not in str(refusal.value)
