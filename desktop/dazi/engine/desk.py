"""Replies that wait for the user's approval, and those that the user has asked for."""

import asyncio
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from dazi.attention.pool import Entry, Pool
from dazi.chat.comment import Removal
from dazi.engine.policy import Turn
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
    turn: Turn
    cue: Cue
    since: float
    entries: Sequence[Entry] = ()
    draft: Draft | None = None
    is_ready: bool = True
    """It is not while the gate checks the words that came with it."""

    @property
    def is_final(self) -> bool:
        return self.draft is not None and self.draft.is_final

    def leave(self) -> None:
        """The companion does not come back to its comments unless it is told to."""
        for entry in self.entries:
            entry.is_left = True


class Desk:
    """A comment whose order or proposal is merely dropped gets another turn like any other."""

    def __init__(self, mouth: Mouth, pool: Pool) -> None:
        self.orders: deque[Order] = deque(maxlen=_MOST_ORDERS)
        self.proposal: Order | None = None
        self.closed_at = float("-inf")
        """When the last proposal was dealt with."""
        self._mouth = mouth
        self._pool = pool
        self._writing: asyncio.Task[None] | None = None

    @property
    def waiting(self) -> list[Order]:
        return [*filter(None, [self.proposal]), *self.orders]

    @property
    def next_order(self) -> Order | None:
        """One that needs approval too does not push away a proposal that the user asked for."""
        is_taken = self.proposal is not None and self.proposal.turn in ("order", "streamer")
        ready = (one for one in self.orders if one.is_ready and (one.is_final or not is_taken))
        return next(ready, None)

    def propose(self, order: Order) -> None:
        """It takes the place of any other."""
        self.drop(lambda one: one is order)
        self.put_back("order")
        self.proposal = replace(order, since=self._mouth.clock.now(), draft=None)
        self._writing = asyncio.create_task(self._write(self.proposal, order.draft))

    async def approve(self, seen: str, wording: str) -> None:
        """`seen` is the text that was on screen. An edit that the gate blocks leaves it there."""
        order = self.proposal
        if not (order and order.draft) or _text(order.draft) != seen:
            return
        draft: Draft | None = order.draft
        if wording != seen:
            brief = order.draft.clauses[-1].brief
            draft = await self._mouth.composer.given(order.cue, wording, "retrieved", brief)
        if draft and self.proposal is order:
            self.close_proposal()
            self.orders.append(replace(order, turn="order", since=self.closed_at, draft=draft))

    def put_back(self, *turns: Turn) -> None:
        """Close the proposal. If it was for one of these turns, it is ordered anew."""
        proposal = self.proposal
        self.close_proposal()
        if proposal and proposal.turn in turns:
            self.orders.appendleft(replace(proposal, turn="order", draft=None))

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
        mouth = self._mouth
        try:
            with mouth.worker.reserved(Priority.REPLY):
                order.draft = await mouth.composer.for_approval(order.cue, Priority.REPLY, ahead)
        except Exception as error:
            mouth.failed(error)
        if order.draft and order.draft.clauses:
            mouth.emit(Proposed(_text(order.draft), order.cue.text))
            return
        for entry in order.entries:
            entry.note_vain_try(mouth.clock.now(), has_failed=order.draft is None)
        self.close_proposal()


def _text(draft: Draft) -> str:
    return join(clause.text for clause in draft.clauses)
