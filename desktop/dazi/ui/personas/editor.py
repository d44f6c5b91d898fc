"""A persona's fields. What has no field here, such as its lore, is carried over untouched."""

from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFormLayout, QLineEdit, QPlainTextEdit, QTabWidget, QWidget

from dazi.errors import DaziError
from dazi.files import checked
from dazi.persona import Persona
from dazi.ui.language import tr
from dazi.ui.preferences.form import Lines
from dazi.ui.tables import Pairs
from dazi.ui.widgets import button, column, label, panel, pick, picker, row


class Editor(QTabWidget):
    changed = Signal()
    voice_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._base = Persona(name="?")
        self.name = QLineEdit()
        self.aliases = QLineEdit(placeholderText=tr("Other spellings, with commas between"))
        self.language = picker(tr("Language"), {"en": "English", "zh": "中文"})
        self.manner = QPlainTextEdit(tabChangesFocus=True)
        self.manner.setPlaceholderText(tr("How it talks, in a sentence or two"))
        self.manner.setProperty("role", "lines")
        self.voice = QLineEdit(placeholderText=tr("The usual one, or a Piper voice's name"))
        self.facts = Lines(tabChangesFocus=True, placeholderText=tr("I have a cat named Mochi."))
        self.facts.setAccessibleName(tr("Facts"))
        columns = {tr("About"): 170, tr("Value"): 0}
        self.profile = Pairs(tr("Profile"), columns, tr("For example: age, 24"))
        columns = {tr("Comment"): 230, tr("Reply"): 0}
        hint = tr("An example is said as written when a comment asks the same thing.")
        self.examples = Pairs(tr("Examples"), columns, hint)

        form = QFormLayout(verticalSpacing=8)
        hear = button(tr("Hear the voice"), self.voice_wanted.emit, sign="say")
        for title, field, *more in (
            (tr("Name"), self.name, self.language),
            (tr("Also called"), self.aliases),
            (tr("Style"), self.manner),
            (tr("Voice"), self.voice, hear),
        ):
            field.setAccessibleName(title)
            form.addRow(title, row((field, 1), *more))
        hint = tr("One on each line, as they would say it. Replies are checked against these.")
        tabs: dict[str, QWidget] = {
            tr("Profile"): panel(column(form, (self.profile, 1), gap=12), "", 0),
            tr("Facts"): panel(column(label(hint, "small"), self.facts), "", 0),
            tr("Examples"): self.examples,
        }
        for title, tab in tabs.items():
            self.addTab(tab, title)
        self.setAccessibleName(tr("Persona"))
        self.tabBar().setAccessibleName(tr("Persona"))
        self.tabBar().setUsesScrollButtons(False)
        for text in (self.name, self.aliases, self.manner, self.voice, self.facts):
            text.textChanged.connect(self.changed)
        self.language.activated.connect(self.changed)
        for pairs in (self.profile, self.examples):
            pairs.table.items.itemChanged.connect(self.changed)
            pairs.table.items.rowsRemoved.connect(self.changed)

    def show_persona(self, persona: Persona) -> None:
        self._base = persona
        self.name.setText(persona.name)
        self.aliases.setText(", ".join(persona.aliases))
        pick(self.language, persona.language)
        self.manner.setPlainText(persona.style)
        self.voice.setText(persona.voice)
        self.facts.setPlainText("\n".join(persona.facts))
        self.profile.table.fill((key, _shown(value)) for key, value in persona.profile.items())
        self.examples.table.fill((one.comment, one.reply) for one in persona.examples)

    def persona(self) -> Persona:
        """A value that was not touched keeps its type, be it a number, a list or a table."""
        base, typed = self._base, self.aliases.text()
        if not self.name.text().strip():
            raise DaziError(tr("Give the persona a name."))
        if not all(map(all, [*self.profile.pairs(), *self.examples.pairs()])):
            raise DaziError(tr("A row of the profile or the examples is only half filled."))
        if len(dict(self.profile.pairs())) < len(self.profile.pairs()):
            raise DaziError(tr("Two rows of the profile are about the same thing."))
        aliases = [name for name in typed.replace("，", ",").split(",") if name.strip()]
        values = {
            "name": self.name.text(),
            "aliases": base.aliases if typed == ", ".join(base.aliases) else aliases,
            "language": self.language.currentData(),
            "style": self.manner.toPlainText(),
            "voice": self.voice.text().strip(),
            "facts": self.facts.lines(),
            "profile": {
                key: base.profile[key] if _shown(base.profile.get(key, "")) == text else text
                for key, text in self.profile.pairs()
            },
            "examples": [
                {"comment": asked, "reply": said} for asked, said in self.examples.pairs()
            ],
        }
        return checked(base.model_dump() | values, Persona, self.name.text())


def _shown(value: Any) -> str:
    if isinstance(value, dict):
        return "; ".join(f"{key}: {_shown(inner)}" for key, inner in value.items())
    return ", ".join(map(_shown, value)) if isinstance(value, list) else str(value).strip()
