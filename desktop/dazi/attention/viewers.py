"""Who is in the room: who has spoken, who is being spoken to, and who was last answered."""

from collections.abc import Iterator

import regex

from dazi.attention.pool import Audience, Entry
from dazi.chat.comment import Comment, Removal
from dazi.names import Names
from dazi.recent import Recent

_MOST_VIEWERS = _MOST_COMMENTS = 20_000
_MOST_NAMES = 5000  # that an @ may mean
_MOST_PRESENT = _MOST_ANSWERED = 2000
_STILL_HERE = 600.0  # seconds after a viewer's last comment
_CONVERSATION_LASTS = 90.0
_FOLLOW_UP_WORTH = 0.6
_MENTION = regex.compile(r"@([\w-]+)")
_FORGET_ME = regex.compile(r"(?i)\s*(?:@\S+\s+)?[!！]\s?(?:forget[ _]?me|忘记我|忘了我)(?![a-z])")
_BOTS = frozenset(
    {"nightbot", "streamelements", "streamlabs", "moobot", "fossabot", "wizebot", "sery_bot"}
)


def is_automatic(comment: Comment) -> bool:
    """A command to a bot, or a well-known bot's own line."""
    is_command = regex.match(r"\s*![a-zA-Z]", comment.text) or _FORGET_ME.match(comment.text)
    return comment.author.lower() in _BOTS or bool(is_command)


def asks_to_be_forgotten(comment: Comment) -> bool:
    return bool(comment.person and _FORGET_ME.match(comment.text))


class Viewers:
    def __init__(self, companion: Names, streamer: Names) -> None:
        self._companion = companion
        self._streamer = streamer
        self._names: Recent[str, None] = Recent(_MOST_NAMES)
        self._latest: Recent[str, Comment] = Recent(_MOST_PRESENT)
        self._authors: Recent[str, str] = Recent(_MOST_COMMENTS)
        self._persons: Recent[str, str] = Recent(_MOST_VIEWERS)
        self._answered: Recent[str, tuple[float, Audience]] = Recent(_MOST_ANSWERED)

    def note(self, comment: Comment) -> bool:
        """Say whether it is the viewer's first in this stream."""
        self._names[comment.author.lower()] = None
        if not (person := comment.person):
            return False
        is_first = comment.viewer not in self._persons
        self._latest[person] = comment
        self._authors[comment.id] = self._persons[comment.viewer] = person
        return is_first

    def leave(self, person: str) -> None:
        """Someone who has been moderated is not spoken to in a lull."""
        self._latest.pop(person, None)

    def present(self, now: float) -> Iterator[Comment]:
        """Each viewer's last comment, the latest first."""
        for comment in reversed(self._latest.values()):
            if now - comment.t > _STILL_HERE:
                return
            yield comment

    def covered_by(self, removal: Removal) -> list[str]:
        """Clearing the whole chat is aimed at nobody in particular."""
        person = self._authors.get(removal.id) if removal.id else self._persons.get(removal.viewer)
        return [person] if person else []

    def note_answered(self, comment: Comment, by: Audience, now: float) -> None:
        if comment.person:
            self._answered[comment.person] = now, by

    def since_answered(self, comment: Comment, now: float) -> float:
        return now - self._answered.get(comment.person, (float("-inf"), ""))[0]

    def is_talking(self, comment: Comment) -> bool:
        return self.since_answered(comment, comment.t) < _CONVERSATION_LASTS

    def note_follow_up(self, entry: Entry) -> None:
        """A mere why is worth little, except from someone who has just been answered."""
        is_elsewhere = entry.is_addressed and entry.audience == "viewer"
        follows_up = entry.asks is not None and entry.asks.follows_up
        if follows_up and self.is_talking(entry.comment) and not is_elsewhere:
            entry.worth, entry.is_personal = max(entry.worth, _FOLLOW_UP_WORTH), True
            if not entry.is_addressed:
                entry.audience = self._answered[entry.comment.person][1]

    def audience(self, comment: Comment) -> Audience | None:
        """Whom it names, if anyone. A name that never wrote in chat is taken for the streamer's."""
        if self._companion.are_in(comment.text):
            return "companion"
        if self._streamer.are_in(comment.text):
            return "streamer"
        named = {name.lower() for name in _MENTION.findall(comment.text)} - {comment.author.lower()}
        if comment.reply_to or any(name in self._names for name in named):
            return "viewer"
        return "streamer" if named else None
