"""After the stream: how chat went, what was answered and missed, and who came."""

import math
import statistics
from typing import TYPE_CHECKING

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QStackedLayout, QWidget

from dazi.recap import SLOT, Recap
from dazi.ui.language import tr
from dazi.ui.live.avatar_view import AvatarView
from dazi.ui.rows import Row, RowList
from dazi.ui.theme import colour, sized, zoomed
from dazi.ui.widgets import button, column, label, panel, row
from dazi.ui.wording import terms_in

if TYPE_CHECKING:
    from dazi.ui.window import Window

_MOST_BARS = 90


def _clock(seconds: float) -> str:
    minutes, rest = divmod(int(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{rest:02}".removeprefix("0:")


class Timeline(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.recap = Recap()
        self.setMinimumHeight(130)
        self.setAccessibleName(tr("Chat activity and replies over time"))

    def paintEvent(self, event: QPaintEvent) -> None:
        slots = int(self.recap.seconds / SLOT) + 1
        step = math.ceil(slots / _MOST_BARS)
        bars = [0] * math.ceil(slots / step)
        for slot, count in self.recap.activity.items():
            bars[slot // step] += count
        length, floor = len(bars) * step * SLOT, self.height() - zoomed(self, 36)
        width, highest = self.width() / len(bars), max(1, *bars)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colour("brand"))
            for place, count in enumerate(bars):
                height = max(2, (floor - zoomed(self, 20)) * count / highest)
                painter.drawRoundedRect(
                    QRectF(place * width, floor - height, width - 2, height), 2, 2
                )
            painter.setBrush(colour("good"))
            for start, _ in self.recap.replies:
                painter.drawEllipse(QPointF(start / length * self.width(), floor + 9), 3, 3)
            painter.setPen(colour("quiet"))
            painter.setFont(sized(self, 12))
            peak = tr("peak: {0:.0f} comments a minute").format(60 * highest / step / SLOT)
            side = Qt.AlignmentFlag
            for place_at, text in (
                (side.AlignTop | side.AlignRight, peak),
                (side.AlignBottom | side.AlignLeft, _clock(0)),
                (side.AlignBottom | side.AlignHCenter, _clock(length / 2)),
                (side.AlignBottom | side.AlignRight, _clock(length)),
            ):
                painter.drawText(self.rect(), place_at, text)


class RecapPage(QWidget):
    def __init__(self, window: "Window") -> None:
        super().__init__()
        self._window = window
        titles = {
            "length": tr("On air for"),
            "comments": tr("Comments"),
            "answered": tr("Answered"),
            "missed": tr("Missed"),
            "viewers": tr("New / returning"),
            "delay": tr("Reply delay, typical / slow"),
        }
        self.figures = {name: label("", "figure", wraps=False) for name in titles}
        tiles = [
            (panel(column(label(title, "small", False), self.figures[name], gap=0), margin=12), 1)
            for name, title in titles.items()
        ]
        self.timeline = Timeline()
        self.missed = RowList(tr("Missed"), tr("Nothing was missed."), 14)
        self.answered = RowList(tr("Answered"), tr("Nothing was answered."), 14)
        self.viewers = RowList(tr("Viewers"), tr("New and returning viewers appear here."), 14)
        lists = [
            (column(label(one.accessibleName(), "heading"), one), 1)
            for one in (self.missed, self.answered, self.viewers)
        ]
        legend = label(tr("Bars: chat activity. Dots: the companion's replies."), "small")
        chart = panel(column(legend, (self.timeline, 1), gap=0))
        nothing = label(tr("After a stream, this page shows how it went."), "resting", False)
        demo = button(tr("Try the demo"), window.play_demo, "primary")
        self._views = QStackedLayout(self)
        for layout in (
            column(
                None,
                row(None, AvatarView(200), None),
                row(None, nothing, None),
                row(None, demo, None),
                None,
                gap=14,
            ),
            column(row(*tiles, gap=10), (chart, 2), (row(*lists, gap=14), 3), gap=12),
        ):
            self._views.addWidget(panel(layout, "", 0))
        window.bridge.ended.connect(self.refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def refresh(self, *_: object) -> None:
        self.timeline.recap = recap = self._window.recap
        self._views.setCurrentIndex(int(recap.has_news))
        self.timeline.update()
        delays = sorted(delay for _, delay in recap.replies)
        slow = delays[int(0.9 * len(delays))] if delays else 0
        for name, figure in {
            "length": _clock(recap.seconds),
            "comments": f"{recap.activity.total():,}",
            "answered": f"{recap.counts['answered']:,}",
            "missed": f"{len(recap.missed):,}",
            "viewers": f"{recap.counts['new']:,} / {recap.counts['returning']:,}",
            "delay": f"{statistics.median(delays):.1f} / {slow:.1f} s" if delays else "–",
        }.items():
            self.figures[name].setText(figure)
        by = {"streamer": tr("you answered"), "companion": tr("companion answered")}
        missed = sorted(recap.missed.values(), key=lambda rank: -rank.count)
        self.missed.fill([Row(r.author, r.text, terms_in(r.reason), "warn") for r in missed])
        self.answered.fill(
            [Row(r.author, r.text, by[who], "good") for r, who in recap.answered.values()]
        )
        standing = {True: (tr("back again"), "streamer"), False: (tr("first time here"), "accent")}
        self.viewers.fill(
            [
                Row(met.author, "", *standing[met.is_returning])
                for met in sorted(recap.viewers, key=lambda met: not met.is_returning)
            ]
        )
