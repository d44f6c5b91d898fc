"""The stream as it happens: a listener to the engine's events."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QLabel, QVBoxLayout, QWidget

from dazi import events
from dazi.recent import Recent
from dazi.ui.rows import Row, RowList
from dazi_models.text import join


def plain_label(name: str, text: str = "") -> QLabel:
    label = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=True)
    label.setObjectName(name)
    return label


class LiveView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.answer_next = RowList(
            "Answer next", "Comments worth an answer appear here.", 20, False
        )
        self.on_air = RowList("On air", "What you and the companion say appears here.", 15, True)
        self.chat = RowList("Chat", "No chat yet.", 13, True)
        self.caption = plain_label("caption")
        self.problem = plain_label("problem")
        self.status = plain_label("status")
        self._comments: Recent[str, str] = Recent(5000)
        self._suggestions: Recent[str, str] = Recent(100)
        self._states: dict[str, str] = {}
        self._top: Sequence[events.Rank] = ()

        columns = QHBoxLayout()
        for view, share in ((self.answer_next, 5), (self.on_air, 4), (self.chat, 3)):
            column = QVBoxLayout()
            column.addWidget(plain_label("heading", view.accessibleName().upper()))
            column.addWidget(view)
            columns.addLayout(column, share)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.problem)
        layout.addLayout(columns, 1)
        layout.addWidget(self.caption)
        layout.addWidget(self.status)
        self.clear()

    def clear(self) -> None:
        for view in (self.answer_next, self.on_air, self.chat):
            view.rows.reset()
        for kept in (self._comments, self._suggestions, self._states):
            kept.clear()
        self._top = ()
        self.status.setText("Not live")
        self.problem.clear()
        self.problem.hide()

    def show_problem(self, message: str) -> None:
        shown = [line for line in self.problem.text().splitlines() if line != message]
        self.problem.setText("\n".join([*shown[-2:], message]))
        self.problem.show()

    def show_events(self, batch: Sequence[events.Event]) -> None:
        chat: list[Row] = []
        marks: dict[str, dict[str, Any]] = {}
        for event in batch:
            match event:
                case events.Commented():
                    self._comments[event.id] = event.text
                    if event.text.strip():
                        chat.append(Row(event.author or "viewer", event.text, key=event.id))
                case events.Hidden() | events.Withdrawn() if event.reason not in (
                    "expired",
                    "dismissed",
                ):
                    marks[event.id] = {
                        "text": "",
                        "note": f"hidden: {event.reason}",
                        "colour": "bad",
                    }
                case events.Answered():
                    marks[event.id] = {"note": f"answered by the {event.by}", "colour": "good"}
                case _:
                    self._show(event)
        self.chat.rows.extend(chat)
        self.chat.rows.change(marks)

    def _show(self, event: events.Event) -> None:
        match event:
            case events.Ranked():
                self._top = event.top
                self._show_top()
            case events.Suggested():
                self._suggestions[event.id] = event.text
                self._show_top()
            case events.Heard():
                self.on_air.rows.extend([Row("You", event.text, colour="streamer")])
            case events.Caption():
                self.caption.setText(event.text and join([self.caption.text(), event.text]))
            case events.Said():
                self.caption.clear()
                title = "Companion, interrupted" if event.interrupted else "Companion"
                asked = self._comments.get(event.to or "", "")
                self.on_air.rows.extend([Row(title, event.text, asked and f"to: {asked}", "good")])
            case events.Blocked():
                why = f"breaks: {event.fact}" if event.fact else ""
                self.on_air.rows.extend([Row(f"Blocked: {event.reason}", event.text, why, "bad")])
            case events.Remembered():
                self.on_air.rows.extend([Row(f"Remembered of {event.author}", event.fact)])
            case events.Status():
                self._states[event.part] = event.state
                self.status.setText("   ·   ".join(f"{k}: {v}" for k, v in self._states.items()))
            case events.Problem():
                self.show_problem(event.message)

    def _show_top(self) -> None:
        rows = []
        for rank in self._top:
            suggestion = self._suggestions.get(rank.id, "")
            title = f"{rank.author or 'viewer'}  ·  {rank.reason}"
            notes = [f"They told you: {fact}" for fact in rank.known[-1:]]
            notes += [f"You could say: {suggestion}"] * bool(suggestion)
            rows.append(Row(title, rank.text, "\n".join(notes), key=rank.id))
        chosen = self.answer_next.current_key()
        self.answer_next.rows.reset(rows)
        self.answer_next.choose(chosen)
