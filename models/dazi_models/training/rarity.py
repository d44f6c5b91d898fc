"""Count how rare each word and sound is. The thread and pair models are trained on these counts."""

import numpy as np

from dazi_models.heads import BUCKETS
from dazi_models.phrase import RARITY_FILE, bucket, pairs_of, spoken_units
from dazi_models.text import language_of
from dazi_models.training.corpus import arguments, json_rows, own_lines


def count_rarity(texts: list[str]) -> None:
    share = np.zeros(4 * BUCKETS)
    for language in ("en", "zh"):
        own = [text for text in texts if language_of(text) == language]
        counts = np.zeros_like(share)
        for text in own:
            grams = (gram for units in spoken_units(text) for gram in (*units, *pairs_of(units)))
            counts[list({bucket(gram) for gram in grams})] += 1
        # Smoothed, so that having been in the training data does not mark a word.
        share = np.maximum(share, (counts + 4) / len(own))
    np.save(RARITY_FILE, np.round(-10 * np.log(share)).clip(0, 255).astype(np.uint8))


def main() -> None:
    public = arguments(__doc__).parse_args().public
    twitch = {r["text"] for n in (1, 2) for r in json_rows(public / f"chat/twitch-vod-{n}.jsonl")}
    livechat = json_rows(public / "dialogue/livechat-train.jsonl")
    dialogues = json_rows(public / "dialogue/xpersona-en.jsonl")
    speech = (line.split("|")[1] for line in own_lines("attention/speech-??.txt"))
    count_rarity(
        [
            *filter(str.strip, twitch),
            *(text.replace("{name}", "") for text in speech),
            *(turn["response"] for dialogue in dialogues for turn in dialogue["turns"]),
            *(row[key] for row in livechat for key in ("comment", "reply")),
            *(
                text
                for line in own_lines("attention/answers-en.txt")
                for text in line.split("|", 1)
            ),
        ]
    )


if __name__ == "__main__":
    main()
