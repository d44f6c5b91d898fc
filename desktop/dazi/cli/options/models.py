"""The options of `dazi models`."""

from dazi.cli.options import Command


def add(command: Command) -> None:
    actions = command("models", "models:show", "list, add and remove models").add_subparsers()
    actions.add_parser("list", help="show the catalogue and what is installed")
    adding = actions.add_parser("add", help="prepare a model; with no name, the small tier")
    adding.add_argument("name", nargs="?", help="a catalogue name, a hub id or a folder")
    adding.add_argument("--role", choices=("recogniser", "generator", "voice"))
    adding.add_argument("--use", action="store_true", help="use it from now on")
    adding.set_defaults(command="models:add")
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
