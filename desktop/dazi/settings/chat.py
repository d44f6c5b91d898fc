"""The `[chat]` table."""

from pydantic import Field

from dazi.files import StrictRecord
from dazi.persona import Text


class ChatChoices(StrictRecord):
    hold: float = Field(default=2.0, ge=0, le=30)
    """Seconds that a live comment waits before it is voiced, so that a deletion can arrive."""
    blocked_viewers: tuple[Text, ...] = ()
    reply_on_twitch: bool = False
