"""One HTML page, with nothing to fetch, that shows what was learnt."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

import jinja2

import dazi_assets
from dazi.files import write_atomically
from dazi.learn.recordings.choices import Ranker
from dazi.learn.recordings.exports import Sample
from dazi.learn.recordings.job import Outcome
from dazi.learn.recordings.pairs import Pair
from dazi.learn.recordings.streams import Stream
from dazi.learn.recordings.workbook import Workbook
from dazi.persona import Persona

_TEMPLATES = Path(dazi_assets.__file__).parent / "report"
_BARS = 60
_PAIRS_SHOWN = 40
_TIMELINES_SHOWN = 100


@dataclass
class Tally:
    """Of the exported pairs."""

    count: int = 0
    sample: Sample[Pair] = field(default_factory=lambda: Sample(_PAIRS_SHOWN))
    bars: dict[str, Counter[int]] = field(default_factory=lambda: defaultdict(Counter))


@dataclass(frozen=True)
class _Timeline:
    stream: Stream
    comments: list[int]
    pairs: list[int]


def tally(pairs: Iterable[Pair], streams: list[Stream]) -> Tally:
    counted, lengths = Tally(), {stream.recording.name: stream.seconds for stream in streams}
    for pair in pairs:
        counted.count += 1
        counted.bars[pair.recording][_bar(pair.start, lengths[pair.recording])] += 1
        counted.sample.add(pair)
    return counted


def write_report(
    outcome: Outcome,
    persona: Persona,
    ranker: Ranker,
    counted: Tally,
    streams: list[Stream],
    workbook: Workbook,
) -> None:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["clock"] = clock
    page = templates.get_template("learnt.html").render(
        outcome=outcome,
        # The page may be shared, and a folder's path may hold the user's name.
        skipped=[one.message.replace(f"{one.file.parent}{os.sep}", "") for one in outcome.skipped],
        persona=persona,
        ranker=ranker,
        timelines=[_timeline(stream, counted, workbook) for stream in streams[:_TIMELINES_SHOWN]],
        pairs=sorted(counted.sample.items, key=lambda pair: (pair.recording, pair.start)),
    )
    write_atomically(outcome.report, page)


def clock(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{rest:02}"


def _timeline(stream: Stream, counted: Tally, workbook: Workbook) -> _Timeline:
    chat = workbook.chat(stream.number, stream.offset or 0, 0, stream.seconds)
    comments = Counter(_bar(comment.t, stream.seconds) for comment in chat)
    pairs = counted.bars[stream.recording.name]
    return _Timeline(stream, *([bars[n] for n in range(_BARS)] for bars in (comments, pairs)))


def _bar(t: float, length: float) -> int:
    return min(_BARS - 1, int(_BARS * t / max(length, 1)))
