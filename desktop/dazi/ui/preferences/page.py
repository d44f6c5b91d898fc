"""The settings, in sections."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QFileDialog, QListWidget, QStackedWidget, QWidget

from dazi.ui.jobs import Job
from dazi.ui.language import tr
from dazi.ui.preferences.form import Form
from dazi.ui.preferences.sections import sections
from dazi.ui.widgets import Note, button, column, label, panel, row, scrolling

if TYPE_CHECKING:
    from dazi.ui.window import Window


class SettingsPage(QWidget):
    def __init__(self, window: "Window") -> None:
        super().__init__()
        self.forms: dict[str, Form] = {}
        self._window = window
        self._sections = sections()
        self._areas: dict[str, QWidget] = {}
        self._stack = QStackedWidget()
        self.menu = QListWidget()
        self.menu.setProperty("role", "menu")
        self.menu.setAccessibleName(tr("Settings"))
        self.menu.addItems([title for title, _ in self._sections.values()])
        self.menu.currentRowChanged.connect(lambda n: self.open_section([*self._sections][n]))
        self.note = Note()
        self._job = Job(self, self.note.fail)
        side = column(
            (self.menu, 1),
            label(tr("Changes are saved at once. Most apply from the next stream."), "small"),
            button(tr("Set-up guide"), window.guide),
            button(tr("Try the demo"), window.play_demo),
            button(tr("Save a support file…"), self._ask_for_support_file),
            self.note,
        )
        self.setLayout(row(panel(side, "side", 0), (self._stack, 1), gap=20))
        self.open_section("stream")

    def open_section(self, name: str) -> Form:
        if name not in self.forms:
            self.forms[name] = form = Form(self._window.saved)
            self._sections[name][1](form)
            content = panel(column(form, None), "page", 2)
            self._stack.addWidget(self._areas.setdefault(name, scrolling(content)))
        self.menu.setCurrentRow([*self._sections].index(name))
        self._stack.setCurrentWidget(self._areas[name])
        return self.forms[name]

    def _ask_for_support_file(self) -> None:
        if self._window.bridge.is_running:  # It runs every model.
            self.note.fail(tr("Stop the stream first."))
        elif not self._job.is_running:
            usual = str(Path.home() / "dazi-support.txt")
            if file := QFileDialog.getSaveFileName(self, "", usual, "(*.txt)")[0]:
                self._write_support_file(Path(file))

    def _write_support_file(self, file: Path) -> None:
        def write() -> None:
            from dazi.support import write_bundle

            write_bundle(file)

        self.note.say(tr("Checking this computer…"), "warn")
        done = tr("Saved. It holds no keys and no chat. Read it before you share it.")
        self._job.start(write, lambda _: self.note.say(done))
