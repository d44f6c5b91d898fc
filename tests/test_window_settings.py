"""Every setting in the window, and the window's looks and languages."""

# ruff: noqa: F811

import ast
import errno
import os
import re
import string
from pathlib import Path
from xml.etree import ElementTree

import pytest
from pydantic import BaseModel
from PySide6.QtCore import Qt, QTranslator
from PySide6.QtGui import QAccessible, QGuiApplication, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QSlider, QWidget
from window_rig import choose, click, enter, keys, press, rig  # noqa: F401

import dazi
import dazi_models
from dazi.settings import Settings, read_settings, settings_file, update_settings
from dazi.ui.language import speak
from dazi.ui.messages import SENTENCES, told
from dazi.ui.preferences.form import Lines
from dazi.ui.preferences.sections import sections
from dazi.ui.tables import Pairs
from dazi.ui.theme import colour
from dazi_assets import TRANSLATIONS

PACKAGE = Path(dazi.__file__).parent
NOT_CHOICES = {"format", "window.is_set_up"}


def keys_of(record, prefix=""):
    for name, value in record:
        if isinstance(value, BaseModel):
            yield from keys_of(value, f"{prefix}{name}.")
        else:
            yield f"{prefix}{name}", value


def section(rig, name):
    return rig.window.pages.open("settings").open_section(name)


def alter(field, key, value, number):
    if isinstance(field, QCheckBox):
        field.click()
    elif isinstance(field, QComboBox):
        others = (field.itemData(n) for n in range(field.count()))
        choose(field, next(other for other in others if other != value))
    elif isinstance(field, QSlider):
        QTest.keyClick(field, Qt.Key.Key_Left)
    elif isinstance(field, Lines):
        field.setPlainText("one\n\n two ")
        field.finished.emit()
    elif isinstance(field, Pairs):
        field.table.fill([("happy", "")])
        field.table.items.item(0, 1).setText("Grin")
    elif not isinstance(field, QLineEdit):
        field.setKeySequence(QKeySequence(f"Alt+F{number}"))
    elif isinstance(value, str):
        enter(field, "http://localhost:1/v1" if key.endswith("url") else "localhost")
    else:
        enter(field, str(value + 1))


def test_every_setting_has_a_field_that_saves_it(rig, monkeypatch):
    monkeypatch.setattr("dazi.ui.bridge.Bridge.set_stage", lambda *_: None)
    monkeypatch.setattr("dazi.ui.downloads.Downloads._look", lambda _: None)
    monkeypatch.setattr("dazi.ui.sound_check.LevelMeter._changed", lambda *_: None)
    rig.open().bridge.is_running = True  # So the window stays when its language changes.
    left = dict(keys_of(read_settings()))
    for name in sections():
        for number, (key, field) in enumerate(section(rig, name).fields.items(), 1):
            if key in left:
                alter(field, key, before := left.pop(key), number)
                assert dict(keys_of(read_settings()))[key] != before, key
    # A generator has no voice.
    assert left.keys() == NOT_CHOICES | {"servers.generator.voice"}
    assert rig.window.problems.isHidden()
    assert read_settings().safety.never_say == ("one", "two")


def test_looking_at_the_settings_changes_none(rig):
    update_settings("voice", volume=0.333)
    update_settings("memory", days=100_000.125)
    update_settings("chat", bilibili_app_id=2**53 + 1)
    update_settings("stream", mic="An unplugged one")
    window = rig.open()
    before = settings_file().read_bytes()
    for name in sections():
        for field in section(rig, name).fields.values():
            field.setFocus()
    assert section(rig, "safety").fields["memory.days"].text() == "100000.125"
    window.close()
    assert settings_file().read_bytes() == before


def test_a_stale_list_keeps_what_a_moderator_has_changed_since(rig):
    update_settings("chat", blocked_viewers=["old", "pardoned"])
    rig.open()
    field = section(rig, "chats").fields["chat.blocked_viewers"]
    update_settings("chat", blocked_viewers=["old", "troll"])
    field.appendPlainText("mine")
    rig.window.pages.open("live")
    assert read_settings().chat.blocked_viewers == ("old", "mine", "troll")


@pytest.mark.parametrize(("typed", "saved"), [("0,5", 0.5), ("３．５", 3.5), ("31", 2), ("nan", 2)])
def test_a_number_is_taken_as_typed_or_refused(rig, typed, saved):
    window = rig.open()
    field = section(rig, "chats").fields["chat.hold"]
    field.selectAll()
    field.insert(typed)
    QTest.keyClick(field, Qt.Key.Key_Return)
    assert read_settings().chat.hold == float(field.text()) == saved
    assert window.problems.isVisible() == (saved == 2)


def test_a_hotkey_serves_one_action(rig):
    rig.open()
    section(rig, "window").fields["hotkeys.mute"].setKeySequence(QKeySequence("Ctrl+Shift+F12"))
    assert read_settings().hotkeys == Settings().hotkeys
    assert "already in use" in rig.window.problems.messages.text()


