"""Train the model that finds the fact which answers a question."""

import random
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from dazi_models.catalogue import Language
from dazi_models.pairs import answer_features
from dazi_models.phrase import looks_like_question, phrase_of
from dazi_models.spelling import WORDS_FILE, tidied
from dazi_models.statements import Statement, sentence
from dazi_models.text import words
from dazi_models.training.consistency_data import written_personas
from dazi_models.training.corpus import SEED, arguments, own_lines
from dazi_models.training.export import encode
from dazi_models.training.pairs import Row, Shift, train
from dazi_models.training.reply_data import speakers

_CANDIDATES = 10
_NEAR = 30
_ASKS_THE_NAME = {
    "en": ("whats your name", "What should I call you?", "who are you", "ur name?", "who is this"),
    "zh": ("你叫什么名字", "怎么称呼你", "你是谁呀", "你叫啥"),
}
_OF_THE_STREAM = re.compile(
    r"(?i)\b(?:this|that|it|stream\w*|boss|build|today|here)\b|这|直播|今天"
)
_LANGUAGES: tuple[Language, ...] = ("en", "zh")

Case = tuple[str, str | None, list[str], bool]
"""A question, the fact that answers it, facts that do not, and whether it is held out."""


def cases(public: Path, language: Language) -> Iterator[Case]:
    for speaker in speakers(public, language):
        own = {one.about: one for one in speaker.statements}.get("name")
        name = sentence(own or Statement("profile", speaker.name, "name"), language)
        facts = [name, *(sentence(statement, language) for statement in speaker.statements)]
        asks_name = _ASKS_THE_NAME[language]
        yield asks_name[len(speaker.style) % len(asks_name)], name, facts, False
        for row in (row for row in speaker.rows if row.asker in ("streamer", "viewer")):
            notes = [note.text for note in row.notes if note.role != "heard"]
            idle = [note.text for note in row.idle_notes if note.role != "heard"]
            if row.fact:
                yield row.line, sentence(row.fact, language), facts, speaker.held_out
            elif notes or row.kind in ("recall", "host", "stream"):
                yield row.line, next(iter(notes), None), idle, speaker.held_out
            elif row.kind != "follow":
                yield row.line, None, facts, speaker.held_out
    for persona in written_personas(language):
        lasting = [one for one in persona.statements if one.kind in ("fact", "profile")]
        facts = [sentence(statement, language) for statement in lasting]
        for line in persona.rows:
            is_answer = line.pattern in ("answer", "agree", "refuse") and line.label in "cCeE"
            if is_answer and line.statement in lasting and looks_like_question(line.comment):
                yield line.comment, sentence(line.statement, language), facts, False


def near_misses(public: Path, language: Language, rng: random.Random) -> Iterator[Case]:
    """Talk that asks about nobody's life, among the facts that come nearest to it."""
    people = speakers(public, language)
    facts = sorted({sentence(one, language) for person in people for one in person.statements})
    rows = [row for person in people for row in person.rows if row.asker in ("streamer", "viewer")]
    lines = [row.line for row in rows if row.kind in ("stream", "advice", "banter", "news")]
    written = (line.split("|", 1)[1] for line in own_lines(f"attention/comments-{language}.txt"))
    lines += [line for line in written if _OF_THE_STREAM.search(line)]
    for line, likeness in zip(lines, encode(lines) @ encode(facts).T, strict=True):
        nearest = np.argsort(-likeness)[:_NEAR].tolist()
        yield line, None, [facts[place] for place in rng.sample(nearest, 4)], False


def count_words(public: Path) -> None:
    """From text that is spelt properly."""
    texts = [row.reply for speaker in speakers(public, "en") for row in speaker.rows]
    for persona in written_personas("en"):
        texts += [*map(str, persona.statements), *(row.reply for row in persona.rows)]
    asked = (row.line for one in speakers(public, "en", "[!r]*") for row in one.rows)
    texts += [line for line in asked if line[:1].isupper()] * 2
    counts = Counter(word for text in texts for word in words(text) if word.isalpha())
    common = (word for word, count in counts.most_common() if count > 1)
    WORDS_FILE.write_text("\n".join(common) + "\n", encoding="utf-8")


def main() -> None:
    public, rng, rows = arguments(__doc__).parse_args().public, random.Random(SEED), []
    count_words(public)
    for language in _LANGUAGES:
        distinct = {case[:2]: case for case in cases(public, language)}
        for question, fact, others, held_out in (
            *distinct.values(),
            *near_misses(public, language, rng),
        ):
            wrong = [text for text in others if text != fact]
            if not wrong:
                continue
            wrong = (rng.sample(wrong, len(wrong)) * _CANDIDATES)[: _CANDIDATES - 1]
            candidates = [fact or wrong[0], *wrong]
            asked = tidied(question, " ".join(candidates))
            features = [answer_features(phrase_of(asked), phrase_of(text)) for text in candidates]
            rows.append(Row(asked, candidates, features, fact is not None, held_out))
    train("answering", rows, Shift, epochs=8, among=_CANDIDATES)


if __name__ == "__main__":
    main()
