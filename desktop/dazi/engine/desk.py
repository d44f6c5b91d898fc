"""Replies that wait for the user's approval, and those that the user has asked for."""

import asyncio
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from dazi.attention.pool import Entry, Pool
from dazi.chat.comment import Removal
from dazi.engine.reply import Mouth, speaks_of
from dazi.events import Proposed
from dazi.replies.composer import Draft
from dazi.replies.cue import Cue
from dazi.worker import Priority
from dazi_models.text import join

_MOST_ORDERS = 5
_GOES_STALE = 45.0  # seconds


@dataclass(eq=False)
class Order:
    cue: Cue
    since: float
    entries: Sequence[Entry] = ()
    draft: Draft | None = None


class Desk:
    def __init__(self, mouth: Mouth, pool: Pool) -> None:
        self.orders: deque[Order] = deque(maxlen=_MOST_ORDERS)
        self.proposal: Order | None = None
        self.closed_at = float("-inf")
        """When the last proposal was dealt with."""
        self._mouth = mouth
        self._pool = pool
        self._writing: asyncio.Task[None] | None = None

    def propose(self, order: Order) -> None:
        """It takes the place of any other. Approved or not, its comment is not proposed again."""
        self.close_proposal()
        for entry in order.entries:
            entry.is_left = True
        ahead, order.draft, self.proposal = order.draft, None, order
        self._writing = asyncio.create_task(self._write(order, ahead))

    async def approve(self, seen: str, wording: str) -> None:
        """`seen` is the text that was on screen. An edit that the gate blocks leaves it there."""
        order = self.proposal
        if not (order and order.draft) or _text(order.draft) != seen:
            return
        draft: Draft | None = order.draft
        if wording != seen:
            draft = await self._mouth.composer.given(order.cue, wording, "retrieved")
        if draft and self.proposal is order:
            self.close_proposal()
            self.orders.append(Order(order.cue, self._mouth.clock.now(), order.entries, draft))

    def close_proposal(self) -> None:
        if self._writing:
            self._writing.cancel()
        if self.proposal:
            self.closed_at = self._mouth.clock.now()
            self._mouth.emit(Proposed(""))
        self.proposal = self._writing = None

    def withdraw(self, removal: Removal) -> None:
        self.drop(lambda one: speaks_of(one.cue, one.draft.clauses if one.draft else (), removal))

    def tidy(self) -> None:
        oldest = self._mouth.clock.now() - _GOES_STALE
        self.drop(lambda one: one.since < oldest or any(e not in self._pool for e in one.entries))

    def drop(self, goes: Callable[[Order], bool]) -> None:
        for order in [*filter(goes, self.orders)]:
            self.orders.remove(order)
        if self.proposal and goes(self.proposal):
            self.close_proposal()

    async def _write(self, order: Order, ahead: Draft | None) -> None:
        try:
            order.draft = await self._mouth.composer.for_approval(order.cue, Priority.REPLY, ahead)
        except Exception as error:
            self._mouth.failed(error)
        if order.draft and order.draft.clauses:
            self._mouth.emit(Proposed(_text(order.draft), order.cue.text))
        else:
            self.close_proposal()


def _text(draft: Draft) -> str:
    return join(clause.text for clause in draft.clauses)
