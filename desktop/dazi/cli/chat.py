"""`dazi chat`."""

from argparse import Namespace

from dazi.chat.saved import chat_line, read_chat


def show(options: Namespace) -> None:
    for comment in read_chat(options.file):
        print(chat_line(comment))
