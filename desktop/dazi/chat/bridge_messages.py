"""Social Stream Ninja's messages as comments. Any field may be missing, or of another type."""

import html
import re
from html.parser import HTMLParser
from typing import Any

from dazi.chat.amounts import amount_in
from dazi.chat.comment import Comment, on_platform

_LONGEST_FIELD = 20_000  # characters, markup included
_LONGEST_NAME = 100
_EVENT_KINDS = {
    **dict.fromkeys(("new_subscriber", "subscription", "subscribe", "sub"), "sub"),
    **dict.fromkeys(("sponsorship", "membership", "membermilestone"), "member"),
    **dict.fromkeys(("gift", "subscription_gift", "giftpurchase"), "gift"),
    **dict.fromkeys(("superchat", "supersticker"), "superchat"),
    **{"resub": "resub", "raid": "raid", "cheer": "bits"},
}
_WITH_A_VIEWERS_WORDS = ("superchat", "bits", "donation", "")


def comment_in(message: dict[str, Any]) -> Comment | None:
    """None for whispers, bots, and events such as a follow or a like."""

    def field(name: str) -> str:
        value = message.get(name)
        return str(value)[:_LONGEST_FIELD].strip() if type(value) in (str, int, float) else ""

    def is_set(*names: str) -> bool:
        return any(message.get(name) not in (None, False, "", "false") for name in names)

    given = html.unescape(field("hasDonation"))
    kind = _EVENT_KINDS.get(field("event").lower(), "donation" if given else "")
    text = field("chatmessage") if is_set("textonly") else _text_of(field("chatmessage"))
    if is_set("private", "bot") or not (kind or (text and not is_set("event"))):
        return None
    platform = re.sub(r"[^a-z0-9]", "", field("type").lower())[:30]
    return Comment(
        t=0,
        author=html.unescape(field("chatname")).removeprefix("@")[:_LONGEST_NAME],
        text=text if kind in _WITH_A_VIEWERS_WORDS else "",  # The others hold the site's wording.
        id=on_platform("bridge", field("id")[:_LONGEST_NAME]),
        author_id=field("userid")[:_LONGEST_NAME],
        kind=kind,
        amount=amount_in(given) if kind else 0,
        platform="" if platform == "file" else platform,
        is_moderator=is_set("moderator", "mod", "host"),
    )


class _Text(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in ("img", "br"):  # An emote's name, or the emoji itself, is in `alt`.
            self.pieces.append(f" {dict(attrs).get('alt') or ''} ")

    def handle_data(self, data: str) -> None:
        if self.cdata_elem is None:  # Outside scripts and styles.
            self.pieces.append(data)


def _text_of(markup: str) -> str:
    parser = _Text()
    parser.feed(markup.replace("<![", "&lt;!["))  # The parser asserts on a marked section.
    parser.close()
    return " ".join("".join(parser.pieces).split())
