"""The stream as it happens: a listener to the engine's events."""

from collections.abc import Sequence
from operator import methodcaller
from typing import Any

from PySide6.QtWidgets import QApplication, QLineEdit, QStackedWidget, QWidget

from dazi import events
from dazi.recent import Recent
from dazi.ui.bridge import Bridge
from dazi.ui.language import tr
from dazi.ui.live.answer_next import AnswerNext
from dazi.ui.live.cards import Card, Cards
from dazi.ui.live.companion import Companion
from dazi.ui.live.lineup import Lineup
from dazi.ui.live.reply_dialog import ReplyDialog
from dazi.ui.rows import Row, RowList
from dazi.ui.widgets import column, label, panel, row
from dazi.ui.wording import term

_COMMANDS = {"answered": "mark_answered", "keep": "keep_suggestion"}
_LEFT_BY_ITSELF = ("expired", "dismissed")


def blocked_row(event: events.Blocked) -> Row:
    why = tr("It breaks: {0}").format(event.fact) if event.fact else ""
    return Row(tr("Blocked, not said: {0}").format(term(event.reason)), event.text, why, "bad")


class LivePage(QWidget):
    def __init__(self, bridge: Bridge, lineup: Lineup) -> None:
        super().__init__()
        self._bridge = bridge
        self._comments: Recent[str, str] = Recent(5000)
        self.cards, self.lineup = Cards(self), lineup
        self.dialog: ReplyDialog | None = None
        self.answer_next = AnswerNext(self.cards, 22)
        self.answer_next.chosen.connect(self.act)
        self.companion = Companion(104)
        self.connect_companion(self.companion)
        self.on_air = RowList(tr("On air"), tr("What you and the companion say appears here."), 15)
        self.chat = RowList(tr("Chat"), tr("No chat yet."), 14)
        self.typed = QLineEdit(maxLength=500)
        self.typed.setAccessibleName(tr("Type to the companion…"))
        self.typed.returnPressed.connect(self._tell)
        keys = tr("Enter answered · S say · E edit · R redraft · P pin · Del dismiss")
        self._hero = QStackedWidget()
        self._hero.addWidget(lineup)
        self._hero.addWidget(panel(column(self.answer_next, label(keys, "small")), "", 0))
        first = column(label(tr("Answer next"), "heading"), (self._hero, 1))
        second = column(
            label(tr("On air"), "heading"), self.companion, (self.on_air, 1), self.typed
        )
        third = column(label(tr("Chat"), "heading"), self.chat)
        self.setLayout(row((first, 11), (second, 9), (third, 6), gap=14))

    def connect_companion(self, companion: Companion) -> None:
        command = self._bridge.command
        companion.approved.connect(lambda seen, text: command(lambda c: c.approve(seen, text)))
        companion.rejected.connect(lambda: command(lambda c: c.skip()))

    def show_state(self, is_running: bool, obstacle: str) -> None:
        """`obstacle` says why the companion cannot answer just now."""
        self._hero.setCurrentIndex(int(is_running))
        self.typed.setEnabled(not obstacle)
        self.typed.setPlaceholderText(obstacle or tr("Type to the companion…"))
        if not is_running:
            self.cards.empty()
            self._close_dialog()

    def empty(self) -> None:
        self._comments.clear()
        for part in (self.cards, self.companion, self.on_air, self.chat):
            part.empty()

    def act(self, action: str, card: Card) -> None:
        key, command = card.rank.id, self._bridge.command
        if action == "edit":
            self._close_dialog()
            self.dialog = ReplyDialog(
                QApplication.activeWindow() or self.window(),  # It may be the compact view.
                card,
                say=lambda wording: command(lambda c: c.say(key, wording)),
                keep=lambda wording: command(lambda c: c.keep_suggestion(key, wording)),
            )
            self.dialog.finished.connect(self._forget_dialog)
            self.dialog.show()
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
                    note = "↳ " + tr("replying to {0}").format(event.to)
                    marks.setdefault(event.id, {"note": note})
                case events.Withdrawn() if event.reason in _LEFT_BY_ITSELF:
                    self.cards.close(event.id, "gone")
                case events.Hidden() | events.Withdrawn():
                    note = tr("hidden: {0}").format(term(event.reason))
                    marks[event.id] = {"text": "", "note": note, "colour": "bad"}
                    self._comments.pop(event.id, None)
                    self.cards.close(event.id, "removed")
                    if self.dialog and self.dialog.key == event.id:
                        self._close_dialog()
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
                return [blocked_row(event)]
            case events.Remembered():
                return [Row(tr("Remembered of {0}").format(event.author), event.fact)]
        return []

    def _close_dialog(self) -> None:
        if self.dialog:
            self.dialog.reject()

    def _forget_dialog(self) -> None:
        self.dialog = None

    def _tell(self) -> None:
        text = self.typed.text()
        self._bridge.command(lambda controls: controls.tell(text))
        self.typed.clear()
