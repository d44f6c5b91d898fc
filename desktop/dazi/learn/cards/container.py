"""A card's JSON, out of and into the three kinds of file that carry it."""

import base64
import io
import json
import struct
import warnings
import zipfile
from pathlib import Path
from typing import Any

from PIL import Image, ImageOps, PngImagePlugin, UnidentifiedImageError

from dazi.errors import DaziError
from dazi.files import LONGEST_TEXT, json_fault, read_text, without_half_characters
from dazi.learn.archive import Archive

CARD_SUFFIXES = (".png", ".json", ".charx")

_LARGEST_FILE = 100_000_000  # bytes of a picture
_LARGEST_PICTURE, _LARGEST_ANIMATION = 64_000_000, 500_000_000  # pixels
_PICTURE_FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP")
_PICTURE_FAULTS = (
    *(OSError, ValueError, SyntaxError, EOFError, IndexError),
    *(struct.error, Image.DecompressionBombError),
)
_PLAIN_PICTURE = ("RGB", (400, 600), "#7c6cf0")

PngImagePlugin.MAX_TEXT_CHUNK = LONGEST_TEXT * 4 // 3  # Pillow's own limit is 1 MB.


def unpack(path: Path) -> object:
    """The kind of file is told by its content."""
    with path.open("rb") as file:
        opening = file.read(4)
    if opening == b"\x89PNG":
        text = _from_picture(path)
    elif opening.startswith(b"PK") or zipfile.is_zipfile(path):  # A CHARX may follow a JPEG.
        with Archive(path, LONGEST_TEXT) as archive:
            text = archive.read_text("card.json")
    elif opening.startswith((b"\xff\xd8", b"RIFF", b"GIF8")):
        raise DaziError(f"{path}: this picture is no PNG and holds no card. Get the original PNG.")
    else:
        text = read_text(path)
    try:
        return json.loads(without_half_characters(text), strict=False)
    except (ValueError, RecursionError) as error:
        cause = error if isinstance(error, json.JSONDecodeError) else json_fault(error)
        raise DaziError(f"{path}: the card is not valid JSON ({cause}).") from error


def pack(fields: dict[str, Any], suffix: str, picture: Path | None) -> bytes:
    """A V3 card. A PNG also holds it as V2, for older programs."""

    def as_json(version: int) -> bytes:
        card = {"spec": f"chara_card_v{version}", "spec_version": f"{version}.0", "data": fields}
        return json.dumps(card, ensure_ascii=False, indent=2).encode()

    packed = io.BytesIO()
    if suffix == ".json":
        packed.write(as_json(3))
    elif suffix == ".charx":
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("card.json", as_json(3))
    else:
        chunks = PngImagePlugin.PngInfo()
        for name, version in (("chara", 2), ("ccv3", 3)):
            chunks.add_text(name, base64.b64encode(as_json(version)).decode())
        image = _upright(picture) if picture else Image.new(*_PLAIN_PICTURE)
        image.save(packed, "PNG", pnginfo=chunks)
    return packed.getvalue()


def _from_picture(path: Path) -> str:
    chunks = {str(name).lower(): text for name, text in _loaded(path).info.items()}
    text: str = chunks.get("ccv3") or chunks.get("chara", "")
    if not text:
        raise DaziError(
            f"{path}: this picture holds no card. Chat programs and editors strip it, "
            "so get the original file."
        )
    try:
        if not text.lstrip().startswith("{"):
            return base64.b64decode(text + "==").decode("utf-8-sig")
        # Pillow reads the older chunks as Latin-1, and programs put UTF-8 in them all the same.
        return text if isinstance(text, PngImagePlugin.iTXt) else text.encode("latin-1").decode()
    except ValueError as error:
        raise DaziError(f"{path}: the card in this picture is damaged, or not UTF-8.") from error


def _upright(path: Path) -> Image.Image:
    """Without a photo's own data, such as where it was taken."""
    image = ImageOps.exif_transpose(_loaded(path)).convert("RGBA")
    image.info = {}
    return image


def _loaded(path: Path) -> Image.Image:
    """Text may follow the pixels, so all of the file is read."""
    if path.stat().st_size > _LARGEST_FILE:
        raise DaziError(f"{path}: the picture is larger than {_LARGEST_FILE // 1_000_000} MB.")
    with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
        try:
            image = Image.open(file, formats=_PICTURE_FORMATS)
            pixels = image.width * image.height
            if pixels > _LARGEST_PICTURE:
                raise ValueError(f"more than {_LARGEST_PICTURE // 1_000_000} megapixels")
            if pixels * getattr(image, "n_frames", 1) > _LARGEST_ANIMATION:
                raise ValueError(f"more than {_LARGEST_ANIMATION // 1_000_000} megapixels in all")
            getattr(image, "text", None)  # This reads on to the last frame of an animation.
            image.load()
        except UnidentifiedImageError as error:
            raise DaziError(f"{path}: the picture is damaged, or is no picture.") from error
        except _PICTURE_FAULTS as error:
            cause = "its text unpacks to too much" if "MAX_TEXT" in str(error) else error
            raise DaziError(f"{path}: the picture is damaged or too large ({cause}).") from error
    return image
