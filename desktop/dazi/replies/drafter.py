"""Generate one speaker's drafts, each checked by the gate clause by clause."""

from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing, suppress
from dataclasses import dataclass, field, replace
from functools import partial

import regex

from dazi.errors import ServerLost
from dazi.events import Blocked
from dazi.gate.gate import Gate, Verdict
from dazi.gate.speakable import ClauseSplitter, ends_sentence
from dazi.persona import Persona
from dazi.replies.cue import Brief
from dazi.replies.doubt import SURE_BELOW, Admissions, Trimmer, asks_of_the_unseen
from dazi.replies.studio import Studio
from dazi.stopwatch import Stopwatch
from dazi.worker import Priority
from dazi_models.prompt import ROOMY, TIGHT, Exchange, Message, Prompt, Room
from dazi_models.text import join, words

TEMPERATURES = (0.2, 0.6, 0.8)  # one for each draft
_BREAK = regex.compile(r"\p{L}[,?!]")
_MOST_SENTENCES = 2
_ENOUGH_WORDS = 12
_SUPPORT_GAIN = 2.0
_EXAMPLE_FOR_A_SMALL_MODEL = 0.8  # It copies from any example, so one must be nearly right.


@dataclass
class Job:
    brief: Brief
    priority: Priority
    watch: Stopwatch = field(default_factory=Stopwatch)
    rejected: str = ""


@dataclass
class _Attempt:
    passed: list[str] = field(default_factory=list)
    support: float = 0.0
    surprise: float = 0.0
    has_stopped: bool = False
    """The generator ended it by itself, and the gate had no objection."""

    @property
    def is_whole(self) -> bool:
        """A short reply may end with no mark, as one does whose emoji was dropped."""
        text = join(self.passed)
        is_left_open = not self.has_stopped or len(words(text)) > _ENOUGH_WORDS
        return ends_sentence(text) or (text[-1:].isalnum() and not is_left_open)


def prompts_for(persona: Persona) -> dict[Room, Prompt]:
    return {
        room: Prompt(persona.name, persona.style, persona.statements(), persona.language, room)
        for room in (TIGHT, ROOMY)
    }


def private_text(persona: Persona) -> str:
    """The instructions in the fullest prompt."""
    return Prompt(persona.name, persona.style, (), persona.language, ROOMY).private_text


def report_blocked(studio: Studio, text: str, verdict: Verdict) -> None:
    def explain() -> list[Blocked]:
        fact = verdict.find_fact()
        return [Blocked(text, verdict.objection, str(fact) if fact else None)]

    studio.scribe.later(explain)


def is_enough(clauses: Sequence[str]) -> bool:
    return ends_sentence(clauses[-1]) and (
        sum(map(ends_sentence, clauses)) >= _MOST_SENTENCES
        or len(words(join(clauses))) >= _ENOUGH_WORDS
    )


