"""`dazi learn`."""

import json
import sys
import time
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict

from tqdm import tqdm

from dazi.cli.terminal import tell
from dazi.learn.recordings import Job, learn
from dazi.settings import read_settings

_BETWEEN_LOGGED_LINES = 10.0  # seconds

Show = Callable[[str, float, float | None], None]
"""Takes the stage, the share that is done and the seconds left."""


def run(options: Namespace) -> None:
    job = Job(
        *(options.recording, options.chat, options.out, options.name, options.language),
        *(options.offset, options.keep_names, options.scheduler, read_settings()),
    )
    with progress_shown() as show:
        outcome = learn(job, lambda now: show(now.stage, now.share, now.seconds_left))
    for skipped in outcome.skipped:
        tell(f"Skipped {skipped.message}")
    for note in outcome.notes:
        tell(note)
    files = {"persona": str(outcome.persona), "report": str(outcome.report)}
    counts = asdict(outcome.counts) | {"seconds": round(outcome.counts.seconds)}
    print(json.dumps(counts | {"skipped": len(outcome.skipped)} | files, ensure_ascii=False))
    tell(f"Review {outcome.persona}, then give it to `dazi run` as --host or --persona.")


@contextmanager
def progress_shown() -> Iterator[Show]:
    """A bar in a terminal, and a line now and then in a log."""
    logged_at = time.monotonic() - _BETWEEN_LOGGED_LINES + 1
    is_terminal = sys.stderr.isatty()

    def show(stage: str, share: float, seconds_left: float | None) -> None:
        nonlocal logged_at
        left = "" if seconds_left is None else f", {tqdm.format_interval(seconds_left)} left"
        line = f"{stage}: {share:.0%}{left}"
        bar.set_description_str(line, refresh=False)
        bar.update(share - bar.n)
        if not is_terminal and time.monotonic() - logged_at >= _BETWEEN_LOGGED_LINES:
            logged_at = time.monotonic()
            tell(line)

    layout = "{desc:<34}|{bar}|"
    with tqdm(total=1, bar_format=layout, miniters=0, leave=False, disable=not is_terminal) as bar:
        yield show
