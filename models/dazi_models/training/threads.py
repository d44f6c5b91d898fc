"""Train the thread model on labelled IRC, and by expectation-maximisation on Twitch logs."""

import random
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import torch

from dazi_models.encoder import DIMENSIONS
from dazi_models.onnx_session import Floats
from dazi_models.threads import MOST_CANDIDATES, Message, ThreadGraph, ThreadModel, clock_seconds
from dazi_models.training.corpus import SEED, arguments, json_rows
from dazi_models.training.export import encode, export

_EPOCHS = (3, 2, 2)  # for each round
_AT_NAME = re.compile(r"@(\w+)[,:]?\s*")
_STREAMER = ""
_ESTIMATE_COUNTS, _NAME_COUNTS = 0.15, 3.0  # beside a labelled link; else EM ends with no links


@dataclass(frozen=True)
class Line:
    author: str
    text: str
    seconds: float
    parents: tuple[int, ...] = ()
    """Labelled links."""
    addressee: str | None = None
    """Whom it named, even if the name has been cut from the text."""


@dataclass
class Log:
    lines: list[Line]
    is_stream: bool
    held_out: bool
    first_vector: int = 0


@dataclass
class Examples:
    features: list[Floats] = field(default_factory=list)
    vectors: list[list[int]] = field(default_factory=list)
    targets: list[list[float]] = field(default_factory=list)
    right: dict[str, list[bool]] = field(default_factory=dict)


class Network(torch.nn.Module):  # type: ignore[misc]
    def __init__(self, features: int) -> None:
        super().__init__()
        self.project = torch.nn.Linear(DIMENSIONS, 24)
        self.judge = torch.nn.Sequential(
            torch.nn.Linear(features + 26, 128),
            torch.nn.ReLU(),
            torch.nn.Linear(128, 48),
            torch.nn.ReLU(),
        )
        self.rival = torch.nn.Linear(48, 48)
        self.score = torch.nn.Linear(48, 1)

    def forward(self, features: Any, vectors: Any) -> Any:
        """The first candidate is the message itself. Each is weighed against its best rivals."""
        cosine = (vectors * vectors[:, :1]).sum(-1, keepdim=True)
        kind = self.project(vectors)
        own = kind[:, :1].expand_as(kind)
        towers = (own[..., 8:16] * kind[..., 16:]).sum(-1, keepdim=True)
        inputs = [features, 2 * cosine, towers, own[..., :16], kind[..., :8]]
        hidden = self.judge(torch.cat(inputs, -1)) * _is_real(features)[..., None]
        hidden = hidden + self.rival(hidden.max(1, keepdim=True).values)
        return self.score(hidden.relu())[..., 0]


def _is_real(features: Any) -> Any:
    return features.abs().sum(-1) > 0


def irc_logs(public: Path) -> list[Log]:
    logs = []
    for number, row in enumerate(json_rows(public / "thread/irc-train.jsonl")):
        links, seconds, lines = [[]] * row["start"] + row["gold"], 0.0, []
        for message, parents in zip(row["messages"], links, strict=True):
            seconds = clock_seconds(message["time"]) if message["time"] else seconds
            lines.append(Line(message["author"] or "", message["text"], seconds, tuple(parents)))
        logs.append(Log(lines, False, number % 20 == 0))
    return logs


def twitch_logs(public: Path, rng: random.Random) -> list[Log]:
    """Half of the names are cut, so that the model learns to do without. Held out, all are."""
    logs = []
    for name in ("twitch-vod-1", "twitch-vod-2"):
        rows = [row for row in json_rows(public / f"chat/{name}.jsonl") if row["text"].strip()]
        authors = {row["author"] for row in rows}
        for part, start in enumerate(range(0, len(rows), 700)):
            log = Log([], True, part % 4 == 1)
            for row in rows[start : start + 700]:
                text, addressee = row["text"], None
                if named := _AT_NAME.search(text):
                    addressee = named[1] if named[1] in authors else _STREAMER
                    text = _AT_NAME.sub("", text) if log.held_out or rng.random() < 0.5 else text
                log.lines.append(Line(row["author"], text, row["t"], (), addressee))
            logs.append(log)
    return logs


