"""What the companion knows of the streamer. It never tells it as its own."""

import regex

from dazi.gate.ledger import Ledger
from dazi.persona import Persona
from dazi_models.encoder import Encoder
from dazi_models.onnx_session import Floats
from dazi_models.statements import sentence
from dazi_models.text import language_of

# The verbs that facts mostly open with, and their third-person forms.
_VERBS = {
    **{"am": "is", "have": "has", "don't": "doesn't", "study": "studies", "watch": "watches"},
    **{verb: verb for verb in ("can", "can't", "cannot", "was", "grew", "started", "used")},
    **{verb: verb + "s" for verb in ("use", "like", "love", "hate", "play", "live", "work", "own")},
    **{
        verb: verb + "s" for verb in ("stream", "drink", "eat", "speak", "drive", "collect", "keep")
    },
}
_OPENING = regex.compile(r"(?:I (?<verb>[\w']+)|My|我(?!们))(?<rest>.*)")
_NOT_SIMPLE = regex.compile(r"\b(?:I|me|my|mine|myself|we|us|our|but|and (?!\p{Lu}))\b|我")


def third_person(text: str, name: str) -> str:
    """A first-person fact, told of the person with this name. Any but a simple one is quoted."""
    fact = _OPENING.fullmatch(
        text.replace("’", "'").replace("I'm ", "I am ").replace("I've ", "I have ")
    )
    is_chinese = language_of(text) == "zh"
    if not fact or _NOT_SIMPLE.search(fact["rest"]) or fact["verb"] not in (None, *_VERBS):
        return f"{name}说：“{text}”" if is_chinese else f'{name} says, "{text}"'
    joint = f" {_VERBS[fact['verb']]}" if fact["verb"] else "" if is_chinese else "'s"
    return f"{name}{joint}{fact['rest']}"


class Host:
    def __init__(self, persona: Persona, encoder: Encoder) -> None:
        self._persona = persona
        self.ledger = Ledger(persona.statements(), encoder, persona.language)

    def closest_fact(self, vector: Floats) -> tuple[str, float]:
        fact, likeness = self.ledger.closest_facts(vector)[0]
        return third_person(sentence(fact, self._persona.language), self._persona.name), likeness
