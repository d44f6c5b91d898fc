"""CSV with a time, an author and a text in each row."""

import csv
import itertools
import re
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from dazi.chat.amounts import amount_in
from dazi.chat.comment import Comment
from dazi.chat.saved.reading import lines_of
from dazi.errors import DaziError

# For each field, the headings that mean it, the likeliest first.
_HEADINGS = {
    "t": "t timeinseconds contentoffsetseconds offset offsetseconds seconds time times timesec "
    "timeseconds timems offsetms timestamp timestampms datetime createdat sentat date "
    "时间 時間 发送时间 时间戳",
    "author": "author authorname displayname username user name nickname nick sender viewer "
    "chatter commenter login 用户 用户名 昵称 作者 发送者 观众 用戶",
    "text": "text message messagetext comment content body msg chat 内容 弹幕 弹幕内容 消息 评论 "
    "內容 彈幕",
    "id": "id messageid msgid",
    "author_id": "authorid userid uid",
    "kind": "kind",
    "amount": "amount",
    "reply_to": "replyto",
}
_DELIMITERS = ",;\t|"
_MOST_TITLE_ROWS = 20
_SECONDS = re.compile(r"-?\d{1,19}(?:[.,]\d+)?")
_THOUSANDS = re.compile(r"[1-9]\d{0,2},\d{3}")
_CLOCK = re.compile(r"(-?)(?:(\d{1,3}):)?(\d{1,4}):([0-5]\d(?:[.,]\d+)?)")
_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)[ T]+(\d\d?)(:\d\d.*?)(?: ?UTC)?")
_UNIX_TIME = 1e8  # Any more seconds than this count from 1970.


@dataclass(frozen=True)
class _Layout:
    delimiter: str
    lines_above: int
    width: int
    columns: dict[str, int]
    is_in_milliseconds: bool = False


def read(path: Path) -> Iterator[Comment]:
    layout = _layout(path)
    start = 0.0
    with closing(_rows(path, layout)) as rows:
        if next(rows, (0.0, []))[0] > _UNIX_TIME:  # Dates count from the earliest of them.
            start = min(moment for moment, _ in _rows(path, layout))
    columns = [layout.columns.get(name, -1) for name in _HEADINGS][1:]
    for moment, row in _rows(path, layout):
        row.append("")  # for the columns that are missing
        author, text, own_id, author_id, kind, paid, parent = [row[i].strip() for i in columns]
        amount = amount_in(paid) if re.search("[1-9]", paid) else 0
        t = round(moment - start, 3)
        yield Comment(t, author, text, own_id, author_id, kind.lower(), amount, parent)


def _layout(path: Path) -> _Layout:
    head = [*itertools.islice(filter(_is_filled, enumerate(lines_of(path))), _MOST_TITLE_ROWS)]
    splits = [
        (number, delimiter, _cells(line, delimiter))
        for number, line in head
        for delimiter in _DELIMITERS
    ]
    lacking = ""
    for number, delimiter, cells in splits:
        names = [re.sub(r"[\W_]", "", cell.lower()) for cell in cells]
        columns = {
            field: names.index(found[0])
            for field, headings in _HEADINGS.items()
            if (found := [heading for heading in headings.split() if heading in names])
        }
        missing = [field for field in ("t", "author", "text") if field not in columns]
        if not missing:
            is_in_milliseconds = names[columns["t"]].endswith("ms")
            return _Layout(delimiter, number + 1, len(cells), columns, is_in_milliseconds)
        if len(missing) == 1:
            lacking = lacking or {"t": "time"}.get(missing[0], missing[0])
    for number, delimiter, cells in splits[: len(_DELIMITERS)]:
        with suppress(ValueError):
            if len(cells) == 3 and _seconds(cells[0].strip(), delimiter) >= 0:
                return _Layout(delimiter, number, 3, {"t": 0, "author": 1, "text": 2})
    if lacking:
        raise DaziError(f"{path}: the table has no column headed {lacking}.")
    raise DaziError(
        f"{path}: not a chat that Dazi knows. It reads chat lines, files from TwitchDownloader, "
        "yt-dlp, chat-downloader and Chatterino, Bilibili XML, raw Twitch IRC, and CSV with the "
        "columns time, author and text."
    )


def _is_filled(numbered: tuple[int, str]) -> bool:
    return bool(numbered[1].strip(f"{_DELIMITERS} \n"))


def _cells(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True))


def _rows(path: Path, layout: _Layout) -> Generator[tuple[float, list[str]], None, None]:
    lines = itertools.islice(lines_of(path), layout.lines_above, None)
    rows = csv.reader(lines, delimiter=layout.delimiter, skipinitialspace=True, strict=True)
    time_column, needed = layout.columns["t"], 1 + max(layout.columns.values())
    try:
        for row in rows:
            if not "".join(row).strip():
                continue
            if len(row) < needed or any(map(str.strip, row[layout.width :])):
                raise ValueError(
                    f"{len(row)} cells where {layout.width} belong. Put text that holds "
                    f"{layout.delimiter!r} in double quotes"
                )
            moment = _seconds(row[time_column].strip(), layout.delimiter)
            moment /= 1000 if layout.is_in_milliseconds else 1
            while moment > 100 * _UNIX_TIME:  # in milliseconds or finer
                moment /= 1000
            yield moment, row
    except (ValueError, csv.Error) as error:
        cause = f"bad quotes ({error})" if isinstance(error, csv.Error) else error
        raise DaziError(f"{path}, line {layout.lines_above + rows.line_num}: {cause}.") from error


def _seconds(cell: str, delimiter: str) -> float:
    """From the start of the stream or, for a date, from 1970."""
    if _SECONDS.fullmatch(cell):
        if delimiter != ";" and _THOUSANDS.fullmatch(cell):
            raise ValueError(f"the time {cell} can be read two ways. Write it without a comma")
        return float(cell.replace(",", "."))
    if clock := _CLOCK.fullmatch(cell):
        sign, hours, minutes, seconds = clock.groups("0")
        total = int(hours) * 3600 + int(minutes) * 60 + float(seconds.replace(",", "."))
        return -total if sign else total
    if date := _YEAR_FIRST.fullmatch(cell):
        with suppress(ValueError):
            moment = datetime.fromisoformat("{}-{:0>2}-{:0>2}T{:0>2}{}".format(*date.groups()))
            return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
    raise ValueError(f"{cell[:40]!r} is not a time. Write seconds, 1:05:09 or 2025-03-14 21:05:09")
