"""A synthesised streamer rephrases 100 comments amid real chat and other talk, in `dazi run`."""

import argparse
import json
import os
import random
import statistics
import subprocess
import sys
from pathlib import Path

from record_speech import record

from dazi_models.training.corpus import json_rows

CASES = Path(__file__).parent / "cases"
_COMMENTS = 100
_ROUND, _OTHER_TALK_AT = 13.0, 8.0  # seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("chat", type=Path, help="repeated if it is too short")
    parser.add_argument("out", type=Path, help="a folder for the sound and the events")
    parser.add_argument("--speed", type=float, default=1)
    options = parser.parse_args()
    out, rng = options.out, random.Random(1)
    out.mkdir(parents=True, exist_ok=True)

    cases = rng.sample(json_rows(CASES / "rephrased.jsonl"), _COMMENTS)
    talk = (CASES / "other-talk.txt").read_text(encoding="utf-8").splitlines()
    starts = [40 + _ROUND * n for n in range(_COMMENTS)]
    real, length = json_rows(options.chat), starts[-1] + _ROUND
    rounds = range(int(length / real[-1]["t"]) + 1)
    chat = [{**row, "t": row["t"] + n * real[-1]["t"]} for n in rounds for row in real]
    script = []
    for number, (case, start) in enumerate(zip(cases, starts, strict=True)):
        posted = start - rng.uniform(5, 35)
        chat.append(
            {"t": posted, "id": f"p{number}", "author": f"p{number}", "text": case["comment"]}
        )
        script += [(start, case["speech"]), (start + _OTHER_TALK_AT, talk[number])]
    lines = [json.dumps(row) for row in sorted(chat, key=lambda r: r["t"]) if row["t"] < length]
    (out / "chat.jsonl").write_text("\n".join(lines), encoding="utf-8")
    if not (out / "mic.wav").exists():
        record(script, out / "mic.wav", length)

    command = [sys.executable, "-m", "dazi", "run", "--headless", "--mode", "assist"]
    command += ["--chat", out / "chat.jsonl", "--mic", out / "mic.wav"]
    command += ["--speed", str(options.speed), "--events", out / "events.jsonl"]
    subprocess.run(command, check=True, env=os.environ | {"DAZI_DATA": str(out / "data")})
    report(json_rows(out / "events.jsonl"), starts, options.speed)


def report(events, starts, speed):
    """Duplicates clear together, and count once. Other talk may run on into an answer."""
    comments = {event["id"]: event["text"] for event in events if event["type"] == "comment"}
    spoken_at = {f"p{number}": start for number, start in enumerate(starts)}
    clears, heard, delays = {}, None, []
    for event in events:
        heard = event if event["type"] == "heard" else heard
        if event["type"] == "answered":
            start = spoken_at.get(event["id"], -99)
            is_right = heard["start"] < start + _OTHER_TALK_AT - 1 and start < heard["end"]
            key = heard["start"], comments[event["id"]].lower()
            clears[key] = clears.get(key, False) or is_right
            delays += [(event["t"] - heard["end"]) / speed] * is_right
    wrong = len(clears) - sum(clears.values())
    print(f"{len(delays)} of {len(starts)} cleared; {wrong} of {len(clears)} clears wrong")
    print(f"end of speech to clearing: median {statistics.median(delays):.2f} s")


if __name__ == "__main__":
    main()
