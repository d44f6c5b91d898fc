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
    "fact": "memory",
    "match": "attention",
    "moderation": "gate",
    "rank": "attention",
    "recall": "memory",
    "reply": "replies",
    "response": "replies",
    "speakable": "gate",
    "thread": "threads",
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

    _add_memory_actions(command("memory", "memory:show", "see, correct, export and erase memory"))
    _add_model_actions(command("models", "models:show", "list, add and remove models"))
    command("doctor", "doctor:check", "check this machine and run each model once")
    return parser


def _add_memory_actions(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(who=None, waiting=False)
    actions = parser.add_subparsers()

    def action(name: str, function: str, summary: str) -> argparse.ArgumentParser:
        added = actions.add_parser(name, help=summary, description=summary)
        added.set_defaults(command=f"memory:{function}")
        return added

    who = "a viewer's name or id, `host`, or the companion's name"
    listing = action("list", "show", "show what is remembered")
    listing.add_argument("--waiting", action="store_true", help="only what waits for approval")
    for reader in (listing, action("export", "export", "print it as JSON Lines")):
        reader.add_argument("who", nargs="?", help=who)
    action("search", "search", "show what holds all these words").add_argument("words", nargs="+")
    edit = action("edit", "edit", "change one memory's text")
    edit.add_argument("id", type=int)
    edit.add_argument("text", nargs="+")
    approve = action("approve", "approve", "let later streams use what the microphone heard")
    erase = action("erase", "erase", "delete memories for good")
    erase.add_argument("--who", help=who)
    for changer in (approve, erase):
        changer.add_argument("ids", nargs="*", type=int, metavar="ID")
        changer.add_argument("--all", action="store_true")
    action("reset-ranking", "reset_ranking", "forget which comments you like to answer")


def _add_model_actions(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers()
    actions.add_parser("list", help="show the catalogue and what is installed")
    add = actions.add_parser("add", help="prepare a model; with no name, the small tier")
    add.add_argument("name", nargs="?", help="a catalogue name, a hub id or a folder")
    add.add_argument("--role", choices=("recogniser", "generator", "voice"))
    add.add_argument("--use", action="store_true", help="use it from now on")
    add.set_defaults(command="models:add")
    remove = actions.add_parser("remove", help="delete a prepared model")
    remove.add_argument("name")
    remove.set_defaults(command="models:remove")
    find = actions.add_parser("find", help="look for model servers on this machine")
    find.set_defaults(command="models:find")
    server = actions.add_parser("server", help="use an OpenAI-compatible server, or `none`")
    server.add_argument("url")
    server.add_argument("--role", choices=("generator", "voice"), default="generator")
    server.add_argument("--model", default="", help="default: the only one that it serves")
    server.add_argument("--voice", default="", help="a speech server's name for the voice")
    server.set_defaults(command="models:use_server")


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
