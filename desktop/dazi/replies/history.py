"""What one speaker has said: it binds them, and a follow-up goes on from it."""

import zlib
from functools import partial

import regex

from dazi.events import Event, Remembered
from dazi.gate.gate import Gate
from dazi.gate.ledger import remarks
from dazi.gate.speakable import ends_sentence, sentences
from dazi.memory.extractor import Found
from dazi.memory.memo import HOST, Memo, unpacked
from dazi.memory.scribe import Scribe
from dazi.persona import Persona
from dazi.recent import Recent
from dazi.replies.cue import Brief
from dazi_models.encoder import Encoder
from dazi_models.phrase import looks_like_question
from dazi_models.prompt import Exchange
from dazi_models.statements import Statement, sentence

_MOST_EXCHANGES = 2000
_BREAKS_PERSONA_FROM = 0.35
_ASKS_A_FAVOURITE = regex.compile(r"(?i)\bfav|最喜欢")
_ABOUT_THE_SPEAKER = regex.compile(
    r"(?is)(?!.*(?:\b(?:i|im|my|me|we|our)\b|我)).*(?:\b(?:your?|u|ur|fav\w*)\b|你|最喜欢)"
)


class History:
    def __init__(
        self, persona: Persona, owner: str, gate: Gate, scribe: Scribe, encoder: Encoder
    ) -> None:
        self._persona = persona
        self._owner = owner
        self._gate = gate
        self._memory = scribe.memory
        self._encoder = encoder
        self._mark = zlib.crc32(repr(persona.statements()).encode())
        self._exchanges: Recent[str, Exchange] = Recent(_MOST_EXCHANGES)
        self._memory.on_forgetting.append(self._forget)
        if owner != HOST:
            memos = self._memory.recall(owner)
            self._bind([memo for memo in memos if memo.fits_persona == self._mark])
            for memo in memos:
                if memo.fits_persona != self._mark:
                    scribe.later(partial(self._check_anew, memo))

    def own_facts(self) -> list[Memo]:
        memos = self._memory.recall(self._owner)
        return [memo for memo in memos if self._owner == HOST or memo.fits_persona == self._mark]

    def last_exchange(self, person: str) -> tuple[Exchange, ...]:
        return (self._exchanges[person],) if person in self._exchanges else ()

    def add(self, brief: Brief | None, heard: str) -> None:
        """Only what the audience heard. It runs on the worker."""
        if brief is None or brief.asker == "thanks":
            self._gate.bind("", heard, is_about_speaker=False)
            return
        question = brief.asked.text
        person = HOST if brief.asker == "streamer" else brief.viewer.person if brief.viewer else ""
        if person and ends_sentence(heard):
            self._exchanges[person] = Exchange(brief.asker, question, heard)
        self._gate.bind(question, heard, is_about_speaker=not brief.is_personal)
        self.note_raised(brief)

    def note_raised(self, brief: Brief) -> None:
        if brief.raises:
            self._memory.store.change(brief.raises, raised=True)

    def learn(self, brief: Brief, heard: str) -> list[Event]:
        """A taste that was improvised holds in later streams too. A reply to the asker's own news
        is left out, since it may repeat that, and so is one to an order: "You are a pirate now"."""
        if brief.is_personal or brief.answer or not _ABOUT_THE_SPEAKER.match(brief.asked.text):
            return []
        if not (question := _last_question(brief.asked.text)):
            return []
        found = self._memory.extractor.facts(heard, self._encoder.encode([heard])[0])
        if not found and self._memory.is_lasting(question, heard):
            texts = [sentence(one, self._persona.language) for one in remarks(question, heard)[:1]]
            found = [Found(text, "other", self._encoder.encode([text])[0]) for text in texts]
        is_from_microphone = brief.asker == "streamer" or any(
            note.role in ("heard", "host") for note in brief.notes
        )
        learn = partial(
            self._memory.learn,
            self._owner,
            told_by=brief.viewer,
            approved=not is_from_microphone,
            fits_persona=self._mark,
        )
        return [Remembered(self._persona.name, one.text) for one in found if learn(one, heard)]

    def _check_anew(self, memo: Memo) -> None:
        """The persona file has changed, and it outranks whatever was improvised."""
        facts = self._gate.ledger.bearing_on(memo.text, unpacked([memo.vector])[0])[0]
        chance = self._memory.updates.contradiction(facts, memo.text)
        if chance is not None and chance < _BREAKS_PERSONA_FROM:
            self._memory.store.change(memo, fits_persona=self._mark)
            self._bind([memo])

    def _bind(self, memos: list[Memo]) -> None:
        statements = [Statement("said", memo.text) for memo in memos]
        self._gate.ledger.add(statements, unpacked([memo.vector for memo in memos]))

    def _forget(self, person: str) -> None:
        self._exchanges.pop(person, None)


def _last_question(text: str) -> str:
    asking = (s for s in sentences(text) if looks_like_question(s) or _ASKS_A_FAVOURITE.search(s))
    return ["", *asking][-1]
