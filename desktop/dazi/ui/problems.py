"""The latest things that do not work. They stay until they are dismissed."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from dazi.ui.language import tr
from dazi.ui.messages import told
from dazi.ui.widgets import button, column, label, panel, row

_MOST_SHOWN = 3


class Problems(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.messages = label()
        self.messages.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.messages.setAccessibleName(tr("Problems"))
        close = button(tr("Close"), self.empty)
        self.setLayout(column(panel(row((self.messages, 1), close), "alarm", 8)))
        self.empty()

    def show_problem(self, message: str) -> None:
        message = told(message)
        shown = [line for line in self.messages.text().splitlines() if line != message]
        self.messages.setText("\n".join([*shown, message][-_MOST_SHOWN:]))
        self.setHidden(False)

    def empty(self) -> None:
        self.messages.clear()
        self.setHidden(True)
