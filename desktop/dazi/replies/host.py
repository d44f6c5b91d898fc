"""What the companion knows of the streamer. It tells it in the third person."""

import regex

from dazi.gate.ledger import Ledger
from dazi.persona import Persona
from dazi_models.encoder import Encoder
from dazi_models.onnx_session import Floats
from dazi_models.statements import sentence

_IRREGULAR = {"am": "is", "have": "has", "do": "does", "don't": "doesn't", "haven't": "hasn't"}
_CONTRACTED = {"'m": " am", "'ve": " have", "'d": " would", "'ll": " will"}
_UNCHANGED = regex.compile(
    r"(?:can|could|will|would|should|might|must|did|was|had)(?:n?'t|not)?|won't|\w+[^e]ed"
    r"|went|grew|got|took|made|met|won|lost|broke|bought|built|began|left|came|saw|ran|spent|wrote"
)
_SUBJECT = regex.compile(
    r"\bI ((?:(?:\w{3,}ly|never|always|often|also|still|only|just) )*)([\w']+)"
)


def third_person(text: str, name: str) -> str:
    """A first-person fact, told of the person with this name."""
    text = regex.sub(
        r"\bI('(?:m|ve|d|ll))\b", lambda m: "I" + _CONTRACTED[m[1]], text.replace("’", "'")
    )
    text = _SUBJECT.sub(lambda m: f"{name} {m[1]}{_inflect(m[2])}", text)
    text = regex.sub(r"\b(?:[Mm]y|mine)\b", lambda _: f"{name}'s", text)
    return regex.sub(r"\b(?:me|myself)\b|我", lambda _: name, text)


def _inflect(verb: str) -> str:
    if verb in _IRREGULAR or _UNCHANGED.fullmatch(verb):
        return _IRREGULAR.get(verb, verb)
    if regex.search(r"[^aeiou]y$", verb):
        return verb[:-1] + "ies"
    return verb + ("es" if verb.endswith(("s", "sh", "ch", "x", "o")) else "s")


class Host:
    def __init__(self, persona: Persona, encoder: Encoder) -> None:
        self.persona = persona
        self.ledger = Ledger(persona.statements(), encoder, persona.language)

    def closest_fact(self, vector: Floats) -> tuple[str, float]:
        fact, likeness = self.ledger.closest_facts(vector)[0]
        return third_person(sentence(fact, self.persona.language), self.persona.name), likeness
