"""Train the model that finds who says a line of a novel."""

import json
import random
import statistics
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import onnx
import torch

from dazi_models.speaker_network import Panel, Reader
from dazi_models.speakers import (
    AFTER,
    BEFORE,
    FILE,
    Mentions,
    Scene,
    Script,
    network_input,
    tokens_of,
)
from dazi_models.training.corpus import SEED, arguments
from dazi_models.training.speaker_data import Passage, litbank, world_of_plainness

_WORDS, _WORD_DROPOUT = 700, 0.15
_BATCH, _RATE = 24, 4e-3
_SHARE_OF_LITBANK = 0.6  # Its scenes hold many labelled lines, so each is seen several times.
_NEIGHBOUR = 0.25  # the weight of each line in the side task


@dataclass(frozen=True)
class Row:
    script: Script
    speakers: dict[int, str | None]
    place: int

    def varied(self, rng: random.Random) -> tuple[Scene, list[tuple[int, int, float]]]:
        """A scene with other bounds each time, and each known line's speaker, place and weight."""
        before, after = rng.randint(7, BEFORE), rng.randint(4, AFTER)
        # The names found in a real book leave out "the doctor", and now and then someone else.
        speaker = self.speakers[self.place] or ""
        is_unlisted = rng.random() < (0.4 if speaker[:1].islower() else 0.03)
        scene = self.script.scene(self.place, before, after, speaker * is_unlisted)
        numbers: dict[str | None, int] = {name: n for n, name in enumerate(scene.names)}
        return scene, [
            (numbers.get(name, -1), BEFORE + step, _NEIGHBOUR if step else 1.0)
            for place, name in self.speakers.items()
            if -before <= (step := place - self.place) <= after
        ]


def commonest_words(passages: Sequence[Passage]) -> list[str]:
    """The first stands for all others."""
    lines = dict.fromkeys(line for passage in passages for line in passage.lines)
    nobody = Mentions({})
    counts = Counter(word for line in lines for word, _ in tokens_of(line, nobody))
    return ["<other>", "<name>", *(word for word, _ in counts.most_common(_WORDS))]


def scores_of(reader: Any, scenes: Sequence[Scene]) -> Any:
    """For each scene, the log chances by candidate and line."""
    inputs = {name: torch.from_numpy(array) for name, array in network_input(scenes).items()}
    if reader.training:
        words = inputs["tokens"][:, 0]
        words[(torch.rand(len(words)) < _WORD_DROPOUT) & (words > 1)] = 0
    parts = reader(**inputs).split([len(scene.names) + 1 for scene in scenes])
    return [part.log_softmax(0) for part in parts]


def train(reader: Any, chinese: list[Row], english: list[Row], epochs: int, seed: int) -> None:
    rng = random.Random(seed)
    optimiser = torch.optim.AdamW(reader.parameters(), weight_decay=0.05)
    for epoch in range(epochs):
        rows = chinese + rng.sample(english, int(_SHARE_OF_LITBANK * len(english)))
        rng.shuffle(rows)
        for start in range(0, len(rows), _BATCH):
            done = (epoch + start / len(rows)) / epochs
            optimiser.param_groups[0]["lr"] = _RATE * (1.02 - done)
            scenes, known = zip(
                *(row.varied(rng) for row in rows[start : start + _BATCH]), strict=True
            )
            loss = torch.zeros(())
            for scores, targets in zip(scores_of(reader, scenes), known, strict=True):
                speakers, lines, weights = map(torch.tensor, zip(*targets, strict=True))
                loss = loss - scores[speakers, lines] @ weights / _BATCH
            loss.backward()
            torch.nn.utils.clip_grad_norm_(reader.parameters(), 1.0)
            optimiser.step()
            optimiser.zero_grad()


def accuracy(reader: Any, rows: Sequence[Row]) -> float:
    """Picking "anyone else" is right only for a speaker whom the scene does not name."""
    scenes = [row.script.scene(row.place) for row in rows]
    with torch.no_grad():
        picks = [int(scores[:, BEFORE].argmax()) for scores in scores_of(reader, scenes)]
    return statistics.fmean(
        [*scene.names, row.speakers[row.place]].index(row.speakers[row.place]) == pick
        for row, scene, pick in zip(rows, scenes, picks, strict=True)
    )


def export(panel: Any, scene: Scene, words: list[str], file: Path) -> None:
    inputs = network_input([scene])
    axes = {
        name: {0: "candidates" if name in ("members", "traits") else "tokens"} for name in inputs
    }
    torch.onnx.export(
        panel.eval(),
        tuple(map(torch.from_numpy, inputs.values())),
        file,
        input_names=list(inputs),
        dynamic_axes=axes,
        opset_version=18,
        dynamo=False,
    )
    model = onnx.load(file)
    onnx.helper.set_model_props(model, {"words": json.dumps(words)})
    onnx.save(model, file)


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("work", type=Path, help="keeps each reader, so that a run can be resumed")
    parser.add_argument("--readers", type=int, default=3)
    parser.add_argument("--epochs", type=int, default=10)
    parser.add_argument("--seed", type=int, default=SEED)
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    sets = (world_of_plainness, litbank)
    training = [read(options.public, "train") for read in sets]
    words = commonest_words([passage for passages in training for passage in passages])
    vocabulary = {word: number for number, word in enumerate(words)}

    def rows_of(passages: Sequence[Passage]) -> list[Row]:
        scripts = [(Script(one.lines, one.cast, vocabulary), one) for one in passages]
        return [Row(script, one.speakers, place) for script, one in scripts for place in one.asked]

    chinese, english = map(rows_of, training)
    tuning = {read.__name__: rows_of(read(options.public, "tuning")) for read in sets}
    readers = []
    for seed in range(options.seed, options.seed + options.readers):
        torch.manual_seed(seed)
        readers.append(reader := Reader(len(words)))
        if not (kept := options.work / f"{seed}.pt").exists():
            train(reader, chinese, english, options.epochs, seed)
            torch.save(reader.state_dict(), kept)
        reader.load_state_dict(torch.load(kept))
        reader.eval()
        report = (f"{name} {accuracy(reader, rows):.3f}" for name, rows in tuning.items())
        print(f"seed {seed}, on the tuning rows:", *report, flush=True)
    export(Panel(readers), english[0].script.scene(english[0].place), words, FILE)


if __name__ == "__main__":
    main()
