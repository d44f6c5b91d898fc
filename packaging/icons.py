"""The program's icon, drawn from the window's."""

import sys
from pathlib import Path

from PIL import Image
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from dazi_assets import ICON

_PIXELS = 512


def draw(folder: Path) -> Path:
    """Write dazi.png, .ico and .icns. Return the one that this system's programs embed."""
    image = QImage(_PIXELS, _PIXELS, QImage.Format.Format_RGBA8888)
    image.fill(0)
    with QPainter(image) as painter:
        QSvgRenderer(str(ICON)).render(painter)
    picture = Image.frombytes("RGBA", (_PIXELS, _PIXELS), bytes(image.constBits()))
    folder.mkdir(parents=True, exist_ok=True)
    for suffix in ("png", "ico", "icns"):
        picture.save(folder / f"dazi.{suffix}")
    return folder / ("dazi.icns" if sys.platform == "darwin" else "dazi.ico")
