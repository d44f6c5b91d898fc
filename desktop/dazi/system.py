"""What this machine lacks. Standard library only: run.py reads it before anything is installed."""

import ctypes
import os
import shutil
import sys

_MANAGERS = {
    "apt-get": "sudo apt-get install",
    "dnf": "sudo dnf install",
    "pacman": "sudo pacman -S",
}
# Each library, with its package for each of the managers above.
_LIBRARIES = {
    "sound": {"libportaudio.so.2": ("libportaudio2", "portaudio", "portaudio")},
    "window": {
        "libEGL.so.1": ("libegl1", "libglvnd-egl", "libglvnd"),
        "libGL.so.1": ("libgl1", "libglvnd-glx", "libglvnd"),
        "libglib-2.0.so.0": ("libglib2.0-0", "glib2", "glib2"),
        "libdbus-1.so.3": ("libdbus-1-3", "dbus-libs", "dbus"),
        "libfontconfig.so.1": ("libfontconfig1", "fontconfig", "fontconfig"),
        "libxkbcommon.so.0": ("libxkbcommon0", "libxkbcommon", "libxkbcommon"),
    },
    "x11": {
        "libxkbcommon-x11.so.0": ("libxkbcommon-x11-0", "libxkbcommon-x11", "libxkbcommon-x11"),
        "libxcb-cursor.so.0": ("libxcb-cursor0", "xcb-util-cursor", "xcb-util-cursor"),
        "libxcb-icccm.so.4": ("libxcb-icccm4", "xcb-util-wm", "xcb-util-wm"),
        "libxcb-keysyms.so.1": ("libxcb-keysyms1", "xcb-util-keysyms", "xcb-util-keysyms"),
        "libxcb-shape.so.0": ("libxcb-shape0", "libxcb", "libxcb"),
    },
}


def install_line(*parts: str) -> str:
    """The command that installs what these parts lack, or nothing if they lack nothing."""
    if sys.platform != "linux":
        return ""
    manager = next((name for name in _MANAGERS if shutil.which(name)), "apt-get")
    column = list(_MANAGERS).index(manager)
    missing = dict.fromkeys(
        packages[column]
        for part in parts
        for library, packages in _LIBRARIES[part].items()
        if not _loads(library)
    )
    return " ".join([_MANAGERS[manager], *missing]) if missing else ""


def why_no_sound() -> str:
    line = install_line("sound")
    return line and f"Microphones and speakers need a system library. Install it with: {line}"


def why_no_window() -> str:
    platform = os.environ.get("QT_QPA_PLATFORM", "")
    uses_x11 = platform == "xcb" or not (platform or os.environ.get("WAYLAND_DISPLAY"))
    if line := install_line("window", *(["x11"] if uses_x11 else [])):
        return f"The window needs system libraries. Install them with: {line}"
    if sys.platform == "linux" and uses_x11 and not os.environ.get("DISPLAY"):
        return "There is no display for the window."
    return ""


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True
