"""`dazi tune`."""

import json
from argparse import Namespace

from dazi.cli.learn import progress_shown
from dazi.cli.terminal import tell
from dazi.learn.recordings.tuning import tune
from dazi.settings import read_settings


def run(options: Namespace) -> None:
    with progress_shown() as show:
        tuning = tune(
            *(options.folder, read_settings().models, show),
            *(options.model, options.steps, options.device),
        )
    before, after = tuning.result.before, tuning.result.after
    samples = [
        {"comment": row.comment, "streamer": row.reply, "before": old, "after": new}
        for row, old, new in zip(tuning.result.samples, before.replies, after.replies, strict=True)
    ]
    summary = {
        "model": tuning.model,
        "device": tuning.result.device,
        "steps": tuning.result.steps,
        "trained_on": tuning.trained_on,
        "held_out": tuning.held_out,
        "perplexity": {"before": round(before.perplexity, 2), "after": round(after.perplexity, 2)},
        "samples": samples,
        "in_use": tuning.is_better,
    }
    print(json.dumps(summary, ensure_ascii=False, indent=2))
    if tuning.is_better:
        tell(f"`dazi run` now uses the tuned generator with {options.folder / 'persona.toml'}.")
    else:
        tell("Tuning did not help on the held-out pairs, so nothing has changed.")
