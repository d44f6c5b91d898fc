"""How often a stored reply is used when it should be, and when it should not."""

from collections import Counter
from pathlib import Path

from dazi.models import Models
from dazi.replies.stored import use_of
from dazi.settings import ModelChoices
from dazi_models.training.corpus import is_held_out, json_rows

if __name__ == "__main__":
    encoder, counts = Models("en", ModelChoices(), id).encoder, Counter()
    for row in json_rows(Path(__file__).parent / "cases/bank.jsonl"):
        if is_held_out(row["stored"], 2):  # The thresholds were chosen on the other half.
            stored, asked = encoder.encode([row["stored"], row["comment"]])
            counts[
                row["gold"], use_of(row["stored"], row["comment"], float(stored @ asked), encoder)
            ] += 1
    for (gold, found), count in sorted(counts.items()):
        print(f"should be {gold}, is {found}: {count}")
