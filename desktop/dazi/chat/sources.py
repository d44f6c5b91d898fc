"""From what the user typed to a chat source."""

import re
from pathlib import Path

from dazi.chat.comment import ChatSource
from dazi.chat.saved import SavedChat
from dazi.chat.twitch import TwitchChat
from dazi.errors import DaziError

_TWITCH = re.compile(
    r"twitch:\s*#?(\w{1,25})"
    r"|(?:https?://)?(?:www\.|m\.)?twitch\.tv/(?:popout/|moderator/)?(?!videos/)(\w{1,25})([/?#].*)?",
    re.IGNORECASE | re.ASCII,
)


def open_source(text: str) -> ChatSource:
    text = text.strip()
    if twitch := _TWITCH.fullmatch(text):
        return TwitchChat(twitch[1] or twitch[2])
    if re.match(r"twitch:|https?://|www\.", text, re.IGNORECASE):
        raise DaziError(
            f"{text}: not a chat that Dazi can read. Give twitch:CHANNEL, the address of a "
            "Twitch channel, or a file of chat lines."
        )
    return SavedChat(Path(text))
