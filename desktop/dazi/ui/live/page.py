"""The stream as it happens: a listener to the engine's events."""

from collections.abc import Sequence
from operator import methodcaller
from typing import Any

from PySide6.QtWidgets import QLineEdit, QWidget

from dazi import events
from dazi.recent import Recent
from dazi.ui.bridge import Bridge
from dazi.ui.language import tr
from dazi.ui.live.answer_next import AnswerNext
from dazi.ui.live.cards import Card, Cards
from dazi.ui.live.companion import Companion
from dazi.ui.live.reply_dialog import ReplyDialog
from dazi.ui.rows import Row, RowList
from dazi.ui.widgets import column, label, row
from dazi.ui.wording import term

_COMMANDS = {"answered": "mark_answered", "keep": "keep_suggestion"}
_LEFT_BY_ITSELF = ("expired", "dismissed")


class LivePage(QWidget):
    def __init__(self, bridge: Bridge, text_size: int) -> None:
        super().__init__()
        self._bridge = bridge
        self._comments: Recent[str, str] = Recent(5000)
        self.cards = Cards()
        self.answer_next = AnswerNext(self.cards, text_size)
        self.answer_next.chosen.connect(self.act)
        self.companion = Companion(104)
        self.connect_companion(self.companion)
        self.on_air = RowList(tr("On air"), tr("What you and the companion say appears here."), 15)
        self.chat = RowList(tr("Chat"), tr("No chat yet."), 14)
        self.typed = QLineEdit(placeholderText=tr("Type to the companion…"), maxLength=500)
        self.typed.setAccessibleName(tr("Type to the companion…"))
        self.typed.returnPressed.connect(self._tell)
        keys = tr("Enter answered · S say · E edit · R redraft · P pin · Del dismiss")
        first = column(label(tr("Answer next"), "heading"), self.answer_next, label(keys, "small"))
        second = column(
            label(tr("On air"), "heading"), self.companion, (self.on_air, 1), self.typed
        )
        third = column(label(tr("Chat"), "heading"), self.chat)
        self.setLayout(row((first, 11), (second, 9), (third, 6), gap=14))

    def connect_companion(self, companion: Companion) -> None:
        command = self._bridge.command
        companion.approved.connect(lambda seen, text: command(lambda c: c.approve(seen, text)))
        companion.rejected.connect(lambda: command(lambda c: c.skip()))

    def empty(self) -> None:
        self._comments.clear()
        for part in (self.cards, self.companion, self.on_air, self.chat):
            part.empty()

    def act(self, action: str, card: Card) -> None:
        key, command = card.rank.id, self._bridge.command
        if action == "edit":
            ReplyDialog(
                self.window(),
                card,
                say=lambda wording: command(lambda c: c.say(key, wording)),
                keep=lambda wording: command(lambda c: c.keep_suggestion(key, wording)),
            ).open()
        else:
            command(methodcaller(_COMMANDS.get(action, action), key))

    def show_events(self, batch: Sequence[events.Event]) -> None:
        chat: list[Row] = []
        marks: dict[str, dict[str, Any]] = {}
        viewer = tr("viewer")
        for event in batch:
            match event:
                case events.Commented():
                    self._comments[event.id] = event.text
                    shade, kind = ("warn", term(event.kind)) if event.kind else ("accent", "")
                    chat.append(Row(event.author or viewer, event.text, kind, shade, event.id))
                case events.Threaded():
                    marks[event.id] = {"note": "↳ " + tr("replying to {0}").format(event.to)}
                case events.Withdrawn() if event.reason in _LEFT_BY_ITSELF:
                    self.cards.close(event.id, "gone")
                case events.Hidden() | events.Withdrawn():
                    note = tr("hidden: {0}").format(term(event.reason))
                    marks[event.id] = {"text": "", "note": note, "colour": "bad"}
                    self._comments.pop(event.id, None)
                    self.cards.close(event.id, "removed")
                case events.Answered():
                    by = tr("you answered") if event.by == "streamer" else tr("companion answered")
                    marks[event.id] = {"note": f"✓ {by}", "colour": "good"}
                    self.cards.close(event.id, "answered")
                case events.Ranked():
                    self.cards.rank(event.top)
                case events.Suggested():
                    self.cards.suggest(event.id, event.text)
                case _:
                    self.companion.show_event(event)
                    self.on_air.extend(self._on_air(event))
        self.chat.extend(chat)
        self.chat.change(marks)
        self.companion.avatar.refresh()

    def _on_air(self, event: events.Event) -> list[Row]:
        match event:
            case events.Heard():
                return [Row(tr("You"), event.text, colour="streamer")]
            case events.Said():
                title = tr("Companion, interrupted") if event.interrupted else tr("Companion")
                asked = self._comments.get(event.to or "", "")
                return [Row(title, event.text, asked and tr("to: {0}").format(asked), "good")]
            case events.Blocked():
                title = tr("Blocked, not said: {0}").format(term(event.reason))
                why = tr("It breaks: {0}").format(event.fact) if event.fact else ""
                return [Row(title, event.text, why, "bad")]
            case events.Remembered():
                return [Row(tr("Remembered of {0}").format(event.author), event.fact)]
        return []

    def _tell(self) -> None:
        text = self.typed.text()
        self._bridge.command(lambda controls: controls.tell(text))
        self.typed.clear()
