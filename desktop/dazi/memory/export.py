"""Memory as JSON Lines, or as a table for a spreadsheet."""

import csv
import json
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from typing import TextIO

import regex

from dazi.memory.memo import Memo

_COLUMNS = ("id", "owner", "name", "kind", "text", "source", "date", "approved")
# A spreadsheet would run the first kind as a formula, and turn the second into a number or a date.
_NOT_TAKEN_AS_TEXT = regex.compile(
    r"(?i)\s*[=+\-@＝＋－＠]|[\t\r\n]|\W*\d[\d\We]*$|(?:true|false)$"
)


def write_json_lines(memos: Iterable[Memo], names: Mapping[str, str], out: TextIO) -> None:
    for memo in memos:
        row = dict(zip(_COLUMNS, _row(memo, names), strict=True))
        print(json.dumps(row, ensure_ascii=False), file=out)


def write_csv(memos: Iterable[Memo], names: Mapping[str, str], out: TextIO) -> None:
    out.write("\ufeff")  # Excel reads UTF-8 only after this mark.
    table = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    table.writerow(_COLUMNS)
    table.writerows(map(_as_text, _row(memo, names)) for memo in memos)


def _row(memo: Memo, names: Mapping[str, str]) -> tuple[object, ...]:
    date = datetime.fromtimestamp(memo.told_at, UTC).astimezone().isoformat("T", "seconds")
    name = names.get(memo.owner, "")
    return memo.id, memo.owner, name, memo.kind, memo.text, memo.source, date, bool(memo.approved)


def _as_text(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _NOT_TAKEN_AS_TEXT.match(cell) else cell
