"""The `speaker` task."""

from collections import Counter
from functools import cached_property
from typing import Annotated

from pydantic import BeforeValidator, Field

from dazi.files import Record
from dazi.learn.novel.english_names import is_title
from dazi.learn.novel.quotes import Splitter
from dazi.persona import Text
from dazi.tasks.task import Row, Task
from dazi_models.speakers import Line, SpeakerModel

_MARKS = "“”\"'‘’「」『』«» "
_MOST_READ, _LONGEST = 40, 4000  # sentences on each side, and characters of each

_Sentences = Annotated[
    tuple[str, ...], BeforeValidator(lambda one: one.splitlines() if isinstance(one, str) else one)
]


class _Character(Record):
    name: Text
    aliases: tuple[str, ...] = ()


class _SpeakerRow(Row):
    before: _Sentences = ()
    quote: str
    after: _Sentences = ()
    characters: tuple[_Character, ...] = Field(min_length=1, max_length=1000)


class Speaker(Task[_SpeakerRow]):
    row = _SpeakerRow

    @cached_property
    def _model(self) -> SpeakerModel:
        return SpeakerModel()

    async def answer(self, row: _SpeakerRow) -> str:
        if len(row.characters) == 1:
            return row.characters[0].name
        before = [text[-_LONGEST:] for text in row.before[-_MOST_READ:]]
        after = [text[:_LONGEST] for text in row.after[:_MOST_READ]]
        quote = row.quote[:_LONGEST].strip()
        split = Splitter([*before, quote, *after])
        own = split(quote)
        if not any(line.is_quote for line in own):
            own = (Line(quote.strip(_MARKS), is_quote=True),)
        lines = [line for text in before for line in split(text)]
        place = len(lines) + [line.is_quote for line in own].index(True)
        lines += [*own, *(line for text in after for line in split(text))]
        return self._model.speaker_of(lines, place, _cast(row.characters))


def _cast(characters: tuple[_Character, ...]) -> dict[str, list[str]]:
    """Someone with no aliases also goes by each part of their name that nobody shares."""
    parts = Counter(part for one in characters for part in one.name.split())
    return {
        one.name: [*one.aliases]
        or [p for p in one.name.split() if parts[p] == 1 and p.istitle() and not is_title(p)]
        for one in characters
    }
