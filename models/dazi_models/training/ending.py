"""Train the head that says whether speech has come to an end, or only to a pause."""

import random
from collections.abc import Iterable

import regex

from dazi_models.text import NAME_STAND_IN, WORD, last_words
from dazi_models.training.corpus import SEED, arguments, json_rows, own_lines, tidy
from dazi_models.training.reply_data import speakers
from dazi_models.training.text_head import Source, train

_SENTENCE = regex.compile(r"[^.!?。！？]+[.!?。！？]")
_PUBLIC_SENTENCES = 3500


def main() -> None:
    public, rng = arguments(__doc__).parse_args().public, random.Random(SEED)
    spoken = [line.split("|", 1)[1] for line in own_lines("attention/speech-*.txt")]
    spoken = [text.replace("{name}", NAME_STAND_IN) for text in spoken]
    speaking = speakers(public, "en") + speakers(public, "zh")
    asked = [row.line for one in speaking for row in one.rows if row.line.endswith(("?", "？"))]
    sources = [Source("spoken", _rows(spoken, rng, 4)), Source("asked", _rows(asked, rng, 4))]
    for name in ("xpersona-en", "xpersona-zh"):
        rows = json_rows(public / f"dialogue/{name}.jsonl")
        said = (tidy(turn["response"]) for row in rows for turn in row["turns"])
        found = sorted({sentence for text in said for sentence in _SENTENCE.findall(text)})
        sources.append(
            Source(name, _rows(rng.sample(found, min(len(found), _PUBLIC_SENTENCES)), rng, cuts=2))
        )
    train("ending", ("finished",), sources, strength=5)


def _rows(texts: Iterable[str], rng: random.Random, cuts: int) -> list[tuple[str, dict[str, bool]]]:
    """Each text whole, and broken off where no mark follows."""
    rows = []
    for text in texts:
        ends = [word.end() for word in WORD.finditer(text)][:-1]
        inside = [end for end in ends if text[end] not in ".!?。！？,，'’"]
        chosen = rng.sample(inside, min(cuts, len(inside)))
        rows += [(last_words(text), {"finished": True})] * max(1, len(chosen))
        for end in chosen:
            rows.append((last_words(text[:end]), {"finished": False}))
    return [row for row in rows if row[0]]


if __name__ == "__main__":
    main()
