"""The options of `dazi learn`."""

from dazi.cli.options import Command


def add(command: Command) -> None:
    pass
