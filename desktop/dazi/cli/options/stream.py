"""The options of `dazi run` and `dazi demo`."""

import argparse
from pathlib import Path

from dazi.cli.options import Command

_FASTEST = 1000


def add(command: Command) -> None:
    demo = command("demo", "stream:demo", "play the bundled stream through the real models")
    run = command("run", "stream:run", "run a stream")
    run.add_argument("--persona", type=Path, metavar="FILE", help="who the companion is")
    run.add_argument("--host", type=Path, metavar="FILE", help="who the streamer is")
    run.add_argument(
        "--chat",
        action="append",
        default=[],
        metavar="SOURCE",
        help="twitch:CHANNEL, a stream's address, `bridge` or a saved chat; may be repeated",
    )
    run.add_argument("--mic", metavar="DEVICE|FILE|none", help="default: the system's")
    for name, summary in (
        ("--second-speaker", "a second output for the voice, such as a virtual cable"),
        ("--quiet-input", "an input, such as a voice call, whose sound keeps Dazi quiet"),
    ):
        run.add_argument(name, default="none", metavar="DEVICE|FILE", help=summary)
    run.add_argument("--overlay", action="store_true", help="serve the overlay for OBS")
    run.add_argument("--mode", choices=("assist", "cohost", "solo"), default="cohost")
    run.add_argument("--talkativeness", choices=("quiet", "normal", "chatty"))
    run.add_argument(
        "--note",
        action="append",
        default=[],
        type=_note,
        metavar="KEY=TEXT",
        help="one of today's notes, such as game=Celeste; may be repeated",
    )
    demo.add_argument("--language", choices=("en", "zh"), default="en")
    for player in (demo, run):
        player.add_argument("--speaker", metavar="DEVICE|FILE|none", help="default: the system's")
        player.add_argument("--headless", action="store_true", help="use the terminal, no window")
        player.add_argument("--events", type=Path, metavar="FILE", help="log the events there")
        player.add_argument(
            "--speed", type=_speed, default=1.0, metavar="N", help="play files N times as fast"
        )


def _note(text: str) -> tuple[str, str]:
    key, _, value = (" ".join(part.split()) for part in text.partition("="))
    if not (key and value):
        raise argparse.ArgumentTypeError(f"{text} is not KEY=TEXT")
    return key, value


def _speed(text: str) -> float:
    try:
        if 0 < (speed := float(text)) <= _FASTEST:
            return speed
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{text} is not a number above 0 and up to {_FASTEST}")
