"""Gather what bears on one reply: facts by their owner, the thread, notes and stored replies."""

import random
from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Literal

import regex

from dazi.chat.comment import Comment
from dazi.gate.consistency import Asked
from dazi.gate.gate import Gate
from dazi.gate.ledger import Ledger
from dazi.kinds import Kind, kind_of
from dazi.memory.memo import HOST, Memo, unpacked
from dazi.names import Names
from dazi.persona import Persona
from dazi.replies import phrases
from dazi.replies.answer import Answer
from dazi.replies.cue import Brief, Cue
from dazi.replies.history import History
from dazi.replies.lookup import Hit, Lookup, Shelf, remembered
from dazi.replies.lore import Lorebook
from dazi.replies.persons import third_person
from dazi.replies.stored import StoredReplies
from dazi.replies.studio import Studio
from dazi_models.phrase import looks_like_question
from dazi_models.prompt import Exchange, Note
from dazi_models.statements import Statement, sentence
from dazi_models.text import join, words

_BEARS_FROM, _ANSWERS_FROM, _SURE_FROM = 0.28, 0.5, 0.75
_INDEXES_KEPT = 8
_WHO_AM_I = regex.compile(
    r"(?i)(?:remember|know|about|recogni[sz]e) me\b|who am i|[得识于]我[吗么不？?]"
)
_ASKS_A_TIME = regex.compile(
    r"(?i)\b(?:when|what time|schedule|tomorrow|tmrw?|next (?:stream|week))\b"
    r"|几点|什么时候|明天|啥时候"
)
_OF_THE_HOST = regex.compile(r"(?i)\b(?:streamer\w*|host|he|she|his|her|they|their)\b|主播|[他她]")


