"""Bring a persona in from a character card or a novel."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDialog, QLineEdit, QListWidget, QWidget

from dazi.persona import Persona
from dazi.settings import Settings
from dazi.ui.jobs import Job
from dazi.ui.language import tr
from dazi.ui.progress import Progress
from dazi.ui.widgets import Note, button, column, label, panel, row

if TYPE_CHECKING:
    from dazi.learn.novel import Book, Character

_MOST_LISTED = 60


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
        self._cast = panel(
            column(label(self.characters.accessibleName(), "section"), self.characters), "", 0
        )
        self._cast.setMinimumHeight(300)
        self._names_hint = label(self.names.accessibleName(), "small")
        actions = row(None, button(tr("Cancel"), self.reject), self.go)
        self._asking = panel(column(self._names_hint, self.names, actions), "", 0)
        self._cast.setHidden(True)
        self.setLayout(layout := column(self._cast, self.note, self._asking, self.progress, gap=12))
        layout.setContentsMargins(18, 18, 18, 18)
        self.finished.connect(self._job.cancel)
        self._work(tr("Reading the files"), partial(self._read, ""))

    def _work(self, text: str, work: Any) -> None:
        self.note.say("")
        self._asking.setHidden(True)
        self.progress.show_step(text)
        self._job.start(work, lambda show: show())

    def _read(self, name: str) -> Any:
        """Returns what the window is to do next."""
        from dazi.learn import cards, novel
        from dazi.models import Models

        if self._file.suffix.lower() in novel.BOOK_SUFFIXES:
            book = novel.read_book(self._file)
            return partial(self._offer, book, novel.characters_in(book)[:_MOST_LISTED])
        models = Models("en", self._settings.models, lambda _: None)
        persona, has_orders = (
            cards.read_card(self._file, models, name),
            cards.left_out_of(self._file),
        )
        remark = tr("The card's own instructions were left out.") if has_orders else ""
        return partial(self._finish, persona, remark)

    def _offer(self, book: "Book", found: "list[Character]") -> None:
        self._book, self._found = book, found
        lines = tr("about {0} lines")
        self.characters.addItems([f"{one.name} · {lines.format(one.lines)}" for one in found])
        self.characters.setCurrentRow(0)
        self._cast.setHidden(False)
        self._ask()

    def _chosen(self, place: int) -> None:
        self.names.setText(", ".join(self._found[place].names))

    def _go(self) -> None:
        typed = self.names.text().replace("，", ",").split(",")
        if not (names := [name.strip() for name in typed if name.strip()]):
            return
        if self._book is None:
            self._work(tr("Reading the files"), partial(self._read, names[0]))
        else:
            first_time = tr("Reading the book. The first time, this downloads a model.")
            self._work(first_time, partial(self._portray, self._book, names))

    def _portray(self, book: "Book", names: list[str]) -> Any:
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

    def _failed(self, message: str) -> None:
        if self._book is None:
            self._names_hint.setText(tr("If the card only lacks a name, give one here"))
        self._ask()
        self.note.fail(message)
