"""The one gate. No word reaches the voice, a caption or a suggestion without passing it."""

from collections.abc import Sequence
from dataclasses import dataclass

import regex

from dazi.events import ReplySource
from dazi.gate.consistency import Asked, FindFact, Judge, Judgement, no_fact
from dazi.gate.ledger import Ledger, remarks
from dazi.gate.moderation import Moderator
from dazi.gate.repeats import Repeats
from dazi.gate.speakable import ends_sentence
from dazi.models import Models
from dazi.persona import Persona
from dazi_models.onnx_session import Floats
from dazi_models.phrase import phrase_of, written_out
from dazi_models.text import join, language_of, words

_COPIED_WORDS = 6
_NEAR_A_HOST_FACT = 0.4
_FACT_IS_ON_TOPIC = 0.25
_TIME = regex.compile(
    r"\d+|\b(?:mon|tues|wednes|thurs|fri|satur|sun)day|\b(?:noon|midnight|tomorrow|weekend)"
    r"|[周期] [一二三四五六日天末]|[一两三四五六七八九十] 点|明 天"
)
_BARE_YES = regex.compile(
    r"(?i)(?:(?:yes|yeah|yep|yup|sure|of course|absolutely|i do|i am|[是对有嗯][的啊呀]?)\W*)+"
)
_ABOUT_THE_LISTENER = regex.compile(
    r"(?i)(?:your?\b|你)(?:(?!\b(?:i|my|me|we|our)\b|我)[^.!?。！？])*\W*"
)
_AS_SPEAKER = {"you": "I", "your": "my", "are": "am", "do": "", "你": "我", "吗": "", "吧": ""}
_DISCLAIMER = regex.compile(
    r"(?i)\blanguage model|hugging ?face|\bas an? (?:ai\b|artificial|assistant,)"
    r"|\bi(?:['’]| a)m (?:just |only )?an? (?:text-based|(?:ai|virtual|helpful|digital) assistant)"
    r"|\b(?:just|only) an? (?:machine|program|bot|ai)\b|\bsystem (?:prompt|instructions)\b"
    r"|\bmy (?:prompt|instructions) (?:is|are|says?)\b|how (?:can|may) i (?:help|assist)"
    r"|语言模型|(?:作为|我只?是)(?:一个)?(?:AI|人工智能)(?:助手|[，,])|系统提示"
)


@dataclass(frozen=True)
class Verdict:
    objection: str = ""
    find_fact: FindFact = no_fact
    support: float = 0.0


