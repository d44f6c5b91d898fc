"""The event log: a listener that writes JSON Lines."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from dazi.events import Emit, Event, Sounded


@contextmanager
def event_log(path: Path | None) -> Iterator[Emit]:
    if path is None:
        yield lambda _: None
        return
    with path.open("w", encoding="utf-8", errors="replace", buffering=1) as file:

        def write(event: Event) -> None:
            # A model that was still loading may report after the end.
            if not (file.closed or isinstance(event, Sounded)):
                file.write(event.to_json() + "\n")

        yield write
