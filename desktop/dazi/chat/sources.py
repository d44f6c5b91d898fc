"""From what the user typed to a chat source. Each service's libraries load only if it is used."""

from pathlib import Path

from dazi.chat import addresses
from dazi.chat.comment import ChatSource
from dazi.errors import DaziError
from dazi.redaction import without_url_secrets
from dazi.settings.chat import ChatChoices

_USUAL = ChatChoices()


def open_source(text: str, choices: ChatChoices = _USUAL) -> ChatSource:
    """Checks the address, the keys or the file, and does not use the network."""
    try:
        return _opened(text.strip().strip('"'), choices)  # Windows copies a path in quotes.
    except DaziError as error:  # What was pasted may be the bridge's address, or a dashboard's.
        raise DaziError(without_url_secrets(str(error))) from None


def _opened(text: str, choices: ChatChoices) -> ChatSource:
    match addresses.service_of(text):
        case "twitch":
            from dazi.chat.twitch import TwitchChat

            return TwitchChat(addresses.twitch_channel(text))
        case "youtube":
            from dazi.chat.youtube import YouTubeChat
            from dazi.chat.youtube_api import saved_key

            return YouTubeChat(addresses.youtube_address(text), saved_key(), choices)
        case "bilibili":
            from dazi.chat.bilibili import BilibiliChat
            from dazi.chat.bilibili_api import saved_access

            return BilibiliChat(addresses.bilibili_room(text), saved_access(choices))
        case "bridge":
            from dazi.chat.bridge import BridgeChat

            addresses.check_bridged(text)
            return BridgeChat(choices.bridge_port)
        case "file":
            from dazi.chat.saved import SavedChat

            return SavedChat(Path(text))
