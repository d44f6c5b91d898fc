"""What the other people of a book are to one character: their sister, their friend."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import regex

from dazi.learn.novel.book import Book
from dazi.learn.novel.characters import Character, cast_of
from dazi_models.speakers import TITLES_OF_MEN, TITLES_OF_WIVES, Line, Mentions

_TIE = (
    "father|mother|sister|brother|aunt|uncle|cousin|niece|nephew|wife|husband|son|daughter"
    "|grandfather|grandmother|friend|governess"
    "|父亲|母亲|爸爸|妈妈|哥哥|姐姐|弟弟|妹妹|爷爷|奶奶|妻子|丈夫|儿子|女儿|同学|朋友|师父"
)
_WHICH = "(?:(?:dear|dearest|own|old|little|elder|eldest|younger|youngest|poor) )?"
_MY_TIE = regex.compile(rf"(?:\b[Mm]y {_WHICH}|我的?)({_TIE})(?![a-z'’-])")
_THEIR_TIE = regex.compile(rf"(?:['’]s {_WHICH}|的)({_TIE})(?![a-z'’-])")
_PRONOUNS_TIE = regex.compile(rf"(?:\b(?:his|her) {_WHICH}|[他她]的?)({_TIE})(?![a-z'’-])")
_BESIDE = regex.compile(r",? ?")
_OWNS = regex.compile(r"['’]s|的|家")
# Who may share a surname under each title.
_NAMESAKES = {
    TITLES_OF_MEN: ("father", "brother", "son"),
    TITLES_OF_WIVES: ("mother", "wife"),
    "Miss": ("sister", "daughter"),
}
_OF_WOMEN = regex.compile("mother|sister|aunt|niece|wife|daughter|governess")
_OFTEN = 3


def ties_of(
    character: Character, said: Sequence[str], others: Sequence[Character], book: Book
) -> dict[str, str]:
    """By the other's name. `said` is the character's own sentences. In doubt there is none."""
    mentions = Mentions(cast_of(character, *others))
    told = [line for paragraph in book.paragraphs for line in paragraph if not line.is_quote]
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    spoken_of = Counter[str]()
    for line in (*(Line(text, is_quote=True) for text in said), *told):
        for tie, name in _named_ties(line, character.name, mentions):
            spoken_of[tie] += 1
            if name:
                votes[name][tie] += 1
    named = {
        one.name: tie
        for one in others
        for tie, _ in votes[one.name].most_common(1)
        # "My aunt Tarn" is not the Mr. Tarn whom the book calls Tarn.
        if not (_OF_WOMEN.search(tie) and one.has_title(TITLES_OF_MEN))
    }
    return dict(_namesakes(character, others, spoken_of)) | named


def _named_ties(line: Line, own: str, mentions: Mentions) -> Iterator[tuple[str, str | None]]:
    """Each "my sister" or "Nora's sister", with the name that follows it, if any."""
    if not regex.search(_TIE, line.text):
        return
    text, named = line.text, [*mentions(line)]
    if line.is_quote:
        found = [*_MY_TIE.finditer(text)]
    else:
        ends = [end for _, end, name in named if name == own]
        found = [one for end in ends if (one := _THEIR_TIE.match(text, end))]
        found += [
            one
            for one in _PRONOUNS_TIE.finditer(text)
            if {name for start, _, name in named if start < one.start()} == {own}
        ]
        if any(text[start:end] in ("I", "我") and name == own for start, end, name in named):
            found = [*_MY_TIE.finditer(text)]
    for tie in found:
        beside = (
            name
            for start, end, name in named
            if name != own and start >= tie.end() and _BESIDE.fullmatch(text, tie.end(), start)
            # After a comma, the name may be that of the one spoken to, or the next in a list.
            if text[tie.end()] != "," or (not line.is_quote and text[end : end + 1] == ".")
            if not _OWNS.match(text, end)
        )
        yield tie[1], next(beside, None)


def _namesakes(
    character: Character, others: Sequence[Character], spoken_of: Counter[str]
) -> Iterator[tuple[str, str]]:
    """The only Mr. Quill is Nora Quill's father, if she speaks far more of a father than of a
    brother."""
    surname = _surname(character)
    is_wife = character.has_title("Mrs|Madame")
    for titles, ties in _NAMESAKES.items():
        found = [one for one in others if _surname(one) == surname and one.has_title(titles)]
        if len(found) != 1 or not surname:
            continue
        if is_wife and titles == TITLES_OF_MEN:
            ties = ("husband", "son")
        first, second = sorted(ties, key=lambda tie: -spoken_of[tie])[:2]
        if spoken_of[first] >= max(_OFTEN, 1.5 * spoken_of[second]):
            yield found[0].name, first


def _surname(character: Character) -> str:
    full = max((name.split() for name in character.names), key=len)
    return full[-1] if len(full) > 1 else ""
