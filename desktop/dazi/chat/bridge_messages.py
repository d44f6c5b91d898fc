"""Social Stream Ninja's messages as comments and bans. Any field may be missing, or of another
type. The names are those of its event reference."""

import html
import re
from typing import Any

import lxml.etree

from dazi.chat.amounts import amount_in
from dazi.chat.comment import LONGEST_NAME, Comment, Removal, on_platform

_LONGEST_FIELD = 20_000  # characters, markup included
_LONGEST_ESCAPED = 1000  # of a name or an amount
# An emote's name, or the emoji itself, is in `alt`.
_SHOWN = lxml.etree.XPath("//text()[not(parent::script or parent::style)] | //img | //br")
_EVENT_KINDS = {
    **dict.fromkeys(("new_subscriber", "subscription", "subscribe", "sub"), "sub"),
    **dict.fromkeys(("sponsorship", "sponsor", "membership", "membermilestone"), "member"),
    **dict.fromkeys(("gift", "subscription_gift", "giftpurchase", "jeweldonation"), "gift"),
    **dict.fromkeys(("superchat", "supersticker"), "superchat"),
    **{"resub": "resub", "raid": "raid", "cheer": "bits"},
}
# In the other events, the message is the site's own wording.
_WITH_A_VIEWERS_WORDS = ("", "question_new", "superchat", "cheer", "donation", "membermilestone")


def items_in(message: dict[str, Any]) -> list[Comment | Removal]:
    """Empty for whispers, bots, and events such as a follow or a like."""
    if _field(message, "event") == "user_banned":
        return [*_bans(message)]
    comment = None if _is_set(message, "private", "bot") else _comment(message)
    return [comment] if comment else []


def _comment(message: dict[str, Any]) -> Comment | None:
    event = (_field(message, "event").lower() or "unnamed") if _is_set(message, "event") else ""
    given = html.unescape(_field(message, "hasDonation")[:_LONGEST_ESCAPED])
    kind = _EVENT_KINDS.get(event, "donation" if given else "")
    text = _words(message) if event in _WITH_A_VIEWERS_WORDS else ""
    if not (kind or text):
        return None
    # Each step of a gift streak is a message. With one id for all, it is thanked once.
    own_id = _field(message, "meta", "tiktokGiftStreakId") or _field(message, "id")
    return Comment(
        t=0,
        author=_name(_field(message, "chatname")),
        text=text,
        id=on_platform("bridge", own_id[:LONGEST_NAME]),
        author_id=_field(message, "userid")[:LONGEST_NAME],
        kind=kind,
        amount=amount_in(given) if kind else 0,
        platform=_platform(message),
        is_moderator=_is_set(message, "moderator", "mod", "host"),
    )


def _words(message: dict[str, Any]) -> str:
    """A reply's `chatmessage` begins with a quotation of someone else, which `reply` lacks."""
    reply = _field(message, "reply") if _is_set(message, "initial") else ""
    written = reply or _field(message, "chatmessage")
    text = written if _is_set(message, "textonly") else _text_of(written)
    addressee = _name(_field(message, "meta", "reply", "author"))
    return f"@{addressee} {text}" if reply and addressee and not text.startswith("@") else text


def _bans(message: dict[str, Any]) -> list[Removal]:
    """One for each thing that the viewer's comments may be known by, which varies by site."""
    names = (_field(message, "meta", k) for k in ("userId", "channelId", "displayName", "username"))
    viewers = dict.fromkeys(filter(None, map(_name, names)))
    return [Removal("banned", viewer=viewer, platform=_platform(message)) for viewer in viewers]


def _field(value: Any, *path: str) -> str:
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return str(value)[:_LONGEST_FIELD].strip() if type(value) in (str, int, float) else ""


def _is_set(message: dict[str, Any], *keys: str) -> bool:
    return any(message.get(key) not in (None, False, "", "false") for key in keys)


def _name(written: str) -> str:
    return html.unescape(written[:_LONGEST_ESCAPED]).removeprefix("@")[:LONGEST_NAME]


def _platform(message: dict[str, Any]) -> str:
    platform = re.sub(r"[^a-z0-9]", "", _field(message, "type").lower())[:30]
    return "" if platform == "file" else platform


def _text_of(markup: str) -> str:
    typed = markup.replace("<![", "&lt;![")  # The parser would take the rest for a comment.
    page = lxml.etree.HTML(f"<p>{typed}".encode(), lxml.etree.HTMLParser(encoding="utf-8"))
    shown = (one if isinstance(one, str) else f" {one.get('alt', '')} " for one in _SHOWN(page))
    return " ".join("".join(shown).split())
