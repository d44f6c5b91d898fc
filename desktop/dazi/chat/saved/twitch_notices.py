"""Twitch's notices of support, in logs that keep only their English wording."""

import re
from dataclasses import dataclass, replace

from dazi.chat.amounts import amount_in
from dazi.chat.comment import Comment

_WORDINGS = re.compile(
    r"(?P<name>An anonymous user|[^\s:]+):? (?:"
    r"(?P<sub>subscribed (?:at Tier \d|with (?:Twitch )?Prime)(?: for \d+ months in advance)?\."
    r"|(?:converted from a \w[\w ]+ sub to a|is continuing the Gift Sub they got from) [^!]+!)"
    r"(?: They've subscribed for (?P<months>\d{1,4}) months?[^!]*!)?"
    r"|Donated (?P<donated>\S+ \S+) to support .*"
    r"|(?P<no_support>is paying forward the Gift they got from|watched \d+ consecutive streams)"
    r"[^!]*!"
    r"|is gifting (?P<batch>\d{1,4}) Tier \d Subs? to \S+ community![^!]*!?"
    r"|gifted (?:a|\d+ months of) Tier \d(?: sub)? to [^!]+![^!]*!?"
    r")\s*(?P<text>.*)"
    r"|(?P<raiders>\d{1,7}) raiders? from (?P<raider>\S+) (?:have|has) joined!.*"
)
_ANONYMOUS = "AnAnonymousGifter"
_TWITCH_ITSELF = "12826"  # The account that may post an anonymous gift's notice.


@dataclass(frozen=True)
class Notice:
    name: str
    kind: str
    amount: float
    text: str = ""


class Notices:
    """Reads them in order, since a mass gift is followed by a notice for each recipient."""

    def __init__(self) -> None:
        self._giver, self._left = "", 0

    def apply_to(self, comment: Comment, login: str | None) -> Comment | None:
        """In a recording's chat, a notice is a comment by the viewer whom it names. Return that
        as support, or None if nothing is left of it."""
        notice = self.read(comment.text)
        if notice and notice.name == _ANONYMOUS and comment.author_id == _TWITCH_ITSELF:
            comment = replace(comment, author=_ANONYMOUS, author_id="")
        if not (notice and notice.name.lower() in (comment.author.lower(), login)):
            return comment
        if not (notice.amount or notice.text):
            return None
        return replace(comment, text=notice.text, kind=notice.kind, amount=notice.amount)

    def read(self, wording: str) -> Notice | None:
        """None if it is no notice. One that needs no thanks of its own has the amount 0."""
        if not (found := _WORDINGS.fullmatch(wording.strip())):
            return None
        if found["raider"]:
            return Notice(found["raider"], "raid", int(found["raiders"]))
        name = _ANONYMOUS if " " in found["name"] else found["name"]
        if found["no_support"]:
            return Notice(name, "", 0, found["text"])
        if found["donated"]:
            return Notice(name, "donation", amount_in(found["donated"]))
        if found["sub"]:
            kind = "resub" if found["months"] else "sub"
            return Notice(name, kind, int(found["months"] or 1), found["text"])
        if found["batch"]:
            self._giver, self._left = name, int(found["batch"])
            return Notice(name, "gift", self._left)
        is_of_batch = name == self._giver and self._left > 0
        self._left -= is_of_batch
        return Notice(name, "gift", 0 if is_of_batch else 1)
