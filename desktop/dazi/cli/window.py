"""`dazi` with no command. It imports little, so that the window opens at once."""

from argparse import Namespace

from dazi.errors import DaziError
from dazi.system import why_no_window


def show(options: Namespace) -> None:
    if obstacle := why_no_window():
        raise DaziError(f"{obstacle} `dazi demo` and `dazi run` also work in a terminal.")
    from dazi.ui.app import open_window

    open_window(None, lambda _: None)
