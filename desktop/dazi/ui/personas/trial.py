"""Try the persona that is being edited, and see which of its facts clash."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from dazi.errors import DaziError
from dazi.events import Blocked
from dazi.persona import Persona
from dazi.ui.jobs import Job
from dazi.ui.language import tr
from dazi.ui.live.page import blocked_row
from dazi.ui.rows import Row, RowList
from dazi.ui.saved import Saved
from dazi.ui.sound_check import greet
from dazi.ui.widgets import Note, button, column, label, row

if TYPE_CHECKING:
    from dazi.engine.rehearsal import Rehearsal


class Trial(QWidget):
    def __init__(
        self, saved: Saved, persona: Callable[[], Persona], is_live: Callable[[], bool]
    ) -> None:
        super().__init__()
        self._saved, self._persona, self._is_live = saved, persona, is_live
        self._rehearsal: Rehearsal | None = None
        self.note = Note()
        self._job = Job(self, self.note.fail)
        hint = tr("Ask it something below. Nothing here is remembered.")
        self.talk = RowList(tr("Try it"), hint, 15)
        self.question = QLineEdit(placeholderText=tr("Type to the companion…"), maxLength=500)
        self.question.setAccessibleName(tr("Try it"))
        self.question.returnPressed.connect(self._ask)
        self.check = button(tr("Check the facts"), self.find_clashes)
        header = row(label(tr("Try it"), "heading"), None, self.check)
        self.setLayout(column(header, (self.talk, 1), self.note, self.question))

    def hear_voice(self) -> None:
        self._start(lambda _, persona: greet(persona, self._saved.now), lambda _: None)

    def find_clashes(self) -> None:
        def show(clashes: list[tuple[str, str]]) -> None:
            title = tr("These two seem to contradict each other")
            self.talk.fill([Row(title, "\n".join(pair), colour="bad") for pair in clashes])
            self.note.say("" if clashes else tr("No contradictions were found."))

        self._start(lambda trial, persona: trial.clashes(persona, self._saved.now), show)

    def hideEvent(self, event: QHideEvent) -> None:
        """Its models take a gigabyte."""
        self._rehearsal = None

    def _ask(self) -> None:
        def show(outcome: tuple[str, list[Blocked]]) -> None:
            reply, blocked = outcome
            self.talk.extend([*map(blocked_row, blocked)])
            self.talk.extend([Row(tr("Companion"), reply or tr("(stays silent)"), colour="good")])

        if text := self.question.text().strip():
            self.question.clear()
            self.talk.extend([Row(tr("You"), text, colour="streamer")])
            self._start(lambda trial, persona: trial.reply(persona, self._saved.now, text), show)

    def _start(
        self, work: "Callable[[Rehearsal, Persona], Any]", show: Callable[[Any], None]
    ) -> None:
        def done(result: Any) -> None:
            self.note.say("")
            show(result)

        if self._is_live():
            self.note.say(tr("Trying and checking wait until the stream is over."), "warn")
            return
        try:
            self._job.start(partial(self._rehearse, work, self._persona()), done)
        except DaziError as error:
            self.note.fail(str(error))
        else:
            self.note.say(tr("One moment…"), "small")

    def _rehearse(self, work: "Callable[[Rehearsal, Persona], Any]", persona: Persona) -> Any:
        from dazi.engine.rehearsal import Rehearsal

        self._rehearsal = rehearsal = self._rehearsal or Rehearsal()
        return work(rehearsal, persona)
