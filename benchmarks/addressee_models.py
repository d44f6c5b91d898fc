"""Compare addressee models on rows of the `addressee` task, as the LiveChat paper does."""

import argparse
import time
from collections import defaultdict
from pathlib import Path

import numpy as np
import torch
from transformers import AutoTokenizer, BertForNextSentencePrediction

from dazi_models.pairs import AddresseeModel
from dazi_models.training.corpus import SEED, json_rows
from dazi_models.training.export import encode

_CROSS_ENCODER = "google-bert/bert-base-chinese"


def two_towers(pairs, rows, with_persona):
    """Over the frozen encoder. A streamer's profile is the mean of their training replies."""
    comments, replies = (torch.tensor(encode([p[k] for p in pairs])) for k in ("comment", "reply"))
    by_streamer = defaultdict(list)
    for place, pair in enumerate(pairs):
        by_streamer[pair["streamer"]].append(place)
    profiles = {name: replies[own].mean(0) * with_persona for name, own in by_streamer.items()}
    torch.manual_seed(SEED)
    towers = torch.nn.ModuleList([torch.nn.Linear(768, 384), torch.nn.Linear(384, 384)])
    optimiser = torch.optim.AdamW(towers.parameters(), 1e-4, weight_decay=1)

    def scores(spoken, name, candidates):
        both = torch.cat([spoken, profiles[name].expand_as(spoken)], 1)
        sides = spoken + towers[0](both), candidates + towers[1](candidates)
        first, second = map(torch.nn.functional.normalize, sides)
        return 12 * first @ second.T

    for name, own in [*by_streamer.items()] * 6:
        optimiser.zero_grad()
        logits = scores(replies[own], name, comments[own])
        torch.nn.functional.cross_entropy(logits, torch.arange(len(own))).backward()
        optimiser.step()
    for row in rows:
        vectors = torch.tensor(encode([row["reply"], *row["comments"]]))
        yield scores(vectors[:1], row["streamer"], vectors[1:])[0].detach().numpy()


def cross_encoder(rows):
    """Its own next-sentence head, in 8 bits, with no further training."""
    tokenizer = AutoTokenizer.from_pretrained(_CROSS_ENCODER)
    network = BertForNextSentencePrediction.from_pretrained(_CROSS_ENCODER)
    network = torch.ao.quantization.quantize_dynamic(network, {torch.nn.Linear})
    for row in rows:
        comments = [comment[:20] for comment in row["comments"]]
        replies = [row["reply"][:24]] * len(comments)
        with torch.no_grad():
            logits = network(
                **tokenizer(comments, replies, padding=True, return_tensors="pt")
            ).logits
        yield (logits[:, 0] - logits[:, 1]).numpy()


def shipped(rows):
    model = AddresseeModel()
    for row in rows:
        vectors = encode([row["reply"], *row["comments"]])
        yield model.score(row["reply"], vectors[0], row["comments"], vectors[1:]).among


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("public", type=Path, help="the folder of public data sets")
    parser.add_argument("--rows", type=int, default=400)
    options = parser.parse_args()
    pairs = json_rows(options.public / "dialogue/livechat-train.jsonl")
    rows = json_rows(options.public / "addressee/livechat-dev.jsonl")[: options.rows]
    encode([text for row in rows for text in (row["reply"], *row["comments"])])
    gold, scores = [row["gold"] for row in rows], {}
    for name, model in {
        "two towers": two_towers(pairs, rows, False),
        "two towers with the persona": two_towers(pairs, rows, True),
        "shipped": shipped(rows),
        "cross-encoder": cross_encoder(rows),
    }.items():
        started = time.process_time()
        scores[name] = np.array(list(model))
        seconds = time.process_time() - started
        print(f"{name}: {(scores[name].argmax(1) == gold).mean():.1%}, {seconds:.0f} s", flush=True)
    both = scores["shipped"] + 0.1 * scores["cross-encoder"]
    print(f"shipped with the cross-encoder: {(both.argmax(1) == gold).mean():.1%}")


if __name__ == "__main__":
    main()
