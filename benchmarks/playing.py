"""Play sound and chat files through `dazi run` in real time, and read the result from the sound."""

import itertools
import json
import os
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import psutil
import soundfile

CASES = Path(__file__).parent / "cases"
LONGEST_DELAY = 4  # seconds


@dataclass
class Played:
    audible: np.ndarray
    """The moments at which the speaker file sounds."""
    events: list
    peak_gigabytes: float
    processor_seconds: float

    def all(self, kind):
        return [event for event in self.events if event["type"] == kind]

    def first_sound_after(self, moment):
        later = self.audible[np.searchsorted(self.audible, moment) :]
        return later[0] if len(later) else np.inf

    def answer_delays(self, question_ends):
        """Only of the questions that were answered, since a reply to chat may follow the others."""
        starts = [said["start"] for said in self.all("said") if said["to"] == "streamer"]
        return self.delays(
            end for end in question_ends if any(0 < at - end < LONGEST_DELAY for at in starts)
        )

    def delays(self, question_ends):
        """A question during which the last reply was still playing is left out."""
        return [
            delay
            for end in question_ends
            if 0 < (delay := self.first_sound_after(end - 0.2) - end) < LONGEST_DELAY
        ]


def lines_of(file):
    return file.read_text(encoding="utf-8").splitlines()


def write_chat(source, out, seconds, rate=None):
    """With a rate, the chat is repeated at so many comments a second."""
    chat = [json.loads(line) for line in lines_of(source)]
    if rate:
        numbered = zip(range(int(rate * seconds)), itertools.cycle(chat))
        chat = [{**row, "t": n / rate, "author": f"viewer{n}"} for n, row in numbered]
    out.write_text("\n".join(json.dumps(row) for row in chat if row["t"] < seconds), "utf-8")
    return out


def play(out, *options):
    out.mkdir(parents=True, exist_ok=True)
    (out / "memory.sqlite").unlink(missing_ok=True)
    command = [sys.executable, "-m", "dazi", "run", "--headless", *options]
    command += ["--speaker", out / "out.wav", "--events", out / "events.jsonl"]
    usage = watch(command, out / "log.txt", DAZI_DATA=str(out))
    events = [json.loads(line) for line in lines_of(out / "events.jsonl")]
    return Played(audible_in(out / "out.wav"), events, *usage)


def watch(command, log, **variables):
    """Return the peak resident memory in GB and the processor time, child processes included."""
    peak = processor = 0
    with log.open("w") as file:
        child = subprocess.Popen(command, env=os.environ | variables, stdout=file, stderr=file)
        watched = psutil.Process(child.pid)
        while child.poll() is None:
            peak, processor = max(peak, resident(watched)), max(processor, processor_time(watched))
            time.sleep(0.2)
    if child.returncode:
        sys.exit(f"The run failed. See {log}.")
    return peak / 1e9, processor


def resident(process):
    return _family_total(process, lambda one: one.memory_info().rss)


def processor_time(process):
    return _family_total(process, lambda one: sum(one.cpu_times()[:2]))


def _family_total(process, measure):
    with suppress(psutil.Error):
        return sum(map(measure, [process, *process.children(recursive=True)]))
    return 0


def audible_in(file):
    sound, rate = soundfile.read(file, dtype="float32")
    return np.flatnonzero(np.abs(sound) > 0.02) / rate


def spread(seconds):
    if not len(seconds):
        return "none"
    median, p90 = 1000 * np.percentile(seconds, [50, 90])
    return f"median {median:.0f} ms, p90 {p90:.0f} ms, of {len(seconds)}"
