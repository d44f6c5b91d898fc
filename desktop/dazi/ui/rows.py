"""A list of short rows that follows its newest. Everything in it is painted as plain text."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from PySide6.QtCore import QEvent, QModelIndex, QPersistentModelIndex, QRect, QSize, Qt
from PySide6.QtGui import (
    QFont,
    QFontMetrics,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QStandardItem,
    QStandardItemModel,
)
from PySide6.QtWidgets import (
    QAbstractItemView,
    QListView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from dazi.ui.theme import colour, sized

Index = QModelIndex | QPersistentModelIndex

MOST_ROWS = 150
_ENDLESS_WORD = re.compile(r"[!-~]{22}")
_MOST_AT_ONCE = 12  # More would scroll out of sight unread.
_MARGIN, _GAP = 10, 5


def wrapping(text: str) -> Qt.TextFlag:
    """A link, or a key held down, has no spaces to break at."""
    return Qt.TextFlag.TextWrapAnywhere if _ENDLESS_WORD.search(text) else Qt.TextFlag.TextWordWrap


def height_of(text: str, font: QFont, width: int) -> int:
    return QFontMetrics(font).boundingRect(0, 0, width, 0, wrapping(text), text).height()


def paint_hint(view: QAbstractItemView, hint: str) -> None:
    """Say what belongs in a view while it is empty."""
    if not view.model().rowCount():
        with QPainter(view.viewport()) as painter:
            painter.setPen(colour("quiet"))
            box = view.viewport().rect().adjusted(20, 0, -20, 0)
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter | wrapping(hint), hint)


@dataclass(frozen=True)
class Row:
    title: str
    text: str
    note: str = ""
    colour: str = "accent"
    key: str = ""


class ListWithHint(QListView):
    def __init__(self, name: str, when_empty: str) -> None:
        super().__init__()
        self.when_empty = when_empty
        self.setAccessibleName(name)
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def texts(self) -> list[str]:
        """As a screen reader gets them."""
        return [self.model().index(place, 0).data() for place in range(self.model().rowCount())]

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        paint_hint(self, self.when_empty)


class RowList(ListWithHint):
    """Each row's size is stored with it, so that a flood lays the list out without Python."""

    def __init__(self, name: str, when_empty: str, text_size: int) -> None:
        super().__init__(name, when_empty)
        self.rows: list[Row] = []
        self._items = QStandardItemModel(self)
        self._text_size = text_size
        self._measure()
        self._bottom: int | None = 0
        self.setModel(self._items)
        self.setItemDelegate(_Painter(self))
        self.verticalScrollBar().rangeChanged.connect(self._follow)

    def extend(self, rows: Sequence[Row]) -> None:
        for one in rows[-_MOST_AT_ONCE:]:
            self.rows.append(one)
            self._items.appendRow(self._filled(QStandardItem(), one))
        if (excess := len(self.rows) - MOST_ROWS) > 0:
            del self.rows[:excess]
            self._items.removeRows(0, excess)

    def fill(self, rows: Sequence[Row]) -> None:
        """With these rows alone, from the top."""
        self.empty()
        self._bottom = None
        for one in rows[:MOST_ROWS]:
            self.extend([one])

    def change(self, changes: Mapping[str, dict[str, Any]]) -> None:
        """Alter the rows that have these keys."""
        for place, one in enumerate(self.rows if changes else ()):
            if one.key in changes:
                self.rows[place] = replace(one, **changes[one.key])
                self._filled(self._items.item(place), self.rows[place])
                self.scheduleDelayedItemsLayout()

    def empty(self) -> None:
        self.rows.clear()
        self._items.clear()

    def parts(self, one: Row) -> Iterator[tuple[str, QFont, str, QRect]]:
        top, width = _GAP, self.width() - 2 * _MARGIN - 16
        texts, shades = (one.title, one.text, one.note), (one.colour, "text", "quiet")
        for text, font, shade in zip(texts, self._fonts, shades, strict=True):
            if text:
                height = height_of(text, font, width)
                yield text, font, shade, QRect(_MARGIN, top, width, height)
                top += height

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._measure()
        super().resizeEvent(event)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._measure()
        super().changeEvent(event)

    def _measure(self) -> None:
        self._fonts = sized(self, 12, True), sized(self, self._text_size), sized(self, 12)
        for place, one in enumerate(self.rows):
            self._filled(self._items.item(place), one)

    def _filled(self, item: QStandardItem, one: Row) -> QStandardItem:
        item.setText(f"{one.title}: {one.text} {one.note}".strip())
        bottom = max((box.bottom() for *_, box in self.parts(one)), default=0)
        item.setSizeHint(QSize(1, bottom + _GAP))
        return item

    def _follow(self, _: int, bottom: int) -> None:
        """Stay on the newest row, unless the user has scrolled away from it."""
        bar = self.verticalScrollBar()
        if self._bottom is None:
            return
        if bar.value() >= min(self._bottom, bottom):
            bar.setValue(bottom)
        self._bottom = bottom


class _Painter(QStyledItemDelegate):
    def __init__(self, view: RowList) -> None:
        super().__init__(view)
        self._view = view

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        if self._view.hasFocus() and index == self._view.currentIndex():
            painter.fillRect(option.rect, colour("chosen"))
        for text, font, shade, box in self._view.parts(self._view.rows[index.row()]):
            painter.setFont(font)
            painter.setPen(colour(shade))
            painter.drawText(box.translated(option.rect.topLeft()), wrapping(text), text)
