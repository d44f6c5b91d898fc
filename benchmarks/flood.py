"""20,000 comments in 20 seconds through `dazi run`: is the one real question answered?"""

import argparse
import itertools
import json
import random
import re
from pathlib import Path

from playing import CASES, play

from dazi_models.phrase import looks_like_question
from dazi_models.training.corpus import json_rows

COMMENTS, SECONDS = 20_000, 20
ASKS_MIDWAY = re.compile(
    r"(?i)\b(?:wh(?:at|en|ere|y|o|ich)s?|how|(?:do|did|are|have|will|would|can) (?:you|u))\b"
)


def flood(texts, question, place):
    """Each comment has a viewer of its own."""
    for n, text in zip(range(COMMENTS), itertools.cycle(texts)):
        row = {"t": n * SECONDS / COMMENTS, "author": f"fan{n}", "text": text, "id": str(n)}
        yield row | {"text": question, "id": "question"} if n == place else row


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("persona", type=Path)
    parser.add_argument("logs", type=Path, help="a folder of chat lines")
    parser.add_argument("out", type=Path)
    parser.add_argument("--places", type=int, nargs="+", default=[0, 5000, 10_000, 15_000, 19_999])
    parser.add_argument("--rivals", action="store_true", help="keep the logs' own questions")
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    texts = [
        row["text"] for file in sorted(options.logs.glob("*.jsonl")) for row in json_rows(file)
    ]
    if not options.rivals:
        texts = [t for t in texts if not (looks_like_question(t) or ASKS_MIDWAY.search(t))]
    cases = [row["text"] for row in json_rows(CASES / "worth-answering.jsonl")]
    questions = [text for text in cases if looks_like_question(text) and text.isascii()]
    print(f"{len(set(texts))} different comments")
    for place in options.places:
        rng, chat = random.Random(place), options.out / "chat.jsonl"
        question = rng.choice(questions)
        rows = flood(rng.sample(texts, len(texts)), question, place)
        chat.write_text("\n".join(map(json.dumps, rows)), "utf-8")
        inputs = ("--chat", chat, "--mic", "none", "--mode", "solo")
        played = play(options.out, "--persona", options.persona, *inputs)
        asked = place * SECONDS / COMMENTS
        said = next((one for one in played.all("said") if one["to"] == "question"), None)
        outcome = f"after {said['start'] - asked:.1f} s: {said['text']}" if said else "NOT ANSWERED"
        late = played.all("comment")[-1]["t"] - SECONDS
        print(f"{place}: {question} -> {outcome}")
        print(
            f"  the last comment came {late:.1f} s late; {played.peak_gigabytes:.2f} GB", flush=True
        )


if __name__ == "__main__":
    main()
