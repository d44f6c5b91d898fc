"""Record a script of `SECONDS text` lines with a synthesised streamer's voice."""

import argparse
from pathlib import Path

import numpy as np
import soundfile
import soxr

from dazi_models.catalogue import resolve
from dazi_models.loading import load

RATE = 16_000
VOICE = "en_US-john-medium"


def record(lines, out, length=0.0):
    """Return when each line really ends."""
    voice = load(resolve("voice", VOICE)).runtime
    clips = [
        (start, soxr.resample(voice.synthesise(text), voice.rate, RATE)) for start, text in lines
    ]
    length = max(length, *(start + len(clip) / RATE + 2 for start, clip in clips))
    track, ends = np.zeros(int(length * RATE), np.float32), []
    for start, clip in clips:
        first = int(start * RATE)
        track[first : first + len(clip)] += 0.7 * clip
        ends.append(start + np.flatnonzero(np.abs(clip) > 0.02)[-1] / RATE)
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
