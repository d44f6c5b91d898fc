"""What every training command shares: its arguments, its seed and its data folders."""

import argparse
import json
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

SEED = 7
OWN_DATA = Path(__file__).parent / "data"


def arguments(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("public", type=Path, help="the folder of public data sets")
    return parser


def own_lines(pattern: str) -> Iterator[str]:
    for file in sorted(OWN_DATA.glob(pattern)):
        for line in file.read_text(encoding="utf-8").splitlines():
            if line.strip() and not line.startswith("#"):
                yield line


def json_rows(file: Path) -> list[Any]:
    with file.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def is_held_out(key: str, one_in: int = 10) -> bool:
    """A split that stays the same when data is added."""
    return zlib.crc32(key.encode()) % one_in == 0
