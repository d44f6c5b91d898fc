"""Train the head that finds which stored statements bear on a reply."""

import random

import torch

from dazi_models.catalogue import Language
from dazi_models.encoder import DIMENSIONS
from dazi_models.statements import sentence
from dazi_models.training.consistency_data import written_personas
from dazi_models.training.corpus import SEED
from dazi_models.training.export import encode, export

_LANGUAGES: tuple[Language, ...] = ("en", "zh")
_SHARPNESS = 14
_EPOCHS = 12


class Network(torch.nn.Module):  # type: ignore[misc]
    """From a reply's and a comment's vectors to the place where their statements lie."""

    def __init__(self) -> None:
        super().__init__()
        self.shift = torch.nn.Sequential(
            torch.nn.Dropout(0.2),
            torch.nn.Linear(2 * DIMENSIONS, 256),
            torch.nn.GELU(),
            torch.nn.Linear(256, DIMENSIONS),
        )

    def forward(self, reply: torch.Tensor, comment: torch.Tensor) -> torch.Tensor:
        shift = self.shift(8 * torch.cat([reply, comment], 1)) / 4
        return torch.nn.functional.normalize(reply + comment + shift)


def main() -> None:
    torch.manual_seed(SEED)
    rows = [
        ((row.reply, row.comment, sentence(row.statement, language)), persona.held_out)
        for language in _LANGUAGES
        for persona in written_personas(language)
        for row in persona.rows
        if row.label in "cCeE"
    ]
    texts = sorted({text for row in rows for text in row[0]})
    number = {text: index for index, text in enumerate(texts)}
    vectors = torch.tensor(encode(texts))
    vectors[number[""]] = 0
    reply, comment, statement = (
        torch.tensor([number[row[0][n]] for row in rows]) for n in range(3)
    )
    held_out = torch.tensor([row[1] for row in rows])

    network = Network()
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.1)
    training = torch.nonzero(~held_out)[:, 0]
    for epoch in range(_EPOCHS):
        optimiser.param_groups[0]["lr"] = 2e-3 * (1 - epoch / _EPOCHS)
        for batch in training[torch.randperm(len(training))].split(256):
            queries = network(vectors[reply[batch]], vectors[comment[batch]])
            logits = _SHARPNESS * queries @ vectors[statement[batch]].T
            optimiser.zero_grad()
            torch.nn.functional.cross_entropy(logits, torch.arange(len(batch))).backward()
            optimiser.step()

    others = vectors[random.Random(SEED).sample(statement[training].unique().tolist(), 199)]
    asked = vectors[reply[held_out]], vectors[comment[held_out]]
    for name, queries in (("encoder", asked[0] + asked[1]), ("head", network.eval()(*asked))):
        own = (queries * vectors[statement[held_out]]).sum(1, keepdim=True)
        found = ((queries @ others.T > own).sum(1) < 6).float().mean()
        print(f"{name}: {found:.1%} of held-out statements are in the top 6 of 200")
    export("bearing", network, {"reply": vectors[:1], "comment": vectors[:1]})


if __name__ == "__main__":
    main()
