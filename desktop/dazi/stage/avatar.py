"""The avatar's pictures. The window and the overlay both draw from here."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from xml.etree import ElementTree

from dazi.stage.face import POSES, Face, Pose
from dazi.stage.picture_set import Picture, read_picture_set
from dazi_assets import AVATAR

__all__ = ["POSES", "Avatar", "Face", "Pose", "open_avatar"]

# QtSvg knows these namespaces by their usual prefixes only.
ElementTree.register_namespace("", "http://www.w3.org/2000/svg")
ElementTree.register_namespace("xlink", "http://www.w3.org/1999/xlink")


@dataclass(frozen=True)
class Avatar:
    picture: Callable[[Pose], Picture]


def open_avatar(folder: str) -> Avatar:
    """The built-in avatar if `folder` is empty. Raises DaziError for an unusable folder."""
    if not folder:
        return Avatar(_built_in)
    return Avatar(read_picture_set(Path(folder).expanduser()).__getitem__)


@cache
def _built_in(pose: Pose) -> Picture:
    """One drawing holds every pose. Its `data-` attributes say when each part shows."""
    wanted = {
        "data-emotion": pose.emotion,
        "data-mouth": str(pose.mouth),
        "data-eyes": "shut" if pose.is_blinking else "open",
    }
    drawing = ElementTree.parse(AVATAR).getroot()
    for group in list(drawing.iter()):
        group[:] = [
            part
            for part in group
            if all(value in part.get(name, value).split() for name, value in wanted.items())
        ]
    return ElementTree.tostring(drawing), "image/svg+xml"
