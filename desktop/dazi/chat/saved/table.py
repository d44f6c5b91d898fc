"""CSV with a time, an author and a text in each row."""

import csv
import itertools
import math
import re
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from dazi.chat.amounts import amount_in
from dazi.chat.comment import Comment
from dazi.chat.saved.reading import lines_of
from dazi.chat.saved.table_times import UNIX_TIME, YEAR_LAST, seconds_in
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
_THOUSANDS_POINT = re.compile(r"[1-9]\d{0,2}\.\d{3}")
_MOST_TITLE_ROWS = 20
_DAY = 86_400
_LONGEST_STREAM = 7 * _DAY
_SPREADSHEET_DAYS = 36_526  # The year 2000, as a spreadsheet counts.


@dataclass(frozen=True)
class _Layout:
    delimiter: str
    lines_above: int
    width: int
    columns: dict[str, int]
    unit: float = 1
    """Of the times, in seconds."""
    start: float = 0
    is_day_first: bool = False


def read(path: Path) -> Iterator[Comment]:
    layout = _with_start(path, _layout(path))
    columns = [layout.columns.get(name, -1) for name in _HEADINGS][1:]
    for moment, row in _timed_rows(path, layout):
        row.append("")  # for the columns that are missing
        author, text, own_id, author_id, kind, paid, parent = [row[i].strip() for i in columns]
        amount = amount_in(paid) if paid and re.search("[1-9]", paid) else 0
        t = round((moment - layout.start) * layout.unit, 3)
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
            unit = 0.001 if names[columns["t"]].endswith("ms") else 1
            return _Layout(delimiter, number + 1, len(cells), columns, unit)
        if len(missing) == 1:
            lacking = lacking or {"t": "time"}.get(missing[0], missing[0])
    for number, delimiter, cells in splits[: len(_DELIMITERS)]:
        if len(cells) == 3 and _is_time(cells[0].strip()):
            return _Layout(delimiter, number, 3, {"t": 0, "author": 1, "text": 2})
    if lacking:
        raise DaziError(f"{path}: the table has no column headed {lacking}.")
    raise DaziError(
        f"{path}: not a chat that Dazi knows. It reads chat lines, files from TwitchDownloader, "
        "yt-dlp, chat-downloader and Chatterino, Bilibili XML, raw Twitch IRC, and CSV with the "
        "columns time, author and text."
    )


def _with_start(path: Path, layout: _Layout) -> _Layout:
    """Dates count from the earliest of them, which takes one more pass to find."""
    with closing(_rows(path, layout)) as rows:
        first = next((row[layout.columns["t"]].strip() for _, row in rows), "")
    if YEAR_LAST.match(first):
        return _with_date_order(path, layout)
    with closing(_timed_rows(path, layout)) as timed:
        if next(timed, (0, []))[0] < _SPREADSHEET_DAYS:
            return layout
    earliest, span = _extent(path, layout)
    if earliest > UNIX_TIME:
        return replace(layout, start=earliest, unit=1)
    is_in_days = 0 < span < 1 and len(first) > len("45678.123")
    return replace(layout, start=earliest, unit=_DAY) if is_in_days else layout


def _with_date_order(path: Path, layout: _Layout) -> _Layout:
    """Only the time between comments matters, and the wrong order makes a night last a month."""
    faults = []
    for is_day_first in (False, True):
        ordered = replace(layout, is_day_first=is_day_first)
        try:
            earliest, span = _extent(path, ordered)
        except DaziError as fault:
            faults.append(fault)
            continue
        if span < _LONGEST_STREAM:
            return replace(ordered, start=earliest)
    if len(faults) == 2:
        raise faults[0]
    raise DaziError(f"{path}: the dates can be read two ways. Write them as 2025-03-14 21:05:09.")


def _extent(path: Path, layout: _Layout) -> tuple[float, float]:
    """The earliest time, and how long after it the latest is."""
    earliest, latest = math.inf, -math.inf
    for moment, _ in _timed_rows(path, layout):
        earliest, latest = min(earliest, moment), max(latest, moment)
    return earliest, latest - earliest


def _is_time(cell: str) -> bool:
    with suppress(ValueError):
        return bool(YEAR_LAST.match(cell)) or seconds_in(cell, has_decimal_commas=True) >= 0
    return False


def _is_filled(numbered: tuple[int, str]) -> bool:
    return bool(numbered[1].strip(f"{_DELIMITERS} \n"))


def _cells(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True))


def _timed_rows(path: Path, layout: _Layout) -> Generator[tuple[float, list[str]], None, None]:
    column, has_decimal_commas = layout.columns["t"], layout.delimiter == ";"
    with_comma = with_point = ""
    for number, row in _rows(path, layout):
        cell = row[column].strip()
        try:
            if has_decimal_commas:
                with_comma = cell if "," in cell else with_comma
                with_point = cell if _THOUSANDS_POINT.fullmatch(cell) else with_point
                if with_comma and with_point:
                    raise ValueError(
                        f"beside {with_comma[:40]}, the time {with_point} can be read two ways. "
                        "Write it without a point"
                    )
            yield seconds_in(cell, has_decimal_commas, layout.is_day_first), row
        except ValueError as error:
            raise DaziError(f"{path}, line {number}: {error}.") from error


def _rows(path: Path, layout: _Layout) -> Generator[tuple[int, list[str]], None, None]:
    """Each with the number of its last line."""
    lines = itertools.islice(lines_of(path), layout.lines_above, None)
    rows = csv.reader(lines, delimiter=layout.delimiter, skipinitialspace=True, strict=True)
    needed = 1 + max(layout.columns.values())
    try:
        for row in rows:
            number = layout.lines_above + rows.line_num
            if not "".join(row).strip():
                continue
            if len(row) < needed or "".join(row[layout.width :]).strip():
                raise DaziError(
                    f"{path}, line {number}: {len(row)} cells where {layout.width} belong. "
                    f"Put text that holds {layout.delimiter!r} in double quotes."
                )
            yield number, row
    except csv.Error as error:
        number = layout.lines_above + rows.line_num
        raise DaziError(f"{path}, line {number}: bad quotes ({error}).") from error
