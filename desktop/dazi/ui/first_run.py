"""From nothing to live, in five short steps."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QButtonGroup, QProgressBar, QPushButton, QStackedWidget, QWidget

from dazi.chat.addresses import service_of
from dazi.ui.downloads import Downloads
from dazi.ui.jobs import Job
from dazi.ui.language import is_chinese, tr
from dazi.ui.live.avatar_view import AvatarView
from dazi.ui.preferences import accounts
from dazi.ui.preferences.form import Form
from dazi.ui.preferences.sections import languages
from dazi.ui.sound_check import LevelMeter, VoiceCheck
from dazi.ui.widgets import Note, button, column, label, panel, pick, picker, row, scrolling
from dazi.ui.wording import mode_hints, modes, term

if TYPE_CHECKING:
    from dazi.engine.preflight import Check
    from dazi.ui.window import Window

_STEP_THAT_MENDS = {"persona": 1, "chat": 2, "models": 3, "microphone": 4, "speaker": 4}


class FirstRun(QWidget):
    def __init__(self, window: "Window") -> None:
        super().__init__()
        self._window, self._saved = window, window.saved
        self.choices: dict[str, QPushButton] = {}
        self.note = Note()
        self._saved.failed.connect(self.note.fail)
        self._checking = Job(self, self.note.fail)
        self.back = button(tr("Back"), lambda: self.open_step(self.step - 1))
        self.next = button(tr("Next"), self._go_on, "primary")
        self.next.setMinimumWidth(130)
        self.later = button(tr("Skip the guide"), self._leave)
        self._title, self._hint = label("", "title"), label("", "resting")
        self._bar = QProgressBar(textVisible=False, maximum=5)
        self._bar.setAccessibleName(tr("Progress"))
        self.downloads = Downloads(self._saved)
        self.checks = {part: (Note(), self._mender(part)) for part in _STEP_THAT_MENDS}
        self._steps = [
            ("", "", self._welcome()),
            (
                tr("Pick a companion"),
                tr("You can edit it, or make your own, later."),
                self._companion(),
            ),
            (tr("Where do you stream?"), tr("Paste the address of your channel."), self._channel()),
            (tr("The models"), tr("They run on your own computer."), self.downloads),
            (tr("Check the sound"), tr("Say something, and the bar should move."), self._sound()),
            (
                tr("Ready to go?"),
                tr("Say the companion's name to be sure of an answer."),
                self._ready(),
            ),
        ]
        self._stack = QStackedWidget()
        for *_, content in self._steps:
            self._stack.addWidget(scrolling(panel(column((content, 1), None), "", 2)))
        buttons = row(self.later, None, self.back, self.next)
        card = panel(
            column(
                self._bar, self._title, self._hint, (self._stack, 1), self.note, buttons, gap=12
            ),
            margin=28,
        )
        card.setFixedWidth(800)
        card.setMaximumHeight(640)
        self.setLayout(row(None, column(None, (card, 50), None), None))
        self.open_step(0)

    def open_step(self, step: int) -> None:
        self.step = step
        title, hint, content = self._steps[step]
        self._title.setText(title)
        self._hint.setText(hint)
        self._bar.setValue(step)
        self._stack.setCurrentIndex(step)
        for widget in (self._bar, self._title, self._hint, self.back):
            widget.setHidden(not step)
        is_last = step == len(self._steps) - 1
        self.next.setText(tr("Go live") if is_last else tr("Next") if step else tr("Set up"))
        self.next.setEnabled(not is_last)
        self.next.setFocus()
        self.note.say("")
        if content.isAncestorOf(self.channel):
            self.channel.setFocus()
        elif is_last:
            self._checking.start(self._preflight, self._show_checks)

    def after_demo(self, failure: str) -> None:
        self.note.fail(failure)

    def _go_on(self) -> None:
        self._saved.set("stream.chat", self.channel.text().strip())
        if self.step == 0 and is_chinese() and not self._saved.now.stream.persona:
            self.choices["tangyuan"].click()
        if self.step < len(self._steps) - 1:
            self.open_step(self.step + 1)
        else:
            self._leave()
            self._window.go_live()

    def _leave(self) -> None:
        self._saved.set("window.is_set_up", True)
        self._window.leave_guide()

    def _welcome(self) -> QWidget:
        self.language = picker("Language / 语言", languages())
        self.language.setMinimumWidth(190)
        pick(self.language, self._saved.now.window.language)
        self.language.activated.connect(
            lambda: self._saved.set("window.language", self.language.currentData())
        )
        self.demo = button(tr("Try the demo"), self._window.play_demo, sign="live")
        words = [
            label(tr("Meet Dazi"), "title"),
            label(
                tr(
                    "It reads your chat, shows what to answer next, remembers your viewers and "
                    "talks with you on air."
                ),
                "resting",
            ),
        ]
        for one in words:
            one.setAlignment(Qt.AlignmentFlag.AlignCenter)
        offers = row(None, self.demo, self.language, None)
        return panel(column(None, row(None, AvatarView(250), None), *words, offers, gap=16), "", 20)

    def _companion(self) -> QWidget:
        personas = {
            "": ("Maple", tr("Cheerful and a little cheeky. Speaks English.")),
            "barnaby": ("Barnaby", tr("Dry and unhurried. Speaks English.")),
            "tangyuan": ("汤圆", tr("Warm and lively. Speaks Chinese.")),
        }
        ways = {mode: (title, mode_hints()[mode]) for mode, title in modes().items()}
        groups = [self._group("persona", personas), self._group("mode", ways)]
        return panel(
            column(groups[0], label(tr("What should it do?"), "section"), groups[1], gap=14), "", 0
        )

    def _group(self, key: str, options: dict[str, tuple[str, str]]) -> QWidget:
        group, tiles = QButtonGroup(self), []
        for value, (title, hint) in options.items():
            tile = button("", partial(self._saved.set, f"stream.{key}", value), "choice")
            tile.setAccessibleName(f"{title}. {hint}")
            tile.setCheckable(True)
            tile.setChecked(value == self._saved.get(f"stream.{key}"))
            tile.setMinimumHeight(112)
            tile.setLayout(words := column(label(title, "section"), label(hint), None, gap=4))
            words.setContentsMargins(14, 14, 14, 8)
            group.addButton(tile)
            self.choices[value] = tile
            tiles.append((tile, 1))
        return panel(row(*tiles, gap=10), "", 0)

    def _channel(self) -> QWidget:
        form = Form(self._saved)
        self.channel = form.text("stream.chat", tr("Your channel"), "twitch.tv/your_channel")
        self.channel.returnPressed.connect(self._go_on)
        guides: dict[str, list[Callable[[Form], None]]] = {
            "youtube": [accounts.youtube, accounts.bridge],
            "bilibili": [accounts.bilibili, accounts.bridge],
            "bridge": [accounts.bridge],
        }
        self.guides = {service: Form(self._saved) for service in guides}
        for service, parts in guides.items():
            for part in parts:
                part(self.guides[service])
        others = label(
            tr(
                "Twitch needs no account. YouTube and Bilibili need a key, and TikTok, Kick and "
                "the rest need a small add-on. Dazi shows you how once you have pasted the address."
            ),
            "small",
        )

        def offer(text: str) -> None:
            for service, guide in self.guides.items():
                guide.setHidden(service != service_of(text))
            others.setHidden(service_of(text) in self.guides)

        self.channel.textChanged.connect(offer)
        content = panel(column(form, others, *self.guides.values(), gap=16), "", 0)
        offer(self.channel.text())
        return content

    def _sound(self) -> QWidget:
        self.sound = form = Form(self._saved)
        form.device("stream.mic", tr("Microphone"), "input")
        form.add("", LevelMeter(self._saved))
        form.device("stream.speaker", tr("Speaker"), "output", tr("Headphones work best."))
        form.add("", VoiceCheck(self._saved))
        return form

    def _ready(self) -> QWidget:
        lines = (row((note, 1), mend) for note, mend in self.checks.values())
        return panel(column(*lines, gap=16), "", 0)

    def _mender(self, part: str) -> QPushButton:
        mend = button(tr("Mend this"), partial(self.open_step, _STEP_THAT_MENDS[part]))
        mend.setHidden(True)
        return mend

    def _preflight(self) -> "list[Check]":
        from dazi.engine.plan import plan_from
        from dazi.engine.preflight import preflight

        return preflight(plan_from(self._saved.now))

    def _show_checks(self, checks: "list[Check]") -> None:
        remedies = {
            "persona": tr("Pick another companion."),
            "chat": tr("Check the address, or add the key that it needs."),
            "models": tr("Download them first."),
            "microphone": tr("Plug it in, or choose another or None."),
            "speaker": tr("Plug it in, or choose another or None."),
        }
        for check in checks:
            note, mend = self.checks[check.part]
            mend.setHidden(not check.fault)
            if check.fault:
                note.fail(f"✕  {term(check.part)}: {check.fault}\n{remedies[check.part]}")
            else:
                note.say(f"✓  {term(check.part)}")
        self.next.setEnabled(not any(check.fault for check in checks))
