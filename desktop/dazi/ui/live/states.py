"""The state of each source and device, as a line of coloured dots."""

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from dazi.events import Status
from dazi.ui.language import tr
from dazi.ui.theme import colour, sized, zoomed
from dazi.ui.widgets import tip
from dazi.ui.wording import term

STAGE_PARTS = ("overlay", "OBS", "VTube Studio", "VMC")
_MODELS = ("recogniser", "generator", "voice", "encoder", "gate")
_SHADES = {
    **dict.fromkeys(["connecting", "reconnecting", "loading", "waiting", "muted"], "warn"),
    **dict.fromkeys(["stopped", "lost;", "failed"], "bad"),
    **dict.fromkeys(["ended", "none"], "quiet"),
}


class States(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.states: dict[str, str] = {}
        self.setAccessibleName(tr("Sources and devices"))

    def show_status(self, status: Status) -> None:
        if status.part not in ("stream", "companion"):
            self.states[status.part] = status.state
            self._changed()

    def forget(self, stage: bool) -> None:
        """The stage's parts outlive a stream, and a stream's outlive a change to the stage."""
        self.states = {k: v for k, v in self.states.items() if (k in STAGE_PARTS) != stage}
        self._changed()

    def sizeHint(self) -> QSize:
        return QSize(1, zoomed(self, 20))

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        chips, font = self._chips() or [(tr("Not live"), "quiet")], sized(self, 12)
        left, metrics, height = 2, QFontMetrics(font), self.height()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(font)
            for place, (text, shade) in enumerate(chips):
                most = 3 * (self.width() - left) // (2 * (len(chips) - place) + 1) - 30
                text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, most)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(colour(shade))
                painter.drawEllipse(left, height // 2 - 4, 8, 8)
                painter.setPen(colour("quiet" if shade == "good" else shade))
                painter.drawText(
                    QRect(left + 14, 0, most, height), Qt.AlignmentFlag.AlignVCenter, text
                )
                left += metrics.horizontalAdvance(text) + 34

    def _chips(self) -> list[tuple[str, str]]:
        """The models share one."""
        states = {part: state for part, state in self.states.items() if part not in _MODELS}
        if models := [state for part, state in self.states.items() if part in _MODELS]:
            places = " + ".join(sorted({state.split()[-1] for state in models}))
            unready = (one for one in models if one.startswith(("loading", "failed")))
            states["models"] = next(unready, places)
        return [
            (f"{term(part)}: {term(state)}", _SHADES.get(state.partition(" ")[0], "good"))
            for part, state in states.items()
        ]

    def _changed(self) -> None:
        whole = "\n".join(f"{term(part)}: {term(state)}" for part, state in self.states.items())
        self.setToolTip(tip(whole))
        self.setAccessibleDescription(whole)
        self.update()
