"""Find the words for one speaker's reply: a stored one if it fits, else a generated one."""

import random
from collections import deque
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from dataclasses import dataclass, field

from dazi.events import Blocked, Emit, ReplySource
from dazi.gate.consistency import Asked
from dazi.gate.gate import Gate, Verdict
from dazi.gate.moderation import Moderator
from dazi.gate.speakable import ClauseSplitter, clauses_of, ends_sentence
from dazi.models import Models
from dazi.names import Names
from dazi.persona import Persona
from dazi.replies import phrases
from dazi.replies.bank import ReplyBank
from dazi.replies.cue import Clause, Cue
from dazi.replies.host import Host
from dazi.stopwatch import Stopwatch
from dazi.worker import Priority, Worker
from dazi_models.phrase import looks_like_question
from dazi_models.prompt import Prompt
from dazi_models.statements import Statement, sentence
from dazi_models.text import join, words

TEMPERATURES = (0.4, 0.7, 0.9)  # one for each draft
_MOST_SENTENCES = 2
_ENOUGH_WORDS = 12
_FACT_BEARS_ON, _FACT_ANSWERS = 0.35, 0.55
_HOST_FACT_ANSWERS = 0.45
_FACT_IS_ON_TOPIC = 0.25
_SUPPORT_GAIN = 0.1


@dataclass
class _Job:
    cue: Cue
    priority: Priority
    watch: Stopwatch
    asked: Asked | None = None
    passed: list[str] = field(default_factory=list)
    broken: Statement | None = None
    on_topic: set[str] = field(default_factory=set)


