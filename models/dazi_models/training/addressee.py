"""Train the addressee model, and count how rare each word and sound is."""

import random
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch

from dazi_models.addressee import overlap, pair_features
from dazi_models.encoder import DIMENSIONS
from dazi_models.heads import BUCKETS
from dazi_models.phrase import RARITY_FILE, bucket, pairs_of, phrase_of, spoken_units
from dazi_models.text import language_of
from dazi_models.training.corpus import SEED, arguments, is_held_out, json_rows, own_lines
from dazi_models.training.export import encode, export

_RANDOM, _HARD = 15, 6  # wrong comments for each row
_CROWD = 150  # comments that a live stream has waiting, among which the hard ones are found
_EPOCHS = 12


@dataclass(frozen=True)
class Row:
    speech: str
    comments: list[str]
    """The one that is answered, then random ones, then hard ones."""
    answers_one: bool


class Network(torch.nn.Module):  # type: ignore[misc]
    """Lexical features beside two towers over the frozen encoder."""

    def __init__(self, features: int) -> None:
        super().__init__()
        self.scale = torch.nn.Parameter(torch.ones(DIMENSIONS))
        self.towers = torch.nn.ModuleList(torch.nn.Linear(DIMENSIONS, 16) for _ in range(2))
        self.dropout = torch.nn.Dropout(0.4)
        self.judge = torch.nn.Sequential(
            torch.nn.Linear(features + 2, 64), torch.nn.GELU(), torch.nn.Linear(64, 2)
        )

    def forward(self, features: Any, speech: Any, comments: Any) -> Any:
        cosine = (speech * comments * self.scale).sum(-1, keepdim=True)
        towers = self.towers[0](self.dropout(speech)) * self.towers[1](self.dropout(comments))
        return self.judge(torch.cat([features, 3 * cosine, towers.sum(-1, keepdim=True)], -1))


def count_rarity(texts: list[str]) -> None:
    share = np.zeros(4 * BUCKETS)
    for language in ("en", "zh"):
        own = [text for text in texts if language_of(text) == language]
        counts = np.zeros_like(share)
        for text in own:
            grams = (gram for units in spoken_units(text) for gram in (*units, *pairs_of(units)))
            counts[list({bucket(gram) for gram in grams})] += 1
        # Smoothed, so that having been in the training data does not mark a word.
        share = np.maximum(share, (counts + 4) / len(own))
    np.save(RARITY_FILE, np.round(-10 * np.log(share)).clip(0, 255).astype(np.uint8))


def make_rows(public: Path, rng: random.Random) -> list[Row]:
    livechat = json_rows(public / "dialogue/livechat-train.jsonl")
    answers = [line.split("|", 1) for line in own_lines("attention/answers-en.txt")]
    twitch = [r["text"] for n in (1, 2) for r in json_rows(public / f"chat/twitch-vod-{n}.jsonl")]
    twitch = sorted({text for text in twitch if text.strip()})
    talk = [
        line.split("|")[1].replace("{name}", "") for line in own_lines("attention/speech-*.txt")
    ]
    small_talk = [
        t["response"] for d in json_rows(public / "dialogue/xpersona-en.jsonl") for t in d["turns"]
    ]
    count_rarity(
        [
            *twitch,
            *talk,
            *small_talk,
            *(row[key] for row in livechat for key in ("comment", "reply")),
        ]
        + [text for pair in answers for text in pair]
    )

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
        return Row(speech, [answered or crowd[-1], *drawn, *hard], answered is not None)

    return [
        *(row(p["reply"], p["comment"], "zh", by_streamer[p["streamer"]]) for p in livechat),
        *(row(speech, comment, "en", []) for comment, speech in answers * 2),
        *(row(text, None, language_of(text), []) for text in talk + rng.sample(small_talk, 600)),
    ]


def main() -> None:
    torch.manual_seed(SEED)
    rows = make_rows(arguments(__doc__).parse_args().public, random.Random(SEED))
    texts = sorted({text for row in rows for text in (row.speech, *row.comments)})
    number = {text: index for index, text in enumerate(texts)}
    vectors, phrases = torch.tensor(encode(texts)), {text: phrase_of(text) for text in texts}
    features = torch.tensor(
        np.array([[pair_features(phrases[c], phrases[r.speech]) for c in r.comments] for r in rows])
    ).float()
    speech = torch.tensor([[number[row.speech]] for row in rows])
    comments = torch.tensor([[number[text] for text in row.comments] for row in rows])
    answers_one = torch.tensor([row.answers_one for row in rows])
    held_out = torch.tensor([is_held_out(row.speech) for row in rows])

    network = Network(features.shape[-1])

    def logits(chosen: Any) -> Any:
        return network(features[chosen], vectors[speech[chosen]], vectors[comments[chosen]])

    optimiser = torch.optim.AdamW(network.parameters(), 4e-3, weight_decay=0.05)
    training = torch.nonzero(~held_out)[:, 0]
    for epoch in range(_EPOCHS):
        network.train()
        optimiser.param_groups[0]["lr"] = 4e-3 * (1 - epoch / _EPOCHS)
        for batch in training[torch.randperm(len(training))].split(32):
            optimiser.zero_grad()
            _loss(logits(batch), answers_one[batch]).backward()
            optimiser.step()
    network.eval()
    for language in ("zh", "en"):
        own = torch.tensor([language_of(row.speech) == language for row in rows])
        picks = logits(held_out & answers_one & own)[:, :10, 0].argmax(1)
        print(f"{language}: {(picks == 0).float().mean():.1%} of {len(picks)} held-out, 1 of 10")
    sample = {"features": features[0], "speech": vectors[:1], "comments": vectors[comments[0]]}
    export("addressee", network, sample)


def _loss(logits: Any, answers_one: Any) -> Any:
    which = -logits[:, : 1 + _RANDOM, 0].log_softmax(1)[:, 0] * answers_one
    # Each row counts twice: as it is, and with the answered comment gone.
    none = torch.zeros(len(logits), 1)
    found = -torch.cat([logits[:, :, 1], none], 1).log_softmax(1)[:, 0] * answers_one
    missing = -torch.cat([logits[:, 1:, 1], none], 1).log_softmax(1)[:, -1]
    return (which + found + missing).mean()


if __name__ == "__main__":
    main()
