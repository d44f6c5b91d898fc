"""The corpus as JSON Lines: pairs, dialogues, and rows of the `addressee` and `response` tasks."""

import json
import random
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Generic, TypeVar

from dazi.learn.recordings.pairs import Pair
from dazi_models.saving import replacing

T = TypeVar("T")
Write = Callable[[object], object]

PAIRS_FILE = "pairs.jsonl"
EXPORTS = (PAIRS_FILE, "dialogues.jsonl", "addressee.jsonl", "response.jsonl")
REPORT_FILE = "report.html"
_COMMENTS_A_ROW, _REPLIES_A_ROW = 10, 24
_DRAWN_FROM = 5000
_NEXT_TURN_WITHIN = 180.0  # seconds from a reply to that viewer's next comment
_MOST_TURNS = 50


class Sample(Generic[T]):
    """An even sample of however many are added, and the same one each time."""

    def __init__(self, size: int) -> None:
        self.items: list[T] = []
        self._size = size
        self._seen = 0
        self._random = random.Random(0)

    def add(self, item: T) -> None:
        self._seen += 1
        if len(self.items) < self._size:
            self.items.append(item)
        elif (place := self._random.randrange(self._seen)) < self._size:
            self.items[place] = item


def export(pairs: Callable[[], Iterable[Pair]], streamer: str, out: Path) -> int:
    """Return the number of dialogues. The pairs are gone through twice."""
    comments, replies = Sample[str](_DRAWN_FROM), Sample[str](_DRAWN_FROM)
    with ExitStack() as stack:
        write_pair, write_dialogue, write_addressee, write_response = (
            stack.enter_context(_json_lines(out / name)) for name in EXPORTS
        )
        dialogues = 0
        for chain in _chains(pairs()):
            for pair in chain:
                replies.add(pair.reply)
                for text in (pair.comment, *pair.candidates[-1:]):
                    comments.add(text)
            if len(chain) > 1:
                dialogues += 1
                turns = [pair.model_dump(include={"comment", "reply", "t"}) for pair in chain]
                whose = chain[0].model_dump(include={"author", "recording"})
                write_dialogue({"streamer": streamer, **whose, "turns": turns})
        draw = random.Random(0)
        for pair in pairs():
            write_pair({"streamer": streamer, **pair.model_dump(exclude={"author_id"})})
            others = [*reversed(pair.candidates), *_drawn(comments, draw)]
            shown, gold = _lineup(pair.comment, others, _COMMENTS_A_ROW, draw)
            row = {"streamer": streamer, "reply": pair.reply, "comments": shown, "gold": gold}
            write_addressee(row)
            shown, gold = _lineup(pair.reply, _drawn(replies, draw), _REPLIES_A_ROW, draw)
            row = {"streamer": streamer, "comment": pair.comment, "replies": shown, "gold": gold}
            write_response(row)
    return dialogues


def _chains(pairs: Iterable[Pair]) -> Iterator[list[Pair]]:
    """Each pair once, with the others of one viewer that follow soon after it."""
    going: dict[str, list[Pair]] = {}
    for pair in pairs:
        for viewer, chain in [*going.items()]:
            is_late = pair.t - chain[-1].end > _NEXT_TURN_WITHIN
            if is_late or pair.recording != chain[-1].recording or len(chain) == _MOST_TURNS:
                yield going.pop(viewer)
        if pair.author_id:
            going.setdefault(pair.author_id, []).append(pair)
        else:
            yield [pair]
    yield from going.values()


def _drawn(sample: Sample[str], draw: random.Random) -> list[str]:
    return draw.sample(sample.items, min(len(sample.items), 3 * _REPLIES_A_ROW))


def _lineup(right: str, others: list[str], size: int, draw: random.Random) -> tuple[list[str], int]:
    shown = [*dict.fromkeys([right, *others])][:size]
    draw.shuffle(shown)
    return shown, shown.index(right)


@contextmanager
def _json_lines(file: Path) -> Iterator[Write]:
    with replacing(file) as out:
        yield lambda row: out.write(
            f"{json.dumps(row, ensure_ascii=False)}\n".encode(errors="replace")
        )
