"""The people of an English book, each with the names that they go by."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import regex

from dazi_models.speakers import SAYS, TITLES_OF_MEN, TITLES_OF_WIVES, TITLES_OF_WOMEN, Line

_TITLE = f"{TITLES_OF_MEN}|{TITLES_OF_WOMEN}"
_WORD = r"(?:[OD]['’])?\p{Lu}\p{Ll}+(?:-?\p{Lu}\p{Ll}+)?"
_NEXT_WORD = rf" (?:(?:de|van|von) )?(?!(?:{_TITLE})\b)(?<word>{_WORD})"
_NAME = regex.compile(rf"\b(?:(?<title>{_TITLE})\.? )?(?<word>{_WORD})(?:{_NEXT_WORD}){{0,3}}\b")
_BEFORE_FIRST_NAMES = "Miss|Sir|Lord|Lady|Aunt|Uncle|Master|King|Queen|Prince|Princess"
_SAYS_BEFORE = regex.compile(rf"^(?:{SAYS})(?: the)?(?: \p{{Ll}}+)? $")
_SAYS_AFTER = regex.compile(rf" (?:\w+ly )?(?:{SAYS})\b")
_NARRATOR_SAYS = regex.compile(rf"^(?:I (?:{SAYS})|(?:{SAYS}) I)\b")
_NOT_A_NAME = regex.compile(
    rf"He|She|It|They|We|You|The|Th[ie]s|That|There|Then|And|But|When|Who|What|No|So|(?:Some|Every|No)(?:one|body)|{_TITLE}"
)
_PRONOUN = regex.compile(r"\b(?:(he|his|him|himself)|she|her|herself)\b")
_OFTEN = 3


@dataclass(frozen=True)
class _Form:
    title: str
    words: tuple[str, ...]


def english_names(paragraphs: Sequence[Sequence[Line]]) -> list[list[str]]:
    """Each person's names, the one to call them by first. The narrator is `I`."""
    census = _Census(paragraphs)
    people: dict[_Form, list[_Form]] = defaultdict(list)
    for form, _ in census.seen.most_common():
        people[census.person(form)].append(form)
    found = [
        [
            name
            for form in sorted(forms, key=lambda f: f != head or census.seen[f] < 2)
            for name in census.spellings[form]
        ]
        for head, forms in people.items()
        if any(census.spoke[f] or (f.title and census.seen[f] >= _OFTEN) for f in forms)
        and not census.is_a_family(head)
    ]
    narrates = any(_NARRATOR_SAYS.match(line.text) for one in paragraphs for line in _tags(one))
    return found + [["Narrator", "I"]] * narrates


def _tags(paragraph: Sequence[Line]) -> list[Line]:
    """The narration next to a quote."""
    return [
        line
        for place, line in enumerate(paragraph)
        if not line.is_quote
        and any(near.is_quote for near in paragraph[max(0, place - 1) : place + 2])
    ]


