"""What the streamer must always be able to reach."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QButtonGroup, QCheckBox, QPushButton, QWidget

from dazi.settings import StreamChoices
from dazi.ui.language import tr
from dazi.ui.switches import Switches
from dazi.ui.widgets import button, panel, pick, picker, restyle, row, tip
from dazi.ui.wording import mode_hints, modes, paces


class Toolbar(QWidget):
    chosen = Signal(str, object)
    """A key of the `[stream]` table, and its value."""

    def __init__(
        self, switches: Switches, start_or_stop: Callable[[], None], shrink: Callable[[], None]
    ) -> None:
        super().__init__()
        self.start = button(tr("Go live"), start_or_stop, "primary")
        self.start.setMinimumWidth(104)
        self.modes: dict[str, QPushButton] = {}
        group = QButtonGroup(self)
        for mode, title in modes().items():
            self.modes[mode] = choice = button(title, self._chooser(mode), "segment")
            choice.setCheckable(True)
            choice.setToolTip(tip(mode_hints()[mode]))
            group.addButton(choice)
        self.pace = picker(tr("How much it talks"), paces())
        self.pace.setToolTip(tr("How much it talks"))
        self.pace.activated.connect(
            lambda: self.chosen.emit("talkativeness", self.pace.currentData())
        )
        self.approve_first = QCheckBox(tr("Approve first"))
        self.approve_first.setToolTip(tr("Each reply waits for your click."))
        self.approve_first.clicked.connect(lambda on: self.chosen.emit("approve_first", on))
        self.switches = {name: switches.button(name) for name in switches.actions}
        self.compact = button("", shrink, sign="compact")
        self.compact.setAccessibleName(tr("Compact view"))
        self.compact.setToolTip(tr("Compact view"))
        segments = panel(row(*self.modes.values(), gap=2), margin=3)
        self.setLayout(
            row(
                *(self.start, segments, self.pace, self.approve_first, None),
                *(*self.switches.values(), self.compact),
            )
        )

    def show_choices(self, choices: StreamChoices) -> None:
        self.modes[choices.mode].setChecked(True)
        pick(self.pace, choices.talkativeness)
        self.approve_first.setChecked(choices.approve_first)

    def show_running(self, is_running: bool) -> None:
        self.start.setText(tr("Stop") if is_running else tr("Go live"))
        self.start.setAccessibleName(self.start.text())
        restyle(self.start, "running" if is_running else "primary")

    def _chooser(self, mode: str) -> Callable[[], None]:
        return lambda: self.chosen.emit("mode", mode)
