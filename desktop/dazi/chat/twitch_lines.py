"""Twitch's tagged IRC lines as comments and removals, live or from a log."""

import re

from irctokens.line import Line, tokenise

from dazi.chat.comment import Comment, Removal
from dazi.recent import Recent

MODERATOR_BADGES = ("broadcaster", "moderator", "lead_moderator")
_ESCAPE = re.compile(r"\\(.?)")
_ESCAPED = {":": ";", "s": " ", "r": "\r", "n": "\n"}
_MOST_REMEMBERED = 5000
# A notice's `msg-id`: our kind, and the tag that holds its amount.
_SUPPORT = {
    "sub": ("sub", ""),
    "resub": ("resub", "msg-param-cumulative-months"),
    "extendsub": ("resub", "msg-param-cumulative-months"),
    "giftpaidupgrade": ("sub", ""),
    "anongiftpaidupgrade": ("sub", ""),
    "primepaidupgrade": ("sub", ""),
    "subgift": ("gift", ""),
    "anonsubgift": ("gift", ""),
    "submysterygift": ("gift", "msg-param-mass-gift-count"),
    "anonsubmysterygift": ("gift", "msg-param-mass-gift-count"),
    "charitydonation": ("donation", ""),
    "raid": ("raid", "msg-param-viewerCount"),
}
_WITH_A_VIEWERS_WORDS = ("viewermilestone", "bitsbadgetier", "ritual")


def split_line(text: str) -> Line | None:
    """None if it is no IRC line. The library reads tags a character at a time, which takes three
    times as long as all else, so it gets only the rest of the line."""
    tags, _, rest = text[1:].partition(" ") if text.startswith("@") else ("", "", text)
    try:
        line = tokenise(rest)
    except (ValueError, IndexError):
        return None
    line.tags = {}
    for tag in tags.split(";"):
        key, _, value = tag.partition("=")
        line.tags[key] = _ESCAPE.sub(_unescaped, value) if "\\" in value else value
    return line


def sent_at(line: Line) -> float:
    """In Unix seconds; 0 if the line does not say."""
    return _number((line.tags or {}).get("tmi-sent-ts", "")) / 1000


class TwitchLines:
    """Reads one channel's lines in order, since some refer to earlier ones."""

    def __init__(self) -> None:
        self._batches: Recent[str, None] = Recent(_MOST_REMEMBERED)
        # In a shared chat each channel has its own copy of a message. All take the original's id.
        self._originals: Recent[str, str] = Recent(_MOST_REMEMBERED)

    def parse(self, line: Line, t: float) -> Comment | Removal | None:
        tags = line.tags or {}
        text = line.params[1] if len(line.params) > 1 else ""
        if line.command == "CLEARMSG" and (target := tags.get("target-msg-id")):
            return Removal("deleted", id=self._originals.get(target, target), t=t)
        if line.command == "CLEARCHAT":
            viewer = tags.get("target-user-id") or text
            reason = "timed out" if "ban-duration" in tags else "banned"
            return Removal(reason if viewer else "chat cleared", viewer=viewer, t=t)

        # What is given, and who moderates, in another channel counts for nothing here.
        is_ours = tags.get("source-room-id") in (None, "", tags.get("room-id"))
        notice = tags.get("msg-id", "") if line.command == "USERNOTICE" and is_ours else ""
        if line.command == "PRIVMSG" or (text and notice in _WITH_A_VIEWERS_WORDS):
            amount = _number(tags.get("bits", "")) if is_ours else 0
            kind = "bits" if amount else ""
        elif notice in _SUPPORT and not self._is_one_of_a_batch(notice, tags):
            kind, amount_tag = _SUPPORT[notice]
            amount = _number(tags.get(amount_tag, "")) or 1
        else:
            return None
        own_id, parent = tags.get("id", ""), tags.get("reply-parent-msg-id", "")
        if original := tags.get("source-id"):
            self._originals[own_id] = original
        login = tags.get("login") or (line.source or "").partition("!")[0]
        return Comment(
            t=t,
            author=tags.get("display-name", "").strip() or login,
            text=text.removeprefix("\x01ACTION ").removesuffix("\x01"),
            id=original or own_id,
            author_id=tags.get("user-id", ""),
            kind=kind,
            amount=amount,
            reply_to=parent and self._originals.get(parent, parent),
            is_moderator=is_ours and _is_moderator(tags),
            login=login,
        )

    def _is_one_of_a_batch(self, notice: str, tags: dict[str, str]) -> bool:
        """A mass gift has one notice, and then one more for each recipient."""
        origin = tags.get("msg-param-origin-id", "")
        if notice.endswith("submysterygift") and origin:
            self._batches[origin] = None
        in_batch = bool(tags.get("msg-param-community-gift-id")) or origin in self._batches
        return notice.endswith("subgift") and in_batch


def _unescaped(escape: re.Match[str]) -> str:
    return _ESCAPED.get(escape[1], escape[1])


def _is_moderator(tags: dict[str, str]) -> bool:
    badges = tags.get("badges", "").split(",")
    return tags.get("mod") == "1" or any(b.partition("/")[0] in MODERATOR_BADGES for b in badges)


def _number(text: str) -> int:
    return int(text) if text.isdecimal() and len(text) < 16 else 0
