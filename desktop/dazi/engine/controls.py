"""The commands that the window, hotkeys and moderators give. They run on the engine's loop."""

from dataclasses import dataclass

from dazi.attention.attention import Attention
from dazi.attention.pool import Entry
from dazi.chat.comment import LONGEST_COMMENT, Removal
from dazi.engine.conversation import Conversation, Spawn
from dazi.engine.cues import Cues
from dazi.engine.desk import Order
from dazi.engine.plan import Stream
from dazi.engine.reply import Mouth
from dazi.engine.suggestions import Suggestions
from dazi.events import Caption, Heard, Status
from dazi.hearing.ears import Ears
from dazi.memory.scribe import Scribe
from dazi.replies.composer import Draft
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
    _panics: int = 0

    def set_mode(self, mode: Mode) -> None:
        if mode == "assist" and self._conversation.mode != mode:
            self.skip()
        self._conversation.mode = mode
        self._suggestions.host = self._stream.suggests_as(mode)

    def set_talkativeness(self, talkativeness: Talkativeness) -> None:
        self._conversation.talkativeness = talkativeness

    def set_approve_first(self, approve_first: bool) -> None:
        self._conversation.approves_first = approve_first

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
        self._conversation.is_muted = muted
        if muted:
            self._conversation.desk.drop(lambda _: True)
            if self._conversation.reply:
                self._conversation.reply.cancel()
        self._mouth.emit(Status("companion", "muted" if muted else "live"))

    def mute_microphone(self, muted: bool) -> None:
        if self._ears and muted != self._ears.muted:
            self._ears.muted = muted
            self._mouth.emit(Status("microphone", "muted" if muted else "listening"))

    def skip(self) -> None:
        self._conversation.skip()

    def panic(self) -> None:
        """Silence at once, clear the screen, and never come back to that reply."""
        self._panics += 1
        self.skip()
        self.mute_voice(True)
        self._mouth.emit(Caption(""))

    def tell(self, text: str) -> None:
        """The streamer types to the companion."""
        now = self._mouth.clock.now()
        typed = Heard(" ".join(text.split())[:LONGEST_COMMENT], now, now)
        if typed.text:
            self._mouth.emit(typed)
            self._order(Order(self._cues.for_question(typed), now))

    def forget(self, person: str) -> None:
        self._scribe.erase(person)

    def approve(self, seen: str, wording: str) -> None:
        self._spawn(self._conversation.desk.approve(seen, wording))

    def say(self, comment_id: str, wording: str = "") -> None:
        """The companion answers this comment next: in these words, else in the suggested ones if
        they are true of it too, else in its own."""
        if entry := self._attention.pool.find(comment_id):
            self._conversation.withdraw(Removal("ordered", id=entry.comment.id))
            entry.is_left = True
            self._spawn(self._say(entry, wording))

    def redraft(self, comment_id: str) -> None:
        if entry := self._attention.pool.find(comment_id):
            self._suggestions.redraft(entry)

    def pin(self, comment_id: str) -> None:
        """Or unpin. A pinned comment stays on top, and is the streamer's to answer."""
        if entry := self._attention.pool.find(comment_id):
            entry.is_pinned = not entry.is_pinned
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

    async def _say(self, entry: Entry, wording: str) -> None:
        cue, composer, panics = self._cues.for_entry(entry), self._mouth.composer, self._panics
        draft: Draft | None = None
        if text := wording or entry.suggestion:
            draft = await composer.given(cue, text, "retrieved" if wording else "generated")
        if (draft or not wording) and panics == self._panics and cue.comment in entry.comments:
            self._order(Order(cue, self._mouth.clock.now(), [entry], draft))

    def _order(self, order: Order) -> None:
        if not self._conversation.is_muted:
            self._conversation.desk.orders.append(order)
            self._conversation.step()
