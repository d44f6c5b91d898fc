"""yt-dlp's `.live_chat.json`, which holds YouTube's own page updates as JSON Lines."""

from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct, field

from dazi.chat.amounts import Number, amount_in
from dazi.chat.comment import Comment, Removal
from dazi.chat.saved.reading import typed_entries
from dazi.recent import Recent


class _Part(Struct, rename="camel", frozen=True, gc=False):
    pass


class _Emoji(_Part, frozen=True):
    emoji_id: str = ""
    shortcuts: tuple[str, ...] = ()
    is_custom_emoji: bool = False

    def __str__(self) -> str:
        return "".join(self.shortcuts[:1]) if self.is_custom_emoji else self.emoji_id


class _Run(_Part, frozen=True):
    text: str = ""
    emoji: _Emoji = _Emoji()


class _Text(_Part, frozen=True):
    simple_text: str = ""
    content: str = ""
    runs: tuple[_Run, ...] = ()

    def __str__(self) -> str:
        runs = [run.text or str(run.emoji) for run in self.runs]
        return self.simple_text or self.content or "".join(runs)


class _Icon(_Part, frozen=True):
    icon_type: str = ""


class _BadgeBody(_Part, frozen=True):
    icon: _Icon = _Icon()


class _Badge(_Part, frozen=True):
    body: _BadgeBody = field(name="liveChatAuthorBadgeRenderer", default=_BadgeBody())


class _GiftBody(_Part, frozen=True):
    author_name: _Text = _Text()
    primary_text: _Text = _Text()


class _GiftHeader(_Part, frozen=True):
    body: _GiftBody = field(name="liveChatSponsorshipsHeaderRenderer", default=_GiftBody())


class _Message(_Part, frozen=True):
    id: str = ""
    author_name: _Text | None = None
    author_external_channel_id: str = ""
    author_badges: tuple[_Badge, ...] = ()
    message: _Text = _Text()
    purchase_amount_text: _Text = _Text()
    header: _GiftHeader = _GiftHeader()


class _Change(_Part, frozen=True):
    item: dict[str, _Message] | None = None
    replacement_item: dict[str, _Message] | None = None
    target_item_id: str = ""
    external_channel_id: str = ""


class _Action(_Part, frozen=True):
    add_chat_item_action: _Change | None = None
    replace_chat_item_action: _Change | None = None
    remove_chat_item_action: _Change | None = None
    mark_chat_item_as_deleted_action: _Change | None = None
    remove_chat_item_by_author_action: _Change | None = None
    mark_chat_items_by_author_as_deleted_action: _Change | None = None


class _Replay(_Part, frozen=True):
    actions: tuple[_Action, ...]
    video_offset_time_msec: Number | None = None


class _Line(_Part, frozen=True):
    replay_chat_item_action: _Replay
    video_offset_time_msec: Number | None = None


_KINDS = {
    "liveChatTextMessageRenderer": "",
    "liveChatPaidMessageRenderer": "superchat",
    "liveChatPaidStickerRenderer": "superchat",
    "liveChatMembershipItemRenderer": "member",
    "liveChatSponsorshipsGiftPurchaseAnnouncementRenderer": "gift",
    "giftMessageViewModel": "gift",
}


def read(path: Path, is_array: bool) -> Iterator[Comment | Removal]:
    seen: Recent[tuple[str, str, str], None] = Recent(5000)  # Pages overlap.
    t = 0.0
    for line in typed_entries(path, _Line, is_array):
        replay = line.replay_chat_item_action
        for offset in (line.video_offset_time_msec, replay.video_offset_time_msec):
            t = t if offset is None else max(0.0, offset / 1000)
        for action in replay.actions:
            item = _item(action, t)
            if isinstance(item, Comment) and item.id:
                if (key := (item.id, item.text, item.kind)) in seen:
                    continue
                seen[key] = None
            if item:
                yield item


def _item(action: _Action, t: float) -> Comment | Removal | None:
    if added := action.add_chat_item_action or action.replace_chat_item_action:
        for renderer, message in (added.item or added.replacement_item or {}).items():
            if renderer in _KINDS:
                return _comment(message, _KINDS[renderer], t)
    deleted = action.remove_chat_item_action or action.mark_chat_item_as_deleted_action
    if deleted and deleted.target_item_id:
        return Removal("deleted", id=deleted.target_item_id, t=t)
    ban = (
        action.remove_chat_item_by_author_action
        or action.mark_chat_items_by_author_as_deleted_action
    )
    if ban and ban.external_channel_id:
        return Removal("banned", viewer=ban.external_channel_id, t=t)
    return None


def _comment(message: _Message, kind: str, t: float) -> Comment:
    gift = message.header.body
    icons = [badge.body.icon.icon_type for badge in message.author_badges]
    price = gift.primary_text if kind == "gift" else message.purchase_amount_text
    return Comment(
        t=t,
        author=str(message.author_name or gift.author_name).strip().removeprefix("@"),
        text=str(message.message),
        id=message.id,
        author_id=message.author_external_channel_id,
        kind=kind,
        amount=amount_in(str(price)) if kind else 0,
        is_moderator="MODERATOR" in icons or "OWNER" in icons,
    )
