"""Twitch's notices of support, in logs that keep only their English wording."""

import re
from dataclasses import dataclass

_WORDINGS = re.compile(
    r"(?P<name>An anonymous user|\S+) (?:"
    r"(?P<sub>subscribed (?:at Tier \d|with (?:Twitch )?Prime))\."
    r"(?: They've subscribed for (?P<months>\d{1,4}) months?[^!]*!)?"
    r"|is gifting (?P<batch>\d{1,4}) Tier \d Subs? to \S+ community![^!]*!?"
    r"|gifted (?:a|\d+ months of) Tier \d(?: sub)? to [^!]+![^!]*!?"
    r")\s*(?P<text>.*)"
    r"|(?P<raiders>\d{1,7}) raiders? from (?P<raider>\S+) (?:have|has) joined!.*"
)


@dataclass(frozen=True)
class Notice:
    name: str
    kind: str
    amount: int
    text: str = ""


class Notices:
    """Reads them in order, since a mass gift is followed by a notice for each recipient."""

    def __init__(self) -> None:
        self._giver, self._left = "", 0

    def read(self, wording: str) -> Notice | None:
        """None if it is no notice. One gift of a batch has the amount 0."""
        if not (found := _WORDINGS.fullmatch(wording.strip())):
            return None
        if found["raider"]:
            return Notice(found["raider"], "raid", int(found["raiders"]))
        name = "AnAnonymousGifter" if " " in found["name"] else found["name"]
        if found["sub"]:
            kind = "resub" if found["months"] else "sub"
            return Notice(name, kind, int(found["months"] or 1), found["text"])
        if found["batch"]:
            self._giver, self._left = name, int(found["batch"])
            return Notice(name, "gift", self._left)
        is_of_batch = name == self._giver and self._left > 0
        self._left -= is_of_batch
        return Notice(name, "gift", 0 if is_of_batch else 1)
