"""The window's colours, light and dark, and the size of its type."""

import re
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontInfo, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication, QWidget

from dazi_assets import WINDOW

_BOTH = {"brand": "#6c52e8", "danger": "#c9353f", "on_brand": "#ffffff", "icon": "#887cdb"}
_THEMES = {
    "dark": {
        **{"page": "#14161f", "panel": "#1c2030", "card": "#262b3f", "line": "#363d58"},
        **{"text": "#eceef5", "quiet": "#a0a8bd", "accent": "#b9a9ff", "chosen": "#342d5e"},
        **{"good": "#6fdcae", "bad": "#ff9494", "warn": "#f2c46b", "streamer": "#7cc4ff"},
        **{"alarm": "#4a2328", "field": "#262b3f"},
    },
    "light": {
        **{"page": "#eeedf6", "panel": "#ffffff", "card": "#f5f4fb", "line": "#d3d1e3"},
        **{"text": "#1d1c2b", "quiet": "#5d6076", "accent": "#5538d6", "chosen": "#e5dfff"},
        **{"good": "#0d7a50", "bad": "#b8252f", "warn": "#8a5a00", "streamer": "#1462a8"},
        **{"alarm": "#fde4e4", "field": "#ffffff"},
    },
}
_ROLES = {
    **{"Window": "page", "Base": "panel", "AlternateBase": "card", "Button": "card"},
    **dict.fromkeys(["WindowText", "Text", "ButtonText", "ToolTipText"], "text"),
    **{"PlaceholderText": "quiet", "ToolTipBase": "card", "Link": "accent", "Mid": "line"},
    **{"Highlight": "brand", "Accent": "brand", "HighlightedText": "on_brand"},
}
_TEXT_SIZE = 14  # pixels, as in style.qss
# Left to itself, Qt may draw Chinese with a Japanese font.
_CHINESE_FONTS = ["Microsoft YaHei UI", "PingFang SC", "Noto Sans CJK SC"]
_colours = _BOTH | _THEMES["dark"]


def colour(name: str) -> QColor:
    return QColor(_colours[name])


def zoomed(widget: QWidget, pixels: int) -> int:
    """A length grows with the type around it."""
    return pixels * max(widget.font().pixelSize(), _TEXT_SIZE) // _TEXT_SIZE


def sized(widget: QWidget, pixels: int, is_bold: bool = False) -> QFont:
    font = QFont(widget.font())
    font.setPixelSize(zoomed(widget, pixels))
    font.setWeight(QFont.Weight.DemiBold if is_bold else QFont.Weight.Normal)
    return font


def style_sheet(zoom: float = 1) -> str:
    template = Template((WINDOW / "style.qss").read_text(encoding="utf-8"))
    style = template.substitute(_colours, folder=WINDOW.as_posix())
    return re.sub(r"(?<= )(\d+)px", lambda size: f"{round(zoom * int(size[1]))}px", style)


def apply_theme(choice: str) -> None:
    if choice == "system":
        is_light = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Light
        choice = "light" if is_light else "dark"
    _colours.update(_THEMES[choice])
    palette = QPalette(colour("card"), colour("page"))
    for role, name in _ROLES.items():
        palette.setColor(QPalette.ColorRole[role], colour(name))
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    application.setPalette(palette)
    font = application.font()
    font.setFamilies([QFontInfo(font).family(), *_CHINESE_FONTS])
    application.setFont(font)
    application.setStyleSheet(style_sheet())
