"""The `thread` task."""

from collections.abc import Sequence
from typing import Annotated, Self

from pydantic import Field, StringConstraints, model_validator

from dazi.chat.comment import LONGEST_COMMENT
from dazi.files import Record
from dazi.tasks.task import Measures, Row, Task, f1
from dazi_models.threads import Message, ThreadGraph, clock_seconds


class _Message(Record):
    time: Annotated[str, StringConstraints(pattern=r"^(\d{1,3}:\d\d(:\d\d)?)?$")] = ""
    author: str = ""
    text: str


class _ThreadRow(Row):
    messages: tuple[_Message, ...]
    start: int = Field(0, ge=0)
    gold: tuple[tuple[int, ...], ...] | None = None

    @model_validator(mode="after")
    def _gold_fits(self) -> Self:
        if self.gold is not None and len(self.gold) != len(self.messages[self.start :]):
            raise ValueError("gold needs one list for each message from start on")
        return self


class Thread(Task[_ThreadRow]):
    row = _ThreadRow

    async def answer(self, row: _ThreadRow) -> list[list[int]]:
        graph, numbers, links = ThreadGraph(is_stream=False), dict[Message, int](), []
        texts = [line.text[:LONGEST_COMMENT] for line in row.messages]
        spoken = [
            text if line.author else "" for text, line in zip(texts, row.messages, strict=True)
        ]
        seconds = 0.0
        for line, text, vector in zip(
            row.messages, texts, self.models.encoder.encode(spoken), strict=True
        ):
            seconds = clock_seconds(line.time) if line.time else seconds
            message = graph.read(line.author, text, seconds, vector)
            numbers[message] = len(numbers)
            candidates, features = graph.candidates(message)
            best = int(self.models.threads.chances(candidates, features).argmax())
            graph.add(message, candidates[best] if best else None)
            links.append([numbers[candidates[best]]])
        return links[row.start :]

    def measure(self, rows: Sequence[_ThreadRow], answers: Sequence[list[list[int]]]) -> Measures:
        pairs = [
            (set(gold), set(found))
            for row, answer in zip(rows, answers, strict=True)
            for gold, found in zip(row.gold or (), answer, strict=True)
        ]
        return f1(
            sum(len(gold & found) for gold, found in pairs),
            sum(len(found) for _, found in pairs),
            sum(len(gold) for gold, _ in pairs),
        )
