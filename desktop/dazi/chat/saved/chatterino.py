"""Chatterino's logs, and the text files that TwitchDownloader writes in the same form."""

import re
import zlib
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from dazi.chat.comment import Comment, Removal
from dazi.chat.saved.reading import lines_of
from dazi.chat.saved.twitch_notices import Notices
from dazi.errors import DaziError
from dazi.recent import Recent

BEGINNING = re.compile(r"# Start logging at |\[\d\d?:\d\d", re.IGNORECASE)
_START = re.compile(r"# Start logging at (\d{4}-\d\d-\d\d \d\d:\d\d:\d\d)", re.IGNORECASE)
_STAMP = re.compile(r"\[(\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))? ?([AaPp][Mm])?\]\s*")
_MESSAGE = re.compile(r"(?:([!-~]*[^ -~]\S*) )?(\w{1,25}):(?: (.*))?")
_DELETED = re.compile(r"A message from (\w+) was deleted: (.*)")
_BANNED = re.compile(
    r"(?P<name>\w+) has been (?P<how>timed out|permanently banned)"
    r"|\w+ (?P<done>timed out|banned) (?P<target>\w+)"
)
_CLEARED = re.compile(r"Chat has been cleared|\w+ cleared the chat")
_QUOTED = 50  # characters of a deleted message that its notice repeats
_DAY = 86_400
_MOST_CLOCK_CHANGE = 7200  # A longer step back is midnight.


def read(path: Path) -> Iterator[Comment | Removal]:
    times, notices, count = _Times(), Notices(), 0
    ids: Recent[tuple[str, str], str] = Recent(2000)
    for number, written in enumerate(lines_of(path), 1):
        try:
            line = times.take_from(written.strip())
        except ValueError as error:
            raise DaziError(f"{path}, line {number}: {error}.") from error
        if message := _MESSAGE.fullmatch(line):
            localised, login, text = message.groups("")
            # The log has no ids, and a deletion needs one.
            count += 1
            own_id = f"{zlib.crc32(line.encode()):08x}-{count}"
            ids[login.lower(), text[:_QUOTED]] = own_id
            yield Comment(times.t, localised or login, text, own_id, login.lower())
        elif deleted := _DELETED.fullmatch(line):
            if target := ids.get((deleted[1].lower(), deleted[2][:_QUOTED])):
                yield Removal("deleted", id=target, t=times.t)
        elif ban := _BANNED.match(line):
            reason = (ban["how"] or ban["done"]).removeprefix("permanently ")
            yield Removal(reason, viewer=(ban["name"] or ban["target"]).lower(), t=times.t)
        elif _CLEARED.match(line):
            yield Removal("chat cleared", t=times.t)
        elif (notice := notices.read(line)) and notice.amount:
            name, kind, amount = notice.name, notice.kind, notice.amount
            yield Comment(times.t, name, "", author_id=name.lower(), kind=kind, amount=amount)
    if not (count or times.began):
        raise DaziError(f"{path}: looks like a log, but no line reads as [14:05:09] name: text.")


class _Times:
    """Seconds since logging began. A line without a time has that of the line before."""

    def __init__(self) -> None:
        self.t = 0.0
        self.began: datetime | None = None
        self._last: float | None = None  # seconds after midnight

    def take_from(self, line: str) -> str:
        """Note the line's time, and return the rest of it."""
        if stamp := _STAMP.match(line):
            hour, minute, second, half = stamp.groups()
            hours = int(hour) % 12 + 12 * (half.lower() == "pm") if half else int(hour)
            moment = hours * 3600 + int(minute) * 60 + float(second or 0)
            if self._last is None:  # A first time such as 0:01:05 is a place in the video.
                self._last = 0 if hour == "0" and second else moment
            step = moment - self._last
            if step < -_MOST_CLOCK_CHANGE:
                step += _DAY
            if step >= 0 or step < -60:  # A time without seconds can lie before the header's.
                self.t, self._last = round(self.t + max(0, step), 3), moment
            return line[stamp.end() :]
        if start := _START.match(line):
            opened = datetime.fromisoformat(start[1])
            self.began = self.began or opened
            self.t = (opened - self.began).total_seconds()
            self._last = opened.hour * 3600 + opened.minute * 60 + opened.second
        elif line.startswith("["):
            raise ValueError("the time is not written as [14:05:09] or [2:05 PM]")
        return line
