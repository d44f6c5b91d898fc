"""The `fact` and `recall` tasks."""

from collections.abc import Sequence
from typing import Self

from pydantic import model_validator

from dazi.chat.comment import LONGEST_COMMENT
from dazi.files import Record
from dazi.memory.extractor import Extractor
from dazi.memory.search import Index, Line
from dazi.tasks.task import Measures, Row, Task, f1, share
from dazi_models.text import main_language

_RECALLED = 5


class _FactRow(Row):
    text: str
    gold: bool | None = None


class Fact(Task[_FactRow]):
    row = _FactRow

    async def answer(self, row: _FactRow) -> bool:
        text = row.text[:LONGEST_COMMENT]
        return Extractor(self.models, main_language(text)).states_fact(text, self.encode([text])[0])

    def measure(self, rows: Sequence[_FactRow], answers: Sequence[bool]) -> Measures:
        wanted = [bool(row.gold) for row in rows]
        right = sum(gold and answer for gold, answer in zip(wanted, answers, strict=True))
        return f1(right, sum(answers), sum(wanted))


class _Turn(Record):
    id: str | int
    text: str
    speaker: str = ""
    time: str = ""


class _RecallRow(Row):
    turns: tuple[_Turn, ...]
    questions: tuple[str, ...]
    gold: tuple[tuple[str | int, ...], ...] | None = None

    @model_validator(mode="after")
    def _gold_fits(self) -> Self:
        if self.gold is not None and len(self.gold) != len(self.questions):
            raise ValueError("gold needs one list for each question")
        return self


class Recall(Task[_RecallRow]):
    row = _RecallRow

    async def answer(self, row: _RecallRow) -> list[list[str | int]]:
        lines = [Line(turn.text, turn.speaker, turn.time) for turn in row.turns]
        index = Index(lines, self.models.encoder.encode([line.text for line in lines]), True)
        vectors = self.models.encoder.encode([index.bare(text) for text in row.questions])
        return [
            [row.turns[place].id for place in index.best(question, vector, _RECALLED)]
            for question, vector in zip(row.questions, vectors, strict=True)
        ]

    def measure(self, rows: Sequence[_RecallRow], answers: Sequence[list[list[str]]]) -> Measures:
        hits = [
            not set(gold).isdisjoint(found)
            for row, answer in zip(rows, answers, strict=True)
            for gold, found in zip(row.gold or (), answer, strict=True)
        ]
        return {"questions": len(hits), "top_5": share(hits)}
