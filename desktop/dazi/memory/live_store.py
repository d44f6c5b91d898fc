"""The store during a stream. While the file cannot be written, changes wait here and are used."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, TypeVar

from dazi.memory.database import Unusable
from dazi.memory.memo import Kind, Memo
from dazi.memory.store import Store
from dazi.recent import Recent

T = TypeVar("T")
Goes = Callable[[Memo], bool]

_PATIENCE = 0.1  # seconds; a reply may be waiting for the worker
_MOST_MEMOS = 2000
_MOST_VIEWERS = 50_000


class LiveStore(Store):
    """What it overrides never raises. A memo that is not in the file yet has a negative id."""

    def __init__(self, store: Store) -> None:
        self.fault = ""
        """Why changes are waiting."""
        self.to_forget: Recent[str, None] = Recent(_MOST_VIEWERS)
        self._db, self._stored = store._db, store
        self._db.wait_at_most(_PATIENCE)
        self._is_gathering = False
        self._stand_ins = itertools.count(-1, -1)
        self._saved_as: Recent[int, int] = Recent(_MOST_VIEWERS)
        self._added: Recent[int, Memo] = Recent(_MOST_MEMOS)
        self._changed: Recent[int, tuple[Memo, dict[str, Any]]] = Recent(_MOST_VIEWERS)
        self._removed: Recent[int, Memo] = Recent(_MOST_VIEWERS)
        self._to_erase: Recent[str, list[Goes]] = Recent(_MOST_VIEWERS)
        self._seen: Recent[str, tuple[str, float]] = Recent(_MOST_VIEWERS)
        self._weights: dict[str, bytes] = {}
        self._waiting = (self._removed, self._changed, self._added, self._seen, self._weights)
        self._unread_channels: set[str] = set()

    def of(self, owner: str, kind: Kind, oldest: float = 0) -> list[Memo]:
        in_file: list[Memo] = self._read(lambda: self._stored.of(owner, kind, oldest), [])
        stored = [
            replace(memo, **self._changed[memo.id][1]) if memo.id in self._changed else memo
            for memo in in_file
            if memo.id not in self._removed and not self._is_to_go(memo)
        ]
        return stored + [m for m in self._added.values() if (m.owner, m.kind) == (owner, kind)]

    def add(self, memo: Memo, in_place_of: Iterable[Memo] = ()) -> Memo:
        memo = replace(memo, id=next(self._stand_ins))
        with self.transaction():
            self.remove(in_place_of)
            self._added[memo.id] = memo
        return replace(memo, id=self._saved_as.pop(memo.id, memo.id))

    def remove(self, memos: Iterable[Memo]) -> None:
        with self.transaction():
            for memo in map(self._current, memos):
                if not self._added.pop(memo.id, None):
                    self._removed[memo.id] = memo

    def change(self, memo: Memo, **values: Any) -> None:
        memo = self._current(memo)
        with self.transaction():
            if memo.id in self._added:
                self._added[memo.id] = replace(self._added[memo.id], **values)
            else:
                self._changed[memo.id] = memo, self._changed.get(memo.id, (memo, {}))[1] | values

    def erase_of(self, viewer: str, goes: Goes, forgets: bool) -> bool:
        """Erase these of the viewer's memos. Say whether a stored reply may be among them."""
        waiting = [memo for memo in self._added.values() if goes(memo)]
        stored = self._read(lambda: [*filter(goes, self._stored.everything([viewer]))], None)
        with self.transaction():
            self.remove(waiting)
            if forgets or stored != []:
                self._to_erase[viewer] = [*self._to_erase.get(viewer, ()), goes]
            if forgets:
                self._seen.pop(viewer, None)
                self.to_forget[viewer] = None
        return stored is None or any(memo.kind == "reply" for memo in waiting + stored)

    def tidy(self, before: float, busy_stream: str = "") -> bool:
        return not self.fault and self._read(lambda: self._stored.tidy(before, busy_stream), False)

    def believed_time(self, now: float) -> float:
        return self._read(lambda: self._stored.believed_time(now), 0.0)

    def knows(self, viewer: str) -> bool:
        return self._read(lambda: self._stored.knows(viewer), False)

    def knows_anyone(self) -> bool:
        return self._read(self._stored.knows_anyone, False)

    def see(self, viewer: str, name: str, now: float) -> None:
        with self.transaction():
            self._seen[viewer] = name, now

    def channel_weights(self, channel: str) -> tuple[bytes, bool] | None:
        try:
            return self._stored.channel_weights(channel)
        except Unusable as error:
            self._note(str(error))
            self._unread_channels.add(channel)
            return None

    def save_channel_weights(self, channel: str, weights: bytes) -> None:
        if channel not in self._unread_channels:  # One stream's would replace those of all.
            with self.transaction():
                self._weights[channel] = weights

    @contextmanager
    def transaction(self) -> Iterator[None]:
        was_gathering, self._is_gathering = self._is_gathering, True
        try:
            yield
        finally:
            self._is_gathering = was_gathering
        if not (was_gathering or self.fault):
            self.save()

    def save(self) -> None:
        """Write all that waits. This is also the try that ends a fault."""
        try:
            self._erase()
            self._write()
        except Unusable as error:
            self._note(str(error))
        except Exception:  # A change that no file could take must not hold up the later ones.
            self._clear()
            raise
        else:
            if self.fault:
                self._note("")

    def _note(self, fault: str) -> None:
        """A lock that is known is not waited for again with each comment."""
        self.fault = fault
        self._db.wait_at_most(0 if fault else _PATIENCE)

    def _erase(self) -> None:
        if self._to_erase:
            memos = filter(self._is_to_go, self._stored.everything([*self._to_erase]))
            self._stored.erase(memos, self.to_forget)
            self._to_erase.clear()
            self.to_forget.clear()

    def _write(self) -> None:
        stored = self._stored
        if not (self.fault or any(self._waiting)):
            return
        with stored.transaction():
            stored.remove(self._removed.values())
            for memo, values in self._changed.values():
                stored.change(memo, **values)
            for viewer, (name, when) in self._seen.items():
                stored.see(viewer, name, when)
            for channel, weights in self._weights.items():
                stored.save_channel_weights(channel, weights)
            ids = {stand_in: stored.add(memo).id for stand_in, memo in self._added.items()}
        self._saved_as.update(ids)
        self._clear()

    def _clear(self) -> None:
        for changes in self._waiting:
            changes.clear()

    def _current(self, memo: Memo) -> Memo:
        return replace(memo, id=self._saved_as.get(memo.id, memo.id))

    def _is_to_go(self, memo: Memo) -> bool:
        return any(goes(memo) for goes in self._to_erase.get(memo.viewer, ()))

    def _read(self, read: Callable[[], T], otherwise: T) -> T:
        try:
            return read()
        except Unusable as error:
            self._note(str(error))
            return otherwise
