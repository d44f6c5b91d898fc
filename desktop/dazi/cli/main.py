"""The command line. Each command imports what it needs, so that `--help` is quick."""

import argparse
import importlib
import io
import logging
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from dazi.errors import EXPECTED, explain

# Each task, and its module in `dazi.tasks`.
TASKS = {
    "addressee": "attention",
    "consistency": "gate",
    "match": "attention",
    "moderation": "gate",
    "rank": "attention",
    "reply": "speech",
    "speakable": "gate",
    "transcribe": "speech",
}
_FASTEST = 1000


def main(arguments: Sequence[str] | None = None) -> None:
    options = _parser().parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    progress = logging.getLogger("dazi_models")
    progress.setLevel(logging.INFO)
    progress.handlers = [logging.StreamHandler()]
    module, function = options.command.split(":")
    try:
        getattr(importlib.import_module(f"dazi.cli.{module}"), function)(options)
        sys.stdout.flush()
    except BrokenPipeError:  # The reader, such as `head`, has had enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except EXPECTED as error:
        sys.exit(f"dazi: {explain(error)}")
    except KeyboardInterrupt:
        sys.exit(130)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "dazi", description="A companion for live streams. With no command, it opens the window."
    )
    parser.set_defaults(command="stream:window")
    commands = parser.add_subparsers(metavar="COMMAND")

    def command(name: str, target: str, summary: str) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=summary, description=summary)
        added.set_defaults(command=target)
        return added

    demo = command("demo", "stream:demo", "play the bundled stream through the real models")
    run = command("run", "stream:run", "run a stream")
    run.add_argument("--persona", type=Path, metavar="FILE", help="who the companion is")
    run.add_argument("--host", type=Path, metavar="FILE", help="who the streamer is")
    run.add_argument(
        "--chat",
        action="append",
        default=[],
        metavar="SOURCE",
        help="twitch:CHANNEL, a channel's address or a saved chat; may be repeated",
    )
    run.add_argument("--mic", metavar="DEVICE|FILE|none", help="default: the system's")
    run.add_argument("--mode", choices=("assist", "cohost", "solo"), default="cohost")
    for player in (demo, run):
        player.add_argument("--speaker", metavar="DEVICE|FILE|none", help="default: the system's")
        player.add_argument("--headless", action="store_true", help="use the terminal, no window")
        player.add_argument("--events", type=Path, metavar="FILE", help="log the events there")
        player.add_argument(
            "--speed", type=_speed, default=1.0, metavar="N", help="play files N times as fast"
        )

    chat = command("chat", "chat:show", "print a saved chat as chat lines")
    chat.add_argument("file", type=Path)
    for name, summary in (
        ("predict", "answer each row of a JSON Lines file"),
        ("eval", "measure a task on rows that carry `gold`"),
    ):
        task = command(name, f"tasks:{name}_rows", summary)
        task.add_argument("task", choices=TASKS)
        task.add_argument("file", type=Path)
        task.add_argument("--persona", type=Path, metavar="FILE")

    actions = command("models", "models:show", "list, add and remove models").add_subparsers()
    actions.add_parser("list", help="show the catalogue and what is installed")
    add = actions.add_parser("add", help="prepare a model; with no name, the small tier")
    add.add_argument("name", nargs="?", help="a catalogue name, a hub id or a folder")
    add.add_argument("--role", choices=("recogniser", "generator", "voice"))
    add.add_argument("--use", action="store_true", help="use it from now on")
    add.set_defaults(command="models:add")
    remove = actions.add_parser("remove", help="delete a prepared model")
    remove.add_argument("name")
    remove.set_defaults(command="models:remove")
    command("doctor", "doctor:check", "check this machine and run each model once")
    return parser


def _speed(text: str) -> float:
    try:
        if 0 < (speed := float(text)) <= _FASTEST:
            return speed
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{text} is not a number above 0 and up to {_FASTEST}")
