"""Move a chat by up to an hour, and count how many of its pairs `dazi learn` still finds."""

import argparse
import json
import tempfile
from dataclasses import replace
from pathlib import Path

from dazi.chat.saved import chat_line, read_chat
from dazi.learn.recordings import Job, learn


def pairs_with(recording, chat, shift, folder):
    """The time of each pair's comment, by that comment and its reply."""
    moved = folder / f"{shift}.jsonl"
    lines = (chat_line(replace(comment, t=comment.t + shift)) for comment in read_chat(chat))
    moved.write_text("\n".join(lines), encoding="utf-8")
    learn(Job(recording, moved, folder / "out"), lambda progress: None)
    rows = map(json.loads, (folder / "out/pairs.jsonl").read_text(encoding="utf-8").splitlines())
    return {(row["comment"], row["reply"]): row["t"] for row in rows}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recording", type=Path)
    parser.add_argument("chat", type=Path)
    parser.add_argument("--shifts", type=float, nargs="+", default=[-3600, -47.3, 13.6, 1834.5])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        first = pairs_with(options.recording, options.chat, 0, Path(folder))
        for shift in options.shifts:
            found = pairs_with(options.recording, options.chat, shift, Path(folder))
            same = first.keys() & found.keys()
            errors = sorted(found[pair] - first[pair] for pair in same) or [float("nan")]
            print(
                f"moved by {shift:+} s: off by {errors[len(errors) // 2]:+.1f} s, "
                f"{len(same)} of the {len(first)} pairs, and {len(found) - len(same)} others"
            )
