"""The `consistency`, `moderation` and `speakable` tasks."""

import itertools
from collections.abc import Sequence
from functools import lru_cache, partial
from typing import Any, Literal

from dazi.chat.comment import LONGEST_COMMENT
from dazi.files import Record
from dazi.gate.consistency import Asked, Judge
from dazi.gate.ledger import Ledger, remarks
from dazi.gate.speakable import clauses_of, sentences
from dazi.persona import profile_statements
from dazi.tasks.task import Measures, Row, Task, share
from dazi_models.catalogue import Language
from dazi_models.statements import Statement
from dazi_models.text import join, main_language

_MOST_SENTENCES = 20
_STRONGEST_FIRST = ("contradicted", "entailed", "irrelevant")


class _Turn(Record):
    speaker: Literal["self", "other"]
    text: str


class _ConsistencyRow(Row):
    reply: str
    profile: dict[str, Any] = {}  # noqa: RUF012
    facts: tuple[str, ...] = ()
    history: tuple[_Turn, ...] = ()
    gold: Literal["entailed", "contradicted", "irrelevant", "consistent"] | None = None


class Consistency(Task[_ConsistencyRow]):
    row = _ConsistencyRow

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._judge = lru_cache(partial(Judge, self.models))
        self._ledger = lru_cache(maxsize=4)(self._new_ledger)

    async def answer(self, row: _ConsistencyRow) -> str:
        lasting = (
            *(self.persona.statements() if self.persona else ()),
            *profile_statements(row.profile),
            *(Statement("fact", fact) for fact in row.facts if fact.strip()),
        )
        earlier: list[Statement] = []
        turns = [_Turn(speaker="self", text=""), *row.history]
        for previous, turn in itertools.pairwise(turns):
            if turn.speaker == "self":
                earlier += remarks(previous.text if previous.speaker == "other" else "", turn.text)
            elif turn is not turns[-1]:
                earlier += [Statement("viewer", said.text) for said in remarks("", turn.text)]
        comment = turns[-1].text if turns[-1].speaker == "other" else ""
        language = main_language(join([row.reply, comment, *(one.text for one in lasting)]))
        ledger = self._ledger(lasting, language).with_remarks(earlier)
        asked = Asked(comment, self.models.encoder.encode([comment])[0]) if comment else None
        # As on air, each sentence is judged after the ones before it.
        parts = sentences(row.reply)[:_MOST_SENTENCES]
        labels = {"irrelevant"}
        for count, vector in enumerate(self.models.encoder.encode(parts), 1):
            labels.add(self._judge(language)(ledger, asked, join(parts[:count]), vector).label)
        return next(label for label in _STRONGEST_FIRST if label in labels)

    def measure(self, rows: Sequence[_ConsistencyRow], answers: Sequence[str]) -> Measures:
        pairs = [(row.gold, answer) for row, answer in zip(rows, answers, strict=True)]
        caught = share([a == "contradicted" for gold, a in pairs if gold == "contradicted"])
        blocked = share([a == "contradicted" for gold, a in pairs if gold != "contradicted"])
        right = [gold == a or (gold == "consistent" and a != "contradicted") for gold, a in pairs]
        balanced = (
            None if caught is None or blocked is None else round((caught + 1 - blocked) / 2, 4)
        )
        return {
            "accuracy": share(right),
            "caught": caught,
            "wrongly_blocked": blocked,
            "balanced_accuracy": balanced,
        }

    def _new_ledger(self, lasting: tuple[Statement, ...], language: Language) -> Ledger:
        return Ledger(lasting, self.models.encoder, language)


class _ModerationRow(Row):
    text: str
    gold: bool | None = None


class Moderation(Task[_ModerationRow]):
    row = _ModerationRow

    async def answer(self, row: _ModerationRow) -> bool:
        texts = [row.text[:LONGEST_COMMENT]]
        return bool(self.moderator.screen(texts, self.models.encoder.encode(texts))[0].hidden)

    def measure(self, rows: Sequence[_ModerationRow], answers: Sequence[bool]) -> Measures:
        return {**super().measure(rows, answers), "hidden": share(answers)}


class _SpeakableRow(Row):
    chunks: tuple[str, ...]
    gold: str | None = None


class Speakable(Task[_SpeakableRow]):
    row = _SpeakableRow

    async def answer(self, row: _SpeakableRow) -> list[str]:
        return clauses_of(row.chunks)

    def measure(self, rows: Sequence[_SpeakableRow], answers: Sequence[list[str]]) -> Measures:
        return super().measure(rows, [join(clauses) for clauses in answers])
