"""Dazi's own format: one JSON object on each line."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from pydantic import StringConstraints

from dazi.chat.comment import Comment
from dazi.chat.saved.reading import json_elements, unpacking
from dazi.files import Record, checked, read_json_lines

_OPTIONAL = ("id", "author_id", "kind", "amount", "reply_to", "is_moderator")
_ENCODER = json.JSONEncoder(ensure_ascii=False, check_circular=False)


class ChatLine(Record):
    t: float
    author: str = ""
    text: str
    id: str = ""
    author_id: str = ""
    kind: Annotated[str, StringConstraints(to_lower=True, strip_whitespace=True)] = ""
    amount: float = 0
    reply_to: str = ""
    is_moderator: bool = False

    def comment(self) -> Comment:
        return Comment(**self.__dict__)


def read(path: Path, is_array: bool) -> Iterator[Comment]:
    lines = _elements(path) if is_array else read_json_lines(path, ChatLine, unpacking(path))
    return (line.comment() for line in lines)


def _elements(path: Path) -> Iterator[ChatLine]:
    for number, element in enumerate(json_elements(path), 1):
        yield checked(element, ChatLine, f"{path}, comment {number}")


def chat_line(comment: Comment) -> str:
    fields = {"t": comment.t, "author": comment.author, "text": comment.text}
    for key in _OPTIONAL:
        if value := getattr(comment, key):
            fields[key] = value
    return _ENCODER.encode(fields)
