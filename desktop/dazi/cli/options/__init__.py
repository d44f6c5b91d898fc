"""Each group of commands and its options. These import nothing slow, so `--help` is quick."""

from argparse import ArgumentParser
from collections.abc import Callable

Command = Callable[[str, str, str], ArgumentParser]
"""Adds a command, given its name, its `module:function` in `dazi.cli` and a summary."""
