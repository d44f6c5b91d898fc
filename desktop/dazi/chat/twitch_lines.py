"""Twitch's tagged IRC lines as comments and removals."""

from irctokens.line import Line

from dazi.chat.comment import Comment, Removal

# A notice's `msg-id`: our kind, and the tag that holds its amount.
_SUPPORT = {
    "sub": ("sub", ""),
    "resub": ("resub", "msg-param-cumulative-months"),
    "giftpaidupgrade": ("sub", ""),
    "anongiftpaidupgrade": ("sub", ""),
    "subgift": ("gift", ""),
    "submysterygift": ("gift", "msg-param-mass-gift-count"),
    "raid": ("raid", "msg-param-viewerCount"),
}


def parse(line: Line, now: float) -> Comment | Removal | None:
    tags = line.tags or {}
    text = line.params[1] if len(line.params) > 1 else ""
    if line.command == "CLEARMSG" and tags.get("target-msg-id"):
        return Removal("deleted", id=tags["target-msg-id"])
    if line.command == "CLEARCHAT":
        viewer = tags.get("target-user-id") or text
        reason = "timed out" if "ban-duration" in tags else "banned"
        return Removal(reason, viewer=viewer) if viewer else Removal("chat cleared")

    if line.command == "PRIVMSG":
        amount = _number(tags.get("bits", ""))
        kind = "bits" if amount else ""
    elif line.command == "USERNOTICE" and tags.get("msg-id") in _SUPPORT:
        if tags["msg-id"] == "subgift" and "msg-param-community-gift-id" in tags:
            return None  # One of a batch, which had its own notice.
        kind, amount_tag = _SUPPORT[tags["msg-id"]]
        amount = _number(tags.get(amount_tag, "")) or 1
    else:
        return None
    return Comment(
        t=now,
        author=tags.get("display-name") or tags.get("login") or (line.source or "").split("!")[0],
        text=text.removeprefix("\x01ACTION ").removesuffix("\x01"),
        id=tags.get("id", ""),
        author_id=tags.get("user-id", ""),
        kind=kind,
        amount=amount,
        reply_to=tags.get("reply-parent-msg-id", ""),
        platform="twitch",
    )


def _number(text: str) -> int:
    return int(text) if text.isdecimal() and len(text) < 10 else 0
