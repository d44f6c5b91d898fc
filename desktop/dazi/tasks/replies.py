"""The `reply` and `response` tasks."""

import math
from collections.abc import Sequence
from functools import cached_property

from pydantic import Field

from dazi.attention.pool import Entry, merge_key
from dazi.attention.regulars import News, Regulars
from dazi.chat.comment import LONGEST_COMMENT, Comment
from dazi.gate.consistency import Asked, Judge
from dazi.gate.ledger import Ledger
from dazi.gate.moderation import Screening
from dazi.persona import Persona, read_persona, unknown_host
from dazi.replies.composer import Composer
from dazi.replies.cue import cue_for
from dazi.tasks.task import Measures, Row, Task, give_up, share
from dazi.worker import Priority
from dazi_assets import DEFAULT_PERSONA
from dazi_models.manner import known_streamer, manner_of
from dazi_models.phrase import phrase_of
from dazi_models.prompt import Prompt
from dazi_models.text import join, words


class _ResponseRow(Row):
    comment: str
    replies: tuple[str, ...] = Field(min_length=1)
    streamer: str = ""
    gold: int | None = None


class Response(Task[_ResponseRow]):
    row = _ResponseRow

    async def answer(self, row: _ResponseRow) -> int:
        manner = known_streamer(row.streamer)
        if self.persona:
            manner = manner_of(phrase_of(example.reply) for example in self.persona.examples)
        vectors = self.encode([row.comment, *row.replies])
        scores = self.models.response.score(
            row.comment, vectors[0], row.replies, vectors[1:], manner
        )
        return int(scores.among.argmax())


class _ReplyRow(Row):
    comment: str
    author: str = ""
    gold: str | None = None

    @property
    def posted(self) -> Comment:
        return Comment(0, self.author, self.comment[:LONGEST_COMMENT])


class Reply(Task[_ReplyRow]):
    """The rows are one stream: what was said, and told, holds for the rows after it."""

    row = _ReplyRow
    needs_gold = False

    @cached_property
    def _speaker(self) -> Persona:
        return self.persona or read_persona(DEFAULT_PERSONA)

    @cached_property
    def _composer(self) -> Composer:
        return Composer(self._speaker, unknown_host(self._speaker.language), self.studio)

    @cached_property
    def _regulars(self) -> Regulars:
        return Regulars(self.studio.scribe.memory)

    async def answer(self, row: _ReplyRow) -> str | None:
        comment = row.posted
        entry, texts = Entry(merge_key(comment), [comment]), [comment.text]
        vectors = self.models.encoder.encode(texts)
        if self.moderator.screen(texts, vectors) == [Screening()]:
            self._regulars.read(entry, comment.text, vectors[0], News())
        clauses = await self._composer.whole(cue_for(comment), Priority.REPLY)
        text = join(clause.text for clause in clauses)
        if clauses:
            await self._composer.remember(clauses[-1], text)
        await self.studio.scribe.catch_up(give_up)
        return text or None

    def measure(self, rows: Sequence[_ReplyRow], answers: Sequence[str | None]) -> Measures:
        said = [(row.comment, answer) for row, answer in zip(rows, answers, strict=True) if answer]
        measures: Measures = {"answered": share([answer is not None for answer in answers])}
        replies = [words(answer) for _, answer in said]
        for n in (1, 2):
            grams = [tuple(r[i : i + n]) for r in replies for i in range(len(r) - n + 1)]
            measures[f"distinct_{n}"] = round(len(set(grams)) / len(grams), 4) if grams else None
        measures["contradiction_rate"] = self._contradiction_rate(said)
        known = [(row, answer or "") for row, answer in zip(rows, answers, strict=True) if row.gold]
        wanted = [(row.comment, row.gold or "") for row, _ in known]
        measures["perplexity"] = self._perplexity(wanted or said)
        return measures | (_overlap([g for _, g in wanted], [a for _, a in known]) if known else {})

    def _contradiction_rate(self, said: Sequence[tuple[str, str]]) -> float | None:
        """By the gate's own classifier, so it is blind where the gate is."""
        persona, encoder = self._speaker, self.models.encoder
        judge = Judge(self.models, persona.language)
        ledger, labels = Ledger(persona.statements(), encoder, persona.language), []
        for comment, reply in said:
            vectors = encoder.encode([comment, reply])
            labels.append(judge(ledger, Asked(comment, vectors[0]), reply, vectors[1]).label)
        return share([label == "contradicted" for label in labels])

    def _perplexity(self, pairs: Sequence[tuple[str, str]]) -> float | None:
        """A server does not give its probabilities."""
        persona = self._speaker
        if self.settings.servers.generator.url or not pairs or not self.models.generator:
            return None
        context = self.models.generator.open_context()
        prompt = Prompt(
            persona.name, persona.style, persona.statements(), persona.language, context.room
        )
        surprises = [
            surprise
            for comment, reply in pairs
            for surprise in context.surprises(prompt.messages("viewer", comment, []), reply)
        ]
        return round(math.exp(sum(surprises) / len(surprises)), 2) if surprises else None


class _Words:
    """rouge-score's own tokeniser drops Chinese."""

    tokenize = staticmethod(words)


def _overlap(wanted: list[str], answers: list[str]) -> Measures:
    from rouge_score.rouge_scorer import RougeScorer
    from sacrebleu import BLEU

    bleu = BLEU(tokenize="zh", lowercase=True, effective_order=True)
    measures: Measures = {"bleu": round(bleu.corpus_score(answers, [wanted]).score, 2)}
    scorer = RougeScorer(["rouge1", "rouge2", "rougeL"], tokenizer=_Words())
    scores = list(map(scorer.score, wanted, answers))
    for name in scores[0]:
        mean = sum(score[name].fmeasure for score in scores) / len(scores)
        measures[name.replace("rouge", "rouge_").lower()] = round(mean, 4)
    return measures
