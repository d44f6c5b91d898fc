"""Tune a generator on one streamer's pairs. `dazi tune` runs this, and reads its JSON lines."""

import itertools
import math
import random
import sys
from collections.abc import Iterator
from pathlib import Path

import torch

from dazi_models import ModelError
from dazi_models.catalogue import WEIGHTS
from dazi_models.generator import SMALL_UP_TO
from dazi_models.generator_network import load_adapter
from dazi_models.prompt import ROOMY, TIGHT, Note, Prompt
from dazi_models.training.adapters import save_adapter, source_of
from dazi_models.training.tuning import SAVE_EVERY, Lesson, Tuner
from dazi_models.tuning_job import JOB, NEWS, News, Refusal, Row, Step, Trial, Tuned, TuningJob

_RATE = 4e-4
_ROWS_A_STEP = 8
_PASSES = 2
_SAMPLES, _SAMPLE_TOKENS = 4, 32


def tune(job: TuningJob) -> Iterator[News]:
    """It goes on from the shipped adapter, which has taught the model to keep to its notes."""
    device = job.device or ("cuda" if torch.cuda.is_available() else "cpu")
    if device == "cuda" and not torch.cuda.is_available():
        raise ModelError("This torch cannot use a GPU. Install its CUDA build, or use the CPU.")
    source = Path(job.model.source) if job.model.is_local else source_of(job.model)
    if not any(source.glob("*.safetensors")):
        raise ModelError(f"{job.model.source}: tuning needs the model's original safetensors.")
    torch.manual_seed(0)
    tuner = Tuner(source, WEIGHTS / job.model.adapter if job.model.adapter else None, device)
    room = TIGHT if tuner.network.config.hidden_size <= SMALL_UP_TO else ROOMY
    prompt = Prompt(job.name, job.style, job.statements, job.language, room)
    held_rows = _plain(job.held_out, tuner)
    training, held_out = _lesson(_plain(job.training, tuner), prompt), _lesson(held_rows, prompt)
    if not (training and held_out):
        raise ModelError("The pairs hold the model's own control tokens, so none can be used.")
    steps = job.steps or _PASSES * math.ceil(len(training) / _ROWS_A_STEP)

    before = _trial(tuner, held_out)
    done = max((int(file.stem) for file in job.work.glob("*.safetensors")), default=0)
    if done:
        load_adapter(tuner.network, _checkpoint(job, done))
    yield Step(done, steps)
    for step, _ in tuner.steps([*itertools.islice(_shuffled(training), steps)], _RATE, done):
        if step % SAVE_EVERY == 0 or step == steps:
            save_adapter(tuner.network, draft := job.work / "draft")
            draft.replace(_checkpoint(job, step))
            _checkpoint(job, done).unlink(missing_ok=True)
            done = step
        yield Step(step, steps)
    after = _trial(tuner, held_out)
    yield Tuned(source, _checkpoint(job, steps), device, steps, held_rows[:_SAMPLES], before, after)


def _plain(rows: list[Row], tuner: Tuner) -> list[Row]:
    """Without those that hold what the model would read as a control token."""
    control = [token for token in tuner.tokenizer.get_added_vocab() if len(token.strip()) > 1]
    return [row for row in rows if not any(token in row.comment + row.reply for token in control)]


def _lesson(rows: list[Row], prompt: Prompt) -> Lesson:
    noted = ((row, [Note("own", row.fact)] if row.fact else []) for row in rows)
    return [(prompt.messages("viewer", row.comment, notes), row.reply) for row, notes in noted]


def _in_steps(rows: Lesson) -> list[Lesson]:
    return [rows[start : start + _ROWS_A_STEP] for start in range(0, len(rows), _ROWS_A_STEP)]


def _shuffled(rows: Lesson) -> Iterator[Lesson]:
    draw = random.Random(0)
    while True:
        yield from _in_steps(draw.sample(rows, len(rows)))


def _trial(tuner: Tuner, held_out: Lesson) -> Trial:
    replies = [tuner.reply(messages, _SAMPLE_TOKENS) for messages, _ in held_out[:_SAMPLES]]
    return Trial(tuner.perplexity(_in_steps(held_out)), replies)


def _checkpoint(job: TuningJob, step: int) -> Path:
    return job.work / f"{step}.safetensors"


def main(job_file: str) -> None:
    lines, sys.stdout = sys.stdout.buffer, sys.stderr  # Libraries may print too.

    def tell(news: News) -> None:
        lines.write(NEWS.dump_json(news) + b"\n")
        lines.flush()

    try:
        for news in tune(JOB.validate_json(Path(job_file).read_bytes())):
            tell(news)
    except ModelError as error:
        tell(Refusal(str(error)))
    except torch.OutOfMemoryError:
        tell(Refusal("The GPU has too little free memory. Close the game, or use --device cpu."))


if __name__ == "__main__":
    main(sys.argv[1])
