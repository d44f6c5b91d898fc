"""One speaker's facts and earlier words, and which of them bear on a reply."""

import copy
import itertools
from collections import Counter
from collections.abc import Sequence

import numpy as np
import regex

from dazi.gate.speakable import sentences
from dazi_models.catalogue import Language
from dazi_models.encoder import Encoder
from dazi_models.onnx_session import Floats
from dazi_models.statements import Statement, sentence
from dazi_models.text import language_of, words

MOST_REMARKS = 1000
_MOST_SHOWN = 6
_MOST_REMARKS_SHOWN = 3
_MOST_WORDS_SHOWN = 60
_SHORT_ANSWER = {"en": 6, "zh": 20}  # words; so short a remark needs its question
_CLOSING_QUESTION = regex.compile(r"(?:^|[,，])[^,，]*[?？]\W*$")


def remarks(question: str, reply: str) -> list[Statement]:
    """What a reply binds its speaker to, sentence by sentence."""
    found = []
    for number, text in enumerate(sentences(reply)):
        if claim := _CLOSING_QUESTION.sub("", text):
            is_short = not number and len(words(claim)) <= _SHORT_ANSWER[language_of(claim)]
            found.append(Statement("said", claim, question[-80:] if is_short else ""))
    return found


class Ledger:
    def __init__(
        self,
        statements: Sequence[Statement],
        encoder: Encoder,
        language: Language,
        vectors: Floats | None = None,
    ) -> None:
        """These statements are kept for good."""
        self.statements: list[Statement] = []
        self._encoder = encoder
        self._language = language
        self._vectors = encoder.encode([])
        self._words: list[frozenset[str]] = []
        self._lasting = len(set(statements))
        self.add(statements, vectors)

    @property
    def has_facts(self) -> bool:
        return self._lasting > 0

    def add(self, statements: Sequence[Statement], vectors: Floats | None = None) -> None:
        """Past the bound, the oldest remarks go."""
        known = set(self.statements)
        new = {one: place for place, one in enumerate(statements) if one not in known}
        texts = [sentence(statement, self._language) for statement in new]
        vectors = self._encoder.encode(texts) if vectors is None else vectors[[*new.values()]]
        self._vectors = np.vstack([self._vectors, vectors])
        self.statements += new
        self._words += [frozenset(words(text)) for text in texts]
        oldest = slice(self._lasting, max(self._lasting, len(self.statements) - MOST_REMARKS))
        self._vectors = np.delete(self._vectors, oldest, axis=0)
        del self.statements[oldest], self._words[oldest]

    def with_remarks(self, statements: Sequence[Statement]) -> "Ledger":
        """A copy that holds these too."""
        extended = copy.copy(self)
        extended.statements, extended._words = [*self.statements], [*self._words]
        extended.add(statements)
        return extended

    def facts(self) -> tuple[list[str], Floats]:
        """The lasting statements as sentences, and their vectors."""
        texts = [sentence(one, self._language) for one in self.statements[: self._lasting]]
        return texts, self._vectors[: self._lasting]

    def facts_near(self, vector: Floats, least: float) -> list[Statement]:
        """The nearest three at most."""
        likeness = self._vectors[: self._lasting] @ vector
        return [self.statements[i] for i in np.argsort(-likeness)[:3] if likeness[i] >= least]

    def bearing_on(self, text: str, query: Floats) -> list[list[Statement]]:
        """The few statements that the classifier reads, so that a check's time does not grow with
        the ledger. Facts and remarks come as two groups: read together, remarks drown the facts."""
        spoken = frozenset(words(text))
        shared = [own & spoken for own in self._words]
        counts = Counter(word for found in shared for word in found)
        rare = np.array([sum(counts[word] ** -2.0 for word in found) for found in shared])
        order = np.argsort(-(self._vectors @ query + 0.05 * np.minimum(rare, 2))).tolist()
        facts = [index for index in order if index < self._lasting]
        said = [index for index in order[:_MOST_SHOWN] if index >= self._lasting]
        groups = (self._shown(facts), self._shown(said[:_MOST_REMARKS_SHOWN] if facts else said))
        return [group for group in groups if group] or [[]]

    def _shown(self, indexes: list[int]) -> list[Statement]:
        """As many as fit, the likeliest last."""
        lengths = itertools.accumulate(len(self._words[index]) for index in indexes[:_MOST_SHOWN])
        count = max(1, sum(length <= _MOST_WORDS_SHOWN for length in lengths))
        return [self.statements[index] for index in reversed(indexes[:count])]
