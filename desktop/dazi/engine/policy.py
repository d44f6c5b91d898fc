"""The one turn policy: who gets the voice next, as a pure function of the room."""

from dataclasses import dataclass
from typing import Literal

from dazi.settings import Mode, Talkativeness

Turn = Literal["order", "streamer", "comment", "topic"]
"""An order is a reply that the user asked for, or approved, in the window."""

_QUESTION_GOES_STALE = 10.0
_LONGEST_HUSH = 4.0  # for which a begun reply waits


@dataclass(frozen=True)
class _Pace:
    """In seconds."""

    after_streamer: float
    after_reply: float
    left_to_streamer: float
    """How long a comment waits for the streamer to take it."""
    lull: float


_PACE = {
    "cohost": _Pace(after_streamer=2.5, after_reply=6, left_to_streamer=6, lull=120),
    "solo": _Pace(after_streamer=1.5, after_reply=1.2, left_to_streamer=0, lull=25),
}
_AFTER_REPLY_AT_THE_END = 0.5
_CATCHING_UP_AT_THE_END = 45.0
_RESTS = {"quiet": 4.0, "normal": 1.0, "chatty": 0.4}  # times the usual rest and lull
_IDLE_AFTER = 3.0  # times the usual rest
_BURST_ENDS_AFTER, _LONGEST_BURST = 1.5, 6.0


@dataclass(frozen=True)
class Waiting:
    """A comment that the companion could answer."""

    since: float
    is_for_companion: bool = False
    burst_until: float | None = None
    """For support that is thanked for together with more: when the latest of it came."""
    held_until: float = float("-inf")
    """Till then a moderator's deletion may still be on its way."""
    is_second_rate: bool = False
    """A plain question of little worth, which only an idle host takes."""


@dataclass(frozen=True)
class Room:
    mode: Mode
    now: float
    talkativeness: Talkativeness = "normal"
    is_muted: bool = False
    streamer_is_speaking: bool = False
    streamer_seems_done: bool = False
    """They have paused after what sounds like a question, so its answer is made ready."""
    hushed_since: float | None = None
    """A voice call or an alert is sounding."""
    has_order: bool = False
    awaits_approval: bool = False
    """The user or the gate has yet to pass some words."""
    companion_is_speaking: bool = False
    streamer_stopped: float = float("-inf")
    companion_stopped: float = float("-inf")
    asked_at: float | None = None
    """When the streamer said something to the companion that has no answer yet."""
    comments: tuple[Waiting, ...] = ()
    """Best first."""
    inputs_ended_at: float | None = None

    @property
    def inputs_have_ended(self) -> bool:
        return self.inputs_ended_at is not None


def next_turn(room: Room) -> tuple[Turn, int] | None:
    """What the companion starts to say now and, for a comment, its place in `room.comments`."""
    if room.is_muted or room.companion_is_speaking or room.hushed_since is not None:
        return None
    if room.streamer_is_speaking:
        return ("streamer", 0) if room.streamer_seems_done and may_speak(room) else None
    if _has_question(room):
        return "streamer", 0
    if room.has_order:
        return "order", 0
    if room.awaits_approval or not may_speak(room):
        return None
    pace, rests = _PACE[room.mode], _RESTS[room.talkativeness]
    quiet, rested = room.now - room.streamer_stopped, room.now - room.companion_stopped
    rest = _AFTER_REPLY_AT_THE_END if room.inputs_have_ended else pace.after_reply * rests
    if quiet < pace.after_streamer or rested < rest:
        return None
    for place, comment in _open_comments(room):
        if _is_gathering(room, comment):
            return None
        is_left = room.now - comment.since >= pace.left_to_streamer
        is_due = is_left or comment.is_for_companion or room.inputs_have_ended
        is_too_busy = comment.is_second_rate and rested < _IDLE_AFTER * rest
        if is_due and room.now >= comment.held_until and not is_too_busy:
            return "comment", place
    is_lull = min(quiet, rested, room.now) >= pace.lull * rests
    return ("topic", 0) if is_lull and not room.inputs_have_ended else None


def gives_way(room: Room, speaking: Turn, is_audible: bool) -> bool:
    """Whether a reply is dropped. One that nobody has heard is made anew if it still matters."""
    if room.hushed_since is not None:
        return not is_audible or room.now - room.hushed_since > _LONGEST_HUSH
    if is_audible:
        return False
    if speaking == "streamer":
        return room.streamer_is_speaking and not room.streamer_seems_done
    return room.streamer_is_speaking or _has_question(room)


def is_over(room: Room) -> bool:
    """The files have ended and the last reply has been spoken."""
    has_more = _has_question(room) or (may_speak(room) and bool(_open_comments(room)))
    is_anyone_speaking = room.companion_is_speaking or room.streamer_is_speaking
    is_pending = room.has_order or room.awaits_approval
    return room.inputs_have_ended and not (is_anyone_speaking or has_more or is_pending)


def _is_gathering(room: Room, comment: Waiting) -> bool:
    if comment.burst_until is None or room.inputs_have_ended:
        return False
    hold = comment.held_until - comment.since
    is_pouring = room.now - comment.burst_until < max(_BURST_ENDS_AFTER, hold)
    return is_pouring and room.now - comment.since < _LONGEST_BURST


def _open_comments(room: Room) -> list[tuple[int, Waiting]]:
    """Each with its place."""
    ended_for = 0 if room.inputs_ended_at is None else room.now - room.inputs_ended_at
    comments = room.comments if ended_for < _CATCHING_UP_AT_THE_END else ()
    return [
        (n, one) for n, one in enumerate(comments) if room.mode == "solo" or not one.is_second_rate
    ]


def may_speak(room: Room) -> bool:
    return room.mode != "assist" and not room.is_muted


def _has_question(room: Room) -> bool:
    if room.asked_at is None or not may_speak(room):
        return False
    return room.now - room.asked_at < _QUESTION_GOES_STALE
