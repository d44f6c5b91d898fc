"""The `addressee`, `match` and `rank` tasks."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace

from pydantic import Field

from dazi.attention.attention import Attention
from dazi.chat.saved import ChatLine
from dazi.events import Heard
from dazi.files import Record
from dazi.learn.recordings.replay import Replay
from dazi.memory.memory import Memory
from dazi.memory.scribe import Scribe
from dazi.memory.store import Store
from dazi.tasks.task import Measures, Row, Task, give_up, share
from dazi.worker import Worker


class _AddresseeRow(Row):
    reply: str
    comments: tuple[str, ...] = Field(min_length=1)
    gold: int | None = None


class Addressee(Task[_AddresseeRow]):
    row = _AddresseeRow

    async def answer(self, row: _AddresseeRow) -> int:
        vectors = self.encode([row.reply, *row.comments])
        scores = self.models.addressee.score(row.reply, vectors[0], row.comments, vectors[1:])
        return int(scores.among.argmax())


class _Speech(Record):
    start: float
    end: float
    text: str


class _MatchRow(Row):
    speech: tuple[_Speech, ...]
    chat: tuple[ChatLine, ...]


class Match(Task[_MatchRow]):
    row = _MatchRow
    needs_gold = False

    async def answer(self, row: _MatchRow) -> list[list[int]]:
        return self._links(row, 0)

    def measure(self, rows: Sequence[_MatchRow], answers: Sequence[list[list[int]]]) -> Measures:
        """With no labels, chance is what is found with the chat moved ten minutes either way."""
        links = sum(map(len, answers))
        chance = sum(len(self._links(row, shift)) for row in rows for shift in (600, -600)) / 2
        precision = round(1 - chance / links, 4) if links else None
        return {
            "links": links,
            "chance": chance,
            "net_links": links - chance,
            "precision": precision,
        }

    def _links(self, row: _MatchRow, shift: float) -> list[list[int]]:
        chat = (replace(c.comment(), id=str(n), t=c.t + shift) for n, c in enumerate(row.chat))
        replay, links = Replay(self.models, chat), []
        for number, speech in sorted(enumerate(row.speech), key=lambda cue: cue[1].start):
            matches = replay.hear(Heard(speech.text, speech.start, speech.end))
            links += [[int(match.comment.id), number] for match in matches[:1]]
        return links


class _RankRow(Row):
    chat: tuple[ChatLine, ...]
    speech: tuple[_Speech, ...] = ()
    gold: int | None = None


class Rank(Task[_RankRow]):
    row = _RankRow

    async def answer(self, row: _RankRow) -> list[int]:
        comments = [replace(line.comment(), id=str(n)) for n, line in enumerate(row.chat)]
        now = max((comment.t for comment in comments), default=0)
        # Rows do not teach each other, so each has a memory of its own.
        with closing(Worker()) as worker, closing(Store()) as store:
            memory = Memory(store, self.models, self.settings.memory.days)
            scribe = Scribe(memory, self.models.encoder, worker, self.emit)
            attention = Attention(
                *(self.models, self.moderator, scribe, self.persona, None, ""),
                *(worker, lambda: now, self.emit),
            )
            for comment in sorted(comments, key=lambda comment: comment.t):
                attention.receive(comment)
            while attention.has_unread:
                await attention.read_some()
            for speech in sorted(row.speech, key=lambda speech: speech.end):
                await attention.hear(Heard(speech.text, speech.start, speech.end))
            await scribe.catch_up(give_up)
        return [int(ranking.entry.comment.id) for ranking in attention.rank_all()]

    def measure(self, rows: Sequence[_RankRow], answers: Sequence[list[int]]) -> Measures:
        return {"top_3": share([r.gold in a[:3] for r, a in zip(rows, answers, strict=True)])}
