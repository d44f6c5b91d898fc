"""A stream in real time, with the window and the real models: do memory and the delay hold still?

It needs a display (`xvfb-run` will do). It opens and closes with the same recorded questions.
"""

import argparse
import json
import os
import statistics
import sys
import time
from pathlib import Path

import psutil
from playing import CASES, Played, audible_in, lines_of, resident, spread, write_chat
from record_speech import record, speak

EVERY = 12  # seconds between questions
COMPARED = 30  # questions at each end
WARM_UP = 600  # seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("persona", type=Path)
    parser.add_argument("chat", type=Path, help="chat lines")
    parser.add_argument("out", type=Path, help="a new folder")
    parser.add_argument("--minutes", type=int, default=60)
    parser.add_argument("--rate", type=float, default=2, help="comments a second")
    options = parser.parse_args()
    out, seconds = options.out, 60 * options.minutes
    out.mkdir(parents=True)
    clips, starts = [*map(speak, lines_of(CASES / "questions.txt"))], range(3, seconds, EVERY)
    asked = [clips[n % len(clips)] for n in range(len(starts) - COMPARED)] + clips[:COMPARED]
    ends = record(list(zip(starts, asked, strict=True)), out / "mic.wav", seconds)
    chat = write_chat(options.chat, out / "chat.jsonl", seconds, options.rate)

    command = [sys.executable, "-m", "dazi", "run", "--persona", options.persona, "--chat", chat]
    command += ["--mic", out / "mic.wav", "--speaker", out / "out.wav", "--events", out / "events"]
    memory = []
    with psutil.Popen(command, env=os.environ | {"DAZI_DATA": str(out)}) as dazi:
        while dazi.poll() is None:
            memory.append(resident(dazi) / 1e6)
            time.sleep(1)
    assert dazi.returncode == 0
    events = [json.loads(line) for line in lines_of(out / "events")]
    played = Played(audible_in(out / "out.wav"), events, 0, 0)

    by_minute = [statistics.median(memory[n : n + 60]) for n in range(0, len(memory) - 60, 60)]
    print("MB in each minute:", *map(round, by_minute))
    warm, last = by_minute[WARM_UP // 60], by_minute[-1]
    print(f"{warm:.0f} MB after warm-up, {last:.0f} MB at the end: {last / warm - 1:+.1%}")
    for name, some in (("first", ends[:COMPARED]), ("last", ends[-COMPARED:])):
        print(f"the {name} {COMPARED} questions: {spread(played.answer_delays(some))}")
    print({kind: len(played.all(kind)) for kind in ("comment", "heard", "said", "problem")})


if __name__ == "__main__":
    main()
