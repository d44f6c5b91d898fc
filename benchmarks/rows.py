"""Join our cases with the public data that they refer to, and print the rows of a task."""

import argparse
import json
import random
from pathlib import Path

from dazi_models.training.corpus import json_rows, public_line

CASES = Path(__file__).parent / "cases"
_AMONG = 60


def planted(public, log):
    """For `rank`: each comment worth answering, at a random place among real ones."""
    chat, rng = json_rows(public / f"chat/{log}.jsonl"), random.Random(1)
    for case in json_rows(CASES / "worth-answering.jsonl"):
        start, place = rng.randrange(len(chat) - _AMONG), rng.randrange(_AMONG)
        rows = chat[start : start + _AMONG]
        rows.insert(place, {"t": rows[place]["t"], "author": "planted", "text": case["text"]})
        yield {"chat": rows, "gold": place}


def facts(public, _):
    for file in sorted(CASES.glob("facts-*.txt")):
        for place, label in (line.split("|") for line in file.read_text().split()):
            text = public_line(public, file.stem.removeprefix("facts-"), place)
            yield {"text": text, "gold": label == "1"}


def questions(public, _):
    for place in (CASES / "harmless-questions.txt").read_text().split():
        yield {"comment": public_line(public, "twitch-vod-3", place)}


if __name__ == "__main__":
    makers = {maker.__name__: maker for maker in (planted, facts, questions)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", choices=makers)
    parser.add_argument("public", type=Path, help="the folder of public data sets")
    parser.add_argument("--log", default="twitch-vod-3")
    options = parser.parse_args()
    for row in makers[options.rows](options.public, options.log):
        print(json.dumps(row))
