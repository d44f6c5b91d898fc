"""Does a new fact repeat an older one, or take its place?"""

from collections.abc import Sequence

import numpy as np

from dazi.memory.memo import Memo, unpacked
from dazi.memory.search import key_words
from dazi.models import Models
from dazi_models.statements import Statement
from dazi_models.text import main_language, words

_ONE_AT_A_TIME = ("name", "age", "home", "origin")
_SAME_MEANING = 0.75
_RELATED = 0.35
_MOST_COMPARED = 3
# A wrong replacement loses a fact, so it takes more than a wrong word on air does.
_CONTRADICTED_FROM = {True: 0.1, False: 0.75}  # on a topic that has one value; on another


class Updates:
    def __init__(self, models: Models) -> None:
        self._models = models

    def compare(self, new: Memo, known: Sequence[Memo]) -> tuple[Memo | None, list[Memo]]:
        """The known fact that already says it, and those that it contradicts or says more fully."""
        likeness = unpacked([memo.vector for memo in known]) @ unpacked([new.vector])[0]
        is_rival = np.array([memo.topic == new.topic in _ONE_AT_A_TIME for memo in known], bool)
        same, outdated = None, []
        for place in np.argsort(-likeness - is_rival)[:_MOST_COMPARED].tolist():
            old, rival = known[place], bool(is_rival[place])
            if words(old.text) == words(new.text):
                same = old
            elif likeness[place] >= _RELATED or rival:
                chance = self.contradiction([Statement("fact", old.text)], new.text)
                before, now = key_words(old.text), key_words(new.text)
                is_alike = likeness[place] >= _SAME_MEANING
                if rival if chance is None else chance >= _CONTRADICTED_FROM[rival]:
                    outdated.append(old)
                elif is_alike and now <= before:
                    same = same or old
                elif is_alike and before < now:
                    outdated.append(old)
        return same, outdated

    def contradiction(self, statements: Sequence[Statement], text: str) -> float | None:
        """None for a language that the loaded classifier cannot read."""
        if main_language(text) == "zh" and self._models.language == "en":
            return None
        model = self._models.consistency(self._models.language)
        return model.score([statements], "", text)[0].contradicted
