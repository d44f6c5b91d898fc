"""Record a script of `SECONDS text` lines with a synthesised streamer's voice."""

import argparse
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import soundfile
import soxr

from dazi_models.catalogue import resolve
from dazi_models.loading import load

RATE = 16_000
VOICE = "en_US-john-medium"


class Clip(NamedTuple):
    samples: np.ndarray
    seconds: float
    """Until its last audible sample."""


@cache
def _voice():
    return load(resolve("voice", VOICE)).runtime


def speak(text):
    samples = soxr.resample(_voice().synthesise(text), _voice().rate, RATE)
    return Clip(samples, np.flatnonzero(np.abs(samples) > 0.02)[-1] / RATE)


def record(lines, out, length=0.0):
    """Each line is a start, and a text or a clip. Return when each really ends."""
    clips = [(start, speak(line) if isinstance(line, str) else line) for start, line in lines]
    ends = [start + clip.seconds for start, clip in clips]
    length = max(length, max(ends) + 3)
    track = np.zeros(int(length * RATE), np.float32)
    for start, (samples, _) in clips:
        track[int(start * RATE) :][: len(samples)] += 0.7 * samples
    with soundfile.SoundFile(out, "w", RATE, 1) as file:
        for second in np.array_split(track, int(length)):  # The Vorbis encoder wants small blocks.
            file.write(second)
    return ends


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("script", type=Path)
    parser.add_argument("out", type=Path)
    options = parser.parse_args()
    rows = options.script.read_text(encoding="utf-8").splitlines()
    timed = [row.split(" ", 1) for row in rows if row and not row.startswith("#")]
    record([(float(start), text) for start, text in timed], options.out)
