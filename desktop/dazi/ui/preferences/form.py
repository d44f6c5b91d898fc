"""Fields that are bound to keys of the settings. Each is saved as soon as it is changed."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QFocusEvent, QHideEvent, QKeySequence
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QFileDialog,
    QFormLayout,
    QKeySequenceEdit,
    QLineEdit,
    QPlainTextEdit,
    QWidget,
)

from dazi import persona_library
from dazi.audio_devices import Direction, devices
from dazi.ui.jobs import Job
from dazi.ui.language import tr
from dazi.ui.saved import Saved
from dazi.ui.tables import Pairs
from dazi.ui.widgets import Item, button, column, label, pick, picker, row

_BROWSE = "\0"
_LABEL_WIDTH = 190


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
        parts = column(label(title, "section"), *[label(hint, "small")] * bool(hint), gap=2)
        parts.setContentsMargins(0, 14 * bool(self._layout.rowCount()), 0, 0)
        self._layout.addRow(parts)

    def add(self, title: str, *items: Item, hint: str = "") -> None:
        name = label(title)
        name.setFixedWidth(_LABEL_WIDTH)
        name.setContentsMargins(0, 7, 0, 0)
        name.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._layout.addRow(name, column(row(*items), *[label(hint, "small")] * bool(hint), gap=3))

    def text(
        self, key: str, title: str, example: str = "", hint: str = "", *more: Item
    ) -> QLineEdit:
        field = QLineEdit(placeholderText=example)
        field.editingFinished.connect(lambda: self.saved.set(key, field.text().strip()))
        self._bind(key, title, field, field.setText)
        self.add(title, (field, 1), *more, hint=hint)
        return field

    def folder(self, key: str, title: str, example: str, hint: str) -> None:
        def browse() -> None:
            self.saved.set(
                key, QFileDialog.getExistingDirectory(self, title) or self.saved.get(key)
            )

        self.text(key, title, example, hint, button(tr("Browse…"), browse))

    def switch(self, key: str, title: str, hint: str = "") -> None:
        field = QCheckBox(title)
        field.clicked.connect(partial(self.saved.set, key))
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
        """A range with a fraction in it takes fractions."""
        is_whole = isinstance(least, int) and isinstance(most, int)
        field = QDoubleSpinBox(decimals=0 if is_whole else 2, minimum=least, maximum=most)
        field.setSingleStep(1 if is_whole else 0.1)
        field.setButtonSymbols(QDoubleSpinBox.ButtonSymbols.NoButtons)
        field.setKeyboardTracking(False)
        field.setFixedWidth(150)
        self._bind(key, title, field, field.setValue)
        field.valueChanged.connect(
            lambda value: self.saved.set(key, int(value) if is_whole else value)
        )
        self.add(title, field, None, hint=hint)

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
        options = {"": nothing, **persona_library.choices(), _BROWSE: tr("Open a file…")}
        self.choice(key, title, options, hint)

    def device(self, key: str, title: str, direction: Direction, hint: str = "") -> None:
        options = {"default": tr("System default"), "none": tr("None")}
        field = self.choice(key, title, options, hint)

        def offer(names: list[str]) -> None:
            for name in names:
                if field.findData(name) < 0:
                    field.addItem(name, name)

        Job(self, lambda _: None).start(lambda: [one.name for one in devices(direction)], offer)

    def lines(self, key: str, title: str, hint: str = "") -> None:
        field = Lines(placeholderText=tr("One on each line"), tabChangesFocus=True)
        field.setFixedHeight(84)
        field.finished.connect(lambda: self.saved.set(key, field.lines()))
        self._bind(key, title, field, lambda lines: field.setPlainText("\n".join(lines)))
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
        field.setFixedWidth(240)
        self._bind(key, title, field, lambda keys: field.setKeySequence(QKeySequence(keys)))
        field.keySequenceChanged.connect(lambda keys: self.saved.set(key, keys.toString()))
        self.add(title, field, None, hint=hint)

    def show_all(self) -> None:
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
        if isinstance(field, QComboBox | QDoubleSpinBox):
            field.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
            field.installEventFilter(self)
        self._show(key)

    def _show(self, key: str) -> None:
        if key in self._showers:
            self._showers[key](self.saved.get(key))
