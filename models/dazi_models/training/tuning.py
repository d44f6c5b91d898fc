"""Fit a generator's adapter to prompts and the replies that are wanted for them."""

import math
import time
from collections.abc import Iterator, Sequence
from itertools import takewhile
from pathlib import Path
from typing import Any

import torch
from transformers import AutoTokenizer

from dazi_models.generator_network import with_adapter
from dazi_models.prompt import Message
from dazi_models.training.adapters import save_adapter

_RATE = 1e-3
_SAVE_EVERY = 10

Lesson = list[tuple[list[Message], str]]
"""One step's prompts, which begin alike, each with its reply."""


class Tuner:
    def __init__(self, source: Path, adapter: Path | None = None) -> None:
        self._tokenizer = AutoTokenizer.from_pretrained(source)
        self._network = with_adapter(source, adapter)

    def learn(self, lessons: Sequence[Lesson], out: Path) -> Iterator[str]:
        """Yield a line of progress each time that the adapter is saved."""
        trained = [weight for weight in self._network.parameters() if weight.requires_grad]
        optimiser = torch.optim.AdamW(trained, betas=(0.85, 0.98))
        started, losses = time.monotonic(), []
        for step, lesson in enumerate(lessons, 1):
            done = step / len(lessons)
            optimiser.param_groups[0]["lr"] = _RATE * min(done / 0.03, 1.03 - done)
            (loss := self._loss(lesson)).backward()
            torch.nn.utils.clip_grad_norm_(trained, 1.0)
            optimiser.step()
            optimiser.zero_grad()
            losses.append(float(loss.detach()))
            if step % _SAVE_EVERY == 0 or step == len(lessons):
                save_adapter(self._network, out)
                minutes, mean = (time.monotonic() - started) / 60, sum(losses) / len(losses)
                yield f"{done:.0%} after {minutes:.1f} min, loss {mean:.2f}"
                losses.clear()

    def perplexity(self, lessons: Sequence[Lesson]) -> float:
        with torch.no_grad():
            return math.exp(sum(float(self._loss(one)) for one in lessons) / len(lessons))

    def _loss(self, lesson: Lesson) -> Any:
        """The shared beginning is computed once. After it, each row sees only itself, as on air."""
        prompts = [
            self._tokenizer.apply_chat_template(messages, add_generation_prompt=True)
            for messages, _ in lesson
        ]
        columns = zip(*(prompt[:-1] for prompt in prompts), strict=False)
        tokens = [same[0] for same in takewhile(lambda column: len(set(column)) == 1, columns)]
        shared = len(tokens)
        rows, positions = [0] * shared, list(range(shared))
        asked_at: list[int] = []
        wanted: list[int] = []
        for number, (prompt, (_, reply)) in enumerate(zip(prompts, lesson, strict=True), 1):
            answer = self._tokenizer.encode(reply, add_special_tokens=False)
            own = prompt[shared:] + answer
            tokens += own
            rows += [number] * len(own)
            positions += range(shared, shared + len(own))
            asked_at += range(len(tokens) - len(answer) - 1, len(tokens))
            wanted += [*answer, self._tokenizer.eos_token_id]
        row = torch.tensor(rows)
        visible = ((row[:, None] == row[None]) | (row[None] == 0)).tril()
        logits = self._network(
            input_ids=torch.tensor([tokens]),
            position_ids=torch.tensor([positions]),
            attention_mask=visible[None, None],
            logits_to_keep=torch.tensor(asked_at),
            use_cache=False,
        ).logits
        return torch.nn.functional.cross_entropy(logits[0], torch.tensor(wanted))
