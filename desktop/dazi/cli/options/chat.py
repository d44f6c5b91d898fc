"""The options of `dazi chat`."""

from pathlib import Path

from dazi.cli.options import Command


def add(command: Command) -> None:
    chat = command("chat", "chat:show", "print a saved chat as chat lines")
    chat.add_argument("file", type=Path)
