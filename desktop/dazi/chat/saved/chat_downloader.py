"""chat-downloader's JSON, as an array or as lines."""

from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from dazi.chat.amounts import Count, Number
from dazi.chat.comment import Comment, Removal
from dazi.chat.saved.reading import typed_entries
from dazi.chat.saved.twitch_notices import Notices
from dazi.chat.twitch_lines import MODERATOR_BADGES
from dazi.errors import DaziError
from dazi.recent import Recent

_KINDS = {
    **dict.fromkeys(("text_message", "highlighted_message", "viewermilestone"), ""),
    "send_message_in_subscriber_only_mode": "",
    **dict.fromkeys(("paid_message", "paid_sticker"), "superchat"),
    "membership_item": "member",
    **dict.fromkeys(("subscription", "prime_paid_upgrade", "gift_paid_upgrade"), "sub"),
    "resubscription": "resub",
    **dict.fromkeys(("subscription_gift", "anonymous_subscription_gift"), "gift"),
    **dict.fromkeys(("mystery_subscription_gift", "anonymous_mystery_subscription_gift"), "gift"),
    "sponsorships_gift_purchase_announcement": "gift",
    "raid": "raid",
}


class _Badge(Struct):
    name: str | None = None
    icon_name: str | None = None


class _Author(Struct):
    id: str | int | None = None
    target_id: str | int | None = None
    name: str | None = None
    display_name: str | None = None
    badges: list[_Badge] | None = None


class _Money(Struct):
    amount: Number | None = None


class _Parent(Struct):
    message_id: str | None = None


class _Entry(Struct):
    message: str | None = None
    message_id: str | int | None = None
    message_type: str | None = None
    timestamp: Number | None = None
    time_in_seconds: Number | None = None
    author: _Author | None = None
    money: _Money | None = None
    in_reply_to: _Parent | None = None
    bits: Count | None = None
    cumulative_months: Count | None = None
    mass_gift_count: Count | None = None
    number_of_raiders: Count | None = None
    origin_id: str | None = None
    target_message_id: str | None = None
    banned_user: str | None = None
    ban_duration: int | None = None


def read(path: Path, is_array: bool) -> Iterator[Comment | Removal]:
    batches: Recent[str, None] = Recent(1000)
    notices, t, start, is_understood = Notices(), 0.0, None, False
    for entry in typed_entries(path, _Entry, is_array):
        if entry.timestamp and start is None:
            start = entry.timestamp / 1e6 - (entry.time_in_seconds or t)
        if entry.time_in_seconds is not None:
            t = max(0.0, entry.time_in_seconds)
        elif entry.timestamp and start is not None:
            t = max(0.0, round(entry.timestamp / 1e6 - start, 3))
        is_timed = entry.timestamp or entry.time_in_seconds is not None
        is_understood = is_understood or bool(entry.message_type or (entry.message and is_timed))
        if entry.origin_id and entry.mass_gift_count:
            batches[entry.origin_id] = None
        elif entry.origin_id in batches:
            continue
        item = _item(entry, t)
        if isinstance(item, Comment):
            item = notices.apply_to(item, entry.author.name if entry.author else None)
        if item:
            yield item
    if not is_understood:
        raise DaziError(
            f"{path}: looks like chat-downloader's, but no entry has a message and its time. "
            "Chat lines have the keys t, author and text."
        )


def _item(entry: _Entry, t: float) -> Comment | Removal | None:
    author, what = entry.author or _Author(), entry.message_type or "text_message"
    if what in ("delete_message", "deleted_message") and entry.target_message_id:
        return Removal("deleted", id=entry.target_message_id, t=t)
    if what == "ban_user" and (viewer := author.target_id or author.id or entry.banned_user):
        return Removal("timed out" if entry.ban_duration else "banned", viewer=str(viewer), t=t)
    if what == "clear_chat":
        return Removal("chat cleared", t=t)
    kind = "bits" if entry.bits else _KINDS.get(what)
    if kind is None or not (kind or entry.message):
        return None
    count = entry.bits or entry.mass_gift_count or entry.number_of_raiders
    amount = (entry.money and entry.money.amount) or count or entry.cumulative_months or 1
    badges = [badge.name or badge.icon_name for badge in author.badges or ()]
    return Comment(
        t=t,
        author=(author.display_name or author.name or "").removeprefix("@"),
        text=entry.message or "",
        id=str(entry.message_id or ""),
        author_id=str(author.id or ""),
        kind=kind,
        amount=amount if kind else 0,
        reply_to=(entry.in_reply_to and entry.in_reply_to.message_id) or "",
        is_moderator=any(badge == "owner" or badge in MODERATOR_BADGES for badge in badges),
    )
