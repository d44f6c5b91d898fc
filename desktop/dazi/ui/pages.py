"""The window's pages, and the rail that leads to them. Each is made when it is first opened."""

import importlib
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QKeySequence
from PySide6.QtWidgets import QButtonGroup, QStackedWidget, QToolButton

from dazi.ui.icons import icon
from dazi.ui.language import tr
from dazi.ui.widgets import column, confirm, label, panel
from dazi_assets import ICON

if TYPE_CHECKING:
    from dazi.ui.window import Window

_MADE_BY = {
    "persona": ("personas.page", "PersonaPage"),
    "memory": ("memory_page", "MemoryPage"),
    "learn": ("learn_page", "LearnPage"),
    "recap": ("recap_page", "RecapPage"),
    "settings": ("preferences.page", "SettingsPage"),
}


class Pages(QStackedWidget):
    def __init__(self, window: "Window") -> None:
        super().__init__()
        self.current = "live"
        self.buttons: dict[str, QToolButton] = {}
        self._window = window
        self._made: dict[str, Any] = {"live": window.live}
        self.addWidget(window.live)
        titles = {"live": tr("Live"), "persona": tr("Persona"), "memory": tr("Memory")}
        titles |= {"learn": tr("Learn"), "recap": tr("Recap"), "settings": tr("Settings")}
        group = QButtonGroup(self)
        for number, (name, title) in enumerate(titles.items(), 1):
            self.buttons[name] = tab = QToolButton()
            tab.setText(title)
            tab.setCheckable(True)
            tab.setIcon(icon(name))
            tab.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
            tab.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            tab.setProperty("role", "tab")
            tab.setShortcut(QKeySequence(f"Ctrl+{number}"))
            tab.setToolTip(tab.shortcut().toString())
            tab.clicked.connect(partial(self.open, name))
            group.addButton(tab)
        logo = label()
        logo.setPixmap(QIcon(str(ICON)).pixmap(QSize(44, 44), window.devicePixelRatioF()))
        logo.setAlignment(Qt.AlignmentFlag.AlignCenter)
        *upper, last = self.buttons.values()
        self.rail = panel(column(logo, *upper, None, last, gap=6), "rail", 8)
        self.buttons["live"].setChecked(True)

    def open(self, name: str, *_: object) -> Any:
        if name not in self._made:
            module, maker = _MADE_BY[name]
            page = getattr(importlib.import_module(f"dazi.ui.{module}"), maker)(self._window)
            self._made[name] = page
            self.addWidget(page)
        self.current = name
        self.buttons[name].setChecked(True)
        self.setCurrentWidget(self._made[name])
        return self._made[name]

    def may_close(self, retry: Callable[[], object]) -> bool:
        """If work would be lost, the user is asked, and `retry` follows a yes."""
        editor, learning = self._made.get("persona"), self._made.get("learn")
        if editor and editor.is_changed:
            question, action = tr("The persona has changes that are not saved."), tr("Discard")
            let_go = editor.revert
        elif learning and learning.is_busy:
            question, action = tr("Dazi is still learning. It can go on later."), tr("Stop")
            let_go = learning.cancel
        else:
            return True
        confirm(self, question, action, lambda: (let_go(), retry()))
        return False
