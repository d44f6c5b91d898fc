"""The viewers whom Dazi ignores."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import regex

from dazi.chat.comment import Comment
from dazi.recent import Recent
from dazi_models.text import fold

_MOST_VIEWERS = 10_000
# A name, and the id that it stood for: "bo (twitch:7)".
_ENTRY = regex.compile(r"(?P<name>.*?)(?: \((?P<viewer>\w+:.+)\))?", regex.S)


@dataclass(frozen=True)
class Target:
    """A name that a moderator has typed, and the viewers who have written under it."""

    name: str
    viewers: tuple[str, ...]

    def edit(self, entries: Iterable[str], is_blocked: bool) -> list[str]:
        """The entries of `blocked_viewers` with this target, or without it."""
        ids = [one for one in self.viewers if _plain(one.partition(":")[2]) != self.name]
        own = [f"{self.name} ({viewer})" for viewer in ids] or [self.name]
        if is_blocked:
            return list(dict.fromkeys([*entries, *own]))
        return [entry for entry in entries if not self._is_in(entry)]

    def _is_in(self, entry: str) -> bool:
        name, viewer = _read(entry)
        return name == self.name or viewer in self.viewers


class Blocklist:
    """A block holds for the display name, the login and the id, so a new name does not lift it."""

    def __init__(self, entries: Sequence[str]) -> None:
        self._names: Recent[str, tuple[str, str]] = Recent(_MOST_VIEWERS)
        self._use(entries)

    def admits(self, comment: Comment) -> bool:
        names = _plain(comment.author), _plain(comment.login)
        if comment.viewer:
            self._names[comment.viewer] = names
        return self._blocked_names.isdisjoint(names) and comment.viewer not in self._blocked_ids

    def find(self, typed: str) -> Target | None:
        name = _plain(typed)
        viewers = (viewer for viewer, names in self._names.items() if name in names)
        return Target(name, tuple(viewers)) if name else None

    def change(self, target: Target, is_blocked: bool) -> None:
        self._use(target.edit(self._entries, is_blocked))

    def _use(self, entries: Sequence[str]) -> None:
        self._entries, parts = entries, [*map(_read, entries)]
        self._blocked_names = {name for name, _ in parts if name}
        self._blocked_ids = {viewer for _, viewer in parts if viewer}


def _read(entry: str) -> tuple[str, str]:
    found = _ENTRY.fullmatch(entry)
    assert found is not None
    return _plain(found["name"]), found["viewer"] or ""


def _plain(name: str) -> str:
    return fold(name).strip().removeprefix("@")
