"""What Go live will use. It stands in the answer-next list's place between streams."""

from collections.abc import Callable

from PySide6.QtWidgets import QFormLayout, QWidget

from dazi.settings import StreamChoices
from dazi.ui.language import tr
from dazi.ui.widgets import button, column, label, panel, restyle, row
from dazi.ui.wording import lineup, mode_hints, term


class Lineup(QWidget):
    def __init__(self, change: Callable[[], object], play_demo: Callable[[], object]) -> None:
        super().__init__()
        self.values = {part: label() for part in lineup(StreamChoices())}
        self._mode = label("", "resting")
        form = QFormLayout(horizontalSpacing=22, verticalSpacing=12)
        for part, value in self.values.items():
            form.addRow(label(term(part), "quiet", wraps=False), value)
        offers = row(button(tr("Change"), change), button(tr("Try the demo"), play_demo), None)
        title = label(tr("Ready when you are"), "title")
        words = column(title, self._mode, gap=6)
        self.setLayout(column(panel(column(None, words, form, offers, None, gap=24), margin=32)))

    def show_choices(self, choices: StreamChoices) -> None:
        self._mode.setText(mode_hints()[choices.mode])
        for part, text in lineup(choices).items():
            self.values[part].setText(text)
        restyle(self.values["chat"], "" if choices.chat or choices.more_chats else "warn")