class Drafter:
    def __init__(self, persona: Persona, owner: str, gate: Gate, studio: Studio) -> None:
        self._names = persona.names
        self._prompts = prompts_for(persona)
        self._owner = owner
        self._gate = gate
        self._studio = studio
        self._admissions = Admissions()

    async def warm(self, before: Sequence[Exchange], priority: Priority) -> None:
        """It holds the worker, since it and a draft would undo each other's steps."""
        with self._studio.worker.reserved(priority):
            await self._warm(before, False, priority)
            await self._warm((), True, priority)

    async def _warm(self, before: Sequence[Exchange], all_facts: bool, priority: Priority) -> None:
        await self._studio.writer.warm(
            (self._owner, all_facts),
            lambda room: self._prompts[room].conversation(before, all_facts),
            priority,
        )

    async def first_that_passes(self, job: Job) -> AsyncGenerator[str]:
        """A sentence that has begun to play is redrafted from where it stands."""
        attempt = _Attempt()
        for temperature in self._temperatures(job.brief):
            async with aclosing(self._checked(job, attempt, temperature)) as texts:
                async for text in texts:
                    yield text
            if attempt.is_whole:
                return

    async def best(self, job: Job) -> list[str]:
        """Draft until the generator is sure of one. Else take the one that it doubts least and
        that the facts bear out most."""
        costs: dict[tuple[str, ...], float] = {}
        for usual in self._temperatures(job.brief):
            attempt, temperature = _Attempt(), TEMPERATURES[-1] if job.rejected else usual
            texts = [text async for text in self._checked(job, attempt, temperature)]
            while texts and not (attempt.is_whole or ends_sentence(texts[-1])):
                texts.pop()
            if texts and join(texts) != job.rejected and not _is_only_an_echo(texts, job.brief):
                costs[tuple(texts)] = attempt.surprise - _SUPPORT_GAIN * attempt.support
                if costs[tuple(texts)] < SURE_BELOW - _SUPPORT_GAIN:
                    break
        return [*min(costs, key=costs.__getitem__, default=())]

    def _temperatures(self, brief: Brief) -> Sequence[float]:
        if brief.fixed or not (brief.may_generate and self._studio.writer.can_write):
            return ()
        if brief.asker == "thanks":
            return TEMPERATURES[1:2]
        # Where the fact itself can be said, a third try is not worth the wait.
        return TEMPERATURES[:2] if brief.answer and brief.answer.is_sure else TEMPERATURES

    async def _checked(
        self, job: Job, attempt: _Attempt, temperature: float
    ) -> AsyncGenerator[str]:
        """One draft, until the gate objects. It is held back until it gives a sure answer."""
        brief, passed, held = job.brief, attempt.passed, list[str]()
        answer = brief.answer if brief.answer and brief.answer.is_sure else None
        question = "" if brief.asker == "memory" else brief.asked.text
        async with aclosing(self._clauses(job, attempt, temperature)) as clauses:
            async for text in clauses:
                before = [*passed, *held]
                asked = replace(brief.asked, may_repeat=bool(answer and not passed))
                with job.watch.stage("gate"):
                    verdict = await self._studio.worker.run(
                        job.priority, self._gate.check, text, before, asked
                    )
                if verdict.objection:
                    report_blocked(self._studio, join([*before, text]), verdict)
                    return
                held.append(text)
                attempt.support = max(attempt.support, verdict.support)
                is_entailed = verdict.support > 0.5
                if passed or not answer or answer.is_given(question, join(held), is_entailed):
                    while held:
                        passed.append(held.pop(0))
                        yield passed[-1]
                if is_enough([*passed, *held]):
                    return

    async def _clauses(
        self, job: Job, attempt: _Attempt, temperature: float
    ) -> AsyncGenerator[str]:
        """Only the small generator reports its surprise, and only its drafts are trimmed."""
        surprises: list[float] = []
        brief = job.brief
        has_nothing = brief.asker == "viewer" and not (
            brief.notes or brief.before or brief.needs_all_facts
        )
        cannot_know = has_nothing and asks_of_the_unseen(brief.asked.text)
        trimmer = Trimmer(
            None if brief.answer else self._admissions, [*attempt.passed], cannot_know
        )
        splitter, counted, last = ClauseSplitter(self._names), 0, ""
        pieces = self._studio.writer.write(
            (self._owner, brief.needs_all_facts),
            partial(self._messages, brief),
            join(attempt.passed),
            temperature,
            job.priority,
            surprises,
        )
        with suppress(ServerLost):
            async with aclosing(pieces):
                piece: str | None = ""
                while piece is not None and not trimmer.is_over:
                    with job.watch.stage("generate"):
                        piece = await anext(pieces, None)
                    # The small generator's tokens are whole marks, so none need be waited for.
                    is_break = bool(piece and surprises and _BREAK.fullmatch(last + piece))
                    last = (piece or last)[-1:]
                    for clause in splitter.feed((piece or "") + " " * is_break, piece is None):
                        if piece is None and len(words(clause)) > 6 and not ends_sentence(clause):
                            return  # The token limit has cut it short.
                        # Any other clause is known to have ended only at the next token.
                        end = len(surprises) - (piece is not None and not is_break)
                        kept = (
                            trimmer.feed(clause, sum(surprises[counted:end]))
                            if surprises
                            else [clause]
                        )
                        counted, attempt.surprise = end, trimmer.surprise
                        for text in kept:
                            yield text
                attempt.has_stopped = piece is None

    def _messages(self, brief: Brief, room: Room) -> list[Message]:
        notes, examples = [*brief.notes], [exchange for exchange, _ in brief.examples]
        if room is ROOMY:
            notes += [note for note in brief.background if note not in notes]
        else:
            examples = [one for one, fit in brief.examples[:1] if fit >= _EXAMPLE_FOR_A_SMALL_MODEL]
        exchanges = [*reversed(examples), *brief.before]
        return self._prompts[room].messages(
            brief.asker, brief.asked.text, notes, exchanges, brief.needs_all_facts
        )


def _is_only_an_echo(texts: Sequence[str], brief: Brief) -> bool:
    """The question said back, with the answer after it blocked."""
    return brief.asker == "viewer" and len(texts) == 1 and texts[0].endswith("?")
