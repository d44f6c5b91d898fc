"""Small parts that every page uses. All of them show text as plain text."""

import html
from collections.abc import Callable, Mapping
from typing import TypeVar

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QApplication,
    QBoxLayout,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMessageBox,
    QPlainTextEdit,
    QPushButton,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from dazi.ui.icons import icon
from dazi.ui.language import tr
from dazi.ui.messages import told

Item = QWidget | QLayout | tuple[QWidget | QLayout, int] | None
"""With a number, it takes that share of the spare room. None is the spare room itself."""
Box = TypeVar("Box", bound=QBoxLayout)


def label(text: str = "", role: str = "", wraps: bool = True) -> QLabel:
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wraps)
    made.setProperty("role", role)
    return made


def button(text: str, clicked: Callable[[], object], role: str = "", sign: str = "") -> QPushButton:
    made = QPushButton(text)
    made.setProperty("role", role)
    made.setAccessibleName(text)
    made.clicked.connect(lambda: clicked())
    if sign:
        made.setIcon(icon(sign))
        made.setIconSize(QSize(18, 18))
    return made


def restyle(widget: QWidget, role: str) -> None:
    if widget.property("role") != role:
        widget.setProperty("role", role)
        widget.style().polish(widget)


def tip(text: str) -> str:
    """A tooltip is read as HTML."""
    return f"<qt>{html.escape(text).replace(chr(10), '<br>')}</qt>"


def picker(name: str, options: Mapping[str, str]) -> QComboBox:
    """`options` holds each value, with its title."""
    made = QComboBox(minimumContentsLength=7)
    made.setAccessibleName(name)
    made.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    for value, title in options.items():
        made.addItem(title, value)
    return made


def pick(box: QComboBox, value: str, title: str = "") -> None:
    """A saved file or an unplugged device is offered as it is, never swapped for another."""
    if box.findData(value) < 0:
        box.insertItem(1, title or value, value)
    box.setCurrentIndex(box.findData(value))


def row(*items: Item, gap: int = 8) -> QHBoxLayout:
    return _filled(QHBoxLayout(), items, gap)


def column(*items: Item, gap: int = 8) -> QVBoxLayout:
    return _filled(QVBoxLayout(), items, gap)


def panel(layout: QLayout, role: str = "panel", margin: int = 14) -> QFrame:
    frame = QFrame()
    frame.setProperty("role", role)
    layout.setContentsMargins(margin, margin, margin, margin)
    frame.setLayout(layout)
    return frame


def scrolling(content: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(content)
    content.setAutoFillBackground(False)
    return area


def finish_typing() -> None:
    """A field hands over its text when it loses the focus, which a shortcut does not take."""
    if field := QApplication.focusWidget():
        field.clearFocus()


def confirm(parent: QWidget, question: str, action: str, confirmed: Callable[[], object]) -> None:
    box = QMessageBox(parent, text=question, textFormat=Qt.TextFormat.PlainText)
    box.setWindowTitle("Dazi")
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    yes = box.addButton(action, QMessageBox.ButtonRole.DestructiveRole)
    box.setDefaultButton(box.addButton(tr("Cancel"), QMessageBox.ButtonRole.RejectRole))
    yes.clicked.connect(lambda: confirmed())
    box.open()


class Note(QLabel):
    """The outcome of the last thing that the user did. It takes no room while there is none."""

    def __init__(self) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.setHidden(True)

    def say(self, text: str, role: str = "good") -> None:
        self.setText(text)
        restyle(self, role)
        self.setHidden(not text)

    def fail(self, text: str) -> None:
        self.say(told(text), "bad")


class Wording(QPlainTextEdit):
    """One reply, which wraps. Enter sends it."""

    entered = Signal()

    def __init__(self, name: str, text: str = "") -> None:
        super().__init__(tabChangesFocus=True)
        self.setPlainText(text)
        self.setAccessibleName(name)
        self.setProperty("role", "wording")

    def text(self) -> str:
        return " ".join(self.toPlainText().split())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.entered.emit()
        else:
            super().keyPressEvent(event)


def _filled(box: Box, items: tuple[Item, ...], gap: int) -> Box:
    box.setSpacing(gap)
    box.setContentsMargins(0, 0, 0, 0)
    for item in items:
        part, share = item if isinstance(item, tuple) else (item, 0)
        if part is None:
            box.addStretch(1)
        elif isinstance(part, QLayout):
            box.addLayout(part, share)
        else:
            box.addWidget(part, share)
    return box
