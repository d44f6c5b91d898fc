"""A card's JSON, out of and into the three kinds of file that carry it."""

import base64
import io
import json
import zipfile
from pathlib import Path
from typing import Any

from PIL import Image, PngImagePlugin, UnidentifiedImageError

from dazi.errors import DaziError
from dazi.files import open_text
from dazi.learn.cards.archive import Archive

CARD_SUFFIXES = (".png", ".json", ".charx")

_LARGEST_CARD = 16_000_000  # bytes of JSON
_LARGEST_PICTURE = 64_000_000  # pixels
_PLAIN_PICTURE = ("RGB", (400, 600), "#7c6cf0")

PngImagePlugin.MAX_TEXT_CHUNK = _LARGEST_CARD * 4 // 3  # Pillow's own limit is 1 MB.


def unpack(path: Path) -> object:
    """The kind of file is told by its content."""
    with path.open("rb") as file:
        opening = file.read(4)
    text: str | bytes
    if opening == b"\x89PNG":
        text = _from_picture(path)
    elif opening.startswith(b"PK") or zipfile.is_zipfile(path):  # A CHARX may follow a JPEG.
        with Archive(path, _LARGEST_CARD) as archive:
            text = archive.read("card.json")
    elif opening.startswith((b"\xff\xd8", b"RIFF", b"GIF8")):
        raise DaziError(f"{path}: this picture is no PNG and holds no card. Get the original PNG.")
    else:
        with open_text(path) as file:
            text = file.read(_LARGEST_CARD + 1)
    if len(text) > _LARGEST_CARD:
        raise DaziError(f"{path}: the card is larger than {_LARGEST_CARD // 1_000_000} MB.")
    try:
        return json.loads(text, strict=False)
    except (ValueError, RecursionError) as error:
        raise DaziError(f"{path}: the card is not valid JSON ({error}).") from error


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
        image = _loaded(picture).convert("RGBA") if picture else Image.new(*_PLAIN_PICTURE)
        image.save(packed, "PNG", pnginfo=chunks)
    return packed.getvalue()


def _from_picture(path: Path) -> str | bytes:
    chunks = {str(name).lower(): text for name, text in _loaded(path).info.items()}
    text: str = chunks.get("ccv3") or chunks.get("chara", "")
    if not text:
        raise DaziError(
            f"{path}: this picture holds no card. Chat programs and editors strip it, "
            "so get the original file."
        )
    try:
        return text if text.lstrip().startswith("{") else base64.b64decode(text + "==")
    except ValueError as error:
        raise DaziError(f"{path}: the card in this picture is damaged.") from error


def _loaded(path: Path) -> Image.Image:
    """Text may follow the pixels, so all of the file is read."""
    with path.open("rb") as file:
        try:
            image = Image.open(file)
            if image.width * image.height > _LARGEST_PICTURE:
                raise ValueError(f"more than {_LARGEST_PICTURE // 1_000_000} megapixels")
            getattr(image, "text", None)  # This reads on to the last frame of an animation.
            image.load()
        except UnidentifiedImageError as error:
            raise DaziError(f"{path}: the picture is damaged, or is no picture.") from error
        except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
            raise DaziError(f"{path}: the picture is damaged or too large ({error}).") from error
    return image
