"""Tells a saved chat's format from how the file begins."""

import io
import re
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

from dazi.chat.comment import Comment, Removal
from dazi.chat.saved import (
    bilibili_xml,
    chat_downloader,
    chat_lines,
    chatterino,
    table,
    twitch_downloader,
    twitch_irc,
    yt_dlp,
)
from dazi.chat.saved.json_stream import JsonStream
from dazi.chat.saved.reading import chunks_of
from dazi.errors import DaziError

_JSON_ARRAY = re.compile(r"\[\s*[{\]]")

Reader = Callable[[Path], Iterator[Comment | Removal]]


def read_chat(path: Path) -> Iterator[Comment]:
    """Every comment, in the file's order, whether or not it was deleted later."""
    return (item for item in read_items(path) if isinstance(item, Comment))


def read_items(path: Path) -> Iterator[Comment | Removal]:
    yield from _reader_for(path)(path)


def _reader_for(path: Path) -> Reader:
    if path.is_fifo() or path.is_char_device():
        raise DaziError(f"{path}: a chat is read more than once, so save it to a file first.")
    with closing(chunks_of(path)) as chunks:
        head = next(chunks, "").lstrip()
    if not head or head.startswith("{") or _JSON_ARRAY.match(head):
        return _json_reader(_first_keys(head), is_array=head.startswith("["))
    if head.startswith("<"):
        return bilibili_xml.read
    if chatterino.BEGINNING.match(head):
        return chatterino.read
    if twitch_irc.LINE.search(head):
        return twitch_irc.read
    return table.read


def _json_reader(keys: set[str], is_array: bool) -> Reader:
    if not keys & {"t", "text"}:
        if "replaychatitemaction" in keys:
            return partial(yt_dlp.read, is_array=is_array)
        if keys & {"fileinfo", "streamer", "video", "comments", "embeddeddata"} and not is_array:
            return twitch_downloader.read
        if keys & {"message", "message_id", "message_type", "action_type", "time_in_seconds"}:
            return partial(chat_downloader.read, is_array=is_array)
    return partial(chat_lines.read, is_array=is_array)


def _first_keys(head: str) -> set[str]:
    """Those of the first JSON object, as far as the head goes."""
    keys, start = set(), JsonStream(io.StringIO(head.removeprefix("[")))
    with suppress(ValueError):
        for key in start.each_key():
            keys.add(key.strip().lower())
            start.value()
    return keys
