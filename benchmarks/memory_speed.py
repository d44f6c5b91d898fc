"""Time memory with a million facts, and the reply bank with 100,000 pairs."""

import statistics
import tempfile
import time
from contextlib import closing
from pathlib import Path

import numpy as np

from dazi.memory.bank import ReplyBank
from dazi.memory.memo import Memo, encoder_mark, packed
from dazi.memory.memory import Memory
from dazi.memory.store import Store
from dazi.models import Models
from dazi.replies.lookup import Lookup, remembered
from dazi.settings import ModelChoices

_VIEWERS, _FACTS_EACH = 100_000, 10


def milliseconds(call, times=50):
    took = []
    for n in range(times):
        started = time.perf_counter()
        call(n)
        took.append(1000 * (time.perf_counter() - started))
    return f"{statistics.median(took):.1f} ms"


def fill(file, vectors):
    with closing(Store(file)) as store, store.transaction():
        for n in range(_VIEWERS * _FACTS_EACH):
            owner, text = f"file:{n % _VIEWERS}", f"I have a hamster called number {n}."
            vector = vectors[n % len(vectors)]
            store.add(
                Memo(
                    owner,
                    "fact",
                    text,
                    text,
                    time.time(),
                    viewer=owner,
                    encoder=encoder_mark(),
                    vector=vector,
                )
            )
            if n < _VIEWERS:
                store.see(owner, owner, time.time())


def main():
    models = Models("en", ModelChoices(), id)
    vectors = [*map(packed, np.random.default_rng(0).normal(size=(100_000, 384)))]
    question = "what is my hamster called?"
    [vector] = models.encoder.encode([question])
    with tempfile.TemporaryDirectory() as folder:
        full, empty = Path(folder, "full"), Path(folder, "empty")
        fill(full, vectors)
        for file in (empty, full):
            took = milliseconds(lambda _, file=file: Memory(Store(file), models, 180).store.close())
            print(f"start-up, {file.name}: {took}")
        with closing(Store(full)) as store:
            memory, look_up = Memory(store, models, 180), Lookup(models)
            print("one viewer's facts:", milliseconds(lambda n: memory.recall(f"file:{1999 * n}")))

            def answer(n):
                look_up(question, vector, [remembered("viewer", memory.recall(f"file:{1997 * n}"))])

            print("the same, and choosing the one that answers:", milliseconds(answer))
    bank = ReplyBank()
    bank.add([Memo("", "reply", "", "", 0, vector=one) for one in vectors])
    print("100,000 stored replies:", milliseconds(lambda _: bank.nearest(vector, 8)))


if __name__ == "__main__":
    main()
