"""Ten minutes of real chat and spoken questions through `dazi run`, in real time.

The delay is read from the two sound files, not from Dazi's own events.
"""

import argparse
import itertools
import json
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import psutil
import soundfile
from record_speech import record

QUESTIONS = Path(__file__).parent / "cases/questions.txt"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("persona", type=Path)
    parser.add_argument("chat", type=Path)
    parser.add_argument("out", type=Path, help="a folder for the sound and the events")
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--every", type=float, default=19, help="seconds between questions")
    parser.add_argument("--questions", type=Path, default=QUESTIONS)
    parser.add_argument("--rate", type=float, help="repeat the chat at so many comments a second")
    options = parser.parse_args()
    out = options.out
    out.mkdir(parents=True, exist_ok=True)

    with options.chat.open(encoding="utf-8") as lines:
        chat = [json.loads(line) for line in lines]
    if options.rate:
        numbered = zip(range(int(options.rate * options.seconds)), itertools.cycle(chat))
        chat = [{**row, "t": n / options.rate, "author": f"viewer{n}"} for n, row in numbered]
    chat = [row for row in chat if row["t"] < options.seconds]
    (out / "chat.jsonl").write_text("\n".join(map(json.dumps, chat)), encoding="utf-8")
    questions = options.questions.read_text(encoding="utf-8").splitlines()
    starts = np.arange(3, options.seconds - 8, options.every)
    ends = record(list(zip(starts, questions, strict=False)), out / "mic.wav", options.seconds)

    command = [sys.executable, "-m", "dazi", "run", "--headless", "--persona", options.persona]
    command += ["--chat", out / "chat.jsonl", "--mic", out / "mic.wav"]
    command += ["--speaker", out / "out.wav", "--events", out / "events.jsonl"]
    peak = cpu = 0
    with subprocess.Popen(command, env=os.environ | {"DAZI_DATA": str(out / "data")}) as dazi:
        watched = psutil.Process(dazi.pid)
        while dazi.poll() is None:
            peak, cpu = max(peak, watched.memory_info().rss), sum(watched.cpu_times()[:2])
            time.sleep(0.2)
    report(out, ends, [row["t"] for row in chat])
    print(f"peak memory {peak / 1e9:.2f} GB; {cpu:.0f} s of processor time")


def report(out, question_ends, chat_times):
    with (out / "events.jsonl").open(encoding="utf-8") as lines:
        events = [json.loads(line) for line in lines]
    sound, rate = soundfile.read(out / "out.wav", dtype="float32")
    audible = np.flatnonzero(np.abs(sound) > 0.02) / rate
    said = [event for event in events if event["type"] == "said"]
    answers = [event for event in said if event["to"] == "streamer"]
    delays = [
        audible[np.searchsorted(audible, end)] - end
        for end in question_ends
        if any(0 < answer["start"] - end < 10 for answer in answers)
    ]
    print(f"{len(delays)} of {len(question_ends)} questions answered")
    print(f"{len(said) - len(answers)} comments answered")
    print(f"end of speech to sound: median {np.median(delays):.2f} s", end=", ")
    print(f"p90 {np.percentile(delays, 90):.2f} s")
    for stage in ("hear", "retrieve", "generate", "gate", "voice"):
        median = statistics.median(answer["timings"].get(stage, 0) for answer in answers)
        print(f"  {stage}: {1000 * median:.0f} ms")
    arrivals = [event["t"] for event in events if event["type"] == "comment"]
    lateness = max(got - due for got, due in zip(arrivals, chat_times, strict=True))
    print(f"the latest of {len(arrivals)} comments came in {1000 * lateness:.0f} ms late")


if __name__ == "__main__":
    main()
