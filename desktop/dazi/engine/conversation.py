"""The companion's side of the talk: it asks the policy for turns, and owns the current reply."""

from collections.abc import Callable, Coroutine
from dataclasses import replace
from typing import Any

from dazi.attention.attention import Attention
from dazi.attention.pool import Entry
from dazi.attention.ranking import Ranking, in_speaking_order
from dazi.chat.comment import Removal
from dazi.engine import policy
from dazi.engine.cues import Cues
from dazi.engine.desk import Desk, Order
from dazi.engine.drafts import Drafts
from dazi.engine.questions import Questions
from dazi.engine.reply import Mouth, Reply, speaks_of
from dazi.events import Heard
from dazi.hearing.echo import repeats
from dazi.settings import Mode, Settings
from dazi.worker import Priority

Spawn = Callable[[Coroutine[Any, Any, Any]], None]
"""Runs a job in the background, and reports its failure."""

_ECHO_LASTS = 1.0  # seconds
_MAY_BE_A_QUESTION_FOR = 5.0
_COMMENTS_CONSIDERED = 10


class Conversation:
    """Is told what the ears hear."""

    def __init__(
        self,
        mode: Mode,
        settings: Settings,
        mouth: Mouth,
        attention: Attention,
        questions: Questions,
        cues: Cues,
        drafts: Drafts,
        spawn: Spawn,
    ) -> None:
        self.mode = mode
        self.talkativeness = settings.stream.talkativeness
        self.approves_first = settings.stream.approve_first
        self.is_muted = False
        self.inputs_ended_at: float | None = None
        self.reply: Reply | None = None
        self.desk = Desk(mouth, attention.pool)
        self.questions = questions
        self._mouth = mouth
        self._attention = attention
        self._cues = cues
        self._drafts = drafts
        self._spawn = spawn
        self._order: Order | None = None
        """What `reply` is for."""
        self._question: Heard | None = None
        """The streamer's, if `reply` answers one."""
        self._pause: Heard | None = None
        self._early: Heard | None = None
        """The question, if the present pause turns out to be its end."""
        self._last_reply = ""
        self._streamer_began: float | None = None
        self._hushed_since: float | None = None
        self._streamer_stopped = self._companion_stopped = float("-inf")

    @property
    def is_speaking(self) -> bool:
        return self.reply is not None

    @property
    def may_answer(self) -> bool:
        return self.mode != "assist" and not self.is_muted

    def voice_changed(self, active: bool) -> None:
        """Hold the voice at once. Whether the sound was words or a cough is known only later."""
        self._streamer_began = self._mouth.clock.now() if active else None
        self._pause = self._early = None
        self.step()

    def hush(self, active: bool) -> None:
        self._hushed_since = self._mouth.clock.now() if active else None
        self.step()

    def words_began(self, text: str) -> None:
        is_talked_over = self.reply and self._streamer_began is not None and not self._early
        if self.reply and is_talked_over and not repeats(text, self._echo()):
            self.reply.cancel()

    def pausing(self, speech: Heard | None) -> None:
        self._pause = speech
        if self._early:
            self._early = None
            self.step()
        if speech and self.may_answer and not (self.approves_first or self._is_echo(speech)):
            self._spawn(self._answer_early(speech))

    async def heard(self, speech: Heard) -> None:
        self._pause = None
        if self._is_echo(speech):
            return
        self._mouth.emit(speech)
        self._streamer_stopped = speech.end
        if self.reply and not self._early:
            self.reply.cancel()
        question = None
        try:
            question = await self._understand(speech)
        except Exception as error:
            self.hearing_failed(error)
        if question != self._early:
            self.pausing(None)

    def hearing_failed(self, error: Exception) -> None:
        self._mouth.failed(error)

    def withdraw(self, removal: Removal) -> None:
        self.desk.withdraw(removal)
        if self.reply and speaks_of(self.reply.cue, self.reply.clauses, removal):
            self.reply.cancel()

    def skip(self) -> None:
        """Stop for good what is being said or proposed or, with neither, what is next."""
        skipped = [*filter(None, [self._order, self.desk.proposal])] or self.desk.waiting[:1]
        for order in skipped:
            order.leave()
        self._stop(lambda order: order in skipped)

    def fall_silent(self) -> None:
        """Drop all that is being said or waits to be. Its comments may get another turn."""
        self._stop(lambda _: True)

    def require_approval(self, is_required: bool) -> None:
        self.approves_first = is_required
        if not is_required:
            self.desk.put_back("order", "streamer")
        elif self.reply and not self.reply.is_audible:
            self.reply.cancel()

    def step(self) -> policy.Room:
        """Start or drop a reply, if the policy says so. Return the room as it then is."""
        self.desk.tidy()
        rows = self._answerable()
        room, began = self._room(rows), self._streamer_began
        if self.reply:
            if policy.gives_way(room, self.reply.turn, self.reply.is_audible):
                self.reply.cancel()
        elif chosen := policy.next_turn(room):
            turn, place = chosen
            self._start(turn, rows[place].entry if turn == "comment" else None)
        self._mouth.speaker.pause(room.streamer_is_speaking or room.hushed_since is not None)
        may_be_asking = began is not None and room.now - began < _MAY_BE_A_QUESTION_FOR
        self._mouth.worker.put_off_drafts(may_be_asking and self.may_answer)
        orders = self.desk.waiting
        taken = [entry for one in (self._order, *orders) if one for entry in one.entries]
        waiting = (row.entry for row in rows if row.is_worth_speaking and row.entry not in taken)
        self._drafts.next_up = next(waiting, None) if self.may_answer else None
        self._drafts.is_wanted = self.may_answer
        return replace(room, companion_is_speaking=self.is_speaking, awaits_approval=bool(orders))

    def _stop(self, goes: Callable[[Order], bool]) -> None:
        self.questions.open = self._pause = self._early = None
        self.desk.drop(goes)
        if self.reply:
            self.reply.cancel()

    def _start(self, turn: policy.Turn, entry: Entry | None) -> None:
        now, question = self._mouth.clock.now(), self._early or self.questions.open
        if turn == "order" and (ordered := self.desk.next_order):
            order = ordered
        elif entry:
            cue, entries = self._cues.for_entry(entry), self._cues.thanked_with(entry) or [entry]
            order = Order(turn, cue, now, entries, self._drafts.take(entry))
        elif turn == "streamer" and question:
            order = Order(turn, self._cues.for_question(question), question.end)
        else:
            order = Order(turn, self._cues.for_lull(), now)
        if self.approves_first and not order.is_final:
            self.desk.propose(order)
            self.questions.open = self._early = None
            return
        since, self._question = (order.since, question) if turn == "streamer" else (None, None)
        self._order = order
        for answered in order.entries:
            answered.is_being_answered = True
        self.reply = Reply(self._mouth, turn, order.cue, order.entries, since, order.draft)
        self.reply.finished.add_done_callback(lambda _: self._reply_finished())

    def _room(self, rows: list[Ranking]) -> policy.Room:
        bare = (entry for entry in self._attention.pool if entry.comment.is_bare_support)
        burst_until = max((entry.last_t for entry in bare), default=None)
        return policy.Room(
            mode=self.mode,
            now=self._mouth.clock.now(),
            talkativeness=self.talkativeness,
            is_muted=self.is_muted,
            streamer_is_speaking=self._streamer_began is not None,
            streamer_seems_done=self._early is not None,
            hushed_since=self._hushed_since,
            has_order=self.desk.next_order is not None,
            awaits_approval=bool(self.desk.waiting),
            companion_is_speaking=self.is_speaking,
            streamer_stopped=self._streamer_stopped,
            companion_stopped=max(self._companion_stopped, self.desk.closed_at),
            asked_at=self.questions.asked_at if self.questions.open else None,
            comments=tuple(
                policy.Waiting(
                    comment.t,
                    entry.audience == "companion",
                    burst_until if comment.is_bare_support else None,
                    self._cues.held_until(entry),
                    is_second_rate=not row.is_worth_speaking,
                )
                for row in rows
                for entry, comment in [(row.entry, row.entry.comment)]
            ),
            inputs_ended_at=self.inputs_ended_at,
        )

    async def _answer_early(self, speech: Heard) -> None:
        """The reply is made while the speaker is paused, and dropped if the streamer goes on."""
        question = await self.questions.find(
            speech, self._cues.last_speech, self._companion_stopped
        )
        if question and self._pause is speech:
            self._early = question
            self.step()

    async def _understand(self, speech: Heard) -> Heard | None:
        previous, self._cues.last_speech = self._cues.last_speech, speech
        if self.may_answer and self.questions.is_called(speech):  # Matching need not hold it up.
            self._spawn(self._attention.hear(speech, Priority.CHAT))
        elif await self._attention.hear(speech) or not self.may_answer:
            return None
        question = self._early or await self.questions.find(
            speech, previous, self._companion_stopped
        )
        if question and self.may_answer:
            self.questions.open, self.questions.asked_at = question, self._mouth.clock.now()
            is_part = previous and previous.start >= question.start
            self._cues.last_speech = None if is_part else previous
        return question

    def _answerable(self) -> list[Ranking]:
        rows = [
            row
            for row in self._attention.rankings
            if row.is_worth_speaking or row.entry.is_plain_question
            if row.entry in self._attention.pool and row.entry.may_be_tried
            if row.entry.comment.is_support or row.entry.audience not in ("viewer", "nobody")
            if row.entry.comment.is_support or not row.entry.off_limits
        ]
        return in_speaking_order(rows)[:_COMMENTS_CONSIDERED]

    def _reply_finished(self) -> None:
        reply, order, self.reply, self._order = self.reply, self._order, None, None
        assert reply is not None and order is not None
        for entry in order.entries:
            entry.is_being_answered = False
        was_put_off = reply.is_cancelled and not reply.heard
        if reply.heard or reply.turn == "topic":
            self._companion_stopped, self._last_reply = self._mouth.clock.now(), reply.text
        if not was_put_off:
            self._settle(reply, order)
            self.desk.drop(lambda one: one is order)
            if self._early == self._question:
                self._early = None
            if self.questions.open == self._question:
                self.questions.open = None
        self.step()
        if not self.reply:
            self._drafts.is_cold = True

    def _settle(self, reply: Reply, order: Order) -> None:
        """Close the reply's comments, or count the try against them."""
        was_refused = order.is_final and not reply.clauses  # The comment is not to blame.
        for entry in reply.entries:
            entry.is_thanked |= reply.has_thanked
            if reply.has_answered:
                entry.is_personal |= any(clause.is_personal for clause in reply.clauses)
                self._attention.mark_answered(entry, "companion", reply.heard)
            elif reply.is_cancelled:
                entry.attempts += not entry.is_owed_thanks
            elif not was_refused:
                entry.note_vain_try(self._mouth.clock.now(), reply.has_failed)

    def _is_echo(self, speech: Heard) -> bool:
        is_on_air = self.reply is not None and self.reply.is_audible
        is_in_time = is_on_air or speech.start < self._companion_stopped + _ECHO_LASTS
        return is_in_time and repeats(speech.text, self._echo())

    def _echo(self) -> str:
        return self.reply.text if self.reply and self.reply.is_audible else self._last_reply
