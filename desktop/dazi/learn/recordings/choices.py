"""The channel's ranker, from the comments that the streamer took and those that were open too."""

import base64
import random
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass

import numpy as np

from dazi.attention import ranking
from dazi.attention.matcher import Match
from dazi.attention.pool import Entry, Pool
from dazi.attention.reader import Reader
from dazi.attention.taste import Taste
from dazi.attention.viewers import Viewers
from dazi.learn.recordings.bench import Bench
from dazi.memory.memory import Memory
from dazi.memory.store import Store
from dazi.names import Names
from dazi_models.onnx_session import Floats

RIVALS = 9  # Reading every open comment would take ten times as long as the matching.


@dataclass(frozen=True)
class Choice:
    entries: list[Entry]
    """The one that was answered, then some others."""
    last_said: str
    now: float

    @classmethod
    def of(cls, match: Match, pool: Pool, last_said: str, now: float) -> "Choice":
        others = [entry for entry in pool if not entry.comment.is_support]
        rivals = random.Random(round(now)).sample(others, min(RIVALS, len(others)))
        copies = [Entry(entry.key, [*entry.comments]) for entry in [match.entry, *rivals]]
        return cls(copies, last_said, now)


@dataclass(frozen=True)
class Ranker:
    correction: Floats
    choices: int
    first_before: int
    first_after: int
    """How many of the answered comments it put first, each before it was learnt from."""


class ChoiceReader:
    def __init__(self, bench: Bench, memory: Memory) -> None:
        nobody, no_facts = Names(()), bench.models.encoder.encode([])
        self._reader = Reader(bench.models, bench.moderator, memory, nobody, no_facts)
        self._viewers = Viewers(nobody, nobody)

    def features(self, choice: Choice) -> str:
        """The ranker's rows as text; empty if there was nothing to choose between."""
        chosen = choice.entries[0]
        if len(choice.entries) < 2 or chosen.comment.is_support:
            return ""
        if choice.last_said:
            self._reader.follow(choice.last_said, [])
        shown = self._reader.read(choice.entries).entries
        if len(shown) < 2 or chosen not in shown:
            return ""
        entries = [entry for entry in choice.entries if entry in shown]
        rows = ranking.features(entries, self._viewers, choice.now)
        return base64.b64encode(rows.astype("<f2").tobytes()).decode()


def ranker_from(choices: Iterable[str]) -> Ranker:
    count = before = after = 0
    with closing(Store()) as store:
        taste = Taste(store, "")
    for choice in choices:
        rows = np.frombuffer(base64.b64decode(choice), "<f2").astype(np.float32)
        rows = rows.reshape(-1, len(ranking.STARTING_WEIGHTS))
        count += 1
        before += int((rows @ ranking.STARTING_WEIGHTS).argmax() == 0)
        after += int(taste.scores(rows).argmax() == 0)
        taste.learn(rows, 0, is_wanted=True)
    return Ranker(taste.correction, count, before, after)
