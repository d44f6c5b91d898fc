"""Facts of one persona that contradict each other."""

import numpy as np

from dazi.models import Models
from dazi.persona import Persona
from dazi_models.statements import sentence

_NEIGHBOURS = 3
_RELATED_FROM = 0.2
_CONTRADICTED_FROM = 0.8


def clashes(persona: Persona, models: Models) -> list[tuple[str, str]]:
    """Each is compared with its nearest few, so the time grows only as the facts do."""
    statements, model = persona.statements(), models.consistency(persona.language)
    texts = [sentence(statement, persona.language) for statement in statements]
    vectors, found = models.encoder.encode(texts), []
    for place, text in enumerate(texts):
        likeness = vectors[:place] @ vectors[place]
        near = [n for n in np.argsort(-likeness)[:_NEIGHBOURS] if likeness[n] >= _RELATED_FROM]
        scores = model.score([[statements[n]] for n in near], "", text) if near else []
        found += [
            (str(statements[other]), str(statements[place]))
            for other, score in zip(near, scores, strict=True)
            if score.contradicted >= _CONTRADICTED_FROM
        ]
    return found
