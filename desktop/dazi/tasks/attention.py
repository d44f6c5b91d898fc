"""The `addressee` and `rank` tasks."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace

from pydantic import Field

from dazi.attention.attention import Attention
from dazi.chat.saved import ChatLine
from dazi.events import Heard
from dazi.files import Record
from dazi.names import Names
from dazi.tasks.task import Measures, Row, Task, share
from dazi.worker import Worker


class _AddresseeRow(Row):
    reply: str
    comments: tuple[str, ...] = Field(min_length=1)
    gold: int | None = None


class Addressee(Task[_AddresseeRow]):
    row = _AddresseeRow

    async def answer(self, row: _AddresseeRow) -> int:
        vectors = self.models.encoder.encode([row.reply, *row.comments])
        scores = self.models.addressee.score(row.reply, vectors[0], row.comments, vectors[1:])
        return int(scores.addressee.argmax())


class _Speech(Record):
    start: float
    end: float
    text: str


class _RankRow(Row):
    chat: tuple[ChatLine, ...]
    speech: tuple[_Speech, ...] = ()
    gold: int | None = None


class Rank(Task[_RankRow]):
    row = _RankRow

    async def answer(self, row: _RankRow) -> list[int]:
        comments = [replace(line.comment(), id=str(n)) for n, line in enumerate(row.chat)]
        now = max((comment.t for comment in comments), default=0)
        companion = Names(self.persona.names if self.persona else ())
        with closing(Worker()) as worker:
            attention = Attention(
                self.models, self.moderator, companion, Names(()), worker, lambda: now, self.emit
            )
            for comment in sorted(comments, key=lambda comment: comment.t):
                attention.receive(comment)
            while attention.has_unread:
                await attention.read_some()
            for speech in sorted(row.speech, key=lambda speech: speech.end):
                await attention.hear(Heard(speech.text, speech.start, speech.end))
        return [int(ranking.entry.comment.id) for ranking in attention.rank_all()]

    def measure(self, rows: Sequence[_RankRow], answers: Sequence[list[int]]) -> Measures:
        return {"top_3": share([r.gold in a[:3] for r, a in zip(rows, answers, strict=True)])}
