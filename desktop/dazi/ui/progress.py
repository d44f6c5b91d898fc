"""How far a long job has come, and the way to stop it."""

from collections.abc import Callable

from PySide6.QtWidgets import QProgressBar, QWidget

from dazi.ui.language import tr
from dazi.ui.widgets import button, column, label, row


class Progress(QWidget):
    def __init__(self, cancel: Callable[[], object]) -> None:
        super().__init__()
        self.text = label()
        self.bar = QProgressBar(textVisible=False)
        self.bar.setAccessibleName(tr("Progress"))
        self.cancel = button(tr("Cancel"), cancel)
        self.setLayout(row((column(self.text, self.bar, gap=4), 1), self.cancel, gap=14))
        self.setHidden(True)

    def show_step(self, text: str, share: float | None = None) -> None:
        self.text.setText(text)
        self.bar.setMaximum(0 if share is None else 1000)
        self.bar.setValue(int(1000 * (share or 0)))
        self.setHidden(False)
