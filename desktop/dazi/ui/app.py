"""Open the window and run Qt's loop."""

import signal
from collections.abc import Sequence

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from dazi.engine.plan import Plan
from dazi.engine.session import run_stream
from dazi.errors import DaziError
from dazi.events import Emit, Problem
from dazi.ui.bridge import Bridge
from dazi.ui.window import Window


def open_window(plan: Plan | None, log: Emit, notices: Sequence[str] = ()) -> None:
    """With a plan, the stream starts at once and the window closes when it ends."""
    application = QApplication(["Dazi"])
    application.setStyle("Fusion")
    bridge, failures = Bridge(run_stream, log), list[str]()
    window = Window(bridge)
    window.show()
    if plan:
        bridge.ended.connect(failures.append)
        bridge.ended.connect(lambda _: window.close())
        window.play_given(plan)
    for notice in notices:
        log(Problem(notice))
        window.view.show_problem(notice)

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: window.close())
    heartbeat = QTimer(interval=500)  # Python handles signals only while Python code runs.
    heartbeat.timeout.connect(lambda: None)
    heartbeat.start()
    application.exec()
    if any(failures):
        raise DaziError(failures[0])
