"""The answer-next list's rows. They keep their places while the pointer is over one."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from PySide6.QtCore import QAbstractListModel, QModelIndex, QObject, Qt, QTimer

from dazi.events import Rank
from dazi.recent import Recent
from dazi.ui.rows import Index
from dazi.ui.wording import terms_in

_TICK_SHOWS_FOR = 1.2  # seconds
_MOST_CARDS = 10


@dataclass(eq=False)
class Card:
    rank: Rank
    suggestion: str = ""
    state: Literal["open", "answered", "gone", "removed"] = "open"
    """A removed one was taken out by a moderator, so its words are not shown."""
    closed_at: float = 0.0


class Cards(QAbstractListModel):
    def __init__(self, owner: QObject) -> None:
        """Without an owner, Python might collect it on another thread while its timer runs."""
        super().__init__(owner)
        self.cards: list[Card] = []
        self._top: Sequence[Rank] = ()
        self._suggestions: Recent[str, str] = Recent(200)
        self._pointed: int | None = None
        self._timer = QTimer(self, singleShot=True, interval=int(1050 * _TICK_SHOWS_FOR))
        self._timer.timeout.connect(self._arrange)

    def rowCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return len(self.cards)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role not in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.AccessibleTextRole):
            return None
        card = self.cards[index.row()]
        rank = card.rank
        parts = [rank.author, rank.text, terms_in(rank.reason), *rank.known[-1:], card.suggestion]
        return "" if card.state == "removed" else ". ".join(filter(None, parts))

    def rank(self, top: Sequence[Rank]) -> None:
        self._top = top
        self._arrange()

    def suggest(self, key: str, text: str) -> None:
        self._suggestions[key] = text
        self._arrange()

    def close(self, key: str, state: Literal["answered", "gone", "removed"]) -> None:
        if card := next((card for card in self.cards if card.rank.id == key), None):
            card.state, card.closed_at = state, time.monotonic()
            self._top = [rank for rank in self._top if rank.id != key]
            self._timer.start()
            self._arrange()

    def point_at(self, place: int | None) -> None:
        if place != self._pointed:
            self._pointed = place
            self._arrange()

    def empty(self) -> None:
        self.beginResetModel()
        self.cards, self._top, self._pointed = [], (), None
        self._suggestions.clear()
        self.endResetModel()

    def _arrange(self) -> None:
        shown = {card.rank.id: card for card in self.cards}
        wanted = [shown.get(rank.id) or Card(rank) for rank in self._top]
        held = [] if self._pointed is None else self.cards[: self._pointed + 1]
        above = held[:-1]  # If one of these grew, the row under the pointer would move.
        for card, rank in zip(wanted, self._top, strict=True):
            if card not in above and card.state == "open":
                card.rank, card.suggestion = rank, self._suggestions.get(rank.id, card.suggestion)
        arranged = [*held, *(card for card in wanted if card not in held)]
        for place, card in enumerate(self.cards):
            is_ticking = time.monotonic() - card.closed_at < _TICK_SHOWS_FOR
            if card.state == "answered" and is_ticking and card not in arranged:
                arranged.insert(place, card)
        self._show(arranged[:_MOST_CARDS])

    def _show(self, cards: list[Card]) -> None:
        """The keyboard stays with its comment, wherever that moves."""
        self.layoutAboutToBeChanged.emit()
        before, self.cards = self.cards, cards
        for index in self.persistentIndexList():
            card = before[index.row()]
            place = cards.index(card) if card in cards else -1
            self.changePersistentIndex(index, self.index(place))
        self.layoutChanged.emit()
