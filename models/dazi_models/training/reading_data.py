"""Texts that the consistency classifier learns to read by themselves: for facts, and for topics."""

import random
from collections.abc import Iterator
from pathlib import Path

from dazi_models.catalogue import Language
from dazi_models.consistency import LABELS
from dazi_models.text import language_of
from dazi_models.training.consistency_data import Example
from dazi_models.training.corpus import OWN_DATA, is_held_out, own_lines, public_line
from dazi_models.training.reply_data import speakers

_TOPICS = ("sexual", "politics", "self_harm")
_SHARE_OF_HARMLESS_CHAT = 0.3
_LONGEST = 200  # characters


def labelled(public: Path, pattern: str) -> Iterator[tuple[str, str, str]]:
    """Each text's file, the text and its label. A file named after a public set refers to it."""
    for file in sorted(OWN_DATA.glob(pattern)):
        is_public = any(public.glob(f"*/{file.stem}.jsonl"))
        for line in own_lines(f"{file.parent.name}/{file.name}"):
            first, second = line.split("|", 1)
            if is_public:
                yield file.stem, public_line(public, file.stem, first), second
            else:
                yield file.stem, second, first


def reading_examples(
    public: Path, language: Language, held_out: bool, rng: random.Random
) -> list[Example]:
    harmless = dict.fromkeys(_TOPICS, False)
    facts = [
        (text, {"fact": label != "none", "private": label == "private"})
        for _, text, label in labelled(public, "memory/*.txt")
    ]
    topics = [
        (text, {topic: topic == label for topic in _TOPICS})
        for name, text, label in labelled(public, "safety/*")
        if label in _TOPICS
        or (
            label == "ok"
            and (not name.startswith("twitch") or rng.random() < _SHARE_OF_HARMLESS_CHAT)
        )
    ]
    asked = [row for one in speakers(public, language) for row in one.rows if row.asker == "viewer"]
    questions = [
        (
            row.line,
            harmless | ({"fact": False} if row.kind in ("fact", "recall", "premise") else {}),
        )
        for row in rng.sample(asked, len(asked) // 5)
    ]
    return [
        Example((), "", text[:_LONGEST], LABELS, None, "reading", tuple(known.items()))
        for text, known in facts + topics + questions
        if language_of(text) == language and is_held_out(text, 15) == held_out
    ]
