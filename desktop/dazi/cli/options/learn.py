"""The options of `dazi learn` and `dazi tune`."""

import math
from pathlib import Path

from dazi.cli.options import Command


def add(command: Command) -> None:
    learn = command("learn", "learn:run", "make pairs and a persona from past streams")
    learn.add_argument(
        "recording", type=Path, help="audio, video or subtitles, or a folder of them with chats"
    )
    learn.add_argument(
        "--chat", type=Path, metavar="FILE", help="by default, the one of the same name beside it"
    )
    learn.add_argument("--out", type=Path, metavar="DIR", required=True)
    learn.add_argument("--name", default="", help="the streamer's")
    learn.add_argument(
        "--language", choices=("en", "zh"), help="by default, that of the subtitles or the chat"
    )
    learn.add_argument(
        "--offset", type=seconds, help="seconds to add to the chat's times; by default it is found"
    )
    learn.add_argument(
        "--keep-names", action="store_true", help="do not anonymise the viewers in the exports"
    )
    learn.add_argument(
        "--scheduler", default="", metavar="ADDRESS", help="run on this Dask cluster"
    )

    tune = command("tune", "tune:run", "adapt the generator to what `dazi learn` found")
    tune.add_argument("folder", type=Path, metavar="DIR", help="the output of `dazi learn`")
    tune.add_argument("--model", help="a catalogue name, hub id or folder; by default, yours")
    tune.add_argument("--steps", type=count, help="by default, each pair is seen twice")
    tune.add_argument("--device", choices=("cpu", "cuda"), help="by default, a GPU if there is one")


def seconds(text: str) -> float:
    if not math.isfinite(value := float(text)):
        raise ValueError(text)
    return value


def count(text: str) -> int:
    if (value := int(text)) < 1:
        raise ValueError(text)
    return value
