"""How each system is asked which keys are down, while another program has the focus."""

import ctypes
import importlib
import os
import sys
import threading
from collections.abc import Callable, Sequence
from typing import Any

Report = Callable[[Any], None]

_POLL_SECONDS = 0.015
_WINDOWS_MODIFIERS = {"shift": (0x10,), "ctrl": (0x11,), "alt": (0x12,), "cmd": (0x5B, 0x5C)}
_MACOS_SYSTEM_EVENTS = 1 << 14


def keyboard_library() -> Any:
    """pynput's, or None where the system hides other programs' keys."""
    if sys.platform == "linux" and os.environ.get("XDG_SESSION_TYPE") == "wayland":
        return None
    if sys.platform == "darwin" and not importlib.import_module("HIServices").AXIsProcessTrusted():
        return None
    try:
        return importlib.import_module("pynput.keyboard")
    except ImportError:  # Also raised where there is no X server.
        return None


def listener(
    keyboard: Any, watched: Callable[[], Sequence[Any]], pressed: Report, released: Report
) -> Any:
    """It has pynput's `start`, `stop` and `canonical`."""
    if sys.platform == "win32":
        return Poller(watched, _is_down_on_windows, pressed, released)
    made = keyboard.Listener(pressed, released)
    if sys.platform == "darwin":
        # Off the main thread, macOS ends a program that asks for the keyboard's layout. pynput
        # does so when it starts, though it never uses the answer, and for Caps Lock's events.
        made._run = super(keyboard.Listener, made)._run
        made._EVENTS &= ~_MACOS_SYSTEM_EVENTS
    return made


class Poller(threading.Thread):
    """With a keyboard hook, Windows would hold back each of the game's keys until Python had
    seen it, and would drop the hook without a word when that was slow."""

    def __init__(
        self,
        watched: Callable[[], Sequence[Any]],
        is_down: Callable[[Any], bool],
        pressed: Report,
        released: Report,
    ) -> None:
        super().__init__(name="dazi-hotkeys", daemon=True)
        self._watched, self._is_down = watched, is_down
        self._pressed, self._released = pressed, released
        self._down: list[Any] = []
        self._over = threading.Event()

    def canonical(self, key: Any) -> Any:
        return key

    def run(self) -> None:
        while not self._over.wait(_POLL_SECONDS):
            self.poll()

    def poll(self) -> None:
        before, self._down = self._down, [*filter(self._is_down, self._watched())]
        for key in before:
            if key not in self._down:
                self._released(key)
        for key in self._down:
            if key not in before:
                self._pressed(key)

    def stop(self) -> None:
        self._over.set()


if sys.platform == "win32":
    _user32 = ctypes.WinDLL("user32")  # pynput changes the signatures in the shared one.

    def _is_down_on_windows(key: Any) -> bool:
        if codes := _WINDOWS_MODIFIERS.get(getattr(key, "name", "")):
            return any(_user32.GetAsyncKeyState(code) & 0x8000 for code in codes)
        code = key.vk
        if code is None:  # A Latin letter's code is its capital's, in any layout.
            is_letter = "a" <= key.char <= "z"
            code = ord(key.char.upper()) if is_letter else _user32.VkKeyScanW(ord(key.char)) & 0xFF
        return bool(_user32.GetAsyncKeyState(code) & 0x8000)
