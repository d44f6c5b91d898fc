"""The commands that the window, hotkeys and moderators give. They run on the engine's loop."""

from dataclasses import dataclass

from dazi.attention.attention import Attention
from dazi.chat.comment import LONGEST_COMMENT, Removal
from dazi.engine.conversation import Conversation, Spawn
from dazi.engine.cues import Cues
from dazi.engine.desk import Order
from dazi.engine.plan import Stream
from dazi.engine.reply import Mouth
from dazi.engine.suggestions import Suggestions
from dazi.events import Caption, Heard, Problem, ReplySource, Status
from dazi.hearing.ears import Ears
from dazi.memory.scribe import Scribe
from dazi.settings import Mode, Talkativeness


@dataclass
class Controls:
    _stream: Stream
    _conversation: Conversation
    _attention: Attention
    _suggestions: Suggestions
    _cues: Cues
    _mouth: Mouth
    _ears: Ears | None
    _scribe: Scribe
    _spawn: Spawn
    _needs_talk_key: bool = False
    _moderators_may_unmute: bool = False

    def set_mode(self, mode: Mode) -> None:
        if mode == self._conversation.mode:
            return
        if mode == "assist":
            self._conversation.fall_silent()
        elif self._stream.why_no_speaker:
            self._mouth.emit(Problem(f"Replies go out as captions. {self._stream.why_no_speaker}"))
        self._conversation.mode = mode
        self._suggestions.set_mode(mode)

    def set_talkativeness(self, talkativeness: Talkativeness) -> None:
        self._conversation.talkativeness = talkativeness

    def set_approve_first(self, approve_first: bool) -> None:
        if approve_first != self._conversation.approves_first:
            self._conversation.require_approval(approve_first)

    def set_push_to_talk(self, push_to_talk: bool) -> None:
        self._needs_talk_key = push_to_talk
        if self._ears:
            self._ears.is_open = not push_to_talk

    def hold_talk_key(self, is_held: bool) -> None:
        """What is said while it is held is meant for the companion."""
        until = float("inf") if is_held else self._mouth.clock.now()
        self._conversation.questions.called_until = until
        if self._ears:
            self._ears.is_open = is_held or not self._needs_talk_key

    def mute_voice(self, muted: bool) -> None:
        if muted == self._conversation.is_muted:
            return
        self._conversation.is_muted, self._moderators_may_unmute = muted, False
        if muted:
            self._conversation.fall_silent()
        self._mouth.emit(Status("companion", "muted" if muted else "live"))

    def mute_for_moderator(self, muted: bool) -> bool:
        """Say whether it was obeyed. A mute of the streamer's is theirs alone to lift."""
        if muted == self._conversation.is_muted or not (muted or self._moderators_may_unmute):
            return False
        self.mute_voice(muted)
        self._moderators_may_unmute = muted
        return True

    def mute_microphone(self, muted: bool) -> None:
        if self._ears and muted != self._ears.muted:
            self._ears.muted = muted
            self._mouth.emit(Status("microphone", "muted" if muted else "listening"))

    def skip(self) -> None:
        self._conversation.skip()

    def panic(self) -> None:
        """Silence at once, clear the screen, and never come back to what was said or waiting."""
        for order in self._conversation.desk.waiting:
            order.leave()
        self.skip()
        self.mute_voice(True)
        self._moderators_may_unmute = False
        self._mouth.emit(Caption(""))

    def tell(self, text: str) -> None:
        """The streamer types to the companion."""
        now = self._mouth.clock.now()
        typed = Heard(" ".join(text.split())[:LONGEST_COMMENT], now, now)
        if typed.text and self._takes_orders():
            self._mouth.emit(typed)
            self._conversation.desk.orders.append(
                Order("order", self._cues.for_question(typed), now)
            )
            self._conversation.step()

    def forget(self, person: str) -> None:
        self._scribe.erase(person)

    def approve(self, seen: str, wording: str) -> None:
        self._spawn(self._approve(seen, wording))

    def say(self, comment_id: str, wording: str = "") -> None:
        """The companion answers this comment next: in these words, else in the suggested ones if
        they are true of it too, else in its own."""
        if (entry := self._attention.pool.find(comment_id)) and self._takes_orders():
            self._conversation.withdraw(Removal("ordered", id=entry.comment.id))
            cue, now = self._cues.for_entry(entry), self._mouth.clock.now()
            entries = self._cues.thanked_with(entry) or [entry]
            order = Order("order", cue, now, entries, is_ready=False)
            self._conversation.desk.orders.append(order)
            self._spawn(self._find_words(order, wording))

    def redraft(self, comment_id: str) -> None:
        if entry := self._attention.pool.find(comment_id):
            self._suggestions.redraft(entry)

    def pin(self, comment_id: str) -> None:
        """Or unpin. A pinned comment stays on top, and is the streamer's to answer."""
        if entry := self._attention.pool.find(comment_id):
            entry.is_pinned = not entry.is_pinned
            if entry.is_pinned:
                self._conversation.withdraw(Removal("pinned", id=entry.comment.id))
            self._attention.refresh()

    def mark_answered(self, comment_id: str) -> None:
        if entry := self._attention.pool.find(comment_id):
            self._conversation.withdraw(Removal("answered", id=entry.comment.id))
            self._attention.judge(entry, is_wanted=True)
            self._attention.mark_answered(entry, "streamer", "")

    def keep_suggestion(self, comment_id: str, wording: str = "") -> None:
        """The user approves of it, so it goes into the host's reply bank."""
        entry = self._attention.pool.find(comment_id)
        reply = entry and (wording or entry.suggestion)
        if entry and reply and not (entry.is_personal or entry.comment.is_support):
            self._scribe.host_answered(entry.comment, reply, approved=True)
        self.mark_answered(comment_id)

    def dismiss(self, comment_id: str) -> None:
        if entry := self._attention.pool.find(comment_id):
            self._conversation.withdraw(Removal("dismissed", id=entry.comment.id))
            self._attention.dismiss(entry)

    async def _approve(self, seen: str, wording: str) -> None:
        await self._conversation.desk.approve(seen, wording)
        self._conversation.step()

    async def _find_words(self, order: Order, wording: str) -> None:
        """The order is on the desk meanwhile, so a deletion or a panic finds it there."""
        entry = order.entries[0]
        try:
            if text := wording or entry.suggestion:
                source: ReplySource = "retrieved" if wording else "generated"
                order.draft = await self._mouth.composer.given(order.cue, text, source)
            if order.draft:
                order.entries = [entry]
            order.is_ready = bool(order.draft or not wording)
        finally:
            if not order.is_ready:  # No other words take the place of the user's.
                entry.is_left = True
                self._conversation.desk.drop(lambda one: one is order)
        self._conversation.step()

    def _takes_orders(self) -> bool:
        if self._conversation.is_muted:
            self._mouth.emit(Problem("The companion is muted. Unmute it, and try again."))
        return not self._conversation.is_muted