class _Census:
    def __init__(self, paragraphs: Sequence[Sequence[Line]]) -> None:
        text = " ".join(line.text for paragraph in paragraphs for line in paragraph)
        self._written = Counter(regex.findall(r"\p{L}+", text))
        self._inside_sentences = Counter(regex.findall(rf"(?<=[\p{{Ll}},] ){_WORD}", text))
        self.seen, self.spoke = Counter[_Form](), Counter[_Form]()
        self.spellings: dict[_Form, dict[str, None]] = defaultdict(dict)
        self._maleness = Counter[str]()
        for paragraph in paragraphs:
            tags = set(_tags(paragraph))
            for line in paragraph:
                self._count(line, line in tags)
        self._full = [form for form, _ in self.seen.most_common() if len(form.words) > 1]
        self._by_first: dict[str, list[_Form]] = defaultdict(list)
        self._by_last: dict[str, list[_Form]] = defaultdict(list)
        for form in self._full:
            self._by_first[form.words[0]].append(form)
            self._by_last[form.words[-1]].append(form)

    def person(self, form: _Form) -> _Form:
        """The form that stands for everyone's names for this person. In doubt, itself."""
        title, (first, *rest) = form.title, form.words
        if rest:  # Mrs. John Dashwood is not John.
            is_wife = _is(title, TITLES_OF_WIVES) and self._maleness[first] >= 0
            return form if is_wife else _Form("", (first, rest[-1]))
        men = [_Form(one, form.words) for one in TITLES_OF_MEN.split("|")]
        man = max(men, key=self.seen.__getitem__)
        as_first = sum(self.seen[full] for full in self._by_first[first])
        as_last = sum(self.seen[full] for full in self._by_last[first])
        as_last += 0 if _is(man.title, _BEFORE_FIRST_NAMES) else self.seen[man]
        if as_first > as_last and (not title or _is(title, _BEFORE_FIRST_NAMES)):
            alike = [full for full in self._by_first[first] if title and full.title == title]
            return self._only(alike or self._by_first[first]) or form
        if not title and self.seen[man]:  # A bare surname is a man's.
            return self.person(man)
        full = self._only([one for one in self._by_last[first] if self._suits(title, one)])
        return full if full and not (title and self._are_two(form, full)) else form

    def is_a_family(self, form: _Form) -> bool:
        """As in "the Miss Quills"."""
        single = _Form(form.title, (*form.words[:-1], form.words[-1].removesuffix("s")))
        return self.seen[single] > self.seen[form]

    def _suits(self, title: str, full: _Form) -> bool:
        maleness = self._maleness[full.words[0]]
        return not title or (maleness >= 0 if _is(title, TITLES_OF_MEN) else maleness < 0)

    def _are_two(self, titled: _Form, full: _Form) -> bool:
        """The signs that a book needs a first name to tell two of a family apart."""
        first, surname = full.words[0], full.words[-1]
        if titled.title == "Mr" and self.seen[_Form("Sir", (first,))]:
            return True
        if titled.title == "Miss":
            return self.seen[_Form("Miss", (surname + "s",))] > 0
        if _is(titled.title, TITLES_OF_WIVES) and self.seen[_Form("Miss", (surname,))]:
            return True
        by_title = self.spoke[titled] + self.spoke[_Form("", (surname,))]
        by_name = sum(self.spoke[one] for one in (_Form("", (first,)), *self._by_first[first]))
        in_full = self.seen[_Form(titled.title, full.words)]
        return by_name * _OFTEN > by_title or in_full > max(_OFTEN, self.seen[titled] / 10)

    def _only(self, fulls: Sequence[_Form]) -> _Form | None:
        """The one person whom nearly all of these full names mean."""
        people = Counter[_Form]()
        for full in fulls:
            people[self.person(full)] += self.seen[full]
        return next((one for one, n in people.items() if n >= 0.75 * people.total()), None)

    def _count(self, line: Line, is_tag: bool) -> None:
        for found in _NAME.finditer(line.text):
            title, words, start = found["title"] or "", found.captures("word"), found.start()
            if not title and self._is_common(words[0]):
                if len(words) > 1 and (name := _NAME.search(line.text, found.ends("word")[0])):
                    title, words, start = name["title"] or "", name.captures("word"), name.start()
                if self._is_common(words[0]):
                    continue
            form = _Form(title, tuple(words))
            self.seen[form] += 1
            self.spellings[form][line.text[start : found.end()]] = None
            if is_tag and (
                _SAYS_BEFORE.match(line.text[:start]) or _SAYS_AFTER.match(line.text, found.end())
            ):
                self.spoke[form] += 1
            if title not in ("", "Mrs") and len(words) > 1:
                self._maleness[words[0]] += 1 if _is(title, TITLES_OF_MEN) else -1
            elif not title and (
                pronoun := _PRONOUN.search(line.text, found.end(), found.end() + 40)
            ):
                self._maleness[words[0]] += 1 if pronoun[1] else -1

    def _is_common(self, word: str) -> bool:
        """Whether it has a capital only because it opens a sentence."""
        in_lower_case = self._written[word.lower()]
        return (
            bool(_NOT_A_NAME.fullmatch(word)) or in_lower_case > 40 * self._inside_sentences[word]
        )


def _is(title: str, titles: str) -> bool:
    return title in titles.split("|")


def is_title(word: str) -> bool:
    return _is(word.rstrip("."), _TITLE)
