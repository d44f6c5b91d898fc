"""The options of `dazi doctor`."""

from pathlib import Path

from dazi.cli.options import Command


def add(command: Command) -> None:
    doctor = command("doctor", "doctor:check", "check this machine and run each model once")
    doctor.add_argument(
        "--bundle", type=Path, metavar="FILE", help="also write a text file to send with a report"
    )
