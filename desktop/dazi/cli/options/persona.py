"""The options of `dazi persona`."""

from dazi.cli.options import Command


def add(command: Command) -> None:
    pass
