"""A log of Twitch's raw IRC lines."""

import re
from collections.abc import Iterator
from pathlib import Path

from dazi.chat.comment import Comment, Removal
from dazi.chat.saved.reading import lines_of
from dazi.chat.twitch_lines import TwitchLines, sent_at, split_line

LINE = re.compile(r"^[ \t]*(?:@\S+ )?:\S+ (?:[A-Z]{4,15}|\d{3})(?: |$)", re.MULTILINE)


def read(path: Path) -> Iterator[Comment | Removal]:
    lines, start, t = TwitchLines(), 0.0, 0.0
    for text in lines_of(path):
        if (line := split_line(text.strip())) is None:
            continue
        if moment := sent_at(line):
            start = start or moment
            t = max(0.0, round(moment - start, 3))
        if item := lines.parse(line, t):
            yield item
