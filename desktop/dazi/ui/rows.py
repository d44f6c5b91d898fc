"""A list of short rows. Everything in it is painted as plain text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QListView, QStyledItemDelegate, QStyleOptionViewItem

from dazi.ui.theme import COLOURS

Index = QModelIndex | QPersistentModelIndex

MOST_ROWS = 120
_MARGIN = 10
_WRAP = Qt.TextFlag.TextWordWrap


@dataclass(frozen=True)
class Row:
    title: str
    text: str
    note: str = ""
    colour: str = "accent"
    key: str = ""


class Rows(QAbstractListModel):
    def __init__(self) -> None:
        super().__init__()
        self.rows: list[Row] = []

    def rowCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return len(self.rows)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role not in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.AccessibleTextRole):
            return None
        row = self.rows[index.row()]
        return f"{row.title}: {row.text} {row.note}".strip()

    def extend(self, rows: Sequence[Row]) -> None:
        """The oldest rows go once there are too many."""
        rows = rows[-MOST_ROWS:]
        if (excess := len(self.rows) + len(rows) - MOST_ROWS) > 0:
            self.beginRemoveRows(QModelIndex(), 0, excess - 1)
            del self.rows[:excess]
            self.endRemoveRows()
        if rows:
            self.beginInsertRows(QModelIndex(), len(self.rows), len(self.rows) + len(rows) - 1)
            self.rows += rows
            self.endInsertRows()

    def change(self, changes: dict[str, dict[str, Any]]) -> None:
        """Alter the rows that have these keys."""
        if any(row.key in changes for row in self.rows):
            self.layoutAboutToBeChanged.emit()
            self.rows = [replace(row, **changes.get(row.key, {})) for row in self.rows]
            self.layoutChanged.emit()

    def reset(self, rows: Sequence[Row] = ()) -> None:
        self.beginResetModel()
        self.rows = list(rows)
        self.endResetModel()


class RowList(QListView):
    def __init__(self, name: str, when_empty: str, text_size: int, follows: bool) -> None:
        super().__init__()
        self.rows = Rows()
        self._when_empty = when_empty
        self.setModel(self.rows)
        self.setItemDelegate(_Painter(self, text_size))
        self.setAccessibleName(name)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._bottom = 0
        if follows:
            self.verticalScrollBar().rangeChanged.connect(self._follow)

    def current_key(self) -> str:
        index = self.currentIndex()
        return self.rows.rows[index.row()].key if index.isValid() else ""

    def choose(self, key: str) -> None:
        for place, row in enumerate(self.rows.rows):
            if key and row.key == key:
                self.setCurrentIndex(self.rows.index(place))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.rows.rows:
            with QPainter(self.viewport()) as painter:
                painter.setPen(QColor(COLOURS["quiet"]))
                centred = Qt.AlignmentFlag.AlignCenter | _WRAP
                painter.drawText(self.viewport().rect(), centred, self._when_empty)

    def _follow(self, _: int, bottom: int) -> None:
        """Stay on the newest row, unless the user has scrolled away from it."""
        bar = self.verticalScrollBar()
        if bar.value() >= min(self._bottom, bottom):
            bar.setValue(bottom)
        self._bottom = bottom


class _Painter(QStyledItemDelegate):
    def __init__(self, view: RowList, text_size: int) -> None:
        super().__init__(view)
        self._view = view
        self._gap = text_size // 3
        self._fonts = [QFont(view.font()) for _ in range(3)]
        for font, size in zip(self._fonts, (12, text_size, max(13, text_size - 5)), strict=True):
            font.setPixelSize(size)
        self._fonts[0].setBold(True)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        if index == self._view.currentIndex() and self._view.actions():
            painter.fillRect(
                option.rect.x(), option.rect.y(), 3, option.rect.height(), COLOURS["accent"]
            )
        for text, font, colour, box in self._parts(index):
            painter.setFont(font)
            painter.setPen(QColor(COLOURS[colour]))
            painter.drawText(box.translated(option.rect.topLeft()), _WRAP, text)

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        bottom = max((box.bottom() for *_, box in self._parts(index)), default=0)
        return QSize(self._view.viewport().width(), bottom + self._gap)

    def _parts(self, index: Index) -> Iterator[tuple[str, QFont, str, QRect]]:
        row = self._view.rows.rows[index.row()]
        top, width = self._gap, self._view.viewport().width() - 2 * _MARGIN
        texts, colours = (row.title, row.text, row.note), (row.colour, "text", "quiet")
        for text, font, colour in zip(texts, self._fonts, colours, strict=True):
            if text:
                height = QFontMetrics(font).boundingRect(0, 0, width, 0, _WRAP, text).height()
                yield text, font, colour, QRect(_MARGIN, top, width, height)
                top += height
