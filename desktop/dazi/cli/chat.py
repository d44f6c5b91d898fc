"""`dazi chat`."""

import sys
from argparse import Namespace

from dazi.chat.saved import chat_line, read_chat


def show(options: Namespace) -> None:
    sys.stdout.writelines(f"{chat_line(comment)}\n" for comment in read_chat(options.file))