class Briefing:
    """Its calls run on the worker."""

    def __init__(
        self,
        persona: Persona,
        host: Persona | None,
        studio: Studio,
        gate: Gate,
        history: History,
        stored: StoredReplies,
    ) -> None:
        """`host` is None where the speaker is the host."""
        models, today = studio.models, studio.settings.today
        self._language = persona.language
        self._host = host
        self._names = Names(persona.names)
        self._host_names = Names(host.names if host else ())
        self._encoder = models.encoder
        self._reader = models.consistency(persona.language)
        self._kinds = models.kinds
        self._look_up = Lookup(models)
        self._lore = Lorebook(persona.lore, models.encoder)
        self._moderator = studio.moderator
        self._memory = studio.scribe.memory
        self._history = history
        self._stored = stored
        self._own = Shelf("own", *gate.ledger.facts())
        of_host = gate.host.facts() if gate.host else ([], models.encoder.encode([]))
        self._of_host, self._told_by_host = Shelf("host", *of_host), Shelf("viewer", *of_host)
        notes = [f"{key}: {value}" for key, value in today.items()]
        self._today = Shelf("today", notes, models.encoder.encode(notes))
        self._topics = deque(random.sample(persona.facts, len(persona.facts)))
        self._last_topic_was_own = True
        # Remembered facts seldom change from one question to the next.
        self._remembered = lru_cache(_INDEXES_KEPT)(remembered)
        self._ledgers = lru_cache(_INDEXES_KEPT)(self._new_ledgers)

    def brief(self, cue: Cue) -> Brief | None:
        """None if there is nothing that may be answered."""
        if cue.kind == "topic":
            return self._topic(cue.present)
        if cue.kind == "greeting" and cue.comment:
            return self._raise(cue.comment)
        if not words(cue.text):
            gift = phrases.gift(cue.supporters, self._language) if cue.supporters else ""
            return Brief("thanks", self._asked(gift), needs_all_facts=True) if gift else None
        text = self._names.bare(cue.text)
        vector = self._encoder.encode([text])[0] if cue.vector is None else cue.vector
        asked = Asked(text, vector)
        if cue.kind == "streamer":  # The streamer is not fishing, so it takes more to decline.
            if self._moderator.objection(text, vector, self._reader):
                return Brief("streamer", asked, fixed=phrases.declines(self._language))
            return self._question(cue, Brief("streamer", asked), HOST)
        risk = self._moderator.risk(cue.text, vector, self._reader, cue.screening)
        if risk == "off limits":
            return None
        person = cue.comment.person if cue.comment and not cue.is_shared else ""
        brief = self._question(cue, Brief("viewer", asked, cue.comment), person)
        # A comment that may be fishing gets only words that were written beforehand.
        return replace(brief, may_generate=risk == "none")

    def _question(self, cue: Cue, brief: Brief, person: str) -> Brief:
        text, vector = brief.asked.text, brief.asked.vector
        kind = cue.asks or kind_of(text, vector, self._kinds)
        told = tuple(self._memory.recall(person)) if person else ()
        own = tuple(self._history.own_facts())
        ledgers = self._ledgers(told, "viewer") + self._ledgers(() if self._host else own, "fact")
        brief = replace(brief, asked=replace(brief.asked, remembered=ledgers))
        brief = self._with_context(brief, cue, kind, person)

        of_asker = self._remembered("viewer", told)
        theirs = [of_asker, self._told_by_host] if person == HOST else [of_asker]
        hits = self._look_up(text, vector, theirs) if kind.may_ask_of_self else []
        if kind.asks_of_self or (hits and hits[0].chance >= _ANSWERS_FROM):
            return self._recall(brief, hits, told)

        lore, called = self._lore.open_at(text, vector)
        found = self._look_up(text, vector, [*self._shelves(cue, own), *lore, of_asker])
        bearing = [one for one in found if one.chance >= _BEARS_FROM]
        return self._for_host(brief, bearing) or self._for_itself(
            replace(brief, is_personal=bool(told and brief.before)), kind, bearing, called
        )

    def _with_context(self, brief: Brief, cue: Cue, kind: Kind, person: str) -> Brief:
        """What was said before: to this asker, in the thread, and by the streamer."""
        before = self._history.last_exchange(person) if kind.follows_up or cue.thread else ()
        heard = (Note("heard", cue.heard),) * bool(cue.heard)
        needs_heard = cue.is_on_topic or (kind.follows_up and not before)
        thread = (Note("thread", line) for line in cue.thread)
        background = (*heard * (not needs_heard), *thread, *self._today.notes)
        return replace(brief, notes=heard * needs_heard, background=background, before=before)

    def _for_host(self, brief: Brief, bearing: Sequence[Hit]) -> Brief | None:
        """A question that one of the host's facts answers gets that fact, in the third person."""
        hit = _first([one for one in bearing if one.note.role == "host"])
        if not (self._host and hit and hit.chance >= _ANSWERS_FROM):
            return None
        if not looks_like_question(brief.asked.text):
            return None
        told_of = third_person(hit.note.text, self._host.name)
        return replace(brief, stored=((told_of, 1.0),), notes=(hit.note,), is_personal=True)

    def _for_itself(
        self, brief: Brief, kind: Kind, bearing: Sequence[Hit], lore: Sequence[Note]
    ) -> Brief:
        best = _first([one for one in bearing if one.note.role in ("own", "today")])
        of_viewer = [one.note for one in bearing if one.note.role == "viewer"][:1]
        brief = replace(
            brief,
            notes=(*([best.note] if best else of_viewer or lore), *brief.notes),
            answer=self._answer(best),
            needs_all_facts=kind.is_about_life and not (best and best.chance >= _SURE_FROM),
            is_personal=brief.is_personal or bool(of_viewer and not best),
        )
        brief = brief if brief.before else self._with_stored(brief)
        if not kind.is_about_stream:
            return brief
        if not (best or brief.stored) and _ASKS_A_TIME.search(brief.asked.text):
            brief = replace(brief, fixed=phrases.unknown("schedule", self._language))
        grounds = [brief.asked.text, *(note.text for note in (*brief.notes, *self._today.notes))]
        return replace(brief, asked=replace(brief.asked, grounds=join(grounds)))

    def _shelves(self, cue: Cue, own: tuple[Memo, ...]) -> list[Shelf]:
        """A comment that does not call the companion is meant for the streamer."""
        shelves = [self._own, self._remembered("own", own), self._today]
        is_called = cue.kind == "streamer" or cue.is_for_companion or self._names.are_in(cue.text)
        names_host = self._host_names.are_in(cue.text) or _OF_THE_HOST.search(cue.text)
        if self._host and (not is_called or (names_host and cue.kind != "streamer")):
            shelves += [self._of_host, self._remembered("host", tuple(self._memory.recall(HOST)))]
        return shelves

    def _answer(self, found: Hit | None) -> Answer | None:
        """What was only improvised is a hint: the gate holds the speaker to it."""
        if not found or found.chance < _ANSWERS_FROM:
            return None
        is_quotable = found.is_written or self._host is None
        spoken = found.note.text if is_quotable else ""
        if found.note.role == "today":
            spoken = phrases.today(found.note.text, self._language)
        return Answer(found.note, spoken, is_quotable and found.chance >= _SURE_FROM)

    def _recall(self, brief: Brief, found: list[Hit], told: Sequence[Memo]) -> Brief:
        """Nothing is ever guessed about the asker's own life. A fact that may not be the one that
        was meant is only quoted, since a draft would bend it to the question."""
        brief = replace(brief, before=(), is_personal=True)
        hit = found[0] if found and found[0].chance >= _BEARS_FROM else None
        if told and _WHO_AM_I.search(brief.asked.text):
            hit = Hit(Note("viewer", told[-1].text), 0, False)
        if hit is None:
            return replace(brief, fixed=phrases.unknown("viewer", self._language))
        spoken = phrases.you_told_me(hit.note.text, self._language)
        if hit.chance < _SURE_FROM:
            return replace(brief, fixed=(spoken,))
        return replace(brief, notes=(hit.note,), answer=Answer(hit.note, spoken, True))

    def _with_stored(self, brief: Brief) -> Brief:
        """Today's notes outrank a reply from another day."""
        nearest = self._stored.nearest(brief.asked.text, brief.asked.vector)
        has_note = brief.answer is not None and brief.answer.note.role == "today"
        return replace(
            brief,
            stored=tuple((m.text, fit) for m, fit, use in nearest if use == "use" and not has_note),
            examples=tuple(
                (Exchange("viewer", memo.source, memo.text), fit)
                for memo, fit, use in nearest
                if use != "none"
            ),
        )

    def _topic(self, present: Sequence[Comment]) -> Brief:
        """A viewer's interest and one of its own take turns, and no interest is raised twice."""
        theirs = map(self._raise, present if self._last_topic_was_own else ())
        brief = next(filter(None, theirs), None)
        self._last_topic_was_own = brief is None
        if brief:
            return brief
        self._topics.rotate()
        if not self._topics:
            return Brief("topic", self._asked("games"))
        fact = sentence(Statement("fact", self._topics[0]), self._language)
        return Brief("topic", self._asked(fact), answer=Answer(Note("own", fact), fact, False))

    def _raise(self, viewer: Comment) -> Brief | None:
        memo = self._memory.worth_raising(viewer.person)
        if memo is None or not self._moderator.spoken_name(viewer.author):
            return None
        asked = Asked(memo.text, unpacked([memo.vector])[0], self._ledgers((memo,), "viewer"))
        spoken = phrases.you_told_me(memo.text, self._language, asks_more=True)
        answer = Answer(Note("viewer", memo.text), spoken, True)
        return Brief("memory", asked, viewer, answer=answer, raises=memo, is_personal=True)

    def _new_ledgers(
        self, told: Sequence[Memo], kind: Literal["viewer", "fact"]
    ) -> tuple[Ledger, ...]:
        statements = [Statement(kind, memo.text) for memo in told]
        vectors = unpacked([memo.vector for memo in told])
        return (Ledger(statements, self._encoder, self._language, vectors),) if told else ()

    def _asked(self, text: str) -> Asked:
        return Asked(text, self._encoder.encode([text])[0])


def _first(found: Sequence[Hit]) -> Hit | None:
    """A file that the user wrote outranks memory."""
    written = (one for one in found if one.is_written and one.chance >= _ANSWERS_FROM)
    return next(written, next(iter(found), None))
