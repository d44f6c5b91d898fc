"""The companion: its face, what it is saying, and a reply that waits for approval."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from dazi import events
from dazi.ui.language import tr
from dazi.ui.live.avatar_view import AvatarView
from dazi.ui.widgets import Wording, button, column, label, panel, restyle, row
from dazi_models.text import join

_LONGEST_CAPTION = 130


class Companion(QWidget):
    approved = Signal(str, str)
    """What was proposed, and the wording in the box."""
    rejected = Signal()

    def __init__(self, side: int) -> None:
        super().__init__()
        self.avatar = AvatarView(side)
        self.caption = label("", "caption")
        self.caption.setAccessibleName(tr("What the companion is saying"))
        self.caption.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.delay = label("", "small", wraps=False)
        self.asked = label("", "small")
        self.wording = Wording(tr("The reply that waits for approval"))
        self.wording.entered.connect(self._approve)
        self.approve = button(tr("Say it"), self._approve, "primary")
        self.reject = button(tr("Drop it"), self.rejected.emit)
        answers = row(None, self.reject, self.approve)
        self.proposal = panel(column(self.asked, self.wording, answers, gap=6), "attention", 10)
        self._proposed = self._saying = ""
        self._resting = tr("Not live")
        words = column(
            row(label(tr("Companion"), "heading", False), None, self.delay),
            (self.caption, 1),
            gap=2,
        )
        self.setLayout(
            column(panel(row(self.avatar, (words, 1), gap=12), margin=10), self.proposal)
        )
        self.empty()

    def empty(self) -> None:
        self.proposal.hide()
        self.delay.clear()
        self._show_caption("")

    def rest(self, state: str) -> None:
        """What stands in the caption's place while nothing is said."""
        self._resting = state
        self._show_caption(self._saying)

    def show_event(self, event: events.Event) -> None:
        self.avatar.feel(event)
        match event:
            case events.Caption():
                self._show_caption(event.text and join([self._saying, event.text]))
            case events.Said():
                self._show_caption("")
                self.delay.setText(tr("last reply in {0:.1f} s").format(event.delay))
            case events.Proposed():
                self._proposed = event.text
                self.wording.setPlainText(event.text)
                asked = event.asked[:_LONGEST_CAPTION] or tr("a new topic")
                self.asked.setText(tr("Waiting for you. In reply to: {0}").format(asked))
                self.proposal.setVisible(bool(event.text))

    def _approve(self) -> None:
        if wording := self.wording.text():
            is_same = wording == " ".join(self._proposed.split())
            self.approved.emit(self._proposed, self._proposed if is_same else wording)

    def _show_caption(self, text: str) -> None:
        self._saying = text
        shown = text if len(text) <= _LONGEST_CAPTION else "…" + text[-_LONGEST_CAPTION:]
        self.caption.setText(shown or self._resting)
        restyle(self.caption, "caption" if text else "resting")