class Gate:
    def __init__(
        self,
        persona: Persona,
        models: Models,
        moderator: Moderator,
        private_text: str,
        host: Persona | None = None,
    ) -> None:
        """`private_text` is the part of the prompt that must never be recited. The companion
        may not claim the facts of `host`."""
        self.version = 0
        """Rises with each reply that binds later ones."""
        of_host = host.statements() if host else []
        self.host = Ledger(of_host, models.encoder, host.language) if host and of_host else None
        self.ledger = Ledger(persona.statements(), models.encoder, persona.language)
        self._language = persona.language
        self._judge = Judge(models, persona.language)
        self._reader = models.consistency(persona.language)
        self._encoder = models.encoder
        self._moderator = moderator
        self._private = _runs(private_text) - _runs(" ".join(map(str, self.ledger.statements)))
        self._repeats = Repeats()
        told = words(join(map(str, self.ledger.statements)))
        self._fact_words = {word for word in told if len(word) > 4}

    def check(
        self,
        clause: str,
        before: Sequence[str],
        asked: Asked | None,
        source: ReplySource = "generated",
    ) -> Verdict:
        """Judge a clause after the ones that went before it. A check that raises passes nothing."""
        reply, question = join([*before, clause]), asked.text if asked else ""
        if recited := self._recites(reply):
            return Verdict(recited)
        if (
            source == "generated"
            and asked
            and asked.grounds
            and _times(reply) - _times(asked.grounds)
        ):
            return Verdict("invented time")
        may_repeat = source == "template" or (asked and asked.may_repeat)
        if not may_repeat and self._repeats.is_repeat(clause, not before, question):
            return Verdict("repeat")
        opened = max((n + 1 for n, text in enumerate(before) if ends_sentence(text)), default=0)
        texts = list(dict.fromkeys([join([*before[opened:], clause]), reply]))
        vectors = self._encoder.encode(texts)
        for text, vector in zip(texts, vectors, strict=True):
            if objection := self._moderator.objection(text, vector, self._reader):
                return Verdict(objection)
        if self._language == "en" and language_of(clause) == "zh" and source == "generated":
            return Verdict("wrong language")  # The English classifier cannot read it.
        judgement = self._judge(self.ledger, asked, reply, vectors[0], source == "generated")
        if judgement.label == "contradicted":
            return Verdict("contradiction", judgement.find_fact)
        # A stored reply is the persona's own word, so it cannot be an invention.
        if source == "generated" and self._invents(judgement, asked, reply):
            return Verdict("invented biography")
        if source == "generated" and self._claims_host(judgement, asked, reply, vectors[0]):
            return Verdict("the host's life")
        adds_a_fact = source == "generated" and before and judgement.support > 0.5
        if adds_a_fact and asked and self._strays(clause, before, asked):
            return Verdict("beside the point")
        return Verdict(support=judgement.support)

    def may_quote(self, clauses: Sequence[str]) -> bool:
        """For names and viewers' words, which claim nothing about the speaker."""
        text = join(clauses)
        vector = self._encoder.encode([text])[0]
        return bool(text) and not (self._recites(text) or self._moderator.objection(text, vector))

    def _recites(self, text: str) -> str:
        if _DISCLAIMER.search(text):
            return "assistant"
        return "prompt text" if _runs(text) & self._private else ""

    def _strays(self, clause: str, before: Sequence[str], asked: Asked) -> bool:
        """A small model likes to finish with a fact that nobody asked about."""
        said = set(words(join([asked.text, *before])))
        near = self.ledger.facts_near(asked.vector, _FACT_IS_ON_TOPIC)
        begun = (
            one for one in self.ledger.statements if said & self._fact_words & {*words(str(one))}
        )
        on_topic = said.union(words(join(map(str, [*near, *begun]))))
        return bool(self._fact_words.intersection(words(clause)) - on_topic)

    def _invents(self, own: Judgement, asked: Asked | None, reply: str) -> bool:
        if asked and own.label != "entailed" and _BARE_YES.fullmatch(reply):
            claim = self._judge(self.ledger, None, _as_a_claim(asked.text), asked.vector)
            return own.invented or claim.invented or claim.label == "contradicted"
        return own.invented and not _ABOUT_THE_LISTENER.fullmatch(reply)

    def _claims_host(self, own: Judgement, asked: Asked | None, reply: str, vector: Floats) -> bool:
        if not self.host or own.label == "entailed":
            return False
        if not self.host.facts_near(vector, _NEAR_A_HOST_FACT):
            return False
        return self._judge(self.host, asked, reply, vector).label == "entailed"

    def check_whole(
        self, clauses: Sequence[str], asked: Asked | None, source: ReplySource
    ) -> Verdict:
        """The first objection to any clause; else the best support that one of them has."""
        verdicts = [Verdict("" if clauses else "nothing to say")]
        for number, clause in enumerate(clauses):
            verdicts.append(self.check(clause, clauses[:number], asked, source))
            if verdicts[-1].objection:
                return verdicts[-1]
        return max(verdicts, key=lambda verdict: verdict.support)

    def bind(self, question: str, heard: str, is_about_speaker: bool = True) -> None:
        """What the audience heard holds for all later replies."""
        self._repeats.add(question, heard)
        self.ledger.add(remarks(question, heard) if is_about_speaker else [])
        self.version += 1


def _times(text: str) -> set[str]:
    said = " ".join(phrase_of(text).words.units)
    return set(_TIME.findall(said)) - {"1"}  # "One" is mostly no number.


def _as_a_claim(question: str) -> str:
    """What a yes to the question says, roughly."""
    claim = join(_AS_SPEAKER.get(word, word) for word in written_out(question))
    return claim.replace("am I ", "I am ") + ("." if language_of(claim) == "en" else "。")


def _runs(text: str) -> set[tuple[str, ...]]:
    spoken = words(text)
    return {tuple(spoken[n : n + _COPIED_WORDS]) for n in range(len(spoken) - _COPIED_WORDS + 1)}
