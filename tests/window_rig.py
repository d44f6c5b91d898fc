"""A real window over a scripted stream, and a user's hands."""

import time

import pytest
from chat_services import keys  # noqa: F401
from PySide6.QtCore import QEvent, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QMessageBox

from dazi.settings import update_settings
from dazi.ui.app import App
from dazi.ui.bridge import Bridge
from dazi.ui.language import speak


class Rig:
    def __init__(self):
        self.app = self.show = self.plan = None

    @property
    def window(self):
        return self.app.window

    def open(self, show=None, runner=None, is_set_up=True):
        update_settings("window", is_set_up=is_set_up)
        self.show = show
        self.app = App(Bridge(lambda event: None, runner or self._play))
        self.app.begin()
        self.window.activateWindow()
        self.until(self.window.isActiveWindow)
        return self.window

    def go_live(self, show):
        update_settings("stream", mode=show.mode)
        window = self.open(show)
        click(window.toolbar.start)
        self.until(lambda: any(event.state == "live" for event in show.all("status")))
        self.until(window.live.typed.isEnabled)
        return window

    def until(self, condition):
        deadline = time.monotonic() + 120
        while not condition():
            assert time.monotonic() < deadline, "It never happened."
            self.pause(0.005)

    def pause(self, seconds):
        """It makes no Qt timer that the engine's thread might later collect, which Qt forbids."""
        until = time.monotonic() + seconds
        while time.monotonic() < until:
            QApplication.processEvents()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            time.sleep(0.005)

    def settle(self):
        """Wait until the engine has taken every command so far."""
        taken = []
        self.window.bridge.command(taken.append)
        self.until(lambda: taken)

    def close(self):
        self.app.bridge.close()
        self.window.switches.bind(self.app.saved.now.hotkeys, is_live=False)
        for owner in (self.window, self.app.bridge, self.app.saved, self.app):
            owner.deleteLater()
        for _ in range(2):  # The compact view goes after its window.
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        speak("en")

    async def _play(self, plan, listener, ready):
        def both(event):
            self.show.events.append(event)
            listener(event)

        self.plan = plan
        await self.show.run(both, ready, speed=10)


@pytest.fixture(autouse=True)
def rig(qtbot, monkeypatch, keys):  # noqa: F811
    """It watches no real keyboard and opens no real device."""
    monkeypatch.setenv("XDG_SESSION_TYPE", "wayland")
    monkeypatch.setattr("dazi.engine.preflight.missing_models", lambda plan: [])
    monkeypatch.setattr("dazi_models.download.download_size", lambda model: 30_000_000)
    update_settings("window", language="en")
    update_settings("stream", mic="none", speaker="none")
    made = Rig()
    yield made
    if made.app:
        made.close()


def click(button):
    assert button.isVisible() and button.isEnabled(), button.text()
    QTest.mouseClick(button, Qt.MouseButton.LeftButton, pos=button.rect().center())


def press(parent, text):
    buttons = parent.findChildren(QAbstractButton)
    click(next(one for one in buttons if one.text() == text and one.isVisible()))


def enter(field, text):
    field.setFocus()
    field.selectAll()
    QTest.keyClicks(field, text)
    QTest.keyClick(field, Qt.Key.Key_Return)


def choose(box, value):
    box.setCurrentIndex(box.findData(value))
    box.activated.emit(box.currentIndex())


def question(window):
    return next(box for box in window.findChildren(QMessageBox) if box.isVisible())
