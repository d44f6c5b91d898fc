"""One stream's use of the store. Its calls run on the worker, one at a time."""

import time
import uuid
from collections.abc import Callable
from dataclasses import replace
from typing import Literal

from dazi.chat.comment import Comment, Removal
from dazi.memory.bank import ReplyBank
from dazi.memory.calendar import oldest_kept
from dazi.memory.extractor import Extractor, Found
from dazi.memory.live_store import LiveStore
from dazi.memory.memo import Kind, Memo, encoder_mark, packed
from dazi.memory.store import Store
from dazi.memory.updates import Updates
from dazi.models import Models
from dazi.recent import Recent
from dazi_models.text import words

Standing = Literal["new", "returning", "present"]

_MOST_FACTS = {True: 60, False: 500}  # of a viewer; of the streamer or a companion
_MOST_PRESENT = 50_000
_LASTING_FROM = 0.65


class Memory:
    def __init__(self, store: Store, models: Models, days: float) -> None:
        """The computer's clock is read once, so that a jump during the stream changes nothing."""
        self.store = LiveStore(store)
        self.extractor = Extractor(models, models.language)
        self.updates = Updates(models)
        self._encoder = models.encoder
        self._lasting = models.lasting
        believed = self.store.believed_time(now := time.time())
        self._oldest = oldest_kept(now, believed, days)
        self._began_at, self._ticks = max(now, believed), time.monotonic()
        self._stream = uuid.uuid4().hex[:12]
        self.on_forgetting: list[Callable[[str], None]] = []
        self._banks: dict[str, ReplyBank] = {}
        self._present: Recent[str, None] = Recent(_MOST_PRESENT)
        self._forgotten: Recent[str, None] = Recent(_MOST_PRESENT)
        self._has_history = self.store.knows_anyone()

    def meet(self, comment: Comment) -> Standing:
        """Until one stream has been seen, nobody counts as new."""
        if (
            not comment.person
            or comment.person in self._present
            or comment.person in self._forgotten
        ):
            return "present"
        self._present[comment.person] = None
        is_known = self.store.knows(comment.person)
        self.store.see(comment.person, comment.author, self._now())
        return "returning" if is_known else "new" if self._has_history else "present"

    def recall(self, owner: str, kind: Kind = "fact") -> list[Memo]:
        """What may be used in this stream, the oldest first."""
        usable = [m for m in self._kept(owner, kind) if m.approved or m.stream == self._stream]
        replaced = {memo.replaces for memo in usable}
        return [memo for memo in usable if memo.id not in replaced]

    def worth_raising(self, viewer: str) -> Memo | None:
        """Something from an earlier stream to ask them about. An event comes first."""
        earlier = [
            memo
            for memo in self.recall(viewer)
            if memo.stream != self._stream and not memo.raised and memo.topic not in ("name", "age")
        ]
        return max(earlier, key=lambda memo: (memo.topic == "event", memo.told_at), default=None)

    def learn(
        self,
        owner: str,
        found: Found,
        source: str,
        told_by: Comment | None = None,
        approved: bool = True,
        fits_persona: int = 0,
    ) -> bool:
        """Keep a fact in place of those that it contradicts. Say whether it is news, and in the
        file."""
        if told_by and told_by.person in self._forgotten:
            return False
        new = replace(
            self._memo(owner, "fact", found.text, source, told_by),
            topic=found.topic,
            approved=approved,
            fits_persona=fits_persona,
            vector=packed(found.vector),
        )
        known = self._kept(owner, "fact")
        same, outdated = self.updates.compare(new, known)
        # The new one may be misheard, or its comment deleted, so at first it only hides an old one.
        older = [memo for memo in outdated if memo.approved and memo.stream != self._stream]
        gone = [memo for memo in outdated if memo not in older]
        if same:
            stream = same.stream if same.approved else self._stream
            with self.store.transaction():
                self.store.change(same, told_at=new.told_at, stream=stream)
                self.store.remove(gone)
            return False
        hidden = [*(memo.id for memo in older), *(memo.replaces for memo in gone), 0]
        spare = [m for m in known if m not in outdated and (approved or not m.approved)]
        gone += spare[: max(0, len(spare) + 1 - _MOST_FACTS[owner == new.viewer])]
        return self.store.add(replace(new, replaces=hidden[0]), gone + older[1:] * approved).id > 0

    def is_lasting(self, question: str, answer: str) -> bool:
        """Whether the answer would be as true on another day, and may be kept at all."""
        texts = [f"{question} {answer}", question, answer]
        vectors = self._encoder.encode(texts)
        lasts = self._lasting.score(texts[:1], vectors[:1])[0]["lasting"] >= _LASTING_FROM
        return lasts and self.extractor.is_impersonal(question, answer, vectors[1:])

    def keep_reply(self, owner: str, asked: Comment, reply: str, approved: bool) -> None:
        """A newer answer to the same question takes the older one's place, unless only that one is
        approved."""
        if asked.person in self._forgotten or not self.is_lasting(asked.text, reply):
            return
        [vector], bank = self._encoder.encode([asked.text]), self.bank(owner)
        memo = self._memo(owner, "reply", reply, asked.text, asked)
        memo = replace(memo, approved=approved, vector=packed(vector))
        older = [
            one
            for one, _ in bank.nearest(vector, 3)
            if words(one.source) == words(asked.text) and (approved or not one.approved)
        ]
        memo = self.store.add(memo, older)
        if older:
            bank.drop(lambda one: one in older)
        bank.add([memo])

    def bank(self, owner: str) -> ReplyBank:
        if owner not in self._banks:
            self._banks[owner] = ReplyBank()
            self._banks[owner].add(self.recall(owner, "reply"))
        return self._banks[owner]

    def erase(self, viewer: str, removal: Removal | None) -> None:
        """What this stream learnt from removed comments or, with no removal, all of the viewer.
        Then nothing more is kept of them in this stream, so what was under way cannot come back."""

        def goes(memo: Memo) -> bool:
            is_removed = (
                removal and memo.stream == self._stream and removal.id in ("", memo.source_id)
            )
            return memo.viewer == viewer and (removal is None or bool(is_removed))

        if removal is None:
            self._forgotten[viewer] = None
        for forget in self.on_forgetting:
            forget(viewer)
        if self.store.erase_of(viewer, goes, forgets=removal is None):
            for bank in self._banks.values():
                bank.drop(goes)

    def tidy(self, is_over: bool = False) -> bool:
        """Say whether there may be more to do."""
        return self.store.tidy(self._oldest + self._elapsed(), "" if is_over else self._stream)

    def _elapsed(self) -> float:
        return time.monotonic() - self._ticks

    def _now(self) -> float:
        return self._began_at + self._elapsed()

    def _kept(self, owner: str, kind: Kind) -> list[Memo]:
        """Vectors from another encoder, or of an edited text, are made anew as they are needed."""
        memos, mark = self.store.of(owner, kind, self._oldest + self._elapsed()), encoder_mark()
        if stale := [place for place, memo in enumerate(memos) if memo.encoder != mark]:
            vectors = self._encoder.encode([memos[place].searched_text for place in stale])
            with self.store.transaction():
                for place, vector in zip(stale, map(packed, vectors), strict=True):
                    self.store.change(memos[place], encoder=mark, vector=vector)
                    memos[place] = replace(memos[place], encoder=mark, vector=vector)
        return memos

    def _memo(self, owner: str, kind: Kind, text: str, source: str, by: Comment | None) -> Memo:
        return Memo(
            *(owner, kind, text, source, self._now()),
            viewer=by.person if by else "",
            stream=self._stream,
            source_id=by.id if by else "",
            encoder=encoder_mark(),
        )