def expect(log: Log, vectors: Floats, model: ThreadModel | None, found: Examples) -> None:
    """Build the log's graph as it would be built live, and estimate each missing link."""
    graph, numbers = ThreadGraph(log.is_stream), dict[Message, int]()
    for number, line in enumerate(log.lines):
        message = graph.read(
            line.author, line.text, line.seconds, vectors[log.first_vector + number]
        )
        numbers[message] = number
        candidates, features = graph.candidates(message)
        allowed = np.array([_may_answer(line, message, one, numbers[one]) for one in candidates])
        chances = model.chances(candidates, features) if model else allowed + 1e-6
        best = int(chances.argmax())
        graph.add(message, candidates[best] if best else None)
        is_known = bool(line.parents) or line.addressee is not None
        if log.held_out and is_known and allowed.any():
            group = "to the streamer" if line.addressee == _STREAMER else "to a viewer"
            found.right.setdefault("IRC" if line.parents else group, []).append(allowed[best] > 0)
        elif not log.held_out and allowed.any() and (is_known or log.is_stream):
            posterior = allowed * (chances + 1e-6)
            found.features.append(features)
            found.vectors.append([log.first_vector + numbers[one] for one in candidates])
            weight = 1 if line.parents else _NAME_COUNTS if is_known else _ESTIMATE_COUNTS
            found.targets.append((weight * posterior / posterior.sum()).tolist())


def _may_answer(line: Line, message: Message, candidate: Message, number: int) -> float:
    if line.parents:
        return float(number in line.parents)
    if line.addressee is None:
        return 1.0
    if line.addressee == _STREAMER:
        return float(candidate is message)
    return float(candidate is not message and candidate.author == line.addressee)


def maximise(network: Any, found: Examples, vectors: Any, epochs: int, rate: float) -> None:
    shape = (len(found.features), MOST_CANDIDATES)
    features = np.zeros((*shape, found.features[0].shape[1]), np.float32)
    rows, targets = np.zeros(shape, np.int64), np.zeros(shape, np.float32)
    for n, own in enumerate(found.features):
        features[n, : len(own)] = own
        rows[n, : len(own)], targets[n, : len(own)] = found.vectors[n], found.targets[n]
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05)
    batches = [b for _ in range(epochs) for b in torch.randperm(shape[0]).split(128)]
    for step, batch in enumerate(batches):
        optimiser.param_groups[0]["lr"] = rate * (1 - step / len(batches))
        chosen = torch.tensor(features[batch.numpy()])
        logits = network(chosen, vectors[rows[batch.numpy()]]).masked_fill(~_is_real(chosen), -1e4)
        optimiser.zero_grad()
        torch.nn.functional.cross_entropy(logits, torch.tensor(targets[batch.numpy()])).backward()
        optimiser.step()


def main() -> None:
    public = arguments(__doc__).parse_args().public
    torch.manual_seed(SEED)
    logs, texts = irc_logs(public) + twitch_logs(public, random.Random(SEED)), list[str]()
    for log in logs:
        log.first_vector = len(texts)
        texts += [line.text if line.author else "" for line in log.lines]
    distinct = {text: number for number, text in enumerate(dict.fromkeys(texts))}
    vectors = encode(list(distinct))[[distinct[text] for text in texts]]

    network, model = None, None
    for number, epochs in enumerate(_EPOCHS, 1):
        found = Examples()
        for log in logs:
            if not log.held_out and (model or not log.is_stream):
                expect(log, vectors, model, found)
        network = network or Network(found.features[0].shape[1])
        maximise(network, found, torch.tensor(vectors), epochs, 4e-3 / number**0.5)
        sample = {
            "features": torch.ones(1, 2, found.features[0].shape[1]),
            "vectors": torch.ones(1, 2, DIMENSIONS),
        }
        export("threads", network, sample)
        model, tested = ThreadModel(), Examples()
        for log in filter(lambda log: log.held_out, logs):
            expect(log, vectors, model, tested)
        shares = (f"{group} {np.mean(v):.1%} of {len(v)}" for group, v in tested.right.items())
        print(f"round {number}, held out:", ", ".join(shares), flush=True)


if __name__ == "__main__":
    main()
