"""Where the user lists what must stay off the air."""

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QPlainTextEdit, QVBoxLayout, QWidget

from dazi.settings import Safety
from dazi.ui.live_view import plain_label

_LISTS = {
    "blocked_words": "Blocked words: comments with them are hidden, however they are spelt",
    "never_say": "Never say: your real name, your town and the like",
    "topics": "Topics to stay out of, besides sex, politics and self-harm: spoilers, say",
}


class SafetyDialog(QDialog):
    def __init__(self, safety: Safety, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Off limits")
        self.resize(560, 480)
        self.fields = {key: QPlainTextEdit("\n".join(getattr(safety, key))) for key in _LISTS}
        layout = QVBoxLayout(self)
        for key, field in self.fields.items():
            field.setAccessibleName(_LISTS[key])
            field.setPlaceholderText("One on each line")
            field.setTabChangesFocus(True)
            layout.addWidget(plain_label("heading", _LISTS[key]))
            layout.addWidget(field)
        kinds = QDialogButtonBox.StandardButton
        buttons = QDialogButtonBox(kinds.Save | kinds.Cancel)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        layout.addWidget(buttons)

    def lists(self) -> dict[str, list[str]]:
        return {
            key: [line.strip()[:200] for line in field.toPlainText().splitlines() if line.strip()]
            for key, field in self.fields.items()
        }
