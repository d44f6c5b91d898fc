"""Look through memory and correct it, for the terminal and the window alike."""

import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

from dazi.errors import DaziError
from dazi.memory.calendar import oldest_kept
from dazi.memory.database import Unusable
from dazi.memory.memo import Memo
from dazi.memory.store import Store, memory_file
from dazi.settings import read_settings
from dazi_models.text import fold

_LONGEST_TEXT = 500


@contextmanager
def opened() -> Iterator[Store]:
    with closing(Store(memory_file() if memory_file().exists() else None)) as store:
        now, days = time.time(), read_settings().memory.days
        with suppress(Unusable):  # A file that cannot be written can still be read and exported.
            oldest = oldest_kept(now, store.believed_time(now), days)
            while store.tidy(oldest):
                pass
        yield store


def holding(store: Store, words: str) -> Iterator[Memo]:
    """What has all these words in its text, its source or its owner's name."""
    wanted, names = fold(words).split(), store.names()
    for memo in store.everything():
        text = fold(f"{names.get(memo.owner, '')} {memo.text} {memo.source}") if wanted else ""
        if all(word in text for word in wanted):
            yield memo


def correct(store: Store, memo: Memo, text: str) -> None:
    text = " ".join(text.split())
    if not 0 < len(text) <= _LONGEST_TEXT:
        raise DaziError(f"The new text must have from 1 to {_LONGEST_TEXT} characters.")
    # A fact's source line holds the old wording, which the user may want gone.
    source = text if memo.kind == "fact" else memo.source
    with store.transaction():
        store.drop_source(memo)
        store.change(memo, text=text, source=source, encoder=0, fits_persona=0)
        store.approve(memo)
