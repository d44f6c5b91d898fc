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
SAVE_EVERY = 10  # steps

Lesson = list[tuple[list[Message], str]]
"""One step's prompts, which begin alike, each with its reply."""


class Tuner:
    def __init__(self, source: Path, adapter: Path | None = None, device: str = "cpu") -> None:
        self.tokenizer = AutoTokenizer.from_pretrained(source)
        self.network = with_adapter(source, adapter).to(device)
        self._device = device

    def learn(self, lessons: Sequence[Lesson], out: Path) -> Iterator[str]:
        """Yield a line of progress each time that the adapter is saved."""
        started, losses = time.monotonic(), []
        for step, loss in self.steps(lessons, _RATE):
            losses.append(loss)
            if step % SAVE_EVERY == 0 or step == len(lessons):
                save_adapter(self.network, out)
                minutes, mean = (time.monotonic() - started) / 60, sum(losses) / len(losses)
                yield f"{step / len(lessons):.0%} after {minutes:.1f} min, loss {mean:.2f}"
                losses.clear()

    def steps(
        self, lessons: Sequence[Lesson], rate: float, already_done: int = 0
    ) -> Iterator[tuple[int, float]]:
        """Yield each step's number, from 1, and its loss."""
        trained = [weight for weight in self.network.parameters() if weight.requires_grad]
        optimiser = torch.optim.AdamW(trained, betas=(0.85, 0.98))
        for step, lesson in enumerate(lessons[already_done:], already_done + 1):
            done = step / len(lessons)
            optimiser.param_groups[0]["lr"] = rate * min(done / 0.03, 1.03 - done)
            (loss := self._losses(lesson).mean()).backward()
            torch.nn.utils.clip_grad_norm_(trained, 1.0)
            optimiser.step()
            optimiser.zero_grad()
            yield step, float(loss.detach())

    def perplexity(self, lessons: Sequence[Lesson]) -> float:
        """Over the replies' tokens."""
        with torch.no_grad():
            return math.exp(float(torch.cat([*map(self._losses, lessons)]).mean()))

    def reply(self, messages: list[Message], most_tokens: int) -> str:
        """The likeliest token each time."""
        prompt = self._tensor([self._prompt(messages)])
        written = self.network.generate(
            prompt,
            attention_mask=torch.ones_like(prompt),
            max_new_tokens=most_tokens,
            do_sample=False,
        )
        return str(self.tokenizer.decode(written[0, prompt.shape[1] :], skip_special_tokens=True))

    def _prompt(self, messages: list[Message]) -> list[int]:
        tokens: list[int] = self.tokenizer.apply_chat_template(
            messages, add_generation_prompt=True, enable_thinking=False
        )
        return tokens

    def _tensor(self, values: object) -> Any:
        return torch.tensor(values, device=self._device)

    def _losses(self, lesson: Lesson) -> Any:
        """The shared beginning is computed once. After it, each row sees only itself, as on air."""
        prompts = [self._prompt(messages) for messages, _ in lesson]
        columns = zip(*(prompt[:-1] for prompt in prompts), strict=False)
        tokens = [same[0] for same in takewhile(lambda column: len(set(column)) == 1, columns)]
        shared = len(tokens)
        rows, positions = [0] * shared, list(range(shared))
        asked_at: list[int] = []
        wanted: list[int] = []
        for number, (prompt, (_, reply)) in enumerate(zip(prompts, lesson, strict=True), 1):
            answer = self.tokenizer.encode(reply, add_special_tokens=False)
            own = prompt[shared:] + answer
            tokens += own
            rows += [number] * len(own)
            positions += range(shared, shared + len(own))
            asked_at += range(len(tokens) - len(answer) - 1, len(tokens))
            wanted += [*answer, self.tokenizer.eos_token_id]
        row = self._tensor(rows)
        visible = ((row[:, None] == row[None]) | (row[None] == 0)).tril()
        logits = self.network(
            input_ids=self._tensor([tokens]),
            position_ids=self._tensor([positions]),
            attention_mask=visible[None, None],
            logits_to_keep=self._tensor(asked_at),
            use_cache=False,
        ).logits
        return torch.nn.functional.cross_entropy(logits[0], self._tensor(wanted), reduction="none")
