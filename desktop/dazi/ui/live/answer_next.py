"""The answer-next list: large cards, each with its buttons and their keys."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import QEvent, QPoint, QRect, QSize, Qt, Signal
from PySide6.QtGui import QFont, QFontMetrics, QHelpEvent, QKeySequence, QMouseEvent, QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem, QToolTip

from dazi.ui.icons import icon
from dazi.ui.language import tr
from dazi.ui.live.cards import Card, Cards
from dazi.ui.rows import Index, ListWithHint, height_of, wrapping
from dazi.ui.theme import colour, sized, zoomed
from dazi.ui.widgets import tip
from dazi.ui.wording import terms_in

_BUTTONS = ("say", "edit", "redraft", "pin", "answered", "dismiss")
_BUTTON, _PAD, _BETWEEN = 28, 14, 8
_MOST_LINES = 3


class AnswerNext(ListWithHint):
    chosen = Signal(str, object)
    """An action's name, and its card."""

    def __init__(self, cards: Cards, text_size: int) -> None:
        super().__init__(tr("Answer next"), tr("Comments that deserve an answer appear here."))
        self.cards = cards
        self.pointer = QPoint(-1, -1)
        self.setObjectName("hero")
        self.setModel(cards)
        self.setItemDelegate(_Painter(self, text_size))
        self.setMouseTracking(True)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self._titles: dict[str, str] = {}
        for name, key, title in (
            ("answered", "Return", tr("I have answered this")),
            ("say", "S", tr("Have the companion say it")),
            ("edit", "E", tr("Edit the reply")),
            ("redraft", "R", tr("Draft another reply")),
            ("pin", "P", tr("Pin or unpin")),
            ("keep", "K", tr("Keep this suggestion for next time")),
            ("dismiss", "Delete", tr("Dismiss")),
        ):
            action = self.addAction(title)
            action.setShortcut(QKeySequence(key))
            action.setAutoRepeat(False)
            action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            action.triggered.connect(partial(self._choose, name))
            self._titles[name] = f"{title} ({action.shortcut().toString()})"

    def buttons(self, box: QRect) -> Iterator[tuple[str, QRect]]:
        side = zoomed(self, _BUTTON)
        left = box.right() - _BETWEEN - len(_BUTTONS) * side
        for place, name in enumerate(_BUTTONS):
            yield name, QRect(left + place * side, box.top() + 5, side, side)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.pointer = event.position().toPoint()
        place = self.indexAt(self.pointer).row()
        self.cards.point_at(place if place >= 0 else None)
        self.viewport().update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        name = self._button_at(event.position().toPoint())
        if name and event.button() == Qt.MouseButton.LeftButton:
            self._choose(name)

    def leaveEvent(self, event: QEvent) -> None:
        self.viewport().update()

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Leave, QEvent.Type.Hide):
            self.pointer = QPoint(-1, -1)
            self.cards.point_at(None)
        elif isinstance(event, QHelpEvent) and (index := self.indexAt(event.pos())).isValid():
            text = self._titles.get(self._button_at(event.pos())) or index.data()
            QToolTip.showText(event.globalPos(), tip(text), self)
            return True
        return super().viewportEvent(event)

    def _button_at(self, point: QPoint) -> str:
        index = self.indexAt(point)
        boxes = self.buttons(self.visualRect(index)) if index.isValid() else ()
        return next((name for name, box in boxes if box.contains(point)), "")

    def _choose(self, name: str, *_: object) -> None:
        """With no row chosen, a key is meant for the best one."""
        place = self.currentIndex().row()
        cards = self.cards.cards[place : place + 1] if place >= 0 else self.cards.cards
        if card := next((card for card in cards if card.state == "open"), None):
            self.chosen.emit(name, card)


class _Painter(QStyledItemDelegate):
    def __init__(self, view: AnswerNext, text_size: int) -> None:
        super().__init__(view)
        self._view, self._text_size = view, text_size

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        boxes = [box for *_, box in self._lines(self._view.cards.cards[index.row()])]
        return QSize(1, boxes[-1].bottom() + 11 + _BETWEEN)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        view, box = self._view, option.rect.adjusted(1, 1, -1, -_BETWEEN)
        card = view.cards.cards[index.row()]
        is_current = view.hasFocus() and index.row() == max(0, view.currentIndex().row())
        edge = "good" if card.state == "answered" else "accent" if is_current else "line"
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(colour(edge))
        painter.setBrush(colour("panel" if index.row() else "chosen"))
        painter.drawRoundedRect(box, 10, 10)
        self._paint_header(painter, card, box)
        if card.state != "open":
            painter.setOpacity(0.4)
        for text, font, shade, place in self._lines(card) if card.state != "removed" else ():
            font = QFont(font)
            font.setStrikeOut(card.state == "answered")
            painter.setFont(font)
            painter.setPen(colour(shade))
            painter.drawText(place.translated(option.rect.topLeft()), wrapping(text), text)
        painter.restore()

    def _paint_header(self, painter: QPainter, card: Card, box: QRect) -> None:
        rank, view = card.rank, self._view
        _, room = next(view.buttons(box))
        room.setCoords(box.left() + _PAD - 1, room.top(), room.left() - 4, room.bottom())
        why, shade = terms_in(rank.reason), "warn" if rank.count > 1 else "quiet"
        if card.state != "open":
            is_answered = card.state == "answered"
            why, shade = ("✓ " + tr("answered"), "good") if is_answered else (tr("gone"), "quiet")
        for text, font, tone in (
            (rank.author or tr("viewer"), sized(view, 14, True), "accent"),
            (why, sized(view, 13), shade),
        ):
            metrics = QFontMetrics(font)
            text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, room.width())
            painter.setFont(font)
            painter.setPen(colour(tone))
            painter.drawText(room, Qt.AlignmentFlag.AlignVCenter, text)
            room.setLeft(room.left() + metrics.horizontalAdvance(text) + 10)
        for name, place in view.buttons(box) if card.state == "open" else ():
            is_lit = place.contains(view.pointer) or (name == "pin" and rank.is_pinned)
            if is_lit:
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(colour("brand"))
                painter.drawRoundedRect(place, 6, 6)
            sign = icon(name, "on_brand" if is_lit else "quiet")
            sign.paint(painter, place.adjusted(5, 5, -5, -5))

    def _lines(self, card: Card) -> Iterator[tuple[str, QFont, str, QRect]]:
        view, size = self._view, self._text_size
        top, width = zoomed(view, _BUTTON) + 6, view.viewport().width() - 2 * _PAD
        known = [tr("Told you: {0}").format(fact) for fact in card.rank.known[-1:]]
        for text, font, shade in (
            (card.rank.text or tr("Thank them!"), sized(view, size, True), "text"),
            ("".join(known), sized(view, 14), "streamer"),
            (card.suggestion and f"↳ {card.suggestion}", sized(view, size - 5), "good"),
        ):
            if text:
                most = int(width * (_MOST_LINES - 0.5))
                text = QFontMetrics(font).elidedText(text, Qt.TextElideMode.ElideRight, most)
                height = height_of(text, font, width)
                yield text, font, shade, QRect(_PAD, top, width, height)
                top += height + 3
