"""Who is in the room: who has spoken, who is being spoken to, and who was last answered."""

import regex

from dazi.attention.pool import Audience
from dazi.chat.comment import Comment
from dazi.names import Names
from dazi.recent import Recent

_MOST_VIEWERS = 50_000
_MENTION = regex.compile(r"@([\w-]+)")
_BOTS = frozenset(
    {"nightbot", "streamelements", "streamlabs", "moobot", "fossabot", "wizebot", "sery_bot"}
)


def is_automatic(comment: Comment) -> bool:
    """A command to a bot, or a well-known bot's own line."""
    return comment.author.lower() in _BOTS or regex.match(r"\s*![a-zA-Z]", comment.text) is not None


class Viewers:
    def __init__(self, companion: Names, streamer: Names) -> None:
        self._companion = companion
        self._streamer = streamer
        self._names: Recent[str, None] = Recent(_MOST_VIEWERS)
        self._answered_at: Recent[str, float] = Recent(_MOST_VIEWERS)

    def note(self, comment: Comment) -> None:
        self._names[comment.author.lower()] = None

    def note_answered(self, comment: Comment, now: float) -> None:
        if comment.viewer:
            self._answered_at[comment.viewer] = now

    def since_answered(self, comment: Comment, now: float) -> float:
        return now - self._answered_at.get(comment.viewer, float("-inf"))

    def audience(self, comment: Comment) -> Audience:
        """A name that never wrote in chat is taken for the streamer's."""
        if self._companion.are_in(comment.text):
            return "companion"
        if self._streamer.are_in(comment.text):
            return "streamer"
        named = {name.lower() for name in _MENTION.findall(comment.text)} - {comment.author.lower()}
        to_viewer = comment.reply_to or any(name in self._names for name in named)
        return "viewer" if to_viewer else "streamer"