def test_a_settings_file_that_is_not_understood_is_left_alone(rig):
    window = rig.open()
    settings_file().write_text("[stream\n", encoding="utf-8")
    click(window.toolbar.modes["solo"])
    click(window.toolbar.start)
    assert "settings.toml" in window.problems.messages.text() and not window.bridge.is_running
    assert settings_file().read_text(encoding="utf-8") == "[stream\n"


def test_a_secret_goes_to_the_keyring_alone_and_only_if_it_works(rig, keys, tmp_path):
    rig.open()
    fields = section(rig, "models").fields
    fields["keys.voice"].setText(" s3cret ")
    fields["save.voice"].click()
    rig.until(lambda: fields["note.voice"].text() == "Saved.")
    assert keys == {"voice": "s3cret"} and not fields["keys.voice"].text()

    fields = section(rig, "chats").fields
    fields["keys.youtube"].setText("s3cret")
    fields["save.youtube"].click()
    rig.until(lambda: "Cannot reach YouTube" in fields["note.youtube"].text())
    assert "youtube" not in keys and "s3cret" not in fields["note.youtube"].text()
    assert not any(b"s3cret" in f.read_bytes() for f in tmp_path.rglob("*") if f.is_file())


@pytest.mark.parametrize("language", ["en", "zh"])
def test_every_control_has_a_name_and_every_page_fits_a_small_screen(rig, language):
    update_settings("window", language=language)
    window = rig.open(is_set_up=False)
    for name in window.pages.buttons:
        window.pages.open(name)
    for name in sections():
        section(rig, name)
    for widget in [*window.findChildren(QWidget), *window.compact.findChildren(QWidget)]:
        if widget.focusPolicy() & Qt.FocusPolicy.TabFocus and widget.window() in (
            window,
            window.compact,
        ):
            face = QAccessible.queryAccessibleInterface(widget)
            assert widget.accessibleName() or face.text(QAccessible.Text.Name), widget.parent()
    assert window.minimumSizeHint().width() <= 1280
    assert window.minimumSizeHint().height() <= 680


def test_the_theme_and_the_size_of_type_change_in_place(rig, monkeypatch):
    window, hints = rig.open(), QGuiApplication.styleHints()
    for scheme in (Qt.ColorScheme.Light, Qt.ColorScheme.Dark):
        monkeypatch.setattr(type(hints), "colorScheme", lambda _: scheme)  # noqa: B023
        hints.colorSchemeChanged.emit(scheme)
        assert (colour("page").lightness() > 128) == (scheme == Qt.ColorScheme.Light)
        assert window.grab().toImage().pixelColor(window.width() - 2, 2) == colour("page")
    small = window.live.chat.font().pixelSize()
    window.resize(1920, 1080)
    rig.until(lambda: window.live.chat.font().pixelSize() > small)
    assert rig.window is window


def trees(*folders):
    files = (file for folder in folders for file in folder.rglob("*.py"))
    return {file: ast.parse(file.read_text(encoding="utf-8")) for file in files}


def test_the_chinese_is_complete_current_and_compiled():
    wanted = {
        node.args[0].value
        for tree in trees(PACKAGE / "ui").values()
        for node in ast.walk(tree)
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("tr", "QT_TR_NOOP")
        if isinstance(node.args[0], ast.Constant)
    }
    messages = [*ElementTree.parse(TRANSLATIONS / "dazi_zh_CN.ts").iter("message")]
    assert {message.findtext("source") for message in messages} == wanted
    compiled = QTranslator()
    assert compiled.load("dazi_zh_CN", str(TRANSLATIONS))
    for message in messages:
        source, chinese = message.findtext("source"), message.findtext("translation")
        assert chinese and not message.find("translation").attrib, source
        slots = [
            {part[1:] for part in string.Formatter().parse(text) if part[1] is not None}
            for text in (source, chinese)
        ]
        assert slots[0] == slots[1], source
        assert compiled.translate("", source) == chinese


def test_the_engine_still_says_what_is_translated():
    said = "\0".join(
        node.value
        for file, tree in trees(PACKAGE, Path(dazi_models.__file__).parent).items()
        for node in ast.walk(tree)
        if "ui" not in file.parts and isinstance(node, ast.Constant) and isinstance(node.value, str)
    )
    for sentence in set(SENTENCES) - {'None is called "{0}".'}:  # That one is put together.
        assert all(part.strip() in said for part in re.split(r"\{\d\}", sentence)), sentence


def test_the_engines_messages_are_translated_sentence_by_sentence():
    speak("zh")
    try:
        message = "Cannot read bilibili:7 (no answer). Dazi keeps trying. Odd {0}. So odd."
        chinese = "读不到 bilibili:7 的弹幕（没有响应）。Dazi 会继续重试。Odd {0}. So odd."
        assert told(message) == chinese
        full = f"C:\\a.toml: not saved ({os.strerror(errno.ENOSPC)})."
        assert told(full) == "C:\\a.toml：没有保存（磁盘已满）。"
        crashed = "The recogniser tiny failed: it crashed. Dazi is starting it again."
        assert told(crashed) == "语音识别模型 tiny 出错了：它崩溃了。Dazi 正在重新启动它。"
    finally:
        speak("en")
