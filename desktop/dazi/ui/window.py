"""The main window: the stream's choices, its controls and the live view."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from PySide6.QtCore import Qt
from PySide6.QtGui import QCloseEvent, QKeySequence
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from dazi.engine.engine import Engine
from dazi.engine.plan import Plan, choices_of, demo_plan, plan_from
from dazi.errors import EXPECTED, explain
from dazi.settings import read_settings, update_settings
from dazi.ui.bridge import Bridge
from dazi.ui.live_view import LiveView
from dazi.ui.safety_dialog import SafetyDialog
from dazi.ui.stream_form import StreamForm
from dazi.ui.theme import STYLE


class Window(QWidget):
    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self.setWindowTitle("Dazi")
        self.setStyleSheet(STYLE)
        self.resize(1200, 700)
        self._bridge = bridge
        self.form = StreamForm()
        self.view = LiveView()
        self.start_button = _button("Start", self._start_or_stop)
        self.start_button.setObjectName("start")
        self.demo_button = _button("Play the demo", self._play_demo)
        self.safety_button = _button("Off limits…", self._edit_safety)
        self.mute_voice = _switch("Mute companion", bridge.mute_voice)
        self.mute_microphone = _switch("Mute microphone", bridge.mute_microphone)
        for title, key, method in (
            ("I have answered this", "Return", Engine.mark_answered),
            ("Keep this suggestion for next time", "K", Engine.keep_suggestion),
            ("Dismiss", "Delete", Engine.dismiss),
        ):
            self._add_row_action(title, key, method)
        bridge.events.connect(self.view.show_events)
        bridge.ended.connect(self._ended)

        controls = QHBoxLayout()
        for button in (self.start_button, self.mute_voice, self.mute_microphone):
            controls.addWidget(button)
        controls.addStretch()
        controls.addWidget(self.safety_button)
        controls.addWidget(self.demo_button)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(16, 14, 16, 10)
        layout.setSpacing(12)
        layout.addWidget(self.form)
        layout.addLayout(controls)
        layout.addWidget(self.view, 1)
        with self._showing_errors():
            self.form.show_choices(read_settings().stream)

    def play(self, plan: Plan) -> None:
        self.view.clear()
        self._bridge.start(plan)
        self._show_running(True)

    def play_given(self, plan: Plan) -> None:
        """Play what the command line asked for."""
        self.form.show_choices(choices_of(plan))
        self.play(plan)

    def closeEvent(self, event: QCloseEvent) -> None:
        self._bridge.stop(wait=True)
        super().closeEvent(event)

    def _add_row_action(self, title: str, key: str, method: Callable[[Engine, str], None]) -> None:
        rows = self.view.answer_next
        action = rows.addAction(title)
        action.setShortcut(QKeySequence(key))
        action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        action.triggered.connect(lambda: self._bridge.command(method, rows.current_key()))
        rows.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)

    def _start_or_stop(self) -> None:
        if self._bridge.is_running:
            self._bridge.stop()
            return
        with self._showing_errors():
            choices = self.form.choices()
            update_settings("stream", **choices.model_dump())
            self.play(plan_from(choices, read_settings()))

    def _play_demo(self) -> None:
        self.play(demo_plan(self.form.choices().speaker))

    def _edit_safety(self) -> None:
        with self._showing_errors():
            dialog = SafetyDialog(read_settings().safety, self)
            dialog.accepted.connect(lambda: self._save_safety(dialog))
            dialog.open()

    def _save_safety(self, dialog: SafetyDialog) -> None:
        with self._showing_errors():
            update_settings("safety", **dialog.lists())

    def _ended(self, failure: str) -> None:
        self._show_running(False)
        self.view.status.setText("Not live")
        if failure:
            self.view.show_problem(failure)

    def _show_running(self, running: bool) -> None:
        self.start_button.setText("Stop" if running else "Start")
        for widget in (self.form, self.demo_button, self.safety_button):
            widget.setEnabled(not running)

    @contextmanager
    def _showing_errors(self) -> Iterator[None]:
        try:
            yield
        except EXPECTED as error:
            self.view.show_problem(explain(error))


def _switch(title: str, toggled: Callable[[bool], None]) -> QPushButton:
    button = QPushButton(title)
    button.setCheckable(True)
    button.toggled.connect(toggled)
    return button


def _button(title: str, clicked: Callable[[], None]) -> QPushButton:
    button = QPushButton(title)
    button.clicked.connect(clicked)
    return button
