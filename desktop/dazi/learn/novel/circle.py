"""The people around a character, as facts, lore and answers in the book's own words."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise

import regex

from dazi.gate.speakable import sentences
from dazi.learn.novel.book import Book
from dazi.learn.novel.characters import Character, cast_of
from dazi.learn.novel.ties import ties_of
from dazi.learn.novel.turns import Turn
from dazi.persona import Example, Lore
from dazi_models.catalogue import Language
from dazi_models.speakers import NARRATOR, Line, Mentions
from dazi_models.text import join, words

_MOST_PEOPLE, _MOST_SENTENCES = 30, 3
_LENGTHS = {"en": range(5, 26), "zh": range(6, 41)}  # words
_WORDING = {
    "en": {
        "tie": "My {tie} is {name}.",
        "known": "I know {name}.",
        "knows": "Do you know {name}?",
        "who": "Who is {name}?",
        "whose": "Who is your {tie}?",
        "opinion": "What do you think of {name}?",
    },
    "zh": {
        "tie": "我的{tie}是{name}。",
        "known": "我认识{name}。",
        "knows": "你认识{name}吗？",
        "who": "{name}是谁？",
        "whose": "你的{tie}是谁？",
        "opinion": "你觉得{name}怎么样？",
    },
}
_PERSON = (
    "man|woman|girl|boy|lady|gentleman|widow|orphan|child|daughter|son|native|fellow|person"
    "|sailor|soldier|doctor|clergyman|lawyer|farmer"
)
_DESCRIBES = regex.compile(
    rf"(?:, [^,]+,)? (?:is|was) (?:not )?an? (?:[\w,-]+ ){{0,6}}(?:{_PERSON})\b(?!['’])"
    r"|是一?[个位名]\p{Han}"
)
_JUDGES = regex.compile(r" (?:is|has|was|does not|will never)\b(?![.!])|[是很真太]")
_FEELS = regex.compile(
    r"\bI (?:\w+ ){0,2}(?:like|dislike|love|in love|hate|admire|pity|respect|trust|wish|think)\b"
    r"|我\p{Han}{0,3}(?:喜欢|讨厌|爱|恨|佩服|觉得)"
)
# Out of its scene, nobody would know who or what is meant.
_LEANS_ON_THE_SCENE = regex.compile(
    r"(?i)\b(?:your?|yourself|it|this|that|these|those|such|either|here|now|come|coming|gone)\b"
    r"|^(?:s?he|they)\b|[?？—…]|[你您这那]"
)
_CLAUSE_END = regex.compile(r"[;:—；：]")
_OPENING = regex.compile(r"^(?:(?:and|but|yes|no|oh|well|indeed)\b[ ,!]+)+", regex.I)


@dataclass(frozen=True)
class Acquaintance:
    person: Character
    tie: str
    has_talked: bool
    descriptions: tuple[str, ...]
    """The narrator's."""
    opinions: tuple[str, ...]
    """The character's."""


@dataclass(frozen=True)
class Circle:
    people: tuple[Acquaintance, ...]
    language: Language

    def facts(self) -> list[str]:
        """Only the ties: a small generator would drag an "I know Mr. Tarn" into any reply."""
        return [fact for one in self.people for fact in self._tie(one)]

    def lore(self) -> Iterator[Lore]:
        for one in self.people:
            if text := join([*self._tie(one), *one.descriptions, *one.opinions]):
                yield Lore(text=text, keys=one.person.names)

    def examples(self) -> Iterator[Example]:
        """A question about a named person may be fishing, and then nothing is generated."""
        wording, ties = _WORDING[self.language], Counter(one.tie for one in self.people)
        for one in self.people:
            tie = self._tie(one)
            answers = {
                "who": [*tie, *one.descriptions, *one.opinions],
                "opinion": [*one.opinions, *one.descriptions, *tie],
                "whose": tie if ties[one.tie] == 1 else [],
                "knows": [*tie, *[wording["known"].format(name=one.person.name)] * one.has_talked],
            }
            for question, found in answers.items():
                asked = (wording[question].format(name=n, tie=one.tie) for n in one.person.names)
                for comment in dict.fromkeys(asked) if found else ():
                    yield Example(comment=comment, reply=found[0])

    def _tie(self, one: Acquaintance) -> list[str]:
        wording = _WORDING[self.language]["tie"]
        return [wording.format(name=one.person.name, tie=one.tie)] if one.tie else []


def circle_of(
    character: Character,
    others: Sequence[Character],
    book: Book,
    turns: Sequence[Turn],
    own: Sequence[Turn],
    is_sayable: Callable[[str], bool],
) -> Circle:
    """`own` is those of the `turns` that are surely the character's."""
    others = [one for one in others if one.lines and not set(one.names) & set(NARRATOR)]
    said = [one for turn in own for one in sentences(turn.text)]
    mentions = Mentions(cast_of(character, *others))
    told = [line for paragraph in book.paragraphs for line in paragraph if not line.is_quote]
    descriptions = [*_descriptions(told, mentions)]
    opinions = sorted(_opinions(said, mentions), key=lambda found: not found[2])
    ties, talks, sure = ties_of(character, said, others, book), Counter[str | None](), set(own)
    for asked, answer in pairwise(turns):
        talks[asked.speaker] += answer in sure and answer.paragraph == asked.paragraph + 1

    def best(texts: Iterator[str]) -> tuple[str, ...]:
        fitting = (one for one in texts if len(words(one)) in _LENGTHS[book.language])
        return tuple(islice(filter(is_sayable, fitting), _MOST_SENTENCES))

    people = (
        Acquaintance(
            one,
            ties.get(one.name, ""),
            talks[one.name] > 0,
            best(text for name, text in descriptions if name == one.name),
            best(text for name, text, _ in opinions if name == one.name),
        )
        for one in sorted(others, key=lambda one: -talks[one.name])[:_MOST_PEOPLE]
    )
    return Circle(tuple(people), book.language)


def _descriptions(told: Sequence[Line], mentions: Mentions) -> Iterator[tuple[str, str]]:
    """The narrator's "Mr. Tarn was a patient man", as far as its first long pause."""
    for line in told:
        start, end, name = next(mentions(line), (-1, 0, ""))
        if start == 0 and _DESCRIBES.match(line.text, end):
            first, *rest = _CLAUSE_END.split(line.text)
            yield name, first.strip() + ("。" if line.text.endswith("。") else ".") * bool(rest)


def _opinions(said: Sequence[str], mentions: Mentions) -> Iterator[tuple[str, str, bool]]:
    """Each with whom it is about, and whether it says what that person is."""
    for sentence in dict.fromkeys(_OPENING.sub("", one) for one in said):
        if _LEANS_ON_THE_SCENE.search(sentence):
            continue
        text = sentence[:1].upper() + sentence[1:]
        for start, end, name in mentions(Line(text, is_quote=True)):
            is_spoken_to = text[:start].rstrip()[-1:] in ",，" and not text[end : end + 1].isspace()
            if _JUDGES.match(text, end):
                yield name, text, True
            elif _FEELS.search(text, 0, start) and not is_spoken_to:
                yield name, text, False
