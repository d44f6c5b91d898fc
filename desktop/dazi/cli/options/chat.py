"""The options of `dazi chat` and `dazi connect`."""

from argparse import ArgumentParser
from pathlib import Path

from dazi.cli.options import Command

_WITH_KEYS = ("twitch", "youtube", "bilibili")


def add(command: Command) -> None:
    chat = command("chat", "chat:show", "print a saved chat as chat lines")
    chat.add_argument("file", type=Path)

    connect = command("connect", "connect:show", "enter, test and forget chat services' keys")
    actions = connect.add_subparsers()

    def action(name: str, summary: str) -> ArgumentParser:
        added = actions.add_parser(name, help=summary, description=summary)
        added.set_defaults(command=f"connect:{name}")
        return added

    action("youtube", "enter an API key, which is tested and saved")
    action("bilibili", "enter Open Live keys, which are tested and saved")
    twitch = action("twitch", "log in, so that Dazi can reply in chat")
    twitch.add_argument("--client-id", default="", metavar="ID", help="your application's")
    twitch.add_argument("--reply", action="store_true", help="also turn replying on")
    action("bridge", "print the address for Social Stream Ninja")
    action("test", "test the saved keys").add_argument("service", choices=_WITH_KEYS)
    action("forget", "delete the saved keys").add_argument("service", choices=_WITH_KEYS)
