"""What a prepared folder says of itself: its model's name, and the size of each file."""

import json
from pathlib import Path

NAME_FILE = "dazi-model.txt"
_SIZES_FILE = "dazi-sizes.json"


def write(folder: Path, name: str) -> None:
    files = (file for file in folder.iterdir() if not file.name.startswith("dazi-"))
    sizes = {file.name: file.stat().st_size for file in files if file.is_file()}
    (folder / _SIZES_FILE).write_text(json.dumps(sizes), encoding="utf-8")
    (folder / NAME_FILE).write_text(name, encoding="utf-8")


def damage(folder: Path) -> str:
    """What is wrong with it, found without reading the weights. Empty if no sizes were recorded."""
    record = folder / _SIZES_FILE
    try:
        sizes: dict[str, int] = json.loads(record.read_bytes()) if record.is_file() else {}
    except ValueError:
        return f"{record} is damaged."
    for name, size in sizes.items():
        if not (file := folder / name).is_file():
            return f"{file} is missing."
        if (found := file.stat().st_size) != size:
            return f"{file} is damaged: it has {found:,} bytes, not {size:,}."
    return ""
