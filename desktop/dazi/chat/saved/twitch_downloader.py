"""TwitchDownloader's JSON."""

from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct, field

from dazi.chat.amounts import Count, Number
from dazi.chat.comment import Comment
from dazi.chat.saved.reading import typed_elements
from dazi.chat.saved.twitch_notices import Notices
from dazi.chat.twitch_lines import MODERATOR_BADGES


class _Commenter(Struct):
    id: str | int | None = field(name="_id", default=None)
    name: str | None = None
    display_name: str | None = None


class _Badge(Struct):
    id: str | None = field(name="_id", default=None)


class _Fragment(Struct):
    text: str | None = None


class _Message(Struct):
    body: str | None = None
    bits_spent: Count | None = None
    fragments: list[_Fragment] | None = None
    user_badges: list[_Badge] | None = None


class _Entry(Struct):
    content_offset_seconds: Number
    message: _Message
    id: str | int | None = field(name="_id", default=None)
    commenter: _Commenter | None = None


def read(path: Path) -> Iterator[Comment]:
    notices = Notices()
    for entry in typed_elements(path, _Entry, "comments"):
        commenter, message = entry.commenter or _Commenter(), entry.message
        comment = Comment(
            t=entry.content_offset_seconds,
            author=commenter.display_name or commenter.name or "",
            text=message.body or "".join(part.text or "" for part in message.fragments or ()),
            id=str(entry.id or ""),
            author_id=str(commenter.id or ""),
            kind="bits" if message.bits_spent else "",
            amount=message.bits_spent or 0,
            is_moderator=any(badge.id in MODERATOR_BADGES for badge in message.user_badges or ()),
        )
        if kept := notices.apply_to(comment, commenter.name):
            yield kept
