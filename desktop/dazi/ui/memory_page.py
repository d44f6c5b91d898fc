"""Search what is remembered, and correct or erase it."""

import itertools
from collections.abc import Callable
from datetime import datetime
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QShowEvent, QStandardItem
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from dazi.ui.jobs import Job
from dazi.ui.language import tr
from dazi.ui.tables import Table
from dazi.ui.theme import colour
from dazi.ui.widgets import Note, button, column, confirm, label, row

if TYPE_CHECKING:
    from dazi.memory.memo import Memo
    from dazi.memory.store import Store
    from dazi.ui.window import Window

_MOST_SHOWN = 300
_TEXT = 1  # the column that can be edited


class MemoryPage(QWidget):
    def __init__(self, window: "Window") -> None:
        super().__init__()
        self._bridge = window.bridge
        self._memos: list[Memo] = []
        self.note = Note()
        self._reading, self._writing = Job(self, self.note.fail), Job(self, self._failed)
        self.search = QLineEdit(placeholderText=tr("Search for a viewer or a word…"))
        self.search.setAccessibleName(tr("Search for a viewer or a word…"))
        self.search.setClearButtonEnabled(True)
        typing = QTimer(self, singleShot=True, interval=200)
        typing.timeout.connect(self.refresh)
        self.search.textChanged.connect(lambda: typing.start())
        self.waiting = QCheckBox(tr("Only what waits for approval"))
        self.waiting.toggled.connect(self.refresh)
        self.table = Table(
            tr("Memory"),
            {tr("Who"): 170, tr("What is remembered"): 0, tr("From"): 0, tr("When"): 150},
            tr("Nothing here. What viewers tell you about themselves appears in this list."),
        )
        self.table.items.itemChanged.connect(self._edited)
        self.table.selectionModel().currentChanged.connect(self._chosen)
        self.correct = button(tr("Correct"), self._begin_edit, sign="edit")
        self.approve = button(tr("Approve"), self._approve, sign="answered")
        self.erase = button(tr("Erase this"), self._erase, "erase")
        self.erase_owner = button(tr("Erase everything about them"), self._erase_owner, "erase")
        self.count = label("", "small", wraps=False)
        self.setLayout(
            column(
                row((self.search, 1), self.waiting, gap=16),
                (self.table, 1),
                self.note,
                row(self.correct, self.approve, self.count, None, self.erase, self.erase_owner),
                gap=10,
            )
        )
        self._chosen()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def refresh(self) -> None:
        words, only_waiting = self.search.text(), self.waiting.isChecked()

        def read() -> "tuple[list[Memo], dict[str, str]]":
            from dazi.memory import browsing

            with browsing.opened() as store:
                found = browsing.holding(store, words)
                wanted = (memo for memo in found if not (only_waiting and memo.approved))
                return [*itertools.islice(wanted, _MOST_SHOWN + 1)], store.names()

        self._reading.start(read, lambda found: self._show(*found))

    def _show(self, memos: "list[Memo]", names: dict[str, str]) -> None:
        self._memos, rows = memos[:_MOST_SHOWN], []
        for memo in self._memos:
            kind, _, name = memo.owner.partition(":")
            who = tr("You") if kind == "host" else names.get(memo.owner) or name
            when = f"{datetime.fromtimestamp(memo.told_at):%Y-%m-%d}"
            source = "" if memo.source == memo.text else memo.source
            rows.append(
                [who, memo.text, source, when if memo.approved else tr("waiting for approval")]
            )
        self.table.fill(rows, editable=[_TEXT])
        for place, memo in enumerate(self._memos):
            self.table.tint(place, 3, colour("quiet" if memo.approved else "warn"))
        has_more = len(memos) > _MOST_SHOWN
        self.count.setText(tr("There is more. Search to narrow it down.") if has_more else "")
        self._chosen()

    def _current(self) -> "Memo | None":
        place = self.table.currentIndex().row()
        return self._memos[place] if 0 <= place < len(self._memos) else None

    def _chosen(self, *_: object) -> None:
        memo = self._current()
        for action in (self.correct, self.erase, self.erase_owner):
            action.setEnabled(memo is not None)
        self.approve.setEnabled(memo is not None and not memo.approved)

    def _begin_edit(self) -> None:
        self.table.edit(self.table.currentIndex().siblingAtColumn(_TEXT))

    def _edited(self, item: QStandardItem) -> None:
        memo, text = self._memos[item.row()], item.data(Qt.ItemDataRole.EditRole)

        def correct(store: "Store") -> None:
            from dazi.memory import browsing

            browsing.correct(store, memo, text)

        if item.column() == _TEXT and text != memo.text:
            self._change(correct, tr("Corrected."))

    def _approve(self) -> None:
        if memo := self._current():
            self._change(lambda store: store.approve(memo), tr("Approved."))

    def _erase(self) -> None:
        if memo := self._current():
            erase = partial(self._change, lambda store: store.erase([memo]), tr("Erased."))
            confirm(self, tr("Erase this for good?") + f"\n\n{memo.text}", tr("Erase"), erase)

    def _erase_owner(self) -> None:
        if (memo := self._current()) is None:
            return
        owners, who = [memo.owner], self.table.rows()[self.table.currentIndex().row()][0]

        def erase() -> None:
            self._bridge.command(lambda controls: controls.forget(memo.owner))
            self._change(lambda store: store.erase(store.everything(owners), owners), tr("Erased."))

        question = tr("Erase everything that is remembered of {0}, for good?").format(who)
        confirm(self, question, tr("Erase"), erase)

    def _change(self, change: "Callable[[Store], Any]", outcome: str) -> None:
        def write() -> None:
            from dazi.memory import browsing

            with browsing.opened() as store:
                change(store)

        def done(_: None) -> None:
            self.note.say(outcome)
            self.refresh()

        self._writing.start(write, done)

    def _failed(self, message: str) -> None:
        self.note.fail(message)
        self.refresh()
