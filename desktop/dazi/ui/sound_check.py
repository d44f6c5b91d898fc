"""See that the microphone hears, and hear the voice."""

import asyncio
import math
from functools import partial
from pathlib import Path

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QProgressBar, QWidget

from dazi.clock import Clock
from dazi.persona import Persona, read_persona
from dazi.settings import Settings
from dazi.ui.jobs import Job
from dazi.ui.language import tr
from dazi.ui.saved import Saved
from dazi.ui.widgets import Note, button, column, row
from dazi_assets import DEFAULT_PERSONA

_GREETINGS = {"en": "Hello, I'm {0}. This is how I sound.", "zh": "你好，我是{0}。这就是我的声音。"}
_QUIETEST = 60  # decibels below full scale


def greet(persona: Persona, settings: Settings) -> None:
    from dazi.engine.rehearsal import Rehearsal

    Rehearsal().say(persona, settings, _GREETINGS[persona.language].format(persona.name))


class LevelMeter(QWidget):
    """The microphone is open only while this can be seen."""

    def __init__(self, saved: Saved) -> None:
        super().__init__()
        self._saved = saved
        self.bar = QProgressBar(textVisible=False, maximum=_QUIETEST)
        self.bar.setProperty("role", "meter")
        self.bar.setAccessibleName(tr("Microphone level"))
        self.note = Note()
        self._job = Job(self, self.note.fail)
        saved.changed.connect(self._changed)
        self.setLayout(column(self.bar, self.note))

    def showEvent(self, event: QShowEvent) -> None:
        self._changed("stream.mic")

    def hideEvent(self, event: QHideEvent) -> None:
        self._job.cancel()

    def _changed(self, key: str) -> None:
        if key == "stream.mic" and self.isVisible():
            self._job.cancel()
            self.note.say("")
            self.bar.setValue(0)
            if (choice := self._saved.now.stream.mic) != "none":
                self._job.start(lambda: asyncio.run(self._listen(choice)))

    async def _listen(self, choice: str) -> None:
        from dazi.hearing.microphone import DeviceMicrophone
        from dazi.samples import loudness

        shown = 0.0
        async for _, block in DeviceMicrophone(choice).read(Clock()):
            shown = max(0, shown - 2, _QUIETEST + 20 * math.log10(loudness(block) + 1e-9))
            self._job.report(partial(self.bar.setValue, int(shown)))


class VoiceCheck(QWidget):
    def __init__(self, saved: Saved) -> None:
        super().__init__()
        self._saved = saved
        self.note = Note()
        self._job = Job(self, self.note.fail)
        self.hear = button(tr("Hear the voice"), self._hear, sign="say")
        self.setLayout(column(row(self.hear, None), self.note))

    def _hear(self) -> None:
        settings = self._saved.now
        file = Path(settings.stream.persona or DEFAULT_PERSONA)
        self.note.say(tr("One moment…"), "small")
        self._job.start(lambda: greet(read_persona(file), settings), lambda _: self.note.say(""))
