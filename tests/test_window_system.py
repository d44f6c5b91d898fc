"""The window on a full disk, beside a second launch, and with polled hotkeys."""

# ruff: noqa: F811

import errno
import os
from types import SimpleNamespace

import pytest
from fakes import Show
from window_rig import click, enter, keys, press, rig  # noqa: F401

from dazi.background import on_own_thread
from dazi.errors import DaziError
from dazi.events import Status
from dazi.persona import read_persona
from dazi.settings import data_folder, read_settings, settings_file
from dazi.ui import key_listeners
from dazi.ui.app import open_window
from dazi.ui.hotkeys import Hotkeys
from dazi.ui.one_window import OneWindow

FULL = os.strerror(errno.ENOSPC)


def fill_the_disk(patch):
    def refuse(_):
        raise OSError(errno.ENOSPC, FULL)

    patch.setattr(os, "fsync", refuse)


def test_on_a_full_disk_a_setting_stays_as_it_was_but_a_live_switch_holds(rig, monkeypatch):
    window = rig.go_live(Show(length=9000))
    before = settings_file().read_bytes()
    fill_the_disk(monkeypatch)
    field = window.pages.open("settings").open_section("stream").fields["stream.chat"]
    enter(field, "twitch:ann")
    assert field.text() == "" and FULL in window.problems.messages.text()
    click(window.toolbar.approve_first)
    rig.settle()
    assert window.toolbar.approve_first.isChecked()
    assert rig.show.engine.controls._conversation.approves_first
    assert settings_file().read_bytes() == before


def test_on_a_full_disk_a_personas_changes_wait_in_the_editor(rig, monkeypatch):
    page = rig.open().pages.open("persona")
    rig.until(page.editor.name.text)
    monkeypatch.setattr(page.trial, "find_clashes", lambda: None)
    with monkeypatch.context() as patch:
        fill_the_disk(patch)
        click(page.as_host)
        assert not page.note.text() and not read_settings().stream.host
        enter(page.editor.name, "Birch")
        click(page.save)
        assert FULL in page.note.text() and page.is_changed
        assert not [*data_folder().glob("personas/*")]
    click(page.save)
    assert read_persona(data_folder() / "personas/Birch.toml").name == "Birch"


def test_a_model_that_failed_is_not_shown_as_working(rig):
    states = rig.open().states
    states.show_status(Status("encoder", "minilm on CPU"))
    states.show_status(Status("voice", "failed"))
    assert states._chips() == [("Models: failed", "bad")]


def test_a_servers_address_with_a_key_in_it_is_not_saved(rig):
    window = rig.open()
    field = window.pages.open("settings").open_section("models").fields["servers.generator.url"]
    enter(field, "http://localhost:1/v1?key=hunter2")
    assert "hunter2" not in settings_file().read_text("utf-8") + field.text()
    assert "cannot hold a password" in window.problems.messages.text()


def test_the_support_file_is_saved_from_the_settings(rig, monkeypatch, tmp_path):
    file = tmp_path / "支持.txt"
    monkeypatch.setattr("dazi.support.findings", lambda: [])
    monkeypatch.setattr("PySide6.QtWidgets.QFileDialog.getSaveFileName", lambda *_: (str(file), ""))
    page = rig.open().pages.open("settings")
    press(page, "Save a support file…")
    rig.until(lambda: page.note.text().startswith("Saved"))
    assert "stream.mic = none" in file.read_text(encoding="utf-8")


def test_a_second_launch_calls_the_first_window_and_opens_none(rig):
    first = OneWindow()
    assert first.claim_or_call() and not first.was_called()
    second = on_own_thread(lambda: open_window(None, print))
    rig.until(first.was_called)
    assert second.result(30) is None


def test_a_launch_takes_over_from_a_window_that_is_closing(rig):
    first = OneWindow()
    first.claim()
    second = on_own_thread(OneWindow().claim_or_call)
    rig.until((data_folder() / "window.wanted").exists)
    first.release()
    assert second.result(30) and not (data_folder() / "window.wanted").exists()


def test_a_window_that_hangs_is_reported(monkeypatch):
    monkeypatch.setattr("dazi.ui.one_window._TRIES", 1)
    first = OneWindow()
    first.claim()
    with pytest.raises(DaziError, match="does not answer"):
        on_own_thread(OneWindow().claim_or_call).result(30)


def test_polled_keys_count_once_even_when_they_go_down_together(monkeypatch):
    held, changes, pollers = set(), [], []

    def poller(_, watched, pressed, released):
        pollers.append(made := key_listeners.Poller(watched, held.__contains__, pressed, released))
        made.start = lambda: None
        return made

    keyboard = SimpleNamespace(HotKey=SimpleNamespace(parse=lambda keys: keys.split("+")))
    monkeypatch.setattr(key_listeners, "keyboard_library", lambda: keyboard)
    monkeypatch.setattr(key_listeners, "listener", poller)
    Hotkeys(lambda *change: changes.append(change)).listen({"skip": "F11", "talk": "Shift+F10"})
    for down in ("<f10>", "", "<f10> <shift> w", "<f10> <shift>", "<f10>", "<f11>"):
        held.clear()
        held.update(down.split())
        pollers[0].poll()
    assert changes == [("talk", True), ("talk", False), ("skip", True)]
