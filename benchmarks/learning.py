"""Replay a stream, and see where each answered comment stood with and without the channel's model.

Each comment is placed before it is learnt from.
"""

import argparse
import asyncio
from pathlib import Path

import numpy as np

from dazi.attention import ranking
from dazi.attention.attention import Attention
from dazi.chat.saved import ChatLine
from dazi.events import Heard
from dazi.memory.store import Store
from dazi.models import Models
from dazi.replies.studio import open_studio
from dazi.settings import ModelChoices, Settings
from dazi.worker import Worker
from dazi_models.training.corpus import json_rows


class Watched(Attention):
    places: list

    def judge(self, entry, is_wanted):
        entries = list(self.pool)
        rows = ranking.features(entries, self.viewers, self._now())
        scores = rows @ ranking.STARTING_WEIGHTS, self._taste.scores(rows)
        self.places.append([1 + (own > own[entries.index(entry)]).sum() for own in scores])
        super().judge(entry, is_wanted)


async def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", type=Path, help="rows of the `match` task, from one channel")
    models, now, places = Models("zh", ModelChoices(), id), [0.0], []
    studio = open_studio(models, Settings(), Store(), Worker(), id)
    for row in json_rows(parser.parse_args().rows):
        attention = Watched(
            models,
            studio.moderator,
            studio.scribe,
            None,
            None,
            "",
            studio.worker,
            lambda: now[0],
            id,
        )
        attention.places = places
        chat = sorted((ChatLine(**line).comment() for line in row["chat"]), key=lambda c: -c.t)
        for speech in row["speech"]:
            now[0] = speech["start"]
            while chat and chat[-1].t < now[0]:
                attention.receive(chat.pop())
            while attention.has_unread:
                await attention.read_some()
            attention.pool.expire(now[0])
            await attention.hear(Heard(speech["text"], speech["start"], speech["end"]))
            await studio.scribe.catch_up(print)
    for name, own in zip(("starting", "learnt"), np.array(places).T, strict=True):
        print(
            f"{name}: median place {np.median(own):.0f}, top 10 {(own <= 10).mean():.1%}", end=", "
        )
        print(f"mean reciprocal rank {(1 / own).mean():.3f}, of {len(own)} answered")


if __name__ == "__main__":
    asyncio.run(main())
