"""Adapt the generator to a streamer's pairs, and put it where their persona finds it."""

import importlib.util
import random
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import get_args

from filelock import FileLock, Timeout
from rapidfuzz import fuzz, process

from dazi.errors import DaziError
from dazi.files import read_json_lines, write_atomically
from dazi.learn.recordings.anonymising import STAND_IN
from dazi.learn.recordings.exports import PAIRS_FILE, Sample
from dazi.learn.recordings.pairs import Pair
from dazi.learn.recordings.workbook import key_of
from dazi.models import choose
from dazi.persona import Persona, read_persona
from dazi.settings import ModelChoices
from dazi_models import loading, store
from dazi_models.catalogue import Model, first_for, resolve
from dazi_models.learnt import Learnt
from dazi_models.text import fold, join, words
from dazi_models.tuning_job import JOB, NEWS, Refusal, Row, Step, Tuned, TuningJob

Report = Callable[[str, float, float | None], None]
"""Takes the stage, the share that is done and the seconds left."""

_LEAST_PAIRS, _MOST_PAIRS = 8, 50_000
_HELD_OUT_SHARE, _LEAST_HELD_OUT, _MOST_HELD_OUT = 0.15, 2, 200
_LONGEST_REPLY = 400  # characters
_TELLS_THE_FACT_FROM = 90
_NEEDS_TORCH = (
    "Tuning needs torch, which the installed app leaves out. Get Dazi's source, and in its folder "
    "run: python3 run.py tune {}  The tuned generator then works in this app too."
)


@dataclass(frozen=True)
class Tuning:
    model: str
    trained_on: int
    held_out: int
    result: Tuned

    @property
    def is_better(self) -> bool:
        """Only then is it put to use."""
        return self.result.after.perplexity < self.result.before.perplexity


def tune(
    folder: Path,
    choices: ModelChoices,
    report: Report,
    model_name: str | None = None,
    steps: int | None = None,
    device: str | None = None,
) -> Tuning:
    if not all(map(importlib.util.find_spec, ("torch", "peft"))):
        raise DaziError(_NEEDS_TORCH.format(folder.absolute()))
    if not (folder / PAIRS_FILE).is_file():
        raise DaziError(f"{folder}: holds no {PAIRS_FILE}. Give the output of `dazi learn`.")
    persona = read_persona(folder / "persona.toml")
    if not persona.learnt:
        raise DaziError(f'{folder / "persona.toml"}: needs the line learnt = "learnt" at its top.')
    model = resolve("generator", model_name) if model_name else _usual_model(persona, choices)
    training, held_out = _split(_rows(folder / PAIRS_FILE, persona), folder / PAIRS_FILE)
    learnt = Path(persona.learnt)
    job = TuningJob(
        *(model, persona.name, persona.style, persona.statements(), persona.language),
        *(training, held_out, steps, device, learnt),
    )
    job = replace(job, work=learnt / "tuning" / key_of(job))
    job.work.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(learnt / "tuning.lock", timeout=0):
            tuning = Tuning(model.name, len(training), len(held_out), _in_a_child(job, report))
            if tuning.is_better:
                report("converting", 1, None)
                _install(tuning.result, learnt)
            shutil.rmtree(job.work.parent)
    except Timeout as error:
        raise DaziError(f"{folder}: is being tuned already.") from error
    return tuning


def _usual_model(persona: Persona, choices: ModelChoices) -> Model:
    if model := choose("generator", persona.language, choices):
        return model
    name = first_for("generator", persona.language).name
    raise DaziError(f"No generator for this persona's language is installed. Try --model {name}")


def _rows(file: Path, persona: Persona) -> list[Row]:
    """The generator must not learn what it may not say, nor to call people `anon12`."""
    rows = Sample[Row](_MOST_PAIRS)
    for pair in read_json_lines(file, Pair):
        is_fit = pair.is_sayable and not (pair.is_private or STAND_IN.search(pair.reply))
        if is_fit and words(pair.comment) and 0 < len(pair.reply.strip()) <= _LONGEST_REPLY:
            facts = [fact for fact in persona.facts if len(fact) <= len(pair.reply) + 1]
            told = process.extractOne(
                *(pair.reply, facts),
                scorer=fuzz.partial_ratio,
                processor=fold,
                score_cutoff=_TELLS_THE_FACT_FROM,
            )
            rows.add(Row(pair.comment, pair.reply, told[0] if told else ""))
    return rows.items


def _split(rows: list[Row], file: Path) -> tuple[list[Row], list[Row]]:
    """No comment is on both sides."""
    comments = sorted({join(words(row.comment)) for row in rows})
    if len(comments) < _LEAST_PAIRS:
        raise DaziError(
            f"{file}: tuning needs {_LEAST_PAIRS} usable pairs with different comments, and this "
            f"has {len(comments)}. Learn from more recordings."
        )
    count = min(_MOST_HELD_OUT, max(_LEAST_HELD_OUT, round(_HELD_OUT_SHARE * len(comments))))
    held = set(random.Random(0).sample(comments, count))
    held_out = {key: row for row in rows if (key := join(words(row.comment))) in held}
    return [row for row in rows if join(words(row.comment)) not in held], [*held_out.values()]


def _in_a_child(job: TuningJob, report: Report) -> Tuned:
    """So torch and its memory never enter the app."""
    job_file, log_file = job.work / "job.json", job.work / "tuning.log"
    write_atomically(job_file, JOB.dump_json(job))
    command = [sys.executable, "-m", "dazi_models.training.streamer", str(job_file)]
    report("measuring", 0, None)
    with (
        log_file.open("wb") as log,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log) as child,
    ):
        try:
            started = None
            for line in child.stdout or ():
                match news := NEWS.validate_json(line):
                    case Tuned():
                        return news
                    case Refusal():
                        raise DaziError(news.cause)
                    case Step():
                        first, since = started = started or (news.number, time.monotonic())
                        each = (time.monotonic() - since) / max(1, news.number - first)
                        left = each * (news.of - news.number) if news.number > first else None
                        report("tuning", news.number / news.of, left)
        finally:
            child.kill()
    raise DaziError(f"{job.model.name} could not be tuned. The details are in {log_file}.")


def _install(tuned: Tuned, folder: Path) -> None:
    """Merged and converted, so that it runs where there is no torch."""
    learnt = Learnt(folder)
    model = Model("tuned", "generator", str(tuned.source), adapter=str(tuned.adapter))
    for device in get_args(store.Device):
        target, draft = learnt.generator_folder(device), tuned.adapter.with_name(device)
        is_wanted = device in ("cpu", loading.preferred_device())
        if is_wanted:
            shutil.rmtree(draft, ignore_errors=True)
            shutil.move(store.prepare(model, device), draft)
        if target.exists():  # In one step: Windows refuses this while the generator is in use.
            shutil.rmtree(old := draft.with_name(f"old-{device}"), ignore_errors=True)
            target.rename(old)
        if is_wanted:
            draft.rename(target)
    tuned.adapter.replace(folder / "adapter.safetensors")
