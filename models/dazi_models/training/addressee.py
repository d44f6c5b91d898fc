"""Train the addressee model."""

import random
from collections import defaultdict
from pathlib import Path

from dazi_models.pairs import overlap, pair_features
from dazi_models.phrase import phrase_of
from dazi_models.text import language_of
from dazi_models.training.corpus import (
    SEED,
    arguments,
    is_held_out,
    json_rows,
    own_lines,
    resolved,
)
from dazi_models.training.pairs import Row, Towers, train

_RANDOM, _HARD = 15, 6  # wrong comments for each row
_CROWD = 150  # comments that a live stream has waiting, among which the hard ones are found


def make_rows(public: Path, rng: random.Random) -> list[Row]:
    livechat = json_rows(public / "dialogue/livechat-train.jsonl")
    written = (line.split("|", 1) for line in own_lines("attention/answers-*.txt"))
    answers = [(resolved(public, comment), speech) for comment, speech in written]
    twitch = [r["text"] for n in (1, 2) for r in json_rows(public / f"chat/twitch-vod-{n}.jsonl")]
    twitch = sorted({text for text in twitch if text.strip()})
    talk = [
        line.split("|")[1].replace("{name}", "") for line in own_lines("attention/speech-*.txt")
    ]
    small_talk = [
        t["response"] for d in json_rows(public / "dialogue/xpersona-en.jsonl") for t in d["turns"]
    ]

    by_streamer = defaultdict(list)
    for pair in livechat:
        by_streamer[pair["streamer"]].append(pair["comment"])
    crowds = {
        "zh": [pair["comment"] for pair in livechat],
        "en": rng.sample(twitch, 3000) + [comment for comment, _ in answers],
    }
    phrases = {text: phrase_of(text) for crowd in crowds.values() for text in crowd}

    def row(speech: str, answered: str | None, language: str, own: list[str]) -> Row:
        crowd = [text for text in rng.sample(crowds[language], _CROWD) if text != answered]
        own = [text for text in own if text != answered]
        spoken = phrase_of(speech)
        hard = sorted(crowd, key=lambda text: -overlap(phrases[text], spoken))[:_HARD]
        drawn = (rng.sample(own, min(len(own), _RANDOM)) + crowd)[:_RANDOM]
        comments = [answered or crowd[-1], *drawn, *hard]
        features = [pair_features(phrases[comment], spoken) for comment in comments]
        return Row(speech, comments, features, answered is not None, is_held_out(speech))

    return [
        *(row(p["reply"], p["comment"], "zh", by_streamer[p["streamer"]]) for p in livechat),
        *(row(speech, comment, "en", []) for comment, speech in answers),
        *(row(text, None, language_of(text), []) for text in talk + rng.sample(small_talk, 600)),
    ]


def main() -> None:
    rows = make_rows(arguments(__doc__).parse_args().public, random.Random(SEED))
    train("addressee", rows, Towers, epochs=10, among=1 + _RANDOM)


if __name__ == "__main__":
    main()
