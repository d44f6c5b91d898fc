"""Fit a model that pairs one text with the best of several."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch

from dazi_models.encoder import DIMENSIONS
from dazi_models.text import language_of
from dazi_models.training.corpus import SEED
from dazi_models.training.export import encode, export

_RATE = 4e-3


@dataclass(frozen=True)
class Row:
    text: str
    candidates: list[str]
    """The right one first, if there is one. Every row has as many."""
    features: list[list[float]]
    has_right: bool
    held_out: bool


class Towers(torch.nn.Module):  # type: ignore[misc]
    """Two narrow towers over the frozen encoder. Wider ones learn the pairs by heart."""

    def __init__(self) -> None:
        super().__init__()
        self.towers = torch.nn.ModuleList(torch.nn.Linear(DIMENSIONS, 8) for _ in range(2))
        self.dropout = torch.nn.Dropout(0.6)

    def forward(self, text: Any, candidates: Any) -> Any:
        return self.towers[0](self.dropout(text)) * self.towers[1](self.dropout(candidates))


class Shift(torch.nn.Module):  # type: ignore[misc]
    """From a question's vector to the place where its answers lie."""

    def __init__(self) -> None:
        super().__init__()
        self.shift = torch.nn.Sequential(
            torch.nn.Dropout(0.25),
            torch.nn.Linear(DIMENSIONS, 192),
            torch.nn.GELU(),
            torch.nn.Linear(192, DIMENSIONS),
        )

    def forward(self, text: Any, candidates: Any) -> Any:
        query = text + self.shift(8 * text) / 4
        return 6 * torch.nn.functional.normalize(query, dim=-1) * candidates


class Network(torch.nn.Module):  # type: ignore[misc]
    def __init__(self, features: int, meaning: Any) -> None:
        super().__init__()
        self.meaning = meaning
        self.judge = torch.nn.Sequential(
            torch.nn.Linear(features + 2, 64), torch.nn.GELU(), torch.nn.Linear(64, 2)
        )

    def forward(self, features: Any, text: Any, candidates: Any) -> Any:
        meanings = (3 * text * candidates, self.meaning(text, candidates))
        return self.judge(torch.cat([features, *(m.sum(-1, keepdim=True) for m in meanings)], -1))


def train(
    name: str, rows: Sequence[Row], meaning: Callable[[], Any], epochs: int, among: int
) -> None:
    """Report on the held-out rows, then fit on all and export. The first `among` candidates of a
    row were drawn by chance, and the rest for being hard."""
    texts = sorted({text for row in rows for text in (row.text, *row.candidates)})
    number = {text: index for index, text in enumerate(texts)}
    vectors = torch.tensor(encode(texts))
    features = torch.tensor(np.array([row.features for row in rows], np.float32))
    own = torch.tensor([[number[row.text]] for row in rows])
    candidates = torch.tensor([[number[text] for text in row.candidates] for row in rows])
    has_right = torch.tensor([row.has_right for row in rows])
    held_out = torch.tensor([row.held_out for row in rows])

    def logits(network: Any, chosen: Any) -> Any:
        return network(features[chosen], vectors[own[chosen]], vectors[candidates[chosen]])

    def fit(chosen: Any) -> Any:
        torch.manual_seed(SEED)
        network = Network(features.shape[-1], meaning())
        optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05)
        for epoch in range(epochs):
            optimiser.param_groups[0]["lr"] = _RATE * (1 - epoch / epochs)
            for batch in chosen[torch.randperm(len(chosen))].split(64):
                optimiser.zero_grad()
                _loss(logits(network, batch), has_right[batch], among).backward()
                optimiser.step()
        return network.eval()

    trial = fit(torch.nonzero(~held_out)[:, 0])
    for language in ("en", "zh"):
        tested = held_out & torch.tensor([language_of(row.text) == language for row in rows])
        right, none = (logits(trial, tested & mask) for mask in (has_right, ~has_right))
        best, place = right[..., 1].max(1)
        print(
            f"{language}, held out: {(right[:, :among, 0].argmax(1) == 0).float().mean():.1%}",
            f"of {len(right)}, 1 of {among};",
            f"{((place == 0) & (best > 0)).float().mean():.1%} sure;",
            f"{(none[..., 1].amax(1) > 0).sum()} of {len(none)} with no right one get one",
        )
    sample = {"features": features[0], "text": vectors[:1], "candidates": vectors[candidates[0]]}
    export(name, fit(torch.arange(len(rows))), sample)


def _loss(logits: Any, has_right: Any, among: int) -> Any:
    which = -logits[:, :among, 0].log_softmax(1)[:, 0] * has_right
    # Each row counts twice: as it is, and with the right candidate gone.
    none = torch.zeros(len(logits), 1)
    found = -torch.cat([logits[:, :, 1], none], 1).log_softmax(1)[:, 0] * has_right
    missing = -torch.cat([logits[:, 1:, 1], none], 1).log_softmax(1)[:, -1]
    return (which + found + missing).mean()
