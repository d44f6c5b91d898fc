"""Choose, edit, try and save personas."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QFileDialog, QMenu, QWidget

from dazi import persona_library
from dazi.errors import EXPECTED, explain
from dazi.persona import Persona, read_persona
from dazi.persona_file import write_persona
from dazi.ui.jobs import Job
from dazi.ui.language import is_chinese, tr
from dazi.ui.personas.editor import Editor
from dazi.ui.personas.importing import Importing
from dazi.ui.personas.trial import Trial
from dazi.ui.widgets import Note, button, column, confirm, finish_typing, pick, picker, row
from dazi_assets import DEFAULT_PERSONA

if TYPE_CHECKING:
    from dazi.ui.window import Window


class PersonaPage(QWidget):
    def __init__(self, window: "Window") -> None:
        super().__init__()
        self.is_changed = False
        self._saved = window.saved
        self._choice = ""
        """The file that is open; empty for a persona that has none yet."""
        self.note = Note()
        self._job = Job(self, self.note.fail)
        self.library = picker(tr("Persona"), {})
        self.library.setMinimumWidth(220)
        self.library.activated.connect(lambda: self.open_file(self.library.currentData()))
        self.editor = Editor()
        self.editor.changed.connect(partial(self._mark, True))
        self.trial = Trial(window.saved, self.editor.persona, lambda: window.bridge.is_running)
        self.editor.voice_wanted.connect(self.trial.hear_voice)
        self.save = button(tr("Save"), self._save, "primary")
        self.save.setShortcut(QKeySequence.StandardKey.Save)
        self.as_companion = button(tr("Use as the companion"), partial(self._use, "persona"))
        self.as_host = button(tr("Use as my own"), partial(self._use, "host"))
        files, menu = button(tr("New or import"), lambda: None), QMenu(self)
        menu.addAction(tr("New persona"), partial(self._unless_changed, self._new))
        menu.addAction(tr("Open a file…"), self._browse)
        menu.addAction(tr("Import a character card or a novel…"), self._browse_import)
        menu.addAction(tr("Export as a character card…"), self._export)
        files.setMenu(menu)
        header = row(self.library, files, None, self.as_host, self.as_companion, self.save)
        body = row((self.editor, 3), (self.trial, 2), gap=18)
        self.setLayout(column(header, self.note, (body, 1), gap=12))
        self._open(window.saved.now.stream.persona or DEFAULT_PERSONA.stem)

    def open_file(self, file: str | Path) -> None:
        self._show_library()
        self._unless_changed(partial(self._open, str(file)))

    def import_file(self, file: Path) -> Importing:
        dialog = Importing(self, file, self._saved.now)
        dialog.imported.connect(self._imported)
        dialog.open()
        return dialog

    def revert(self) -> None:
        self._mark(False)
        self._open(self._choice or DEFAULT_PERSONA.stem)

    def _open(self, choice: str) -> None:
        self._job.start(partial(read_persona, Path(choice)), partial(self._show, choice))

    def _show(self, choice: str, persona: Persona) -> None:
        self._choice = choice
        self.editor.show_persona(persona)
        self.trial.talk.empty()
        self.note.say("")
        self._show_library()
        self._mark(False)

    def _show_library(self) -> None:
        self.library.clear()
        for choice, title in persona_library.choices().items():
            self.library.addItem(title, choice)
        title = persona_library.title_of(self._choice) or tr("New persona")
        pick(self.library, self._choice, title)

    def _mark(self, is_changed: bool) -> None:
        self.is_changed = is_changed
        self.save.setEnabled(is_changed)

    def _unless_changed(self, action: Callable[[], object]) -> None:
        if self.is_changed:
            confirm(self, tr("The persona has changes that are not saved."), tr("Discard"), action)
        else:
            action()

    def _new(self) -> None:
        self._show("", Persona(name=tr("New persona"), language="zh" if is_chinese() else "en"))
        self.editor.name.selectAll()
        self.editor.name.setFocus()

    def _imported(self, persona: Persona, remark: str) -> None:
        self._show("", persona)
        self._mark(True)
        self.note.say(tr("Read it through, then save it.") + f" {remark}", "warn")

    def _save(self) -> bool:
        """A bundled persona is saved as a copy, which takes its place on air."""
        finish_typing()
        before = self._choice
        try:
            persona = self.editor.persona()
            is_new = not before or persona_library.is_bundled(before)
            file = persona_library.new_file(persona.name) if is_new else Path(before)
            write_persona(persona, file)
        except EXPECTED as error:
            self.note.fail(explain(error))
            return False
        self._choice = str(file)
        is_on_air = before == (self._saved.now.stream.persona or DEFAULT_PERSONA.stem)
        self._tell_saved(not is_on_air or self._saved.set("stream.persona", self._choice))
        self._show_library()
        self._mark(False)
        self.trial.find_clashes()
        return True

    def _use(self, key: str) -> None:
        if (self._choice and not self.is_changed) or self._save():
            self._tell_saved(self._saved.set(f"stream.{key}", self._choice))

    def _tell_saved(self, applies: bool) -> None:
        """The window itself says why the settings were not saved."""
        self.note.say(tr("Saved. It applies from the next stream.") if applies else "")

    def _browse(self) -> None:
        if file := QFileDialog.getOpenFileName(self, tr("Persona"), "", "TOML (*.toml)")[0]:
            self.open_file(file)

    def _browse_import(self) -> None:
        kinds = tr("Cards and novels") + " (*.png *.json *.charx *.txt *.epub)"
        if file := QFileDialog.getOpenFileName(self, tr("Import"), "", kinds)[0]:
            self._unless_changed(partial(self.import_file, Path(file)))

    def _export(self) -> None:
        def write(persona: Persona, file: Path) -> None:
            from dazi.learn.cards import write_card

            write_card(persona, file)

        kinds = "PNG (*.png);;JSON (*.json);;CHARX (*.charx)"
        name = f"{self.editor.name.text()}.png"
        if file := QFileDialog.getSaveFileName(self, "", name, kinds)[0]:
            try:
                work = partial(write, self.editor.persona(), Path(file))
            except EXPECTED as error:
                self.note.fail(explain(error))
            else:
                self._job.start(work, lambda _: self.note.say(tr("Saved.")))
