"""The options of `dazi memory`."""

import argparse

from dazi.cli.options import Command


def add(command: Command) -> None:
    parser = command("memory", "memory:show", "see, correct, export and erase memory")
    parser.set_defaults(who=None, waiting=False)
    actions = parser.add_subparsers()

    def action(name: str, function: str, summary: str) -> argparse.ArgumentParser:
        added = actions.add_parser(name, help=summary, description=summary)
        added.set_defaults(command=f"memory:{function}")
        return added

    who = "a viewer's name or id, `host`, or the companion's name"
    listing = action("list", "show", "show what is remembered")
    listing.add_argument("--waiting", action="store_true", help="only what waits for approval")
    export = action("export", "export", "print it as JSON Lines")
    export.add_argument("--csv", action="store_true", help="as a table for a spreadsheet")
    for reader in (listing, export):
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
