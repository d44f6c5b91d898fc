"""Find the words for one speaker's reply: a stored one if it fits, else a generated one."""

from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing, suppress
from dataclasses import dataclass, field, replace
from functools import partial

from dazi.errors import ServerLost
from dazi.events import Blocked, ReplySource
from dazi.gate.gate import Gate, Verdict
from dazi.gate.speakable import ClauseSplitter, clauses_of, ends_sentence
from dazi.memory.memo import HOST, companion
from dazi.persona import Persona
from dazi.replies.briefing import Briefing
from dazi.replies.cue import Brief, Clause, Cue
from dazi.replies.history import History
from dazi.replies.leads import Leads
from dazi.replies.rerank import Reranker
from dazi.replies.stored import StoredReplies
from dazi.replies.studio import Studio
from dazi.stopwatch import Stopwatch
from dazi.worker import Priority
from dazi_models.prompt import ROOMY, TIGHT, Message, Prompt, Room
from dazi_models.text import join, words

TEMPERATURES = (0.3, 0.7, 0.9)  # one for each draft
_MOST_SENTENCES = 2
_ENOUGH_WORDS = 12
_MOST_STORED = 3
_SUPPORT_GAIN = 0.1
_EXAMPLE_FOR_A_SMALL_MODEL = 0.7  # It copies from any example, so one must be nearly right.


@dataclass(frozen=True)
class Draft:
    """A whole reply that was made ahead of its turn."""

    clauses: tuple[Clause, ...]
    checked_at: int
    """The gate's `version` when it passed."""


@dataclass
class _Job:
    brief: Brief
    priority: Priority
    watch: Stopwatch
    passed: list[str] = field(default_factory=list)
    support: float = 0.0


