"""From past streams to comment and reply pairs, and a persona that answers as the streamer does."""

from collections.abc import Callable

from dazi.learn.recordings.job import STAGES, Counts, Job, Outcome, Progress, Skipped, Stage

__all__ = ["STAGES", "Counts", "Job", "Outcome", "Progress", "Skipped", "Stage", "learn"]


def learn(job: Job, progress: Callable[[Progress], None]) -> Outcome:
    """It blocks, so a window gives it a thread. `progress` is called often, and may raise to
    cancel; the same job later goes on from there. With no usable recording: `DaziError`."""
    from dazi.learn.recordings.learning import carry_out  # It loads FFmpeg and the runtimes.

    return carry_out(job, progress)
