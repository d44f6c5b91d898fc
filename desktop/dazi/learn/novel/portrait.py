"""A character's lines as a persona."""

import statistics
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, pairwise

import regex

from dazi.errors import DaziError
from dazi.gate.moderation import Moderator
from dazi.gate.speakable import sentences
from dazi.learn.novel.book import Book
from dazi.learn.novel.characters import Character, cast_of, others_than
from dazi.learn.novel.circle import circle_of
from dazi.learn.novel.turns import Turn, turns_in
from dazi.learn.profile import MOST_FACTS, facts_from, profile_from
from dazi.models import Models
from dazi.persona import MOST_ALIASES, Example, Persona
from dazi.settings import read_settings
from dazi_models.catalogue import Language
from dazi_models.speakers import NARRATOR, TITLES_OF_WOMEN, Cast, Line, Mentions
from dazi_models.text import fold, join, words

CONFIDENT_FROM = 0.8
_MOST_EXAMPLES = 1000
_MOST_WORDS = {"en": 35, "zh": 60}  # of a comment or a reply
_FARTHEST_ANSWER = 2  # paragraphs
_STEPS, _STEPS_FOR_SPEAKERS = 100, 40
# A longer period is about the plot, and would be false or meaningless on a stream.
_PLAIN_CLAIM = regex.compile(r"(?:(?:And|But) )?(?:I\b|My |我)[^;:—；：]+")
_BREAKS_OFF = regex.compile(r"^\W*(?:\p{Han}{1,4}|\w+)?\W*…\W*$|—\W*$")
_STYLE = {
    "en": {
        "long": "Well-spoken, in full and well-turned sentences.",
        "short": "Speaks in short sentences.",
        "!": "Often exclaims.",
        "?": "Often asks back.",
    },
    "zh": {
        "long": "句子完整，讲究措辞。",
        "short": "句子简短。",
        "!": "常带感叹。",
        "?": "爱反问。",
    },
}
_GENDERS = {"female": TITLES_OF_WOMEN, "male": "Mr|Mister|Sir|Lord|Uncle|King|Prince"}
_LONG_SENTENCE = {"en": 12, "zh": 20}  # words


def persona_from(book: Book, character: Character, progress: Callable[[int, int], None]) -> Persona:
    """`progress` is told the steps done and their total, and may raise to cancel."""

    def reading(done: int, total: int) -> None:
        progress(_STEPS_FOR_SPEAKERS * done // total, _STEPS)

    others = others_than(book, character)
    cast = cast_of(character, *others)
    turns = list(turns_in(book, cast, reading))
    own = [t for t in turns if t.speaker == character.name and t.chance >= CONFIDENT_FROM]
    if not own:
        raise DaziError(
            f"{book.path}: no line is surely {character.name}'s. Check the names they go by."
        )

    def told() -> Iterator[str]:
        for done, turn in enumerate(own):
            progress(
                _STEPS_FOR_SPEAKERS + (_STEPS - _STEPS_FOR_SPEAKERS) * done // len(own), _STEPS
            )
            yield from filter(_PLAIN_CLAIM.fullmatch, sentences(turn.text))

    settings = read_settings()
    models = Models(book.language, settings.models, lambda event: None)
    moderator = Moderator(models.moderation, models.encoder, settings.safety)

    def is_sayable(text: str) -> bool:
        return not moderator.objection(text, models.encoder.encode([text])[0])

    circle = circle_of(character, others, book, turns, own, is_sayable)
    facts = facts_from(told(), models, safety=settings.safety)
    exchanges = _best(_exchanges(turns, set(own), book.language), cast)
    fit = (one for one in exchanges if is_sayable(one.reply))
    examples = [*circle.examples(), *fit][:_MOST_EXAMPLES]
    progress(_STEPS, _STEPS)
    return Persona(
        name=character.name,
        aliases=tuple(alias for alias in character.aliases if alias not in NARRATOR)[:MOST_ALIASES],
        language=book.language,
        style=_style(own, book.language),
        facts=(*circle.facts(), *facts)[:MOST_FACTS],
        profile=_gender(character) | profile_from(facts),
        examples=tuple(examples),
        lore=tuple(circle.lore()),
    )


def _exchanges(turns: Sequence[Turn], own: set[Turn], language: Language) -> Iterator[Example]:
    """The end of what someone else said, and the start of the character's answer."""
    for asked, answer in pairwise(turns):
        is_near = answer.paragraph - asked.paragraph <= _FARTHEST_ANSWER
        if answer in own and is_near and (asked.speaker != answer.speaker or asked.chance < 0.5):
            comment = _fitting(sentences(asked.text)[::-1][:2], language)[::-1]
            reply = _fitting(sentences(answer.text), language)
            if comment and reply and not _BREAKS_OFF.search(reply[-1]):
                yield Example(comment=join(comment), reply=join(reply))


def _fitting(parts: Sequence[str], language: Language) -> list[str]:
    lengths = accumulate(max(len(words(part)), len(part) // 10) for part in parts)
    return [part for part, n in zip(parts, lengths, strict=True) if n <= _MOST_WORDS[language]]


def _best(examples: Iterator[Example], cast: Cast) -> list[Example]:
    """One that names nobody from the book suits a stream best."""
    mentions = Mentions(cast)
    return sorted(
        dict.fromkeys(examples), key=lambda one: len([*mentions(Line(one.reply, is_quote=True))])
    )


def _gender(character: Character) -> dict[str, str]:
    """Only a title that leaves no doubt tells it."""
    found = [gender for gender, titles in _GENDERS.items() if character.has_title(titles)]
    return {"gender": found[0]} if len(found) == 1 else {}


def _style(turns: Sequence[Turn], language: Language) -> str:
    said = [one for turn in turns for one in sentences(turn.text)]
    length = statistics.fmean(len(words(one)) for one in said)
    habits = ["long" if length >= _LONG_SENTENCE[language] else "short"]
    habits += [m for m in "!?" if 4 * sum(m in fold(one) for one in said) >= len(said)]
    return join(_STYLE[language][habit] for habit in habits)