class Composer:
    def __init__(self, persona: Persona, host: Persona | None, studio: Studio) -> None:
        """With no `host`, the persona is the host's own."""
        models, memory = studio.models, studio.scribe.memory
        self._names = persona.names
        self._owner = companion(persona.name) if host else HOST
        self._studio = studio
        self._worker = studio.worker
        self._prompts = {
            room: Prompt(persona.name, persona.style, persona.statements(), persona.language, room)
            for room in (TIGHT, ROOMY)
        }
        self._gate = Gate(
            persona, models, studio.moderator, self._prompts[ROOMY].private_text, host
        )
        self._history = History(persona, self._owner, self._gate, studio.scribe, models.encoder)
        stored = StoredReplies(persona.examples, memory.bank(self._owner), models.encoder)
        self._briefing = Briefing(persona, host, studio, self._gate, self._history, stored)
        self._leads = Leads(persona.language, self._gate, studio.moderator, studio.settings.voice)
        self._reranker = Reranker(models, stored)

    async def warm(self, priority: Priority) -> None:
        """Cache the prompt up to the streamer's next words."""
        before = self._history.last_exchange(HOST)
        with self._worker.reserved(priority):  # It and a draft would undo each other's steps.
            await self._studio.writer.warm(
                self._owner, lambda room: self._prompts[room].conversation(before), priority
            )

    async def compose(
        self, cue: Cue, priority: Priority, watch: Stopwatch, draft: Draft | None = None
    ) -> AsyncGenerator[Clause]:
        """Yield each clause as soon as it has passed the gate."""
        for clause in await self._thanks(cue, priority):
            yield clause
        draft = draft and await self.refreshed(draft, priority)
        is_first = True
        async with aclosing(self._live(cue, priority, watch, draft)) as answer:
            async for clause in answer:
                if is_first and self._leads.may_be_needed(cue, clause):
                    for lead in await self._worker.run(priority, self._leads.before, cue, clause):
                        yield lead
                is_first = False
                yield clause

    async def draft(self, cue: Cue, priority: Priority) -> Draft:
        """With time to spare, the best of several. It holds neither thanks nor a lead."""
        version = self._gate.version
        if not (brief := await self._worker.run(priority, self._briefing.brief, cue)):
            return Draft((), version)
        job = _Job(brief, priority, Stopwatch())
        clauses = await self._ready_made(job) or await self._best_generated(job)
        return Draft(tuple(clauses or await self._plain_answer(job)), version)

    async def whole(self, cue: Cue, priority: Priority) -> list[Clause]:
        """The best of several, with its thanks and any greeting."""
        clauses = [*(await self.draft(cue, priority)).clauses]
        if clauses and cue.kind == "greeting":
            clauses[:0] = await self._worker.run(priority, self._leads.before, cue, clauses[0])
            if brief := clauses[-1].brief:
                self._studio.scribe.later(partial(self._history.note_raised, brief))
        return await self._thanks(cue, priority) + clauses

    async def refreshed(self, draft: Draft, priority: Priority) -> Draft | None:
        """None if something that was said since then rules it out."""
        version, clauses = self._gate.version, draft.clauses
        if not clauses or not (brief := clauses[0].brief):
            return None
        if draft.checked_at != version:
            job = _Job(brief, priority, Stopwatch())
            if not await self._best(job, [(join(c.text for c in clauses), 0)], clauses[0].source):
                return None
        return Draft(clauses, version)

    def is_fresh(self, draft: Draft) -> bool:
        return draft.checked_at == self._gate.version

    async def remember(self, last: Clause, heard: str) -> None:
        """`heard` is as much of the answer as the audience heard, and `last` its last clause."""
        await self._worker.run(Priority.REPLY, self._history.add, last.brief, heard)
        if last.brief and last.source == "generated" and ends_sentence(heard):
            self._studio.scribe.later(partial(self._history.learn, last.brief, heard))

    async def _thanks(self, cue: Cue, priority: Priority) -> list[Clause]:
        if not cue.supporters:
            return []
        return await self._worker.run(priority, self._leads.thanks, cue.supporters)

    async def _live(
        self, cue: Cue, priority: Priority, watch: Stopwatch, draft: Draft | None
    ) -> AsyncGenerator[Clause]:
        clauses: Sequence[Clause] = draft.clauses if draft else ()
        if not clauses:
            with watch.stage("retrieve"):
                brief = await self._worker.run(priority, self._briefing.brief, cue)
            if not brief:
                return
            job = _Job(brief, priority, watch)
            clauses = await self._ready_made(job)
            # A sentence that has begun to play is redrafted from where it stands.
            for temperature in () if clauses else self._temperatures(brief):
                async with aclosing(self._checked(job, temperature)) as texts:
                    async for text in texts:
                        yield Clause(text, "generated", brief)
                if job.passed and ends_sentence(job.passed[-1]):
                    break
            clauses = clauses or ([] if job.passed else await self._plain_answer(job))
        for clause in clauses:
            yield clause

    def _temperatures(self, brief: Brief) -> Sequence[float]:
        if brief.fixed or not self._studio.writer.can_write:
            return ()
        return TEMPERATURES[1:2] if brief.asker == "thanks" else TEMPERATURES

    async def _ready_made(self, job: _Job) -> list[Clause]:
        for text in job.brief.fixed:
            if clauses := await self._best(job, [(text, 0)], "template"):
                return clauses
        return await self._best(job, job.brief.stored[:_MOST_STORED], "retrieved")

    async def _plain_answer(self, job: _Job) -> list[Clause]:
        """With no draft left, the fact itself is the answer."""
        answer = job.brief.answer
        if not (answer and answer.spoken):
            return []
        asked = replace(job.brief.asked, may_repeat=job.brief.asker != "topic")
        job.brief = replace(job.brief, asked=asked)
        return await self._best(job, [(answer.spoken, 0)], "retrieved")

    async def _best_generated(self, job: _Job) -> list[Clause]:
        candidates: dict[tuple[str, ...], float] = {}
        for temperature in self._temperatures(job.brief):
            own = replace(job, passed=[], support=0.0)
            texts = [text async for text in self._checked(own, temperature)]
            while texts and not ends_sentence(texts[-1]):
                texts.pop()
            if texts:
                candidates[tuple(texts)] = own.support
                if job.brief.answer and job.brief.answer.is_sure:
                    break
        best = await self._worker.run(job.priority, self._reranker.best, job.brief, candidates)
        return [Clause(text, "generated", job.brief) for text in best]

    async def _checked(self, job: _Job, temperature: float) -> AsyncGenerator[str]:
        """One draft, until the gate objects. It is held back until it gives a sure answer."""
        brief, held = job.brief, list[str]()
        answer = brief.answer if brief.answer and brief.answer.is_sure else None
        question = "" if brief.asker == "memory" else brief.asked.text
        async with aclosing(self._clauses(job, temperature)) as clauses:
            async for text in clauses:
                before = [*job.passed, *held]
                with job.watch.stage("gate"):
                    verdict = await self._worker.run(
                        job.priority, self._gate.check, text, before, brief.asked
                    )
                if verdict.objection:
                    self._report(join([*before, text]), verdict)
                    return
                held.append(text)
                job.support = max(job.support, verdict.support)
                is_entailed = verdict.support > 0.5
                if job.passed or not answer or answer.is_given(question, join(held), is_entailed):
                    while held:
                        job.passed.append(held.pop(0))
                        yield job.passed[-1]
                if is_enough([*job.passed, *held]):
                    return

    async def _clauses(self, job: _Job, temperature: float) -> AsyncGenerator[str]:
        messages, splitter = partial(self._messages, job.brief), ClauseSplitter(self._names)
        write = self._studio.writer.write
        pieces = write(self._owner, messages, join(job.passed), temperature, job.priority)
        with suppress(ServerLost):
            async with aclosing(pieces):
                while True:
                    with job.watch.stage("generate"):
                        piece = await anext(pieces, None)
                    for clause in splitter.feed(piece or "", final=piece is None):
                        # The token limit may have cut the last one short.
                        if piece is not None or len(words(clause)) <= 6 or ends_sentence(clause):
                            yield clause
                    if piece is None:
                        return

    def _messages(self, brief: Brief, room: Room) -> list[Message]:
        notes, examples = [*brief.notes], [exchange for exchange, _ in brief.examples]
        if room is ROOMY:
            notes += [note for note in brief.background if note not in notes]
        else:
            examples = [one for one, fit in brief.examples[:1] if fit >= _EXAMPLE_FOR_A_SMALL_MODEL]
        exchanges = [*reversed(examples), *brief.before]
        return self._prompts[room].messages(brief.asker, brief.asked.text, notes, exchanges)

    async def _best(
        self, job: _Job, candidates: Sequence[tuple[str, float]], source: ReplySource
    ) -> list[Clause]:
        """Rerank whole replies: those that the gate objects to go, and entailed ones gain."""
        allowed = []
        for text, fit in candidates:
            clauses = clauses_of([text])
            asked = None if source == "template" else job.brief.asked
            with job.watch.stage("gate"):
                verdict = await self._worker.run(
                    job.priority, self._gate.check_whole, clauses, asked, source
                )
            if verdict.objection:
                self._report(text, verdict)
            else:
                allowed.append((fit + _SUPPORT_GAIN * verdict.support, clauses))
        return [Clause(text, source, job.brief) for text in max(allowed, default=(0, []))[1]]

    def _report(self, text: str, verdict: Verdict) -> None:
        fact = str(verdict.fact) if verdict.fact else None
        self._studio.emit(Blocked(text, verdict.objection, fact))


def is_enough(clauses: Sequence[str]) -> bool:
    return ends_sentence(clauses[-1]) and (
        sum(map(ends_sentence, clauses)) >= _MOST_SENTENCES
        or len(words(join(clauses))) >= _ENOUGH_WORDS
    )
