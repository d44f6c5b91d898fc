"""The speaker model as a torch model. Its inputs are those of `speakers.network_input`."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import nn

from dazi_models.speakers import BEFORE, SCENE_LINES, SIZES

_EMBEDDING, _TOKEN, _LINE, _STATE = 32, 48, 64, 48  # widths


class Reader(nn.Module):  # type: ignore[misc]
    """Convolutions read each token's surroundings. Two recurrent layers then follow the scene
    from one candidate's side, and between them each candidate sees how the others fare."""

    def __init__(self, words: int) -> None:
        super().__init__()
        self.embeddings = nn.ModuleList(nn.Embedding(n, _EMBEDDING) for n in (words, *SIZES))
        nn.init.normal_(self.embeddings[0].weight, std=0.3)
        self.near = nn.Conv1d(_EMBEDDING, _TOKEN, 5, padding=2)
        self.far = nn.Conv1d(_TOKEN, _TOKEN, 3, padding=3, dilation=3)
        self.of_line = nn.Linear(3 * _TOKEN, _LINE)
        self.of_candidate = nn.Linear(2 * _TOKEN + 2, _LINE)
        self.of_gender = nn.Linear(3 * _TOKEN, _LINE, bias=False)
        self.alone = nn.GRU(_LINE, _STATE, batch_first=True, bidirectional=True)
        self.together = nn.GRU(4 * _STATE, _STATE, batch_first=True, bidirectional=True)
        self.score = nn.Linear(2 * _STATE, 1)
        self.dropout = nn.Dropout(0.15)

    def forward(
        self, tokens: Any, lines: Any, slots: Any, edges: Any, members: Any, traits: Any
    ) -> Any:
        """For each candidate, a score for having said each line of their scene."""
        candidates, scenes = members.shape
        embedded = sum(table(tokens[:, n]) for n, table in enumerate(self.embeddings))
        states = self.near(self.dropout(embedded).T[None]).relu()
        states = (states + self.far(states)).relu()[0].T

        ends = [states * edges[:, :1], states * edges[:, 1:]]
        whole = _largest(torch.cat([states, *ends], 1), lines, scenes * SCENE_LINES)
        whole = self.dropout(whole.view(scenes, SCENE_LINES, -1))
        own = _largest(states, slots + 1, candidates * SCENE_LINES + 1)[1:].view(candidates, -1)
        others = members @ (members.T @ own) - own
        marked = [part.view(candidates, SCENE_LINES, _TOKEN) for part in (own, others)]
        marked.append(traits[:, None].expand(-1, SCENE_LINES, -1))

        scene = members.argmax(1)
        read = self.of_line(whole)[scene] + self.of_gender(whole)[scene] * traits[:, :1, None]
        read = self.alone((read + self.of_candidate(self.dropout(torch.cat(marked, 2)))).relu())[0]
        best = _largest(read.flatten(1) + 1, scene, scenes)[scene].view_as(read) - 1
        read = read + self.together(self.dropout(torch.cat([read, best], 2)))[0]
        return self.score(self.dropout(read))[..., 0]


class Panel(nn.Module):  # type: ignore[misc]
    """Readers that were trained apart err apart, so their mean knows better when it is unsure."""

    def __init__(self, readers: Sequence[Reader]) -> None:
        super().__init__()
        self.readers = nn.ModuleList(readers)

    def forward(self, *one_scene: Any) -> Any:
        chances = [reader(*one_scene)[:, BEFORE].softmax(0) for reader in self.readers]
        return torch.stack(chances).mean(0)


def _largest(values: Any, groups: Any, count: int) -> Any:
    """Each group's maximum, of values that are not negative."""
    index = groups[:, None].expand_as(values)
    return values.new_zeros(count, values.shape[1]).scatter_reduce(0, index, values, "amax")
