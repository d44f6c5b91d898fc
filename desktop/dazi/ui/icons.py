"""Line icons on a grid of 24, in any of the theme's colours."""

from functools import cache

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from dazi.ui.theme import colour

_RING = "a{0} {0} 0 1 0 {1} 0a{0} {0} 0 1 0 -{1} 0"
_PATHS = {
    "live": f"M10 12{_RING.format(2, 4)}M7.5 7.5a6.4 6.4 0 0 0 0 9M16.5 7.5a6.4 6.4 0 0 1 0 9"
    "M4.5 4.5a10.6 10.6 0 0 0 0 15M19.5 4.5a10.6 10.6 0 0 1 0 15",
    "persona": f"M8 8{_RING.format(4, 8)}M4 21c0-8 16-8 16 0",
    "memory": "M12 20C-2 11 6 0 12 8c6-8 14 3 0 12z",
    "learn": "M2 9l10-5 10 5-10 5zM6 11.5V17c3 3 9 3 12 0v-5.5",
    "recap": "M5 20v-7M12 20V4M19 20V9",
    "settings": "M4 6h16M4 12h16M4 18h16M9 3.5v5M16 9.5v5M8 15.5v5",
    "say": "M4 9v6h4l5 4V5L8 9zM17 8.5a5 5 0 0 1 0 7",
    "mute": "M3 9v6h4l5 4V5L7 9zM16 9l6 6M22 9l-6 6",
    "microphone": "M9 6a3 3 0 0 1 6 0v5a3 3 0 0 1-6 0zM5.5 11a6.5 6.5 0 0 0 13 0M12 18v3",
    "skip": "M6 5l9 7-9 7zM19 5v14",
    "edit": "M4 20l1-5L16 4l4 4L9 19zM13.5 6.5l4 4",
    "redraft": "M19.5 14A8 8 0 1 1 19 8M20 3v5.5h-5.5",
    "pin": "M8 3h8M9.5 3v6L6 14h12l-3.5-5V3M12 14v7",
    "answered": "M4 12.5l5 5L20 6.5",
    "dismiss": "M6 6l12 12M18 6L6 18",
    "compact": "M3 5h18v14H3zM12 12h6v4h-6z",
}
_PIXELS = 72  # Enough for a screen at 300%.


def icon(name: str, shade: str = "icon") -> QIcon:
    return _drawn(name, colour(shade).name())


@cache
def _drawn(name: str, stroke: str) -> QIcon:
    drawing = (
        f'<svg viewBox="0 0 24 24"><path d="{_PATHS[name]}" fill="none" stroke="{stroke}" '
        'stroke-width="2" stroke-linecap="round" stroke-linejoin="round"/></svg>'
    )
    picture = QPixmap(_PIXELS, _PIXELS)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        QSvgRenderer(QByteArray(drawing.encode())).render(painter)
    return QIcon(picture)
