"""An avatar made of the user's own pictures, one for each pose that they have drawn."""

import io
import warnings
from collections import defaultdict
from itertools import chain, islice
from pathlib import Path

from dazi.errors import DaziError, explain
from dazi.stage.face import POSES, Pose
from dazi.stage.pose_names import read_name

Picture = tuple[bytes, str]
"""The data and its MIME type."""

_SUFFIXES = (".png", ".apng", ".gif", ".webp", ".jpg", ".jpeg")
_MOST_FILES = 500
_MOST_MEGABYTES = 16
_LONGEST_SIDE = 4096


def read_picture_set(folder: Path) -> dict[Pose, Picture]:
    """A picture for every pose. The nearest one stands in for a pose that was not drawn."""
    try:
        drawn = {pose: _read(file) for pose, file in _files_by_pose(folder).items()}
    except OSError as error:
        raise DaziError(explain(error)) from error
    return {pose: drawn[min(drawn, key=lambda other: _distance(pose, other))] for pose in POSES}


def _files_by_pose(folder: Path) -> dict[Pose, Path]:
    names = {file: read_name(str(file.with_suffix(""))) for file in _picture_files(folder)}
    rivals = defaultdict(list)
    for file in sorted(names, key=lambda file: (names[file].doubt, file)):
        name = names[file]
        rivals[Pose(name.emotion, name.mouth, name.is_blinking)].append(file)
    # Where love.png loses to idle.png, love-talk.png is no neutral face either.
    strays = {
        names[other].unknown
        for best, *others in rivals.values()
        for other in others
        if len(names[other].unknown) > len(names[best].unknown)
    }
    chosen = {}
    for pose, (best, *others) in rivals.items():
        if names[best].unknown in strays:
            continue
        if others and names[others[0]].doubt == names[best].doubt:
            raise DaziError(
                f"{folder}: cannot tell {best} from {others[0]} by name. Name each picture "
                "for its pose, as in idle.png, talk.png, blink.png and happy-talk.png."
            )
        chosen[pose] = folder / best
    return chosen


def _picture_files(folder: Path) -> list[Path]:
    """Relative to the folder, and one level of folders down."""
    if not folder.is_dir():
        raise DaziError(f"{folder}: not a folder. The avatar is a folder of pictures.")
    found = list(islice(chain(folder.glob("*"), folder.glob("*/*")), _MOST_FILES + 1))
    if len(found) > _MOST_FILES:
        raise DaziError(f"{folder}: more than {_MOST_FILES} files. Give the avatar its own folder.")
    files = [
        file
        for file in (path.relative_to(folder) for path in found)
        if file.suffix.lower() in _SUFFIXES and not any(p.startswith(".") for p in file.parts)
    ]
    if not files:
        raise DaziError(f"{folder}: no PNG, GIF, WebP or JPEG pictures.")
    return files


def _read(file: Path) -> Picture:
    from PIL import Image

    if file.stat().st_size > _MOST_MEGABYTES * 1_000_000:
        raise DaziError(f"{file}: larger than {_MOST_MEGABYTES} MB.")
    data = file.read_bytes()
    too_large = DaziError(f"{file}: more than {_LONGEST_SIDE} pixels wide or high.")
    try:
        with (
            warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning),
            Image.open(io.BytesIO(data), formats=("PNG", "GIF", "WEBP", "JPEG")) as image,
        ):
            if max(image.size) > _LONGEST_SIDE:
                raise too_large
            image.verify()
            return data, Image.MIME[str(image.format)]
    except Image.DecompressionBombError as error:
        raise too_large from error
    except (OSError, SyntaxError, ValueError) as error:
        raise DaziError(f"{file}: damaged, or not a PNG, GIF, WebP or JPEG picture.") from error


def _distance(wanted: Pose, drawn: Pose) -> tuple[int, ...]:
    """The emotion comes first, so that a face never flickers between two as it talks."""
    alike = {"amused": "happy", "happy": "amused"}.get(wanted.emotion)
    return (
        [wanted.emotion, alike, "neutral", drawn.emotion].index(drawn.emotion),
        drawn.is_blinking > wanted.is_blinking,
        bool(drawn.mouth) != bool(wanted.mouth),
        drawn.is_blinking != wanted.is_blinking,
        abs(drawn.mouth - wanted.mouth),
    )
