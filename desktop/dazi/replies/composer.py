"""Find the words for one speaker's reply: a stored one if it fits, else a generated one."""

from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from dataclasses import dataclass, replace
from functools import partial

from dazi.chat.comment import Comment
from dazi.events import Blocked, ReplySource
from dazi.gate.gate import Gate
from dazi.gate.speakable import clauses_of, ends_sentence
from dazi.memory.memo import HOST, companion
from dazi.persona import Persona
from dazi.replies.briefing import Briefing
from dazi.replies.cue import Brief, Clause, Cue
from dazi.replies.drafter import Drafter, Job, private_text, report_blocked
from dazi.replies.history import History
from dazi.replies.leads import Leads
from dazi.replies.stored import StoredReplies
from dazi.replies.studio import Studio
from dazi.stopwatch import Stopwatch
from dazi.worker import Priority
from dazi_models.text import join

_MOST_STORED = 3
_SUPPORT_GAIN = 0.1


@dataclass(frozen=True)
class Draft:
    """A whole reply that was made ahead of its turn."""

    clauses: tuple[Clause, ...]
    checked_at: int
    """The gate's `version` when it passed."""
    is_final: bool = False
    """The user has seen these very words, so nothing is added and nothing takes their place."""


class Composer:
    def __init__(self, persona: Persona, host: Persona | None, studio: Studio) -> None:
        """With no `host`, the persona is the host's own."""
        models, owner = studio.models, companion(persona.name) if host else HOST
        self._studio = studio
        self._worker = studio.worker
        self._gate = gate = Gate(persona, models, studio.moderator, private_text(persona), host)
        self._history = History(persona, owner, gate, studio.scribe, models.encoder)
        stored = StoredReplies(
            persona.examples, studio.scribe.memory.bank(owner), models, persona.learnt
        )
        self._briefing = Briefing(persona, host, studio, gate, self._history, stored)
        self._drafter = Drafter(persona, owner, gate, studio)
        self._leads = Leads(persona.language, gate, studio.moderator, studio.settings.voice)

    async def warm(self, priority: Priority) -> None:
        """Cache the prompt up to the streamer's next words."""
        await self._drafter.warm(self._history.last_exchange(HOST), priority)

    async def compose(
        self, cue: Cue, priority: Priority, watch: Stopwatch, draft: Draft | None = None
    ) -> AsyncGenerator[Clause]:
        """Yield each clause as soon as it has passed the gate."""
        if draft and draft.is_final:
            for clause in draft.clauses if await self.refreshed(draft, priority) else ():
                yield clause
            return
        for clause in await self._thanks(cue, priority):
            yield clause
        draft = draft and await self.refreshed(draft, priority)
        is_first = True
        async with aclosing(self._answer(cue, priority, watch, draft)) as answer:
            async for clause in answer:
                if is_first and self._leads.may_be_needed(cue, clause):
                    for lead in await self._worker.run(priority, self._leads.before, cue, clause):
                        yield lead
                is_first = False
                yield clause

    async def draft(self, cue: Cue, priority: Priority) -> Draft:
        """With time to spare, the best of several. It holds neither thanks nor a lead."""
        version, answer = self._gate.version, self._answer(cue, priority, None, None)
        return Draft(tuple([clause async for clause in answer]), version)

    async def whole(self, cue: Cue, priority: Priority) -> list[Clause]:
        """The best of several, with its thanks and any greeting."""
        clauses = [*(await self.draft(cue, priority)).clauses]
        if clauses and cue.kind == "greeting":
            clauses[:0] = await self._worker.run(priority, self._leads.before, cue, clauses[0])
            if brief := clauses[-1].brief:
                self._studio.scribe.later(partial(self._history.note_raised, brief))
        return await self._thanks(cue, priority) + clauses

    async def for_approval(self, cue: Cue, priority: Priority, draft: Draft | None) -> Draft:
        """All that would be said."""
        version, clauses = self._gate.version, self.compose(cue, priority, Stopwatch(), draft)
        return Draft(tuple([clause async for clause in clauses]), version, is_final=True)

    async def given(
        self, cue: Cue, text: str, source: ReplySource, brief: Brief | None = None
    ) -> Draft | None:
        """These words as the reply, if they pass the gate. `brief` is that of a reply they edit."""
        version = self._gate.version
        brief = brief or await self._worker.run(Priority.REPLY, self._briefing.brief, cue)
        if brief is None and cue.supporters:  # The gift may be spoken of, though its message not.
            bare = replace(cue, text="")
            brief = await self._worker.run(Priority.REPLY, self._briefing.brief, bare)
        if brief is None:
            self._studio.emit(Blocked(text, "off limits", None))
            return None
        clauses = await self._best(Job(brief, Priority.REPLY), [(text, 0)], source)
        return Draft(tuple(clauses), version, is_final=True) if clauses else None

    async def refreshed(self, draft: Draft, priority: Priority) -> Draft | None:
        """None if something that was said since then rules it out."""
        version, clauses = self._gate.version, [one for one in draft.clauses if one.brief]
        if not clauses or not (brief := clauses[0].brief):
            return draft if draft.is_final else None
        again = [(join(clause.text for clause in clauses), 0.0)]
        if self.is_fresh(draft) or await self._best(Job(brief, priority), again, clauses[0].source):
            return replace(draft, checked_at=version)
        return None

    def is_fresh(self, draft: Draft) -> bool:
        return draft.checked_at == self._gate.version

    def shown(self, comment: Comment) -> tuple[str, str]:
        """As much of the author and the comment as may be put on air. It runs on the worker."""
        author = comment.author if self._studio.moderator.spoken_name(comment.author) else ""
        return author, comment.text if self._gate.may_quote([comment.text]) else ""

    async def remember(self, last: Clause, heard: str) -> None:
        """`heard` is as much of the answer as the audience heard, and `last` its last clause."""
        await self._worker.run(Priority.REPLY, self._history.add, last.brief, heard)
        if last.brief and last.source == "generated" and ends_sentence(heard):
            self._studio.scribe.later(partial(self._history.learn, last.brief, heard))

    async def _thanks(self, cue: Cue, priority: Priority) -> list[Clause]:
        if not cue.supporters:
            return []
        return await self._worker.run(priority, self._leads.thanks, cue.supporters)

    async def _answer(
        self, cue: Cue, priority: Priority, running: Stopwatch | None, draft: Draft | None
    ) -> AsyncGenerator[Clause]:
        """While a stopwatch is `running`, someone is waiting, and the first good draft is taken."""
        clauses: Sequence[Clause] = draft.clauses if draft else ()
        watch = running or Stopwatch()
        with watch.stage("retrieve"):
            brief = None if draft else await self._worker.run(priority, self._briefing.brief, cue)
        if brief:
            job, has_spoken = Job(brief, priority, watch, cue.rejected), False
            clauses = await self._ready_made(job)
            if running and not clauses:
                async with aclosing(self._drafter.first_that_passes(job)) as texts:
                    async for text in texts:
                        has_spoken = True
                        yield Clause(text, "generated", brief)
            elif not clauses:
                clauses = [Clause(t, "generated", brief) for t in await self._drafter.best(job)]
            clauses = clauses or ([] if has_spoken else await self._plain_answer(job))
        for clause in clauses:
            yield clause

    async def _ready_made(self, job: Job) -> list[Clause]:
        for text in job.brief.fixed:
            if clauses := await self._best(job, [(text, 0)], "template"):
                return clauses
        return await self._best(job, job.brief.stored[:_MOST_STORED], "retrieved")

    async def _plain_answer(self, job: Job) -> list[Clause]:
        """With no draft left, the fact itself is the answer."""
        answer, brief = job.brief.answer, job.brief
        if not (answer and answer.spoken):
            return []
        asked = replace(brief.asked, may_repeat=brief.asker != "topic")
        job = replace(job, brief=replace(brief, asked=asked))
        return await self._best(job, [(answer.spoken, 0)], "retrieved")

    async def _best(
        self, job: Job, candidates: Sequence[tuple[str, float]], source: ReplySource
    ) -> list[Clause]:
        """Rerank whole replies: those that the gate objects to go, and entailed ones gain."""
        allowed = []
        for text, fit in (one for one in candidates if one[0] != job.rejected):
            clauses = clauses_of([text])
            asked = None if source == "template" else job.brief.asked
            with job.watch.stage("gate"):
                verdict = await self._worker.run(
                    job.priority, self._gate.check_whole, clauses, asked, source
                )
            if verdict.objection:
                report_blocked(self._studio, text, verdict)
            else:
                allowed.append((fit + _SUPPORT_GAIN * verdict.support, clauses))
        return [Clause(text, source, job.brief) for text in max(allowed, default=(0, []))[1]]
