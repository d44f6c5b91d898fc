"""Fit a `TextHead`: one logistic regression for each label, over the vector and hashed grams."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import torch
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from dazi_models.heads import BUCKETS, by_language, gram_ids
from dazi_models.training.corpus import SEED, is_held_out
from dazi_models.training.export import encode, export


@dataclass(frozen=True)
class Source:
    name: str
    rows: Sequence[tuple[str, dict[str, bool]]]
    """Each text, with the labels that are known for it."""
    weight: float = 1.0
    weight_for: dict[str, float] = field(default_factory=dict)
    """The labels for which it counts otherwise."""


class _Network(torch.nn.Module):  # type: ignore[misc]
    def __init__(self, fitted: Sequence[Any]) -> None:
        super().__init__()
        weights = torch.tensor(np.vstack([model.coef_ for model in fitted]).T).float()
        self.register_buffer("lexical", weights[:BUCKETS].half())
        self.register_buffer("dense", weights[BUCKETS:].clone())
        self.register_buffer("bias", torch.tensor([m.intercept_[0] for m in fitted]).float())

    def forward(self, vectors: Any, grams: Any, weights: Any) -> Any:
        lexical = (self.lexical[grams].float() * weights[:, :, None]).sum(1)
        return torch.sigmoid(lexical + vectors @ self.dense + self.bias)


def train(name: str, labels: Sequence[str], sources: Sequence[Source], strength: float) -> None:
    """Report on a held-out tenth of each source, then fit on everything and export."""
    features = sparse.vstack([_features([text for text, _ in s.rows]) for s in sources]).tocsr()
    rows = [(source, text, known) for source in sources for text, known in source.rows]
    origin = np.array([source.name for source, _, _ in rows])
    held_out = np.array([is_held_out(text) for _, text, _ in rows])

    def fit(chosen: Any, truth: Any, weight: Any) -> Any:
        model = LogisticRegression(
            C=strength, solver="liblinear", dual=True, tol=0.05, random_state=SEED
        )
        return model.fit(features[chosen], truth[chosen], sample_weight=weight[chosen])

    fitted = []
    for label in labels:
        known = np.array([label in row[2] for row in rows])
        truth = np.array([row[2].get(label, False) for row in rows])
        weight = np.array([source.weight_for.get(label, source.weight) for source, _, _ in rows])
        guess = fit(known & ~held_out, truth, weight).predict(features)
        for source in sources:
            if (tested := known & held_out & (origin == source.name)).any():
                found, false = guess[tested & truth], guess[tested & ~truth]
                print(
                    f"{label:10} {source.name:10} found {found.sum()}/{len(found)}, "
                    f"false {false.sum()}/{len(false)}"
                )
        fitted.append(fit(known, truth, weight))
    sample = {
        "vectors": torch.zeros(2, features.shape[1] - BUCKETS),
        "grams": torch.zeros(2, 3, dtype=torch.long),
        "weights": torch.zeros(2, 3),
    }
    export(name, _Network(fitted), sample, labels=" ".join(labels))


def _features(texts: Sequence[str]) -> Any:
    ids = [gram_ids(text) for text in texts]
    lengths = [len(found) for found in ids]
    values = np.repeat(np.power(lengths, -0.5), lengths)
    lexical = sparse.csr_matrix(
        (values, np.concatenate(ids), np.cumsum([0, *lengths])), shape=(len(ids), BUCKETS)
    )
    return sparse.hstack([lexical, sparse.csr_matrix(by_language(texts, encode(texts)))])
