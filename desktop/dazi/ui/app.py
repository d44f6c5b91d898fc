"""Open the window and run Qt's loop."""

import signal
from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication

from dazi.errors import DaziError
from dazi.events import Emit, Problem
from dazi.ui.bridge import Bridge
from dazi.ui.language import speak
from dazi.ui.one_window import OneWindow
from dazi.ui.saved import Saved
from dazi.ui.theme import apply_theme
from dazi.ui.window import Window

if TYPE_CHECKING:
    from dazi.engine.plan import Plan


class App(QObject):
    """It holds the window, which is made anew when its language changes."""

    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self.bridge, self.saved = bridge, Saved()
        self.saved.reload()
        self._use_theme()
        self.window = self._new_window()
        self.saved.changed.connect(self._changed)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_theme)

    def begin(self) -> None:
        self.bridge.set_stage(self.saved.now.stage)
        if not (self.saved.now.window.is_set_up or self.saved.now.stream.chat):
            self.window.guide()
        self.window.show()

    def _changed(self, key: str) -> None:
        if key == "window.theme":
            self._follow_theme()

    def _use_theme(self) -> None:
        apply_theme(self.saved.now.window.theme)

    def _follow_theme(self) -> None:
        self._use_theme()
        self.window.restyle()

    def _new_window(self) -> Window:
        speak(self.saved.now.window.language)
        window = Window(self.bridge, self.saved)
        window.outdated.connect(self._replace, Qt.ConnectionType.QueuedConnection)
        return window

    def _replace(self) -> None:
        if self.bridge.is_running:  # OBS has just started one. The window asks again after it.
            return
        old, self.window = self.window, self._new_window()
        self.window.take_over(old)
        self.window.show()
        old.close()
        old.deleteLater()


def open_window(plan: "Plan | None", log: Emit, notices: Sequence[str] = ()) -> None:
    """With a plan, the stream starts at once and the window closes when it ends. Without one,
    a window that is open already comes forward instead."""
    only = OneWindow()
    if plan:
        only.claim()
    elif not only.claim_or_call():
        return
    application = QApplication(["Dazi"])
    application.setStyle("Fusion")
    bridge, failures = Bridge(log), list[str]()
    app = App(bridge)
    if plan:
        bridge.ended.connect(failures.append)
        bridge.ended.connect(lambda _: application.exit())
        bridge.set_stage(plan.settings.stage)
        app.window.show()
        app.window.play_given(plan)
    else:
        app.begin()
    for notice in notices:
        log(Problem(notice))
        app.window.problems.show_problem(notice)

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: QTimer.singleShot(0, application.exit))
    heartbeat = QTimer(interval=500)  # Python also handles signals only while Python code runs.
    heartbeat.timeout.connect(lambda: app.window.come_forward() if only.was_called() else None)
    heartbeat.start()
    application.exec()
    bridge.close()
    only.release()
    if any(failures):
        raise DaziError(failures[0])
