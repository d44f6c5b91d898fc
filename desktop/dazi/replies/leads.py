"""What comes before an answer: thanks, a viewer's name, or the comment read out."""

from collections.abc import Sequence

from dazi.chat.comment import Comment
from dazi.gate.gate import Gate
from dazi.gate.moderation import Moderator
from dazi.gate.speakable import clauses_of, sentences
from dazi.memory.search import key_words
from dazi.replies import phrases
from dazi.replies.cue import Clause, Cue
from dazi.settings import VoiceChoices
from dazi_models.catalogue import Language
from dazi_models.phrase import in_full, looks_like_question
from dazi_models.text import language_of, words

_MOST_NAMED = 3
_LONGEST_READ = {"en": 16, "zh": 26}  # words


class Leads:
    """Its calls run on the worker. These words are not the speaker's claims, so the gate judges
    only whether they may be said."""

    def __init__(
        self, language: Language, gate: Gate, moderator: Moderator, choices: VoiceChoices
    ) -> None:
        self._language = language
        self._gate = gate
        self._name = moderator.spoken_name
        self._read = choices.read_comments

    def thanks(self, supporters: Sequence[Comment]) -> list[Clause]:
        authors = dict.fromkeys(comment.author for comment in supporters)
        names = [name for name in map(self._name, [*authors][:_MOST_NAMED]) if name]
        texts = [
            phrases.thanks(supporters, named, len(authors) - len(named), self._language)
            for named in (names, [])
        ]
        is_lead = bool(words(supporters[0].text))
        return [Clause(text, "template", None, is_lead) for text in self._first_sayable(texts)]

    def may_be_needed(self, cue: Cue, opening: Clause) -> bool:
        """An answer that opens with the comment's own subject needs no reading out."""
        if opening.brief and opening.brief.asker == "memory":
            return True
        if cue.kind != "comment" or self._read != "auto":
            return cue.kind == "comment" and self._read == "always"
        return cue.is_out_of_sight and key_words(cue.text).isdisjoint(key_words(opening.text))

    def before(self, cue: Cue, opening: Clause) -> list[Clause]:
        brief = opening.brief
        if brief is None or brief.viewer is None:
            return []
        name = "" if cue.supporters else self._name(brief.viewer.author)
        if brief.asker == "memory":
            texts = [phrases.call(name, cue.kind == "greeting", self._language)]
        else:
            gist = self._gist(brief.asked.text)
            texts = [phrases.asks(n, gist, self._language) for n in (name, "")] if gist else []
        return [Clause(text, "template", is_lead=True) for text in self._first_sayable(texts)]

    def _gist(self, comment: str) -> str:
        """Its last question, if that is short. Only a question is ever read out."""
        questions = [text for text in sentences(comment) if looks_like_question(text)]
        gist = in_full(questions[-1]).rstrip("?？!！.。 ") if questions else ""
        is_sayable = language_of(gist) == self._language
        return gist if is_sayable and len(words(gist)) <= _LONGEST_READ[self._language] else ""

    def _first_sayable(self, texts: Sequence[str]) -> list[str]:
        candidates = (clauses_of([text]) for text in texts)
        return next((clauses for clauses in candidates if self._gate.may_quote(clauses)), [])
