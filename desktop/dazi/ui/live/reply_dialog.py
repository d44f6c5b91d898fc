"""Where a suggested reply is reworded."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget

from dazi.ui.language import tr
from dazi.ui.live.cards import Card
from dazi.ui.widgets import Wording, button, column, label, row


class ReplyDialog(QDialog):
    """It is not modal: the panic stop must stay within reach."""

    def __init__(
        self, parent: QWidget, card: Card, say: Callable[[str], None], keep: Callable[[str], None]
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Edit the reply"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(560)
        self.key = card.rank.id
        self.wording = Wording(tr("Reply"), card.suggestion)
        self.wording.entered.connect(lambda: self._use(say))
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
        if wording := self.wording.text():
            action(wording)
            self.accept()