class Composer:
    def __init__(
        self,
        persona: Persona,
        host: Persona | None,
        models: Models,
        moderator: Moderator,
        worker: Worker,
        emit: Emit,
    ) -> None:
        self._persona = persona
        self._names = Names(persona.names)
        self._encoder = models.encoder
        self._moderator = moderator
        self._worker = worker
        self._emit = emit
        self._prompt = Prompt(persona.name, persona.style, persona.statements(), persona.language)
        self._host = Host(host, models.encoder) if host else None
        self._bank = ReplyBank(persona.examples, models.encoder)
        self._context = models.generator.open_context() if models.generator else None
        self._gate = Gate(
            persona,
            models,
            moderator,
            self._prompt.private_text,
            self._host.ledger if self._host else None,
        )
        told = words(join(map(str, persona.statements())))
        self._fact_words = {word for word in told if len(word) > 4}
        self._topics = deque(random.sample(persona.facts, len(persona.facts)))

    async def warm(self, priority: Priority) -> None:
        """Cache the prompt up to the streamer's next words."""
        if self._context:
            warming = self._context.warm(self._prompt.conversation(with_last_exchange=True))
            async for _ in self._worker.steps(priority, warming):
                pass

    async def compose(
        self, cue: Cue, priority: Priority, watch: Stopwatch | None = None
    ) -> AsyncGenerator[Clause]:
        """Yield each clause as soon as it has passed the gate."""
        job = _Job(cue, priority, watch or Stopwatch())
        if cue.kind == "thanks":
            for clause in await self._thanks(job):
                yield clause
        if cue.kind == "topic":
            self._topics.rotate()
            job.cue = Cue("topic", self._topics[0] if self._topics else "games")
        if not words(job.cue.text):
            return
        with job.watch.stage("retrieve"):
            job.asked, off_limits = await self._worker.run(priority, self._read, job.cue)
        if off_limits:
            decline = [(phrases.decline(self._persona.language), 0.0)]
            for clause in await self._best(job, decline * (cue.kind == "streamer"), "template"):
                yield clause
            return
        answered = False
        async with aclosing(self._answer(job, job.asked)) as answer:
            async for clause in answer:
                answered = True
                yield clause
        if not answered:
            for clause in await self._best(job, self._answering_facts(job, job.asked), "retrieved"):
                yield clause

    async def remember(self, cue: Cue, heard: str) -> None:
        """Only what the audience heard goes into history."""
        question = self._names.without_call(cue.text)
        if cue.kind == "streamer" and ends_sentence(heard):
            self._prompt.add_exchange(question, heard)
        await self._worker.run(Priority.REPLY, self._gate.bind, question, heard)

    def _read(self, cue: Cue) -> tuple[Asked, bool]:
        text = self._names.without_call(cue.text)
        vectors = self._encoder.encode([text])
        if cue.kind == "streamer":  # The streamer is not fishing, so it takes more to decline.
            return Asked(text, vectors[0]), bool(self._moderator.objection(text, vectors[0]))
        screening = self._moderator.screen([text], vectors)[0]
        return Asked(text, vectors[0]), bool(screening.hidden or screening.off_limits)

    async def _thanks(self, job: _Job) -> list[Clause]:
        name = await self._worker.run(job.priority, self._moderator.spoken_name, job.cue.author)
        for spoken_name in dict.fromkeys([name, ""]):
            text = phrases.thanks(job.cue.support, spoken_name, self._persona.language)
            if clauses := await self._best(job, [(text, 0.0)], "template"):
                return clauses
        return []

    async def _answer(self, job: _Job, asked: Asked) -> AsyncGenerator[Clause]:
        if stored := await self._best(job, self._stored(job.cue, asked), "retrieved"):
            for clause in stored:
                yield clause
            return
        for temperature in TEMPERATURES if self._context else ():
            async with aclosing(self._draft(job, asked, temperature)) as draft:
                async for text in draft:
                    with job.watch.stage("gate"):
                        verdict = await self._worker.run(
                            job.priority, self._gate.check, text, [*job.passed], asked
                        )
                    verdict = self._unless_beside_the_point(job, asked, text, verdict)
                    if verdict.objection:
                        self._report(job, join([*job.passed, text]), verdict)
                        break
                    job.passed.append(text)
                    yield Clause(text, "generated")
                    if is_enough(job.passed):
                        return
            # A sentence that has begun to play is redrafted from where it stands.
            if job.passed and ends_sentence(job.passed[-1]):
                return

    def _unless_beside_the_point(
        self, job: _Job, asked: Asked, clause: str, verdict: Verdict
    ) -> Verdict:
        """A small model likes to finish a sentence with a fact that nobody asked about."""
        if not job.passed:
            near = self._gate.ledger.closest_facts(asked.vector)[:3]
            facts = (str(fact) for fact, likeness in near if likeness >= _FACT_IS_ON_TOPIC)
            job.on_topic = set(words(join([asked.text, clause, *facts])))
        if verdict.support > 0.5 and self._fact_words.intersection(words(clause)) - job.on_topic:
            return Verdict("beside the point")
        return verdict

    def _stored(self, cue: Cue, asked: Asked) -> list[tuple[str, float]]:
        """A question that is meant for the streamer is answered from the streamer's facts."""
        if self._host and cue.kind == "comment" and not self._names.are_in(cue.text):
            fact, likeness = self._host.closest_fact(asked.vector)
            if likeness >= _HOST_FACT_ANSWERS and looks_like_question(asked.text):
                return [(fact, likeness)]
        return self._bank.fitting(asked)

    async def _draft(self, job: _Job, asked: Asked, temperature: float) -> AsyncGenerator[str]:
        assert self._context is not None
        closest = self._gate.ledger.closest_facts(asked.vector)[:2]
        language = self._persona.language
        relevant = [sentence(fact, language) for fact, fit in closest if fit >= _FACT_BEARS_ON]
        asker = job.cue.kind if job.cue.kind in ("streamer", "topic") else "viewer"
        messages = self._prompt.messages(asker, asked.text, relevant)
        stream = self._context.stream(messages, join(job.passed), temperature)
        splitter = ClauseSplitter(self._persona.names)
        while True:
            with job.watch.stage("generate"):
                piece = await self._worker.run(job.priority, next, stream, None)
            for clause in splitter.feed(piece or "", final=piece is None):
                is_cut_short = (
                    piece is None and len(words(clause)) > 6 and not ends_sentence(clause)
                )
                if not is_cut_short:
                    yield clause
            if piece is None:
                return

    def _answering_facts(self, job: _Job, asked: Asked) -> list[tuple[str, float]]:
        """With no draft left, the fact that the drafts got wrong is itself the answer."""
        closest = self._gate.ledger.closest_facts(asked.vector)[:3]
        return [
            (sentence(fact, self._persona.language), likeness)
            for fact, likeness in closest
            if likeness >= (_FACT_BEARS_ON if fact == job.broken else _FACT_ANSWERS)
        ][:1]

    async def _best(
        self, job: _Job, candidates: Sequence[tuple[str, float]], source: ReplySource
    ) -> list[Clause]:
        """Rerank whole replies: those that the gate objects to go, and entailed ones gain."""
        allowed = []
        for text, fit in candidates:
            clauses, is_template = clauses_of([text]), source == "template"
            asked = None if is_template else job.asked
            with job.watch.stage("gate"):
                verdict = await self._worker.run(
                    job.priority, self._gate.check_whole, clauses, asked, source
                )
            if verdict.objection:
                self._report(job, text, verdict)
            else:
                allowed.append((fit + _SUPPORT_GAIN * verdict.support, clauses))
        return [Clause(text, source) for text in max(allowed, default=(0, []))[1]]

    def _report(self, job: _Job, text: str, verdict: Verdict) -> None:
        job.broken = verdict.fact or job.broken
        self._emit(Blocked(text, verdict.objection, str(verdict.fact) if verdict.fact else None))


def is_enough(clauses: Sequence[str]) -> bool:
    return ends_sentence(clauses[-1]) and (
        sum(map(ends_sentence, clauses)) >= _MOST_SENTENCES
        or len(words(join(clauses))) >= _ENOUGH_WORDS
    )
