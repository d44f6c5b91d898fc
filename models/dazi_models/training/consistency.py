"""Train one language's adapter for the consistency classifier."""

import random
import re
import time
from collections import defaultdict
from pathlib import Path
from typing import Any

import torch

from dazi_models.catalogue import Language, first_for
from dazi_models.consistency import MAX_TOKENS, OUTPUTS
from dazi_models.gate_network import with_new_adapter, with_trained_adapter
from dazi_models.pieces import Pieces, write_pieces
from dazi_models.statements import classifier_input
from dazi_models.training import consistency_data as data
from dazi_models.training.adapters import save_adapter, source_of
from dazi_models.training.consistency_data import Example
from dazi_models.training.corpus import SEED, arguments
from dazi_models.training.reading_data import reading_examples

_BATCH = 16
_FIRST_TRAINED_LAYER = {"en": 0, "zh": 4}


class Trainer:
    def __init__(self, language: Language, resume: Path | None) -> None:
        source = source_of(first_for("gate", language))
        self.language = language
        write_pieces(source, source)
        self.pieces = Pieces(source, MAX_TOKENS, keeps_end=True)
        if resume:
            self.network = with_trained_adapter(source, resume)
        else:
            self.network = with_new_adapter(source, _FIRST_TRAINED_LAYER[language])
        self.trained = [weight for weight in self.network.parameters() if weight.requires_grad]
        self.optimiser = torch.optim.AdamW(self.trained, weight_decay=0.01)

    def batches(self, examples: list[Example]) -> list[list[Example]]:
        """Examples of like length together, since padding costs as much as text."""
        ordered = sorted(examples, key=lambda e: len(self.pieces.ids(self._pair(e))))
        return [ordered[start : start + _BATCH] for start in range(0, len(ordered), _BATCH)]

    def step(self, batch: list[Example], rate: float) -> float:
        logits = self._logits(batch)
        allowed = torch.tensor([[label in e.labels for label in OUTPUTS[:3]] for e in batch])
        log_labels = logits[:, :3].log_softmax(1)
        label_loss = -log_labels.masked_fill(~allowed, -1e4).logsumexp(1)
        known = [[_flags(e).get(name) for name in OUTPUTS[3:]] for e in batch]
        flag_loss = torch.nn.functional.binary_cross_entropy_with_logits(
            logits[:, 3:],
            torch.tensor([[float(bool(flag)) for flag in row] for row in known]),
            weight=torch.tensor([[float(flag is not None) for flag in row] for row in known]),
            reduction="sum",
        )
        smoothing = -0.03 * (log_labels.mean(1) * ~allowed.all(1)).mean()
        (label_loss.mean() + flag_loss / len(batch) + smoothing).backward()
        torch.nn.utils.clip_grad_norm_(self.trained, 1.0)
        self.optimiser.param_groups[0]["lr"] = rate
        self.optimiser.step()
        self.optimiser.zero_grad()
        return float(label_loss.detach().mean())

    def report(self, examples: list[Example]) -> str:
        """How often held-out rows are rightly blocked or passed, by pattern."""
        right: dict[str, list[bool]] = defaultdict(list)
        with torch.no_grad():
            for batch in self.batches(examples):
                for example, logits in zip(batch, self._logits(batch), strict=True):
                    label = OUTPUTS[int(logits[:3].argmax())]
                    for name, flag in _flags(example).items():
                        is_right = flag == bool(logits[OUTPUTS.index(name)] > 0)
                        right[name.upper() if flag else f"NOT-{name.upper()}"].append(is_right)
                    if example.pattern in ("kvpi", "reading"):
                        right[example.pattern].append(label in example.labels)
                        continue
                    contradicts = "contradicted" in example.labels
                    for group in (example.pattern, "CAUGHT" if contradicts else "PASSED"):
                        right[group].append(contradicts == (label == "contradicted"))
        return " ".join(f"{k} {sum(v) / len(v):.3f}" for k, v in sorted(right.items()))

    def _pair(self, example: Example) -> tuple[str, str]:
        return classifier_input(example.statements, example.comment, example.reply, self.language)

    def _logits(self, batch: list[Example]) -> Any:
        ids, mask = self.pieces.batch([self._pair(example) for example in batch])
        return self.network(input_ids=torch.tensor(ids), attention_mask=torch.tensor(mask)).logits


def _flags(example: Example) -> dict[str, bool]:
    invented = {} if example.invented is None else {"invented": example.invented}
    return invented | dict(example.readings)


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("language", choices=["en", "zh"])
    parser.add_argument("out", type=Path, help="the adapter, saved every 100 steps")
    parser.add_argument("--epochs", type=int, default=3)
    parser.add_argument("--rate", type=float, default=7e-4)
    parser.add_argument("--resume", type=Path, help="an adapter to go on from")
    parser.add_argument("--seed", type=int, default=SEED)
    parser.add_argument("--focus", default="", help="a pattern for the personas that count in full")
    parser.add_argument("--share", type=float, default=1, help="how much of the rest is used")
    parser.add_argument(
        "--others", type=float, default=1, help="the same, for replies and readings"
    )
    parser.add_argument("--quiet", action="store_true", help="skip the held-out report")
    options = parser.parse_args()
    torch.manual_seed(options.seed)
    rng = random.Random(options.seed)

    trainer = Trainer(options.language, options.resume)
    personas = data.written_personas(options.language)
    held_out = [p.example(row, rng, 4) for p in personas if p.held_out for row in p.rows]
    held_out += reading_examples(options.public, options.language, True, rng)
    kvpi = []
    if options.language == "zh":
        kvpi = data.kvpi_examples(options.public, held_out=False)
        held_out += data.kvpi_examples(options.public, held_out=True)

    started = time.monotonic()
    for epoch in range(options.epochs):
        chosen = [
            persona
            for persona in personas
            if not persona.held_out
            if re.match(options.focus, persona.name) or rng.random() < options.share
        ]
        examples = data.written_examples(chosen, rng) + kvpi
        examples += data.small_talk_examples(options.public, options.language, rng)
        others = data.reply_examples(options.public, options.language, rng)
        others += reading_examples(options.public, options.language, False, rng)
        examples += rng.sample(others, int(options.others * len(others)))
        rng.shuffle(examples)
        batches = trainer.batches(examples)
        rng.shuffle(batches)
        losses = []
        for step, batch in enumerate(batches, 1):
            done = (epoch + step / len(batches)) / options.epochs
            losses.append(trainer.step(batch, options.rate * min(done / 0.03, 1.02 - done)))
            if step % 100 == 0 or step == len(batches):
                save_adapter(trainer.network, options.out)
                minutes, loss = (time.monotonic() - started) / 60, sum(losses[-100:]) / 100
                print(f"{done:.0%} after {minutes:.1f} min, loss {loss:.3f}", flush=True)
    if not options.quiet:
        print(trainer.report(held_out))


if __name__ == "__main__":
    main()
