"""A small view that stays on top of the game."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from dazi.events import Event
from dazi.ui.live.answer_next import AnswerNext
from dazi.ui.live.companion import Companion
from dazi.ui.live.page import LivePage
from dazi.ui.switches import Switches
from dazi.ui.widgets import column, row


class Compact(QWidget):
    closed = Signal()

    def __init__(self, live: LivePage, switches: Switches) -> None:
        super().__init__(None, Qt.WindowType.Tool | Qt.WindowType.WindowStaysOnTopHint)
        self.setWindowTitle("Dazi")
        self.setAttribute(Qt.WidgetAttribute.WA_MacAlwaysShowToolWindow)
        self.resize(440, 560)
        self.answer_next = AnswerNext(live.cards, 19)
        self.answer_next.chosen.connect(live.act)
        self.companion = Companion(64)
        live.connect_companion(self.companion)
        buttons = [(switches.button(name), 1) for name in ("mute", "skip", "panic")]
        for switch, _ in buttons:
            switch.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        # The list is on top, so that a reply that waits for approval does not push it down.
        layout = column((self.answer_next, 1), self.companion, row(*buttons))
        layout.setContentsMargins(8, 8, 8, 8)
        self.setLayout(layout)

    def show_events(self, batch: Sequence[Event]) -> None:
        for event in batch:
            self.companion.show_event(event)
        self.companion.avatar.refresh()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.closed.emit()
        super().closeEvent(event)
