"""The event log: a listener that writes JSON Lines."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from dazi.errors import explain
from dazi.events import Emit, Event, Sounded


@contextmanager
def event_log(path: Path | None, tell: Callable[[str], None]) -> Iterator[Emit]:
    """While the disk is full, events are left out. The file holds only whole lines."""
    if path is None:
        yield lambda _: None
        return
    lock, length, is_failing = threading.Lock(), 0, False

    def write(event: Event) -> None:
        nonlocal length, is_failing
        # A model that was still loading may report after the end.
        if file.closed or isinstance(event, Sounded):
            return
        rest = line = f"{event.to_json()}\n".encode(errors="replace")
        with lock:
            try:
                while rest:
                    rest = rest[file.write(rest) :]
            except BrokenPipeError:
                raise
            except OSError as error:
                with suppress(OSError):
                    file.truncate(file.seek(length))
                if not is_failing:
                    tell(f"problem: {path} lacks the events that do not fit. {explain(error)}")
                is_failing = True
            else:
                length += len(line)

    with path.open("wb", buffering=0) as file:
        yield write
