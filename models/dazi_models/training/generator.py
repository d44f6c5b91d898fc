"""Tune the small generator on short, grounded replies in character."""

import random
from collections.abc import Iterator
from pathlib import Path

import torch

from dazi_models.catalogue import first_for
from dazi_models.prompt import Exchange, Message, Note, Prompt
from dazi_models.statements import Statement, sentence
from dazi_models.training.adapters import source_of
from dazi_models.training.corpus import SEED, arguments
from dazi_models.training.reply_data import Row, Speaker, speakers
from dazi_models.training.tuning import Lesson, Tuner

_ROWS_A_STEP = 13
_OTHER_FACTS = 3


def lessons(speaker: Speaker, rng: random.Random) -> Iterator[Lesson]:
    rows = rng.sample(speaker.rows, len(speaker.rows))
    steps = max(1, round(len(rows) / _ROWS_A_STEP))
    for part in (rows[step::steps] for step in range(steps)):
        shown = {row.fact: None for row in part if row.fact}
        shown |= dict.fromkeys(rng.sample(speaker.statements, _OTHER_FACTS))
        statements = [Statement("profile", speaker.name, "name"), *rng.sample([*shown], len(shown))]
        if any(row.asker == "thanks" for row in part):  # These draw on any fact.
            statements[1:] = speaker.statements
        prompt = Prompt(speaker.name, speaker.style, statements, "en")
        yield [(_messages(prompt, speaker, row, rng), row.reply) for row in part]


def _messages(prompt: Prompt, speaker: Speaker, row: Row, rng: random.Random) -> list[Message]:
    """Retrieval sometimes misses the right fact, and sometimes brings a wrong one or an example."""
    notes = [*row.notes, *row.idle_notes]
    is_asked = row.asker in ("streamer", "viewer")
    fact = row.fact if rng.random() < 0.75 else None
    if is_asked and not fact and rng.random() < 0.06:
        fact = rng.choice(speaker.statements)
    if fact and is_asked:
        notes.insert(0, Note("own", sentence(fact, "en")))
    exchanges = [row.before] if row.before else []
    other = rng.choice(speaker.rows)
    if is_asked and not exchanges and other is not row and rng.random() < 0.04:
        exchanges = [Exchange(other.asker, other.line, other.reply)]
    return prompt.messages(row.asker, row.line, notes, exchanges, all_facts=True)


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("out", type=Path, help="the adapter, saved every 10 steps")
    options = parser.parse_args()
    torch.manual_seed(SEED)
    rng = random.Random(SEED)
    training: list[Lesson] = []
    held_out: list[Lesson] = []
    for speaker in speakers(options.public, "en", "[!q]*"):
        (held_out if speaker.held_out else training).extend(lessons(speaker, rng))
    rng.shuffle(training)

    tuner = Tuner(source_of(first_for("generator", "en")))
    print(f"held-out perplexity {tuner.perplexity(held_out[:4]):.1f}", flush=True)
    for progress in tuner.learn(training, options.out):
        print(progress, flush=True)
    print(f"held-out perplexity {tuner.perplexity(held_out[:4]):.1f}", flush=True)


if __name__ == "__main__":
    main()
