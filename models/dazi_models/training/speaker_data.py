"""World of Plainness and LitBank, as passages in which some lines have a known speaker."""

import re
import zlib
from dataclasses import dataclass
from itertools import groupby, pairwise
from pathlib import Path
from typing import Any, Literal

from dazi_models.speakers import Line, Mentions
from dazi_models.training.corpus import json_rows, own_lines

Part = Literal["train", "tuning", "test"]

_TUNING_ROWS = 150
_PARTS_OF_LITBANK: dict[int, Part] = {0: "tuning", 3: "test"}  # by a book's hash, of five
_MARKS = "“”‘’\"'—-_ "


@dataclass(frozen=True)
class Passage:
    lines: list[Line]
    cast: dict[str, list[str]]
    speakers: dict[int, str | None]
    """None for someone who is not in the cast."""
    asked: list[int]

    def nearest_mention(self, place: int) -> str | None:
        """The baseline: whoever the narration names nearest to the line."""
        mentions, distances = Mentions(self.cast), {}
        for step in (-1, 1):
            passed, other = 0, place + step
            while 0 <= other < len(self.lines):
                line = self.lines[other]
                for start, end, name in () if line.is_quote else mentions(line):
                    distances[passed + (start if step > 0 else len(line.text) - end)] = name
                passed, other = passed + len(line.text), other + step
        return distances[min(distances)] if distances else None


def world_of_plainness(public: Path, part: Part) -> list[Passage]:
    """Rows overlap, so one row's answer labels a neighbouring line of another."""
    rows = json_rows(public / "speaker" / ("wp-dev.jsonl" if part == "test" else "wp-train.jsonl"))
    if part != "test":
        rows = rows[:-_TUNING_ROWS] if part == "train" else rows[-_TUNING_ROWS:]
    golds = {("".join(row["before"][-1:]), row["quote"]): row["gold"] for row in rows}
    passages = []
    for row in rows:
        texts, place = [*row["before"], row["quote"], *row["after"]], len(row["before"])
        cast = {one["name"]: one["aliases"] for one in row["characters"]}
        speakers = {
            other: golds[pair]
            for other, pair in enumerate(pairwise(["", *texts]))
            if golds.get(pair) in cast
        } | {place: row["gold"]}
        lines = [
            Line(text.strip("“”"), True)
            if other in speakers or re.fullmatch("“[^“”]*”", text)
            else Line(text)
            for other, text in enumerate(texts)
        ]
        passages.append(Passage(lines, cast, speakers, [place]))
    return passages


def litbank(public: Path, part: Part) -> list[Passage]:
    aliases = {}
    for line in own_lines("speaker/litbank-aliases.txt"):
        book, *entries = line.split("|")
        aliases[book] = [entry.split("=") for entry in entries]
    return [
        _excerpt(row, aliases[book])
        for row in json_rows(public / "speaker" / "litbank-excerpts.jsonl")
        if (book := row["book"].split("_")[0]) in aliases
        if _PARTS_OF_LITBANK.get(zlib.crc32(row["book"].encode()) % 5, "train") == part
    ]


def _excerpt(row: Any, aliases: list[list[str]]) -> Passage:
    cast = {listed.split(",")[0]: listed.split(",") for _, listed in aliases}
    names = {number: listed.split(",")[0] for number, listed in aliases}
    quotes = row["quotations"]
    tokens = [
        ((number, place), token)
        for number, sentence in enumerate(row["sentences"])
        for place, token in enumerate(sentence.split(" "))
    ]

    def line_of(token: tuple[tuple[int, int], str]) -> tuple[bool, int]:
        at = list(token[0])
        inside = (n for n, quote in enumerate(quotes) if quote["start"] <= at <= quote["end"])
        return next(((True, number) for number in inside), (False, at[0]))

    lines: list[Line] = []
    speakers = {}
    for (is_quote, number), group in groupby(tokens, line_of):
        text = _untokenised(" ".join(token for _, token in group))
        if is_quote:
            speakers[len(lines)] = names.get(quotes[number]["speaker"].rpartition("-")[2])
        lines.append(Line(text.strip(_MARKS) if is_quote else text, is_quote))
    return Passage(lines, cast, speakers, list(speakers))


def _untokenised(text: str) -> str:
    text = re.sub(r" ?-- ?", "—", text.replace("_ ", "").replace(" _", ""))
    return re.sub(r" (?=[,.;:!?)”]|n['’]t\b|['’](?:s|d|m|ll|re|ve)\b)|(?<=[(“]) ", "", text)
