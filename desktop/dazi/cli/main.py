"""The command line. Each command imports what it needs, so that `--help` is quick."""

import argparse
import importlib
import io
import logging
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from dazi.cli.options import chat, doctor, learn, memory, models, persona, stream
from dazi.errors import EXPECTED, explain
from dazi.log import keep_crashes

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
    "speaker": "speaker",
    "thread": "threads",
    "transcribe": "speech",
}


def main(arguments: Sequence[str] | None = None) -> None:
    options = _parser().parse_args(arguments)
    keep_crashes()
    for output in (sys.stdout, sys.stderr):  # On Windows, a pipe would get the system's code page.
        if isinstance(output, io.TextIOWrapper):
            output.reconfigure(encoding="utf-8", errors="replace")
    progress = logging.getLogger("dazi_models")
    progress.setLevel(logging.INFO)
    progress.handlers = [logging.StreamHandler()]
    # A busy thread gives way sooner to the sound, the models and the window.
    sys.setswitchinterval(0.001)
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
    parser.set_defaults(command="window:show")
    commands = parser.add_subparsers(metavar="COMMAND")

    def command(name: str, target: str, summary: str) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=summary, description=summary)
        added.set_defaults(command=target)
        return added

    for group in (stream, chat, learn, persona, memory, models, doctor):
        group.add(command)
    for name, summary in (
        ("predict", "answer each row of a JSON Lines file"),
        ("eval", "measure a task on rows that carry `gold`"),
    ):
        task = command(name, f"tasks:{name}_rows", summary)
        task.add_argument("task", choices=TASKS)
        task.add_argument("file", type=Path)
        task.add_argument("--persona", type=Path, metavar="FILE")
    return parser
