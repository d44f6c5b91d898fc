"""The peak memory of `dazi learn` on a recording and its chat, and on ten times as much."""

import argparse
import os
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import soundfile

from dazi.chat.saved import chat_line, read_chat
from dazi.learn.recordings.audio import pieces_of
from dazi_models.voice_detector import SAMPLE_RATE


def repeat(recording, chat, offset, times, folder):
    """Return the length of the whole, in seconds."""
    pieces = [piece.samples for piece in pieces_of(recording)]
    length = sum(map(len, pieces)) / SAMPLE_RATE
    with soundfile.SoundFile(folder / "stream.flac", "w", SAMPLE_RATE, 1) as file:
        for samples in pieces * times:
            file.write(samples)
    once = [comment for comment in read_chat(chat) if 0 <= comment.t + offset < length]
    moved = (replace(one, t=one.t + offset + n * length) for n in range(times) for one in once)
    (folder / "stream.jsonl").write_text("\n".join(map(chat_line, moved)), encoding="utf-8")
    return length * times


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recording", type=Path)
    parser.add_argument("chat", type=Path)
    parser.add_argument("--offset", type=float, default=0)
    parser.add_argument("--times", type=int, nargs="+", default=[1, 10])
    options = parser.parse_args()
    for times in options.times:
        with tempfile.TemporaryDirectory() as name:
            seconds = repeat(options.recording, options.chat, options.offset, times, Path(name))
            command = [
                sys.executable,
                "-m",
                "dazi",
                "learn",
                f"{name}/stream.flac",
                "--offset",
                "0",
            ]
            job = subprocess.Popen([*command, "--out", f"{name}/out"])
            peak = os.wait4(job.pid, 0)[2].ru_maxrss  # in kilobytes on Linux
            print(f"{seconds / 60:.0f} min: {peak / 1000:.0f} MB", flush=True)
