"""The calls to YouTube's Data API, and what its refusals mean."""

from typing import TypeVar

from msgspec import Struct

from dazi.chat import guides
from dazi.chat.live import Dropped, Ended, Refused
from dazi.chat.web import Answer, Api, decoded, plain_key
from dazi.errors import DaziError
from dazi.keys import read_key

_QUOTA_SPENT = (
    "Today's quota for this key is spent. It comes back at midnight "
    f"Pacific time. A larger `hours` under [chat] makes it last longer. {guides.OR_THE_BRIDGE}"
)
_BAD_KEY = "YouTube does not accept this key. Copy it again, and lift its restrictions, if any."
_NOT_ENABLED = "YouTube Data API v3 is not enabled for this key at console.cloud.google.com."
_REFUSALS = {
    "quotaExceeded": _QUOTA_SPENT,
    "dailyLimitExceeded": _QUOTA_SPENT,
    "keyInvalid": _BAD_KEY,
    "keyExpired": _BAD_KEY,
    "accessNotConfigured": _NOT_ENABLED,
    "SERVICE_DISABLED": _NOT_ENABLED,
    "liveChatDisabled": "Chat is turned off for this stream.",
    "liveChatNotFound": "This stream's chat no longer exists.",
    "forbidden": f"This chat is not public, so a key cannot read it. {guides.OR_THE_BRIDGE}",
}
_SLOW_DOWN = ("rateLimitExceeded", "userRateLimitExceeded")

T = TypeVar("T")


class PageLapsed(Dropped):
    pass


class NoUploads(Dropped):
    pass


class _Cause(Struct):
    reason: str = ""


class _Error(Struct):
    errors: tuple[_Cause, ...] = ()
    details: tuple[_Cause, ...] = ()


class _Failure(Struct):
    error: _Error


def saved_key() -> str:
    if key := read_key("youtube"):
        return key
    raise DaziError(
        f"YouTube's chat needs an API key. {guides.YOUTUBE} Enter it in the window or with "
        f"`dazi connect youtube`. {guides.OR_THE_BRIDGE}"
    )


class YouTubeApi(Api):
    def __init__(self, key: str, patience: float) -> None:
        super().__init__("YOUTUBE", "https://youtube.googleapis.com", patience)
        self._headers = {"X-Goog-Api-Key": plain_key(key, "The YouTube key")}

    async def get(self, resource: str, shape: type[T], **query: str) -> T:
        path = f"/youtube/v3/{resource}"
        answer = await self.ask("GET", path, params=query, headers=self._headers)
        if answer.status != 200:
            raise _meaning_of(answer)
        return answer.read(shape)


def _meaning_of(answer: Answer) -> Exception:
    error = failure.error if (failure := decoded(answer.body, _Failure)) else _Error()
    for reason in (cause.reason for cause in error.details + error.errors):
        if reason == "liveChatEnded":
            return Ended()
        if reason == "pageTokenInvalid":
            return PageLapsed("YouTube lost the place in the chat")
        if reason == "playlistNotFound":
            return NoUploads("the channel has no videos")
        if reason in _SLOW_DOWN:
            return Dropped("YouTube asks for fewer requests")
        if reason.startswith("API_KEY_"):
            return Refused(_BAD_KEY)
        if reason in _REFUSALS:
            return Refused(_REFUSALS[reason])
    return answer.failure()
