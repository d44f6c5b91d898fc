"""From nothing to live, in five short steps."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QButtonGroup, QPushButton, QStackedWidget, QWidget

from dazi.chat.addresses import service_of
from dazi.ui.downloads import Downloads
from dazi.ui.jobs import Job
from dazi.ui.language import is_chinese, tr
from dazi.ui.live.avatar_view import AvatarView
from dazi.ui.messages import told
from dazi.ui.plans import saved_plan
from dazi.ui.preferences import accounts
from dazi.ui.preferences.form import Form
from dazi.ui.preferences.sections import languages
from dazi.ui.sound_check import LevelMeter, VoiceCheck
from dazi.ui.widgets import (
    Note,
    button,
    column,
    finish_typing,
    label,
    panel,
    pick,
    picker,
    restyle,
    row,
    scrolling,
)
from dazi.ui.wording import lineup, mode_hints, modes, term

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
        names = (tr("Companion"), tr("Chat"), tr("Models"), tr("Sound"), tr("Go live"))
        self._trail = [label(f"{number}   {name}") for number, name in enumerate(names, 1)]
        trail = column(AvatarView(150), *self._trail, None, gap=14)
        self._side = panel(trail, "side", 0)
        self.downloads = Downloads(self._saved)
        self.downloads.finished.connect(lambda: self.open_step(self.step))  # It checks anew.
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
            self._stack.addWidget(scrolling(panel(column(content, None), "", 2)))
        buttons = row(self.later, None, self.back, self.next)
        main = column(self._title, self._hint, (self._stack, 1), self.note, gap=10)
        card = panel(column((row(self._side, (main, 1)), 1), buttons, gap=12), "guide", 28)
        self.setLayout(row(None, (column(None, (card, 999), None), 999), None))
        self.open_step(0)

    def open_step(self, step: int) -> None:
        self.step = step
        title, hint, content = self._steps[step]
        self._title.setText(title)
        self._hint.setText(hint)
        for number, name in enumerate(self._trail, 1):
            restyle(name, "good" if number < step else "here" if number == step else "quiet")
        stream = self._saved.now.stream
        for value in {stream.persona, stream.mode} & self.choices.keys():
            self.choices[value].setChecked(True)
        self._stack.setCurrentIndex(step)
        for widget in (self._side, self._title, self._hint, self.back):
            widget.setHidden(not step)
        is_last = step == len(self._steps) - 1
        self.next.setText(tr("Go live") if is_last else tr("Next") if step else tr("Set up"))
        self.next.setEnabled(not is_last)
        self.next.setFocus()
        self.note.say("")
        if content.isAncestorOf(self.channel):
            self.channel.setFocus()
        elif is_last:
            self.note.say(tr("One moment…"), "small")
            self._checking.start(self._preflight, self._show_checks)

    def _go_on(self) -> None:
        finish_typing()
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
        return panel(column(None, row(None, AvatarView(230), None), *words, offers, gap=16), "", 8)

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
            tile.setLayout(words := column(label(title, "section"), label(hint), None, gap=4))
            words.setContentsMargins(14, 14, 14, 8)
            group.addButton(tile)
            self.choices[value] = tile
            tiles.append((tile, 1))
        return panel(row(*tiles, gap=10), "", 0)

    def _channel(self) -> QWidget:
        form = Form(self._saved)
        self.channel = form.text("stream.chat", tr("Your channel"), tr("twitch.tv/your_channel"))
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
        services = {
            "Twitch": tr("Needs no account and no key."),
            "YouTube": tr("Needs a free key. Paste your address, and Dazi shows you how."),
            tr("Bilibili"): tr("Needs Open Live keys. Paste your address, and Dazi shows you how."),
            tr("TikTok, Kick and others"): tr("Need a small, free add-on in your browser."),
        }
        tiles = (
            panel(row((label(name), 1), (label(need, "quiet"), 2)), "tile", 11)
            for name, need in services.items()
        )
        others = panel(column(*tiles, gap=6), "", 0)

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
        form.percentage("voice.volume", tr("Volume"), 0, 100)
        form.switch("stream.push_to_talk", tr("Listen only while the talk key is held"))
        return form

    def _ready(self) -> QWidget:
        lines = (panel(row((note, 1), mend), "tile", 11) for note, mend in self.checks.values())
        return panel(column(*lines, gap=6), "", 0)

    def _mender(self, part: str) -> QPushButton:
        mend = button(tr("Mend this"), partial(self.open_step, _STEP_THAT_MENDS[part]))
        mend.setHidden(True)
        return mend

    def _preflight(self) -> "list[Check]":
        from dazi.engine.preflight import preflight

        return preflight(saved_plan(self._saved.now))

    def _show_checks(self, checks: "list[Check]") -> None:
        remedies = {
            "persona": tr("Pick another companion."),
            "chat": tr("Check the address, or add the key that it needs."),
            "models": tr("Download them first."),
            "microphone": tr("Plug it in, or choose another or None."),
            "speaker": tr("Plug it in, or choose another or None."),
        }
        stream = self._saved.now.stream
        chosen = lineup(stream) | {"models": tr("ready")}
        self.note.say("")
        for check in checks:
            note, mend = self.checks[check.part]
            mend.setHidden(not check.fault)
            if check.fault:
                note.say(
                    f"✕  {term(check.part)}: {told(check.fault)}\n{remedies[check.part]}", "bad"
                )
            elif check.part == "chat" and not (stream.chat or stream.more_chats):
                mend.setHidden(False)
                note.say(f"!  {term(check.part)}: {chosen[check.part]}", "warn")
            else:
                note.say(f"✓  {term(check.part)}: {chosen[check.part]}")
        self.next.setEnabled(not any(check.fault for check in checks))
