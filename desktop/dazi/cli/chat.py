"""`dazi chat`."""

import itertools
import sys
from argparse import Namespace

from dazi.chat.saved import chat_line, read_chat


def show(options: Namespace) -> None:
    lines = (f"{chat_line(comment)}\n" for comment in read_chat(options.file))
    while batch := "".join(itertools.islice(lines, 100)):  # The output may be unbuffered.
        sys.stdout.write(batch)
