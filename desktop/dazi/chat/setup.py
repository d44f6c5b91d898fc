"""Connecting a service, for the window and the terminal. A check returns, or raises `DaziError`.

The services' modules load only when they are asked, so the window opens without them."""

from collections.abc import Callable

from dazi.chat.addresses import Service, service_of
from dazi.chat.guides import KEY_NAMES
from dazi.chat.live import Patience
from dazi.keys import local_token, read_key, save_key
from dazi.settings.chat import ChatChoices

__all__ = [
    "KEY_NAMES",
    "Service",
    "bridge_url",
    "check_bilibili",
    "check_youtube_key",
    "forget_keys",
    "has_keys",
    "log_in_to_twitch",
    "service_of",
    "twitch_login",
]

_PATIENCE = Patience()


def has_keys(service: str) -> bool:
    return all(map(read_key, KEY_NAMES.get(service, ())))


def forget_keys(service: str) -> None:
    for name in KEY_NAMES[service]:
        save_key(name, "")


def bridge_url(choices: ChatChoices) -> str:
    """It holds a secret, so it is shown for copying and never logged."""
    return f"http://127.0.0.1:{choices.bridge_port}/{local_token('bridge')}"


async def check_youtube_key(key: str) -> None:
    """Costs one unit of quota, and saves nothing."""
    from dazi.chat.web import reaching
    from dazi.chat.youtube_api import YouTubeApi

    with reaching("YouTube"):
        async with YouTubeApi(key, _PATIENCE.answer) as api:
            await api.get("i18nLanguages", dict, part="id")


async def check_bilibili(access_id: str, secret: str, code: str, app_id: int) -> None:
    """Starts a session and ends it, and saves nothing."""
    from dazi.chat.bilibili_api import Access, BilibiliApi
    from dazi.chat.web import reaching

    with reaching("Bilibili"):
        async with BilibiliApi(Access(access_id, secret, code, app_id), _PATIENCE) as api:
            await api.end(await api.start())


async def log_in_to_twitch(client_id: str, show: Callable[[str, str], None]) -> str:
    """`show` gets the code, and the address at which to enter it. Saves the token, and returns
    the account's name. The caller saves `twitch_client_id`."""
    from dazi.chat.twitch_account import TwitchAccount
    from dazi.chat.web import plain_key, reaching

    with reaching("Twitch"):
        async with TwitchAccount(
            plain_key(client_id, "The client id"), _PATIENCE.answer
        ) as account:
            await account.log_in(show)
            return (await account.validate()).login


async def twitch_login(client_id: str) -> str:
    """Checks the saved token, and returns the account's name."""
    from dazi.chat.twitch_account import TwitchAccount
    from dazi.chat.web import reaching

    with reaching("Twitch"):
        async with TwitchAccount(client_id, _PATIENCE.answer) as account:
            return (await account.validate()).login
