"""Keys that work while a game has the focus. Keys are compared and forgotten, never kept."""

import sys
from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtGui import QKeySequence

from dazi.ui import key_listeners

_NAMES = {
    **{"meta": "cmd", "pgup": "page_up", "pgdown": "page_down", "ins": "insert", "del": "delete"},
    **{"return": "enter", "print": "print_screen", "scrolllock": "scroll_lock"},
    **{"numlock": "num_lock", "capslock": "caps_lock"},
    # Qt calls the Command key Ctrl.
    **({"ctrl": "cmd", "meta": "ctrl"} if sys.platform == "darwin" else {}),
}


class Hotkeys:
    """`changed` is called on another thread, with an action and whether its keys are down."""

    def __init__(self, changed: Callable[[str, bool], None]) -> None:
        self._changed = changed
        self._listener: Any = None
        self._plain: Callable[[Any], Any] = lambda key: key
        self._wanted: dict[str, tuple[frozenset[Any], Any]] = {}
        self._down: set[Any] = set()
        self._active: set[str] = set()

    def listen(self, shortcuts: Mapping[str, str]) -> set[str]:
        """The actions that it can hear: none where the system hides keys, as Wayland does."""
        if not (keyboard := key_listeners.keyboard_library()):
            return set()
        self._wanted = {
            action: (frozenset(keys), keys[-1])
            for action, shortcut in shortcuts.items()
            if (keys := _keys(shortcut, keyboard.HotKey.parse))
        }
        if self._listener is None:
            self._listener = key_listeners.listener(
                keyboard, self._watched, self._pressed, self._released
            )
            self._plain = self._listener.canonical
            self._listener.start()
        return set(self._wanted)

    def close(self) -> None:
        if self._listener:
            self._listener.stop()
        self._listener, self._down, self._active = None, set(), set()

    def _watched(self) -> list[Any]:
        """Modifiers come first, for keys that go down together."""
        wanted = self._wanted.values()
        modifiers = [key for keys, last in wanted for key in keys - {last}]
        return [*dict.fromkeys([*modifiers, *(last for _, last in wanted)])]

    def _pressed(self, key: Any) -> None:
        """Other keys may be down too: the user is playing."""
        key = self._plain(key)
        for action, (keys, last) in self._wanted.items():
            if key in keys:
                self._down.add(key)
            if key == last and keys <= self._down and action not in self._active:
                self._active.add(action)
                self._changed(action, True)

    def _released(self, key: Any) -> None:
        self._down.discard(self._plain(key))
        for action in [*self._active]:
            if action not in self._wanted or not self._wanted[action][0] <= self._down:
                self._active.discard(action)
                self._changed(action, False)


def _keys(shortcut: str, parse: Callable[[str], list[Any]]) -> list[Any]:
    names = [
        _NAMES.get(name, name) for name in QKeySequence(shortcut).toString().lower().split("+")
    ]
    try:
        return parse("+".join(name if len(name) == 1 else f"<{name}>" for name in names))
    except ValueError:
        return []
