"""What every training command shares: its arguments, its seed and its data folders."""

import argparse
import json
import re
import zlib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from dazi_models.statements import Statement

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


def public_line(public: Path, name: str, place: str) -> str:
    """The text that one of our labels refers to: a line's number, or a dialogue's and a turn's."""
    number, _, turn = place.partition(".")
    row = _public_rows(public, name)[int(number) - 1]
    return (
        tidy(row["turns"][int(turn)]["response"]) if turn else row.get("text", row.get("comment"))
    )


def resolved(public: Path, text: str) -> str:
    """Our own text, or the line of a public chat log that it stands for."""
    place = re.fullmatch(r"(twitch-vod-\d):(\d+)", text)
    return public_line(public, place[1], place[2]) if place else text


def tidy(text: str) -> str:
    """XPersona puts a space before each mark."""
    return re.sub(r" ([,.!?，。！？])", r"\1", text)


@cache
def _public_rows(public: Path, name: str) -> list[Any]:
    return json_rows(next(public.glob(f"*/{name}.jsonl")))


def parse_statement(text: str) -> Statement:
    entry = re.fullmatch(r"([a-z_ ]+): (?:\[(.*?)\] ?)?(.+)", text)
    if entry is None:
        return Statement("fact", text)
    key, question, value = entry.groups(default="")
    if key == "said":
        return Statement("said", value, question)
    return Statement("viewer", value) if key == "viewer" else Statement("profile", value, key)
