"""Turn-taking, read from the sound files: pauses in mid-sentence, interruptions, and comments."""

import argparse
import json
import random
from pathlib import Path

import numpy as np
from playing import CASES, lines_of, play, spread
from record_speech import record, speak

SHORTEST_PAUSE, LONGEST_PAUSE = 0.3, 1.0


def pauses(questions, persona, out):
    """Each question is broken at a random word, for a random time."""
    rng, lines, now = random.Random(0), [], 3.0
    for question in questions:
        words = question.split()
        cut = rng.randrange(1, len(words) - 1)
        first, rest = speak(" ".join(words[:cut]).rstrip(",") + ","), speak(" ".join(words[cut:]))
        resumes = now + first.seconds + rng.uniform(SHORTEST_PAUSE, LONGEST_PAUSE)
        lines += [(now, first), (resumes, rest)]
        now = resumes + rest.seconds + 3
    ends = record(lines, out / "mic.wav")
    played = play(out, "--persona", persona, "--mic", out / "mic.wav")
    cut_off = sum(
        played.first_sound_after(paused) < ended
        for paused, ended in zip(ends[::2], ends[1::2], strict=True)
    )
    print(f"cut off at a pause: {cut_off} of {len(questions)}")


def interruptions(questions, persona, out):
    lines, now = [], 3.0
    for question in questions[:12]:
        asked, barging = speak(question), speak("Wait, hold on, something is coming.")
        lines += [(now, asked), (now + asked.seconds + 1.1, barging)]
        now += asked.seconds + 5.5
    record(lines, out / "mic.wav")
    played = play(out, "--persona", persona, "--mic", out / "mic.wav")
    cut = [said for said in played.all("said") if said["interrupted"]]
    waits = [
        played.audible[played.audible < start + 1].max() - start
        for start, _ in lines[1::2]
        if played.first_sound_after(start) < start + 0.1
    ]
    print(f"from the streamer's first sound to silence: {spread(waits)} ({len(cut)} cut short)")


def comments(questions, persona, out):
    """Comments that come singly are answered at once. Of a pair, the second is drafted ahead."""
    times = [*np.arange(12) * 5.0, *(60 + np.arange(12) // 2 * 9.0)]
    rows = [
        {"t": t + 2, "author": f"viewer{n}", "text": text}
        for n, (t, text) in enumerate(zip(times, questions, strict=False))
    ]
    (out / "chat.jsonl").write_text("\n".join(map(json.dumps, rows)), "utf-8")
    inputs = ("--chat", out / "chat.jsonl", "--mic", "none", "--mode", "solo")
    said = play(out, "--persona", persona, *inputs).all("said")
    for kind, is_generated in (("generated", True), ("stored or drafted ahead", False)):
        own = [one["delay"] for one in said if ("generate" in one["timings"]) == is_generated]
        print(f"chosen comment to first sound, {kind}: {spread(own)}")


if __name__ == "__main__":
    measures = {measure.__name__: measure for measure in (pauses, interruptions, comments)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("persona", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--questions", type=Path, default=CASES / "questions-test.txt")
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    measures[options.measure](lines_of(options.questions), options.persona, options.out)
