"""From the state of the room to the cue for one reply."""

import itertools
from collections.abc import Callable

from dazi.attention.attention import Attention
from dazi.attention.pool import Entry
from dazi.events import Heard
from dazi.replies.cue import Cue

_SPEECH_IS_RECENT = 30.0  # seconds
_OUT_OF_SIGHT_AFTER = 15.0
_SCROLLED_AFTER = 8  # later comments
_ON_TOPIC_FROM = 0.4
_VIEWERS_CONSIDERED = 30


class Cues:
    def __init__(self, attention: Attention, now: Callable[[], float], hold: float = 0) -> None:
        self.last_speech: Heard | None = None
        """The last that was not meant for the companion."""
        self._attention = attention
        self._now = now
        self._hold = hold

    def for_question(self, question: Heard) -> Cue:
        return Cue("streamer", question.text, heard=self._heard(question.start))

    def for_entry(self, entry: Entry) -> Cue:
        comment, now = entry.comment, self._now()
        if entry.is_greeting:
            return Cue("greeting", comment.text, comment)
        is_thanked = entry.is_thanked and not comment.is_bare_support
        thanked = [] if is_thanked else self.thanked_with(entry)
        latest = itertools.islice(self._attention.viewers.present(now), _SCROLLED_AFTER)
        has_scrolled = sum(other.t > comment.t for other in latest) == _SCROLLED_AFTER
        return Cue(
            "comment",
            comment.text,
            comment,
            vector=entry.vector if entry.screening else None,
            screening=entry.screening,
            asks=entry.asks,
            supporters=tuple(one.comment for one in thanked),
            thread=entry.thread,
            heard=self._heard(now),
            is_on_topic=entry.on_topic >= _ON_TOPIC_FROM,
            is_shared=entry.count > 1,
            is_for_companion=entry.audience == "companion",
            is_out_of_sight=has_scrolled or now - comment.t > _OUT_OF_SIGHT_AFTER,
        )

    def for_lull(self) -> Cue:
        present = self._attention.viewers.present(self._now())
        return Cue("topic", present=tuple(itertools.islice(present, _VIEWERS_CONSIDERED)))

    def thanked_with(self, entry: Entry) -> list[Entry]:
        """A burst is thanked for once. A paid message gets its own answer."""
        if entry.comment.is_bare_support:
            bare = (e for e in self._attention.pool if e.comment.is_bare_support)
            due = (e for e in bare if e.may_be_tried and self.held_until(e) <= self._now())
            return [entry, *(e for e in due if e is not entry)]
        return [entry] * entry.comment.is_support

    def held_until(self, entry: Entry) -> float:
        """Only a live comment can still be deleted. One that was tried in vain has a rest."""
        return max(entry.rests_until, entry.comment.t + self._hold * bool(entry.comment.source))

    def _heard(self, now: float) -> str:
        speech = self.last_speech
        return speech.text if speech and now - speech.end < _SPEECH_IS_RECENT else ""
