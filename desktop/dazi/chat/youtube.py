"""Live YouTube chat, polled through the official API."""

import asyncio
from collections.abc import AsyncGenerator, Iterator
from contextlib import aclosing
from dataclasses import replace
from typing import TypeVar

from msgspec import Raw, Struct

from dazi.chat.addresses import YouTubeAddress
from dazi.chat.comment import Comment, on_platform
from dazi.chat.live import Alive, Arrival, Dropped, Ended, LiveChat, Patience, Refused, Signal
from dazi.chat.youtube_api import NoUploads, PageLapsed, YouTubeApi
from dazi.chat.youtube_messages import arrival_in
from dazi.chat.youtube_quota import LONGEST_PAUSE, POLL_COST, Quota
from dazi.events import Problem
from dazi.settings.chat import ChatChoices

_STALE = 2 * LONGEST_PAUSE  # seconds before the newest message of a page

T = TypeVar("T")


class _Playlists(Struct, frozen=True):
    uploads: str = ""


class _Content(Struct, rename="camel", frozen=True):
    related_playlists: _Playlists = _Playlists()
    video_id: str = ""


class _Broadcast(Struct, rename="camel", frozen=True):
    active_live_chat_id: str = ""
    actual_start_time: str = ""
    actual_end_time: str = ""


class _Resource(Struct, rename="camel"):
    content_details: _Content = _Content()
    live_streaming_details: _Broadcast = _Broadcast()


class _Listing(Struct):
    items: tuple[_Resource, ...] = ()


class _Page(Struct, rename="camel"):
    items: tuple[Raw, ...] = ()
    next_page_token: str = ""
    polling_interval_millis: int = 5000
    offline_at: str | None = None


class YouTubeChat(LiveChat):
    def __init__(
        self,
        address: YouTubeAddress,
        key: str,
        choices: ChatChoices,
        patience: Patience | None = None,
    ) -> None:
        # A video's id is left out: what is learnt of the channel is kept under this name.
        super().__init__(on_platform("youtube", address.channel) or "youtube", "youtube", patience)
        self._address = address
        self._api = YouTubeApi(key, self._patience.answer)
        self._quota = Quota(choices)
        self._left = 0
        self._uploads = self._chat_id = self._ended_chat_id = self._page_token = ""
        self._began: float | None = None

    async def _connection(self) -> AsyncGenerator[Signal, None]:
        async with self._api:
            while not (self._chat_id or await self._find_chat()):
                yield Alive(self._patience.longest_retry + self._patience.answer)
                yield Problem(f"{self.name} is not live. Dazi joins the chat when it is.")
                await asyncio.sleep(self._patience.longest_retry)
            try:
                async with aclosing(self._polls()) as signals:
                    async for signal in signals:
                        yield signal
            except Ended:
                if self._address.video:
                    raise
                # A stream that broke off comes back as another video.
                self._ended_chat_id, self._chat_id, self._page_token = self._chat_id, "", ""
                raise Dropped("the stream ended") from None

    async def _polls(self) -> AsyncGenerator[Signal, None]:
        loop = asyncio.get_running_loop()
        self._began = self._began or loop.time()
        while True:
            is_history, page = not self._page_token, await self._poll()
            budgeted = self._quota.pause(self._left, loop.time() - self._began)
            pause = max(budgeted, page.polling_interval_millis / 1000)
            yield Alive(pause)
            if budgeted == LONGEST_PAUSE:
                yield Problem(
                    f"{self.name}: little of today's quota is left, so chat is read only "
                    "once a minute and may stop early."
                )
            for arrival in _arrivals(page, is_history):
                yield arrival
            if page.offline_at:
                raise Ended
            await asyncio.sleep(pause)

    async def _poll(self) -> _Page:
        query = {"liveChatId": self._chat_id, "part": "id,snippet,authorDetails"}
        query |= {"pageToken": self._page_token} if self._page_token else {}
        try:
            page = await self._get("liveChat/messages", _Page, maxResults="2000", **query)
        except PageLapsed:
            self._page_token = ""
            raise
        self._page_token = page.next_page_token or self._page_token
        return page

    async def _find_chat(self) -> bool:
        """False if the channel is not live yet."""
        ids = [self._address.video] if self._address.video else await self._latest_videos()
        videos = await self._list("videos", "liveStreamingDetails", id=",".join(ids)) if ids else ()
        for broadcast in (video.live_streaming_details for video in videos):
            # A channel may have a waiting room open for months, which is not the stream.
            is_wanted = self._address.video or broadcast.actual_start_time
            if is_wanted and broadcast.active_live_chat_id not in ("", self._ended_chat_id):
                self._chat_id = broadcast.active_live_chat_id
                return True
        if self._address.channel:
            return False
        if not videos:
            raise Refused("There is no such video, or it is private.")
        if videos[0].live_streaming_details.actual_end_time:
            raise Refused("This stream is over. Give the address of the one that is live.")
        raise Refused("This video has no live chat.")

    async def _latest_videos(self) -> list[str]:
        """By way of the channel's uploads, which costs a hundredth of what a search does."""
        if not self._uploads:
            channel = self._address.channel
            query = {"forHandle" if channel.startswith("@") else "id": channel}
            if not (found := await self._list("channels", "contentDetails", **query)):
                raise Refused("There is no such channel.")
            self._uploads = found[0].content_details.related_playlists.uploads
        try:
            uploads = await self._list(
                "playlistItems", "contentDetails", playlistId=self._uploads, maxResults="50"
            )
        except NoUploads:
            return []
        return [upload.content_details.video_id for upload in uploads]

    async def _list(self, resource: str, part: str, **query: str) -> tuple[_Resource, ...]:
        return (await self._get(resource, _Listing, part=part, **query)).items

    async def _get(self, resource: str, shape: type[T], **query: str) -> T:
        self._left = await asyncio.to_thread(self._quota.spend, POLL_COST if shape is _Page else 1)
        return await self._api.get(resource, shape, **query)


def _arrivals(page: _Page, is_history: bool) -> Iterator[Arrival]:
    """After an outage, a page holds comments too old to answer. Support still counts."""
    arrivals = [arrival for json in page.items if (arrival := arrival_in(json, is_history))]
    newest = max((arrival.sent_at for arrival in arrivals), default=0)
    for arrival in arrivals:
        is_talk = isinstance(arrival.item, Comment) and not arrival.item.is_support
        is_stale = is_talk and 0 < arrival.sent_at < newest - _STALE
        yield replace(arrival, is_history=True) if is_stale else arrival
