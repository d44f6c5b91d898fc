"""Where a suggested reply is reworded."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QLineEdit, QWidget

from dazi.ui.language import tr
from dazi.ui.live.cards import Card
from dazi.ui.widgets import button, column, label, row


class ReplyDialog(QDialog):
    def __init__(
        self, parent: QWidget, card: Card, say: Callable[[str], None], keep: Callable[[str], None]
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Edit the reply"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(560)
        self.wording = QLineEdit(card.suggestion, maxLength=400)
        self.wording.setAccessibleName(tr("Reply"))
        self.wording.selectAll()
        self.say = button(tr("Say it"), lambda: self._use(say), "primary")
        self.say.setDefault(True)
        self.keep = button(tr("Keep for next time"), lambda: self._use(keep))
        layout = column(
            label(card.rank.author, "heading"),
            label(card.rank.text, "caption"),
            self.wording,
            label(tr("Your words are checked against the persona too."), "small"),
            row(self.keep, None, button(tr("Cancel"), self.reject), self.say),
            gap=10,
        )
        layout.setContentsMargins(18, 18, 18, 18)
        self.setLayout(layout)

    def _use(self, action: Callable[[str], None]) -> None:
        if wording := self.wording.text().strip():
            action(wording)
            self.accept()
