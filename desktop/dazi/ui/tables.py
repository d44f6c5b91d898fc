"""A table of plain text."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QColor, QPaintEvent, QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QHeaderView, QTableView, QWidget

from dazi.ui.language import tr
from dazi.ui.rows import paint_hint
from dazi.ui.widgets import button, column, row


class Table(QTableView):
    def __init__(self, name: str, widths: Mapping[str, int], when_empty: str) -> None:
        """`widths` holds each column's title. Those of width 0 share the spare room."""
        super().__init__()
        self.items = QStandardItemModel(self)
        self.items.setHorizontalHeaderLabels([*widths])
        self._when_empty = when_empty
        self.setModel(self.items)
        self.setAccessibleName(name)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setTabKeyNavigation(False)
        self.setShowGrid(False)
        self.setAlternatingRowColors(True)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        header = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.setHighlightSections(False)
        for place, width in enumerate(widths.values()):
            header.resizeSection(place, width)
            if not width:
                header.setSectionResizeMode(place, QHeaderView.ResizeMode.Stretch)
        self._fitting = QTimer(self, singleShot=True, interval=30)
        self._fitting.timeout.connect(self.resizeRowsToContents)
        for changed in (header.sectionResized, self.items.itemChanged, self.items.rowsInserted):
            changed.connect(self._fit_soon)

    def fill(self, rows: Iterable[Sequence[str]], editable: Collection[int] = (0, 1)) -> None:
        self.items.setRowCount(0)
        for texts in rows:
            cells = [*map(QStandardItem, texts)]
            for place, cell in enumerate(cells):
                cell.setEditable(place in editable)
            self.items.appendRow(cells)

    def tint(self, place: int, cell: int, shade: QColor) -> None:
        self.items.item(place, cell).setForeground(shade)

    def rows(self) -> list[list[str]]:
        cells = range(self.items.columnCount())
        return [[self.items.item(r, c).text() for c in cells] for r in range(self.items.rowCount())]

    def _fit_soon(self, *_: object) -> None:
        """Rows grow, so that a long text can be read whole."""
        self._fitting.start()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        paint_hint(self, self._when_empty)


class Pairs(QWidget):
    """Two columns that the user fills, row by row."""

    def __init__(self, name: str, widths: Mapping[str, int], when_empty: str) -> None:
        super().__init__()
        self.table = Table(name, widths, when_empty)
        self.add = button(tr("Add"), self._add)
        remove = button(tr("Remove"), self._remove)
        self.setLayout(column(self.table, row(self.add, remove, None)))

    def pairs(self) -> list[tuple[str, str]]:
        """An empty row is left out."""
        stripped = ((first.strip(), second.strip()) for first, second in self.table.rows())
        return [pair for pair in stripped if any(pair)]

    def _add(self) -> None:
        items = self.table.items
        items.appendRow([QStandardItem(), QStandardItem()])
        self.table.setCurrentIndex(first := items.index(items.rowCount() - 1, 0))
        self.table.edit(first)

    def _remove(self) -> None:
        self.table.items.removeRow(self.table.currentIndex().row())
