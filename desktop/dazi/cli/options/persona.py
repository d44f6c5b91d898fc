"""The options of `dazi persona`."""

from pathlib import Path

from dazi.cli.options import Command


def add(command: Command) -> None:
    parser = command("persona", "persona:bring_in", "make a persona from a card or a novel")
    actions = parser.add_subparsers(required=True, metavar="ACTION")

    summary = "a character card, or a character of a novel, to a persona"
    importer = actions.add_parser("import", help=summary, description=summary)
    importer.add_argument("file", type=Path, help="a card (PNG, JSON, CHARX) or book (TXT, EPUB)")
    importer.add_argument("--out", type=Path, metavar="FILE", help="the persona file to write")
    importer.add_argument("--name", default="", help="another name for the persona")
    book = importer.add_argument_group("for a book")
    book.add_argument("--character", metavar="NAME", help="without it, all are listed")
    for option, meaning in (("--alias", "also go by"), ("--not-alias", "do not go by")):
        book.add_argument(
            option, action="append", default=[], metavar="NAME", help=f"a name that they {meaning}"
        )
    book.add_argument("--encoding", default="utf-8", help="that of a TXT file, such as gb18030")

    summary = "a persona to a character card"
    exporter = actions.add_parser("export", help=summary, description=summary)
    exporter.set_defaults(command="persona:export")
    exporter.add_argument("file", type=Path, help="a persona file, or a bundled persona's name")
    exporter.add_argument(
        "--out", type=Path, metavar="FILE", required=True, help="ends in .png, .json or .charx"
    )
    exporter.add_argument("--picture", type=Path, metavar="FILE", help="the face of a PNG card")

    for action in (importer, exporter):
        action.add_argument("--force", action="store_true", help="replace the file if it exists")
