"""Which place lies in which, so that the classifier need not know that Chengdu is in Sichuan."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Literal

import regex

Relation = Literal["here", "near", "away"]

_TOO_WIDE_TO_BE_NEAR = {
    *("Europe", "Asia", "Africa", "North America", "South America", "Oceania"),
    *("China", "东北", "United States"),
}


class Places:
    def __init__(self, table: str) -> None:
        self._place: dict[str, str] = {}
        self._region: dict[str, str] = {}
        for line in table.splitlines():
            if not line.startswith("#"):
                region, members = line.split(": ")
                for member in members.split(", "):
                    self._region[self._add(member)] = self._add(region)
        self._mention = regex.compile(
            r"(?<![a-z])\L<names>(?![a-z])", regex.IGNORECASE, names=list(self._place)
        )

    def mark(self, text: str, home: str, marker: Callable[[Relation], str]) -> str:
        """Follow each place in the text with how it stands to `home`, a profile's location."""
        known = [self._chain(name) for name in self._mention.findall(home)]
        own = max(known, key=len, default=[])

        def marked(mention: regex.Match[str]) -> str:
            chain = self._chain(mention[0])
            if mention[0].lower() in home.lower() or chain[0] in own or (own and own[0] in chain):
                return mention[0] + marker("here")
            if not own:
                return mention[0]
            shared = set(chain) & set(own) - _TOO_WIDE_TO_BE_NEAR
            return mention[0] + marker("near" if shared else "away")

        return self._mention.sub(marked, text)

    def _add(self, names: str) -> str:
        first, *others = names.split("/")
        place = self._place.setdefault(first.lower(), first)
        self._place.update({name.lower(): place for name in others})
        return place

    def _chain(self, name: str) -> list[str]:
        """The place, then each region around it."""
        chain = [self._place.get(name.lower(), name)]
        while chain[-1] in self._region:
            chain.append(self._region[chain[-1]])
        return chain


@cache
def places() -> Places:
    return Places(Path(__file__).with_suffix(".txt").read_text(encoding="utf-8"))
