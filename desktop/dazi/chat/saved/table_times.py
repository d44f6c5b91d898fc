"""A table's times, as people and spreadsheets write them."""

import re
from contextlib import suppress
from datetime import UTC, datetime

UNIX_TIME = 1e8  # Any more seconds than this count from 1970.
_SECONDS = re.compile(r"-?\d{1,19}(?:[.,]\d+)?(?:[eE][+-]0[0-5])?")
_THOUSANDS = re.compile(r"[1-9]\d{0,2},\d{3}")
_CLOCK = re.compile(r"(-?)(?:(\d{1,3}):)?(\d{1,4}):([0-5]\d(?:[.,]\d+)?)")
_DATE = re.compile(
    r"(\d{1,4})[-/.](\d\d?)[-/.](\d{1,4}),?[ T]+(\d\d?)(:\d\d\S*?)\s?([AP]M)?(?: ?UTC)?",
    re.IGNORECASE,
)
YEAR_LAST = re.compile(r"\d\d?[-/.]\d\d?[-/.]\d{4}")


def seconds_in(cell: str, has_decimal_commas: bool = False, is_day_first: bool = False) -> float:
    """From the start of the stream or, for a date, from 1970."""
    if _SECONDS.fullmatch(cell):
        if not has_decimal_commas and _THOUSANDS.fullmatch(cell):
            raise ValueError(f"the time {cell} can be read two ways. Write it without a comma")
        seconds = float(cell.replace(",", "."))
        while seconds > 100 * UNIX_TIME:  # in milliseconds or finer
            seconds /= 1000
        return seconds
    if clock := _CLOCK.fullmatch(cell):
        sign, hours, minutes, rest = clock.groups("0")
        seconds = int(hours) * 3600 + int(minutes) * 60 + float(rest.replace(",", "."))
        return -seconds if sign else seconds
    with suppress(ValueError):
        is_iso = cell[4:5] == "-" and cell[13:14] == ":" and cell[-1] not in "MmC"
        moment = datetime.fromisoformat(cell if is_iso else _as_iso(cell, is_day_first))
        return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
    raise ValueError(f"{cell[:40]!r} is not a time. Write seconds, 1:05:09 or 2025-03-14 21:05:09")


def _as_iso(cell: str, is_day_first: bool) -> str:
    if not (date := _DATE.fullmatch(cell)):
        raise ValueError
    year, month, day, hour, rest, half = date.groups()
    if len(day) == 4:
        year, month, day = (day, month, year) if is_day_first else (day, year, month)
    hours = int(hour) % 12 + 12 * (half.upper() == "PM") if half else int(hour)
    return f"{year}-{month:0>2}-{day:0>2}T{hours:02}{rest}"
