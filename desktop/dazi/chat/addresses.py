"""Which chat a pasted address means."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal
from urllib.parse import parse_qs, unquote, urlsplit

from dazi.errors import DaziError

Service = Literal["twitch", "youtube", "bilibili", "bridge", "file"]

_BRIDGED_SITES = (
    *("tiktok.com", "kick.com", "facebook.com", "fb.gg", "instagram.com", "x.com", "twitter.com"),
    *("rumble.com", "trovo.live", "discord.com", "odysee.com", "picarto.tv", "chzzk.naver.com"),
    *("twitcasting.tv", "nicovideo.jp", "sooplive.com", "socialstream.ninja"),
)
_SITES: dict[str, Service] = {
    "twitch.tv": "twitch",
    "youtube.com": "youtube",
    "youtu.be": "youtube",
    "bilibili.com": "bilibili",
    "b23.tv": "bilibili",
    **dict.fromkeys(_BRIDGED_SITES, "bridge"),
}
_PREFIXES: tuple[Service, ...] = ("twitch", "youtube", "bilibili", "bridge")
_URL = re.compile(r"https?://|www\.", re.IGNORECASE)
_HOST = re.compile(r"(?:https?://)?([\w.-]+)(?::\d+)?(?:[/?#]|$)", re.IGNORECASE)
_TWITCH = re.compile(
    r"twitch:\s*#?(\w{1,25})|(?:https?://)?(?:www\.|m\.|dashboard\.)?twitch\.tv/"
    r"(?:(?:popout|embed|moderator|u)/)*(?!(?:videos|directory)\b)(\w{1,25})(?!/clip/)([/?#].*)?",
    re.IGNORECASE | re.ASCII,
)
_VIDEO = re.compile(r"(?:(?:live|shorts|embed|video)/)?([\w-]{11})(?:/.*)?", re.ASCII)
_CHANNEL = re.compile(r"(?:channel/)?(UC[\w-]{22}|@[\w.·-]{1,30})(?:/.*)?")


@dataclass(frozen=True)
class YouTubeAddress:
    """One of the two is given."""

    video: str = ""
    channel: str = ""
    """An id, or a handle with its @."""


def service_of(text: str) -> Service:
    """It never fails, so it can follow what is being typed. An unknown site is the bridge's."""
    text = text.strip()
    name, colon, _ = text.lower().partition(":")
    for service in _PREFIXES:
        if name == service and (colon or not Path(text).is_file()):
            return service
    return _site_of(text) or ("bridge" if _URL.match(text) else "file")


def twitch_channel(text: str) -> str:
    if found := _TWITCH.fullmatch(text.strip()):
        return (found[1] or found[2]).lower()
    raise _not_a_chat(text, "Give twitch:CHANNEL, or the address of a Twitch channel.")


def youtube_address(text: str) -> YouTubeAddress:
    path, is_bare = text.partition(":")[2].strip(), True
    if _site_of(text):
        url = urlsplit(text if "://" in text[:8] else f"https://{text}")
        video = parse_qs(url.query).get("v", [""])[0]
        path, is_bare = video or unquote(url.path).strip("/"), bool(video)
        is_bare = is_bare or url.hostname == "youtu.be"
    if channel := _CHANNEL.fullmatch(path):
        return YouTubeAddress(channel=channel[1])
    if (found := _VIDEO.fullmatch(path)) and (is_bare or found.start(1)):
        return YouTubeAddress(video=found[1])
    raise _not_a_chat(text, "Give the stream's address, or the channel's with its @handle.")


def bilibili_room(text: str) -> int:
    """0 if it names none. The identity code decides the room in any case."""
    if re.search(r"bilibili\.com/(?:video|bangumi)/", text, re.IGNORECASE):
        raise _not_a_chat(text, "Give the live room's address, or a saved XML file.")
    room = re.search(r"(?i)(?:^bilibili:\s*|live\.bilibili\.com/(?:h5/|blanc/)?)(\d{1,15})", text)
    return int(room[1]) if room else 0


def check_bridged(text: str) -> None:
    """An unknown site may be a slip of the hand, so it only points to the bridge."""
    if _URL.match(text) and not _site_of(text):
        raise _not_a_chat(
            text,
            "If Social Stream Ninja supports the site, give `bridge` as the chat; "
            "`dazi connect bridge` shows how to set it up.",
        )


def _site_of(text: str) -> Service | None:
    host = f".{found[1].lower()}" if (found := _HOST.match(text)) else ""
    return next((service for site, service in _SITES.items() if host.endswith(f".{site}")), None)


def _not_a_chat(text: str, advice: str) -> DaziError:
    return DaziError(f"{' '.join(text.split())}: not a chat that Dazi can read. {advice}")
