"""The companion's side of the talk: it asks the policy for turns, and owns the current reply."""

from collections.abc import Callable
from dataclasses import replace

from rapidfuzz import fuzz

from dazi.attention.attention import Attention
from dazi.attention.listener import Listener
from dazi.attention.pool import Entry
from dazi.attention.ranking import WORTH_SPEAKING
from dazi.chat.comment import Removal
from dazi.engine import policy
from dazi.engine.cues import Cues
from dazi.engine.drafts import Drafts
from dazi.engine.reply import Mouth, Reply
from dazi.events import Heard
from dazi.settings import Mode, Talkativeness
from dazi.worker import Priority
from dazi_models.text import join, words

_GOES_ON_WITHIN = 2.0  # seconds; speech this soon after a question is a part of it
_LONGEST_QUESTION = 8.0
_CONVERSATION_LASTS = 8.0
_ECHO_LASTS = 1.0
_COMMENTS_CONSIDERED = 10


class Conversation:
    """Is told what the ears hear."""

    def __init__(
        self,
        mode: Mode,
        mouth: Mouth,
        attention: Attention,
        listener: Listener,
        cues: Cues,
        drafts: Drafts,
        changed: Callable[[], None],
    ) -> None:
        self.is_muted = False
        self.talkativeness: Talkativeness = "normal"
        self.inputs_ended_at: float | None = None
        self.reply: Reply | None = None
        self._mode = mode
        self._mouth = mouth
        self._attention = attention
        self._listener = listener
        self._cues = cues
        self._drafts = drafts
        self._changed = changed
        self._question: Heard | None = None
        self._asked_at = 0.0
        self._last_reply = ""
        self._streamer_is_speaking = False
        self._streamer_stopped = self._companion_stopped = float("-inf")

    @property
    def is_speaking(self) -> bool:
        return self.reply is not None

    def voice_changed(self, active: bool) -> None:
        """Hold the voice at once. Whether the sound was words or a cough is known only later."""
        self._streamer_is_speaking = active
        self._mouth.speaker.pause(active)
        self.step()

    def words_began(self, text: str) -> None:
        if self.reply and self._streamer_is_speaking and not self._is_echo(text):
            self.reply.cancel()

    async def heard(self, speech: Heard) -> None:
        if self._is_echo(speech.text) and speech.start < self._voice_lasted_until():
            return
        self._mouth.emit(speech)
        self._streamer_stopped = speech.end
        if self.reply:
            self.reply.cancel()
        try:
            await self._understand(speech)
        except Exception as error:
            self.hearing_failed(error)

    def hearing_failed(self, error: Exception) -> None:
        self._mouth.failed(error)

    def withdraw(self, removal: Removal) -> None:
        if self.reply and self.reply.speaks_of(removal):
            self.reply.cancel()

    def step(self) -> policy.Room:
        """Start or drop a reply, if the policy says so. Return the room as it then is."""
        entries = self._answerable()
        room = self._room(entries)
        if self.reply:
            if not self.reply.is_audible and policy.gives_way(room, self.reply.turn):
                self.reply.cancel()
        elif chosen := policy.next_turn(room):
            turn, place = chosen
            self.reply = self._start(turn, entries[place] if turn == "comment" else None)
            self.reply.finished.add_done_callback(lambda _: self._reply_finished())
        waiting = (e for e in entries if not (self.reply and e in self.reply.entries))
        self._drafts.next_up = next(waiting, None) if policy.may_speak(room) else None
        return replace(room, companion_is_speaking=self.is_speaking)

    def _start(self, turn: policy.Turn, entry: Entry | None) -> Reply:
        if entry:
            cue, entries = self._cues.for_entry(entry), self._cues.thanked_with(entry) or [entry]
            return Reply(self._mouth, turn, cue, entries, draft=self._drafts.take(entry))
        if turn == "streamer" and (question := self._question):
            return Reply(self._mouth, turn, self._cues.for_question(question), since=question.end)
        return Reply(self._mouth, turn, self._cues.for_lull())

    def _room(self, entries: list[Entry]) -> policy.Room:
        bare = (entry for entry in self._attention.pool if entry.comment.is_bare_support)
        burst_until = max((entry.last_t for entry in bare), default=None)
        return policy.Room(
            mode=self._mode,
            now=self._mouth.clock.now(),
            talkativeness=self.talkativeness,
            is_muted=self.is_muted,
            streamer_is_speaking=self._streamer_is_speaking,
            companion_is_speaking=self.is_speaking,
            streamer_stopped=self._streamer_stopped,
            companion_stopped=self._companion_stopped,
            asked_at=self._asked_at if self._question else None,
            comments=tuple(
                policy.Waiting(
                    entry.comment.t,
                    entry.audience == "companion",
                    burst_until if entry.comment.is_bare_support else None,
                )
                for entry in entries
            ),
            inputs_ended_at=self.inputs_ended_at,
        )

    async def _understand(self, speech: Heard) -> None:
        previous, self._cues.last_speech = self._cues.last_speech, speech
        if await self._attention.hear(speech) and not self._listener.is_called(speech.text):
            return
        if self._mode == "assist" or self.is_muted:
            return
        earlier = self._question
        if not earlier and self._listener.is_name_alone(speech.text):
            earlier = previous  # "Is this a trap? ... Juno"
        if (
            earlier
            and speech.start - earlier.end < _GOES_ON_WITHIN
            and speech.end - earlier.start < _LONGEST_QUESTION
        ):
            speech = Heard(join([earlier.text, speech.text]), earlier.start, speech.end)
        else:
            in_conversation = speech.start - self._companion_stopped < _CONVERSATION_LASTS
            if not await self._mouth.worker.run(
                Priority.LISTEN, self._listener.is_for_companion, speech.text, in_conversation
            ):
                return
        self._question, self._asked_at = speech, self._mouth.clock.now()
        self._cues.last_speech = None if earlier is previous else previous

    def _answerable(self) -> list[Entry]:
        entries = [
            row.entry
            for row in self._attention.rankings
            if row.score >= WORTH_SPEAKING and row.entry in self._attention.pool
            if row.entry.may_be_tried
            if row.entry.comment.is_support or row.entry.audience not in ("viewer", "nobody")
            if row.entry.comment.is_support or not row.entry.off_limits
        ]
        return entries[:_COMMENTS_CONSIDERED]

    def _reply_finished(self) -> None:
        reply, self.reply = self.reply, None
        assert reply is not None
        was_put_off = reply.is_cancelled and not reply.heard
        if reply.heard or reply.turn == "topic":
            self._companion_stopped, self._last_reply = self._mouth.clock.now(), reply.text
        for entry in reply.entries:
            if reply.has_answered:
                entry.is_personal |= any(clause.is_personal for clause in reply.clauses)
                self._attention.mark_answered(entry, "companion", reply.heard)
            elif not was_put_off:
                entry.attempts += 1 if reply.is_cancelled else 2
        is_asked = self._question is not None and self._question.text == reply.cue.text
        if reply.turn == "streamer" and is_asked and not was_put_off:
            self._question = None
        self._changed()

    def _is_echo(self, text: str) -> bool:
        """The microphone may pick up the companion's own voice."""
        heard = " ".join(words(text))
        said = " ".join(words(self.reply.text if self.reply else self._last_reply))
        if len(words(text)) == 1:
            return heard in said.split()
        return len(heard) <= len(said) + 3 and fuzz.partial_ratio(heard, said) >= 90

    def _voice_lasted_until(self) -> float:
        return float("inf") if self.reply else self._companion_stopped + _ECHO_LASTS
