"""Tune the small generator on short, grounded replies in character."""

import argparse
import math
import random
import time
from pathlib import Path
from typing import Any

import torch
from transformers import AutoTokenizer

from dazi_models.catalogue import first_for
from dazi_models.generator_network import with_adapter
from dazi_models.prompt import Prompt
from dazi_models.statements import Statement
from dazi_models.training.adapters import save_adapter, source_of
from dazi_models.training.consistency_data import parse_statement
from dazi_models.training.corpus import SEED, is_held_out, own_lines

_RATE = 1e-3

Sample = tuple[list[int], list[bool]]
"""A conversation's tokens, and which of them are the persona's replies."""


def conversations(tokenizer: Any, rng: random.Random) -> tuple[list[Sample], list[Sample]]:
    """One for each persona, with all its rows after one prefix. Training, then held-out ones."""
    personas: list[tuple[str, list[Statement], list[list[str]]]] = []
    for line in own_lines("replies/*.txt"):
        if line.startswith("= "):
            personas.append((line[2:], [], []))
        elif line.startswith("@ "):
            personas[-1][1].append(parse_statement(line[2:].strip()))
        else:
            personas[-1][2].append(line.split("|", 2))

    samples: tuple[list[Sample], list[Sample]] = ([], [])
    for heading, statements, rows in personas:
        name, style = heading.split("|", 1)
        statements = [Statement("profile", name, "name"), *rng.sample(statements, len(statements))]
        prompt = Prompt(name, style, statements, "en")
        messages = prompt.conversation(with_last_exchange=False)
        tokens: list[int] = []
        is_reply: list[bool] = []
        for asker, text, reply in rng.sample(rows, len(rows)):
            messages.append(prompt.line(asker, text))
            asked = tokenizer.apply_chat_template(messages, add_generation_prompt=True)
            messages.append({"role": "assistant", "content": reply})
            answer = [*tokenizer.encode(reply), tokenizer.eos_token_id]
            is_reply += [False] * (len(asked) - len(tokens)) + [True] * len(answer)
            tokens = asked + answer
        samples[is_held_out(heading, 30)].append((tokens, is_reply))
    return samples


def loss_of(network: Any, sample: Sample) -> Any:
    tokens, is_reply = map(torch.tensor, sample)
    targets = torch.nonzero(is_reply)[:, 0]
    logits = network(input_ids=tokens[None], logits_to_keep=targets - 1, use_cache=False).logits
    return torch.nn.functional.cross_entropy(logits[0], tokens[targets])


def perplexity(network: Any, samples: list[Sample]) -> float:
    with torch.no_grad():
        return math.exp(sum(float(loss_of(network, s)) for s in samples) / len(samples))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, help="the adapter, saved every 10 steps")
    parser.add_argument("--epochs", type=int, default=1)
    options = parser.parse_args()
    torch.manual_seed(SEED)
    rng = random.Random(SEED)
    source = source_of(first_for("generator", "en"))
    tokenizer, network = AutoTokenizer.from_pretrained(source), with_adapter(source)
    trained = [weight for weight in network.parameters() if weight.requires_grad]
    optimiser = torch.optim.AdamW(trained, betas=(0.8, 0.98))

    held_out = conversations(tokenizer, rng)[1]
    print(f"held-out perplexity {perplexity(network, held_out):.1f}", flush=True)
    started = time.monotonic()
    for epoch in range(options.epochs):
        samples = conversations(tokenizer, rng)[0]
        for step, sample in enumerate(rng.sample(samples, len(samples)), 1):
            done = (epoch + step / len(samples)) / options.epochs
            optimiser.param_groups[0]["lr"] = _RATE * min(done / 0.04, 1.05 - done)
            loss_of(network, sample).backward()
            torch.nn.utils.clip_grad_norm_(trained, 1.0)
            optimiser.step()
            optimiser.zero_grad()
            if step % 10 == 0 or step == len(samples):
                save_adapter(network, options.out)
                print(f"{done:.0%} after {(time.monotonic() - started) / 60:.1f} min", flush=True)
        print(f"held-out perplexity {perplexity(network, held_out):.1f}", flush=True)


if __name__ == "__main__":
    main()
