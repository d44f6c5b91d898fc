"""Bring a persona in from a character card or a novel."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDialog, QLineEdit, QListWidget, QWidget

from dazi.persona import Persona
from dazi.settings import Settings
from dazi.ui.jobs import Job
from dazi.ui.language import tr
from dazi.ui.progress import Progress
from dazi.ui.widgets import Note, button, column, label, panel, picker, row

if TYPE_CHECKING:
    from dazi.learn.novel import Book, Character

_MOST_LISTED = 60
_Next = Callable[[], None]  # What the window is to do once the slow work is over.


class Importing(QDialog):
    imported = Signal(object, str)
    """The persona, and anything that the user should know about it."""

    def __init__(self, parent: QWidget, file: Path, settings: Settings) -> None:
        super().__init__(parent)
        self.setWindowTitle(file.name)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(520)
        self._file, self._settings = file, settings
        self._book: Book | None = None
        self._found: list[Character] = []
        self._job = Job(self, self._failed)
        self.progress, self.note = Progress(self.reject), Note()
        self.characters = QListWidget()
        self.characters.setProperty("role", "menu")
        self.characters.setAccessibleName(tr("Who should come to the stream?"))
        self.characters.currentRowChanged.connect(self._chosen)
        self.names = QLineEdit()
        self.names.setAccessibleName(tr("Their names in the book, with commas between"))
        self.go = button(tr("Import"), self._go, "primary")
        encodings = {"utf-8": "UTF-8", "gb18030": "GBK / GB18030", "big5": "Big5"}
        self.encoding = picker(tr("Text encoding"), encodings | {"cp1252": "Windows-1252"})
        self.encoding.setHidden(True)
        self._cast = panel(
            column(label(self.characters.accessibleName(), "section"), self.characters), "", 0
        )
        self._cast.setMinimumHeight(300)
        self._names_hint = label(self.names.accessibleName(), "small")
        actions = row(None, button(tr("Cancel"), self.reject), self.go)
        self._asking = panel(column(self._names_hint, self.names, self.encoding, actions), "", 0)
        self._cast.setHidden(True)
        self.setLayout(layout := column(self._cast, self.note, self._asking, self.progress, gap=12))
        layout.setContentsMargins(18, 18, 18, 18)
        self.finished.connect(self._job.cancel)
        self._open("")

    def _open(self, name: str) -> None:
        self._work(tr("Reading the files"), partial(self._read, name, self.encoding.currentData()))

    def _work(self, text: str, work: Callable[[], _Next]) -> None:
        self.note.say("")
        self._asking.setHidden(True)
        self.progress.show_step(text)
        self._job.start(work, lambda show: show())

    def _read(self, name: str, encoding: str) -> _Next:
        from dazi.learn import cards, novel
        from dazi.models import Models

        if self._file.suffix.lower() in novel.BOOK_SUFFIXES:
            book = novel.read_book(self._file, encoding)
            return partial(self._offer, book, novel.characters_in(book)[:_MOST_LISTED])
        models = Models("en", self._settings.models, lambda _: None)
        persona = cards.read_card(self._file, models, name)
        has_orders = cards.left_out_of(self._file)
        remark = tr("The card's own instructions were left out.") if has_orders else ""
        return partial(self._finish, persona, remark)

    def _offer(self, book: "Book", found: "list[Character]") -> None:
        self._book, self._found = book, found
        lines = tr("about {0} lines")
        self.characters.addItems([f"{one.name} · {lines.format(one.lines)}" for one in found])
        self.characters.setCurrentRow(0)
        self._cast.setHidden(not found)
        self._names_hint.setText(self.names.accessibleName())
        self.names.setHidden(False)
        self.encoding.setHidden(True)
        self._ask()

    def _chosen(self, place: int) -> None:
        self.names.setText(", ".join(self._found[place].names))

    def _go(self) -> None:
        typed = self.names.text().replace("，", ",").split(",")
        names = [name.strip() for name in typed if name.strip()]
        if self._book is None:
            self._open("".join(names[:1]))
        elif names:
            self._work(tr("Reading the book"), partial(self._portray, self._book, names))

    def _portray(self, book: "Book", names: list[str]) -> _Next:
        from dazi.learn import novel

        def report(done: int, total: int) -> None:
            if done:
                text = tr("Finding who says each line")
                self._job.report(partial(self.progress.show_step, text, done / total))

        character = novel.Character(names[0], tuple(names[1:]))
        return partial(self._finish, novel.persona_from(book, character, report), "")

    def _finish(self, persona: Persona, remark: str) -> None:
        self.imported.emit(persona, remark)
        self.accept()

    def _ask(self) -> None:
        self.progress.setHidden(True)
        self._asking.setHidden(False)
        self.names.setFocus()
        self.go.setDefault(True)

    def _failed(self, message: str) -> None:
        suffix = self._file.suffix.lower()
        if self._book is None:
            hints = {".txt": tr("Text encoding"), ".epub": ""}
            lacks_name = tr("If the card only lacks a name, give one here")
            self._names_hint.setText(hints.get(suffix, lacks_name))
            self.names.setHidden(suffix in hints)
            self.encoding.setHidden(suffix != ".txt")
        self._ask()
        self.note.fail(message)
