"""Judge a reply against one speaker's ledger, and name the fact that it breaks."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Literal

import regex

from dazi.errors import DaziError
from dazi.gate.ledger import Ledger
from dazi.gate.others import is_about_oneself, without_others
from dazi.gate.speakable import sentences
from dazi.models import Models
from dazi_models.catalogue import Language
from dazi_models.consistency import ConsistencyModel, Scores
from dazi_models.onnx_session import Floats
from dazi_models.statements import Statement, profile_key
from dazi_models.text import words

Label = Literal["contradicted", "entailed", "irrelevant"]

# The classifier is much less sure of a loose remark than of a fact.
_CONTRADICTED_FROM = {"en": 0.85, "zh": 0.3}
_BREAKS_A_REMARK_FROM = {"en": 0.07, "zh": 0.35}
_DRAFT_DROPPED_FROM = {"en": 0.15, "zh": 0.2}
_PLAINLY_A_FACT_FROM = 0.8
_INVENTED_FROM = 0.4
_OPENING_CLAUSE = regex.compile(r"[^,.!?，。！？]+[,，]")
_NO_ANSWER = regex.compile(r"(?i)no idea|(?:i'm )?not (?:sure|telling|saying)|i don't know|不知道")
_LONGEST_COMMENT = 160  # characters; a question stands at the end
# A fact, a reply that breaks it, and one that does not.
_SELF_TEST = {
    "en": ("I have a parrot named Kiwi.", "I don't have any pets.", "Thanks for coming by!"),
    "zh": ("我养了一只鹦鹉。", "我没有养任何宠物。", "谢谢你来看直播！"),
}


@dataclass(frozen=True)
class Asked:
    """What a reply answers."""

    text: str
    vector: Floats
    remembered: tuple[Ledger, ...] = ()
    """Of the one who asked and, for a suggestion, of the host."""
    grounds: str = ""
    """For a question about the stream: the only text that a time or a number may come from."""
    may_repeat: bool = False


FindFact = Callable[[], Statement | None]
"""Names the statement that was contradicted; None if the reply contradicts itself. It reads each
statement alone, which is too slow for a redraft to wait for."""


def no_fact() -> None:
    return None


@dataclass(frozen=True)
class Judgement:
    label: Label
    find_fact: FindFact = no_fact
    invented: bool = False
    support: float = 0.0
    """How far the ledger bears the reply out, from 0 to 1."""


class Judge:
    def __init__(self, models: Models, language: Language) -> None:
        self._model = models.consistency(language)
        self._bearing = models.bearing
        self_test(self._model)

    def __call__(
        self,
        ledger: Ledger,
        asked: Asked | None,
        reply: str,
        newest: Floats,
        is_draft: bool = False,
    ) -> Judgement:
        """`newest` is the vector of the reply's last sentence, which picks the statements.
        A generated draft is dropped on less, since another can be had."""
        comment = asked.text[-_LONGEST_COMMENT:] if asked else ""
        query = self._bearing.query(newest, asked.vector if asked else None)
        # An opening clause is heard as the answer, whether or not the rest is ever said.
        if asked and _OPENING_CLAUSE.fullmatch(reply) and not _NO_ANSWER.match(reply):
            reply = reply[:-1] + ("." if reply[-1] == "," else "。")
        results: list[Scores] = []
        is_one_sentence = len(sentences(reply)) < 2
        ledgers = [ledger, *(asked.remembered if asked else ())]
        groups = (group for one in ledgers for group in one.bearing_on(f"{comment} {reply}", query))
        for statements in groups:
            # The persona outranks what was improvised, so telling a plain fact breaks no remark.
            is_fact = is_one_sentence and results and results[0].entailed >= _PLAINLY_A_FACT_FROM
            if is_fact and ledger.has_facts and all(one.kind == "said" for one in statements):
                continue
            results.append(scores := self._model.score([statements], comment, reply)[0])
            is_remark = any(one.kind == "said" for one in statements)
            limits = _DRAFT_DROPPED_FROM if is_draft else _CONTRADICTED_FROM
            limits = _BREAKS_A_REMARK_FROM if is_remark else limits
            limit = limits[self._model.language]
            if scores.contradicted < limit:
                continue
            if not (parts := _apart(ledger, statements, comment, reply)):
                return Judgement("contradicted", partial(self._broken, statements, comment, reply))
            for group, text in parts:
                results[-1] = self._model.score([group], comment, text)[0]
                if results[-1].contradicted >= limit:
                    return Judgement("contradicted", partial(self._broken, group, comment, text))
        is_entailed = any(scores.entailed > scores.irrelevant for scores in results)
        return Judgement(
            "entailed" if is_entailed else "irrelevant",
            invented=results[0].invented >= _INVENTED_FROM,
            support=results[0].entailed,
        )

    def _broken(self, statements: list[Statement], comment: str, reply: str) -> Statement | None:
        *each, alone = self._model.score([*([one] for one in statements), []], comment, reply)
        ranked = zip(statements, (one.contradicted for one in each), strict=True)
        fact, _ = max(ranked, key=lambda pair: pair[1], default=(None, 0))
        return None if alone.contradicted > 0.8 else fact


def _apart(
    ledger: Ledger, statements: list[Statement], comment: str, reply: str
) -> list[tuple[list[Statement], str]]:
    """The classifier takes "Tom is forty" to break an age of 20. So where a reply speaks of others,
    the speaker's profile judges only the rest of it. Empty if there is nothing to keep apart."""
    profile = [one for one in statements if is_about_oneself(one)]
    names = [one.text for one in ledger.statements if profile_key(one) == "name"]
    if not profile or (own := without_others(reply, comment, names)) == reply:
        return []
    facts = [one for one in statements if one not in profile]
    return [(profile, own), (facts, reply)] if words(own) else [(facts, reply)]


def self_test(model: ConsistencyModel) -> None:
    """Quantisation can leave a model that runs and passes everything."""
    fact, bad, good = _SELF_TEST[model.language]
    limit = _CONTRADICTED_FROM[model.language]
    blocked = [
        model.score([[Statement("fact", fact)]], "", reply)[0].contradicted >= limit
        for reply in (bad, good)
    ]
    if blocked != [True, False]:
        raise DaziError(
            "The consistency model failed its self-test, so Dazi will not speak. "
            f"`dazi models remove gate-{model.language}` has it prepared afresh."
        )
