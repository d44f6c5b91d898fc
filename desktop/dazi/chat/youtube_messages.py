"""The Data API's chat messages as comments and removals."""

from datetime import datetime
from typing import Annotated

from msgspec import Meta, Raw, Struct

from dazi.chat.amounts import Count
from dazi.chat.comment import Comment, Removal, on_platform
from dazi.chat.live import Arrival
from dazi.chat.web import decoded

_KINDS = {
    "textMessageEvent": "",
    "superChatEvent": "superchat",
    "superStickerEvent": "superchat",
    "newSponsorEvent": "member",
    "memberMilestoneChatEvent": "member",
    "membershipGiftingEvent": "gift",
    "giftEvent": "gift",
}


class _Author(Struct, rename="camel", frozen=True):
    channel_id: str = ""
    display_name: str = ""
    is_chat_owner: bool = False
    is_chat_moderator: bool = False


class _Details(Struct, rename="camel", frozen=True):
    """Each type of message fills in a few of these."""

    message_text: str = ""
    user_comment: str = ""
    amount_micros: Count = 0
    member_month: Count = 0
    gift_memberships_count: Count = 0
    deleted_message_id: str = ""
    retracted_message_id: str = ""
    banned_user_details: _Author = _Author()
    ban_type: str = ""


class _Snippet(Struct, rename="camel"):
    type: str
    published_at: Annotated[datetime, Meta(tz=True)] | None = None
    text_message_details: _Details | None = None
    super_chat_details: _Details | None = None
    super_sticker_details: _Details | None = None
    member_milestone_chat_details: _Details | None = None
    membership_gifting_details: _Details | None = None
    message_deleted_details: _Details | None = None
    message_retracted_details: _Details | None = None
    user_banned_details: _Details | None = None

    @property
    def details(self) -> _Details:
        values = (getattr(self, name) for name in self.__struct_fields__)
        return next((value for value in values if isinstance(value, _Details)), _Details())


class _Message(Struct, rename="camel"):
    id: str
    snippet: _Snippet
    author_details: _Author = _Author()


def arrival_in(json: Raw, is_history: bool) -> Arrival | None:
    message = decoded(json, _Message)
    if not (message and (item := _item(message))):
        return None
    published = message.snippet.published_at
    return Arrival(item, published.timestamp() if published else 0, is_history)


def _item(message: _Message) -> Comment | Removal | None:
    what, details, author = message.snippet.type, message.snippet.details, message.author_details
    deleted = details.deleted_message_id or details.retracted_message_id
    if target := message.id if what == "tombstone" else deleted:
        return Removal("deleted", id=on_platform("youtube", target))
    if banned := details.banned_user_details.channel_id:  # The author is the moderator.
        is_timeout = details.ban_type.lower() == "temporary"
        return Removal("timed out" if is_timeout else "banned", viewer=banned)
    if what not in _KINDS:
        return None
    amount = details.amount_micros / 1e6 or details.gift_memberships_count or details.member_month
    return Comment(
        t=0,
        author=author.display_name.removeprefix("@"),
        text=details.message_text or details.user_comment,
        id=on_platform("youtube", message.id),
        author_id=author.channel_id,
        kind=_KINDS[what],
        amount=(amount or 1) if _KINDS[what] else 0,
        is_moderator=author.is_chat_owner or author.is_chat_moderator,
    )
