"""Files of chat lines."""

import itertools
import json
from collections.abc import AsyncIterator, Iterable, Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from pydantic import StringConstraints

from dazi.chat.comment import ChatItem, Comment
from dazi.clock import Clock
from dazi.events import Status
from dazi.files import Record, read_json_lines


class ChatLine(Record):
    t: float
    author: str = ""
    text: str
    id: str = ""
    author_id: str = ""
    kind: Annotated[str, StringConstraints(to_lower=True)] = ""
    amount: float = 0
    reply_to: str = ""

    def comment(self) -> Comment:
        return Comment(**self.__dict__)


def read_chat(path: Path) -> Iterator[Comment]:
    return (line.comment() for line in read_json_lines(path, ChatLine))


def chat_line(comment: Comment) -> str:
    required = ("t", "author", "text")
    fields = {key: value for key, value in asdict(comment).items() if value or key in required}
    return json.dumps(fields, ensure_ascii=False)


class SavedChat:
    """Plays a file in time. It is read through first, so a bad line stops the run at its start."""

    is_live = False

    def __init__(self, path: Path) -> None:
        self.name = path.name
        self._path = path
        steps = itertools.pairwise(comment.t for comment in read_chat(path))
        self._in_order = sum(later < earlier for earlier, later in steps) == 0

    async def read(self, clock: Clock) -> AsyncIterator[ChatItem]:
        comments: Iterable[Comment] = read_chat(self._path)
        if not self._in_order:
            comments = sorted(comments, key=lambda comment: comment.t)
        yield Status(self.name, "playing")
        for comment in comments:
            await clock.sleep_until(comment.t)
            yield comment
        yield Status(self.name, "ended")
