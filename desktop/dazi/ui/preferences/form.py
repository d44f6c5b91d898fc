"""Fields that are bound to keys of the settings. Each is saved as soon as it is changed."""

import math
import unicodedata
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QFocusEvent, QHideEvent, QKeySequence, QShowEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QFileDialog,
    QFormLayout,
    QKeySequenceEdit,
    QLineEdit,
    QPlainTextEdit,
    QSlider,
    QWidget,
)

from dazi import persona_library
from dazi.audio_devices import Direction, devices
from dazi.errors import DaziError
from dazi.ui import wording
from dazi.ui.jobs import Job
from dazi.ui.language import tr
from dazi.ui.saved import Saved
from dazi.ui.tables import Pairs
from dazi.ui.widgets import Item, button, column, label, panel, pick, picker, row

_BROWSE = "\0"


class Lines(QPlainTextEdit):
    finished = Signal()

    def lines(self) -> list[str]:
        return [line.strip() for line in self.toPlainText().splitlines() if line.strip()]

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.finished.emit()

    def hideEvent(self, event: QHideEvent) -> None:
        self.finished.emit()


class Form(QWidget):
    def __init__(self, saved: Saved) -> None:
        super().__init__()
        self.saved = saved
        self.fields: dict[str, Any] = {}
        self._showers: dict[str, Callable[[Any], object]] = {}
        self._layout = QFormLayout(self, verticalSpacing=10, horizontalSpacing=16)
        self._layout.setContentsMargins(0, 0, 10, 0)
        self._layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        saved.changed.connect(self._show)

    def heading(self, title: str, hint: str = "") -> None:
        parts = column(label(title, "section"), *[label(hint, "steps")] * bool(hint), gap=4)
        parts.setContentsMargins(0, 14 * bool(self._layout.rowCount()), 0, 0)
        self._layout.addRow(parts)

    def span(self, widget: QWidget) -> None:
        self._layout.addRow(widget)

    def add(self, title: str, *items: Item, hint: str = "") -> None:
        name = label(title, "field")
        name.setAlignment(Qt.AlignmentFlag.AlignTop)
        parts = column(row(*items), *[label(hint, "small")] * bool(hint), gap=3)
        self._layout.addRow(name, panel(parts, "", 0))

    def text(
        self, key: str, title: str, example: str = "", hint: str = "", *more: Item
    ) -> QLineEdit:
        field = _line(lambda text: self.saved.set(key, text))
        field.setPlaceholderText(example)
        self._bind(key, title, field, field.setText)
        self.add(title, (field, 1), *more, hint=hint)
        return field

    def server_address(self, key: str, title: str, example: str) -> None:
        def save(url: str) -> None:
            from dazi.servers import check_address  # It is slow to import.

            try:
                if url:
                    check_address(url)
            except DaziError as error:
                self.saved.failed.emit(str(error))
                self._show(key)
            else:
                self.saved.set(key, url)

        field = _line(save)
        field.setPlaceholderText(example)
        self._bind(key, title, field, field.setText)
        self.add(title, (field, 1))

    def folder(self, key: str, title: str, example: str, hint: str) -> None:
        def browse() -> None:
            self.saved.set(
                key, QFileDialog.getExistingDirectory(self, title) or self.saved.get(key)
            )

        self.text(key, title, example, hint, button(tr("Browse…"), browse))

    def switch(self, key: str, title: str, hint: str = "") -> None:
        field = QCheckBox(title)
        field.clicked.connect(lambda: self.saved.set(key, field.isChecked()))
        self._bind(key, title, field, field.setChecked)
        self.add("", field, hint=hint)

    def members(self, key: str, title: str, options: Mapping[str, str]) -> None:
        boxes = {value: QCheckBox(name) for value, name in options.items()}
        for box in boxes.values():
            box.clicked.connect(
                lambda: self.saved.set(key, [v for v in boxes if boxes[v].isChecked()])
            )

        def show(chosen: tuple[str, ...]) -> None:
            for value, box in boxes.items():
                box.setChecked(value in chosen)

        self._bind(key, "", next(iter(boxes.values())), show)
        self.add(title, *boxes.values(), None)

    def number(self, key: str, title: str, least: float, most: float, hint: str = "") -> None:
        """A range with a fraction in it takes fractions. A saved value is shown as it is."""
        is_whole = isinstance(least, int) and isinstance(most, int)

        def save(text: str) -> None:
            plain = unicodedata.normalize("NFKC", text).replace("。", ".")
            try:
                value = int(plain) if is_whole else float(plain.replace(",", "."))
            except ValueError:
                value = math.nan
            if least <= value <= most:
                self.saved.set(key, value)
            else:
                wanted = tr("{0}: give a number from {1} to {2}.")
                self.saved.failed.emit(wanted.format(title, _figures(least), _figures(most)))
            self._show(key)

        field = _line(save)
        field.setProperty("role", "number")
        self._bind(key, title, field, lambda value: field.setText(_figures(value)))
        self.add(title, field, None, hint=hint)

    def percentage(self, key: str, title: str, least: int, most: int) -> None:
        field = QSlider(Qt.Orientation.Horizontal)
        field.setRange(least, most)
        field.setSingleStep(5)
        field.setTracking(False)
        shown = label(wraps=False)

        def show(value: float) -> None:
            field.blockSignals(True)  # What is only shown is not saved, rounded.
            field.setValue(round(100 * value))
            field.blockSignals(False)
            shown.setText(f"{value:.0%}")

        field.valueChanged.connect(lambda percent: self.saved.set(key, percent / 100))
        self._bind(key, title, field, show)
        self.add(title, (field, 9), shown, None)

    def choice(self, key: str, title: str, options: Mapping[str, str], hint: str = "") -> QComboBox:
        field = picker(title, options)

        def chosen() -> None:
            value = field.currentData()
            if value == _BROWSE:
                file, _ = QFileDialog.getOpenFileName(self, title, "", "TOML (*.toml)")
                value = file or self.saved.get(key)
            self.saved.set(key, value)
            self._show(key)

        field.activated.connect(chosen)
        self._bind(key, title, field, partial(pick, field))
        self.add(title, (field, 1), hint=hint)
        return field

    def persona(self, key: str, title: str, nothing: str, hint: str = "") -> None:
        def show(value: str) -> None:
            """The editor may have saved another since."""
            field.clear()
            options = {"": nothing, **persona_library.choices(), _BROWSE: tr("Open a file…")}
            for choice, name in options.items():
                field.addItem(name, choice)
            pick(field, value)

        field = self.choice(key, title, {}, hint)
        self._bind(key, title, field, show)

    def device(self, key: str, title: str, direction: Direction, hint: str = "") -> None:
        field = self.choice(key, title, wording.devices(), hint)

        def offer(names: list[str]) -> None:
            for name in names:
                if field.findData(name) < 0:
                    field.addItem(name, name)

        Job(self, lambda _: None).start(lambda: [one.name for one in devices(direction)], offer)

    def lines(self, key: str, title: str, hint: str = "") -> None:
        field = Lines(placeholderText=tr("One on each line"), tabChangesFocus=True)
        field.setProperty("role", "lines")
        shown: list[str] = []

        def show(lines: tuple[str, ...]) -> None:
            shown[:] = lines
            field.setPlainText("\n".join(lines))

        def save() -> None:
            """Only the user's own edits count: a moderator may have changed the list meanwhile."""
            if (typed := field.lines()) != shown and self.saved.reload():
                now = self.saved.get(key)
                kept = [line for line in typed if line in now or line not in shown]
                self.saved.set(key, kept + [one for one in now if one not in shown + typed])
                self._show(key)

        field.finished.connect(save)
        self._bind(key, title, field, show)
        self.add(title, field, hint=hint)

    def pairs(self, key: str, title: str, columns: tuple[str, str], example: str) -> None:
        field = Pairs(title, dict(zip(columns, (170, 0), strict=True)), example)
        field.table.setFixedHeight(144)
        is_filling = False

        def save(*_: object) -> None:
            if not is_filling:
                self.saved.set(key, dict(pair for pair in field.pairs() if all(pair)))

        def show(pairs: dict[str, str]) -> None:
            nonlocal is_filling
            if pairs != dict(pair for pair in field.pairs() if all(pair)):
                is_filling = True
                field.table.fill(pairs.items())
                is_filling = False

        self._bind(key, title, field, show)
        field.table.items.itemChanged.connect(save)
        field.table.items.rowsRemoved.connect(save)
        self.add(title, field)

    def shortcut(self, key: str, title: str, hint: str = "") -> None:
        field = QKeySequenceEdit(maximumSequenceLength=1, clearButtonEnabled=True)
        for inner in field.findChildren(QLineEdit):
            inner.setAccessibleName(title)
        self._bind(key, title, field, lambda keys: field.setKeySequence(QKeySequence(keys)))

        def save(keys: QKeySequence) -> None:
            text, taken = keys.toString(), self.saved.now.hotkeys.model_dump().values()
            if keys == QKeySequence(self.saved.get(key)):
                return
            if text and text in taken:
                self.saved.failed.emit(tr("{0} is already in use.").format(text))
                self._show(key)
            else:
                self.saved.set(key, text)

        field.keySequenceChanged.connect(save)
        self.add(title, field, None, hint=hint)

    def showEvent(self, event: QShowEvent) -> None:
        """A moderator, or the user's editor, may have changed the file."""
        if event.spontaneous():  # Restoring the window must not undo what is being typed.
            return
        self.saved.reload()
        for key in self._showers:
            self._show(key)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Scrolling the page must not change a field that the pointer passes over."""
        if event.type() == QEvent.Type.Wheel:
            event.ignore()
            return True
        return False

    def _bind(self, key: str, title: str, field: QWidget, show: Callable[[Any], object]) -> None:
        self.fields[key], self._showers[key] = field, show
        field.setAccessibleName(title)
        if isinstance(field, QComboBox | QSlider):
            field.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
            field.installEventFilter(self)
        self._show(key)

    def _show(self, key: str) -> None:
        if key in self._showers:
            self._showers[key](self.saved.get(key))


def _line(save: Callable[[str], object]) -> QLineEdit:
    """Text that was only shown is never saved, since the file may be newer."""
    field = QLineEdit()
    field.editingFinished.connect(lambda: save(field.text().strip()) if field.isModified() else 0)
    return field


def _figures(value: float) -> str:
    return str(value).removesuffix(".0")
