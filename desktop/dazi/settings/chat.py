"""The `[chat]` table."""

from pydantic import Field

from dazi.files import StrictRecord
from dazi.persona import Text


class ChatChoices(StrictRecord):
    hold: float = Field(default=2.0, ge=0, le=30)
    """Seconds that a live comment waits before it is voiced, so that a deletion can arrive."""
    blocked_viewers: tuple[Text, ...] = ()
    reply_on_twitch: bool = False
    twitch_client_id: str = Field(default="", pattern=r"^[A-Za-z0-9]*$")
    """Of the user's own application, which only replying needs."""
    hours: float = Field(default=4, gt=0, le=24)
    """How long a stream lasts. YouTube's daily quota is spread over it."""
    youtube_quota: int = Field(default=10_000, gt=0)
    bilibili_app_id: int = Field(default=0, ge=0)
    bridge_port: int = Field(default=17_363, ge=1024, le=65_535)
