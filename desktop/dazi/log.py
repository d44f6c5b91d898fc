"""A small log of what went wrong, for the support bundle. A windowed program has no terminal.

An exception's message may quote a viewer or a key, so only its kind and its place are kept."""

import faulthandler
import logging
import re
import sys
import threading
import time
import traceback
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from dazi.events import Event, Problem
from dazi.recent import Recent
from dazi.redaction import without_home, without_url_secrets

LARGEST = 100_000  # bytes, of each file
_SAME_AFTER = 600.0  # seconds
_MOST_FRAMES = 30
# An unexpected exception's own words, as `explain` gives them, and the viewers that a notice names.
_QUOTED = re.compile(r"(\b[A-Z]\w*(?:Error|Exception|Group|Warning)|\bThey are): .*", re.DOTALL)
_written: Recent[tuple[Path, str], float] = Recent(200)
_writing = threading.RLock()


def log_files() -> tuple[Path, Path, Path]:
    """The older log, the present one, and the stacks of native crashes."""
    from dazi.settings import data_folder  # It is slow to import.

    folder = data_folder()
    return folder / "dazi.old.log", folder / "dazi.log", folder / "crash.log"


def note_problem(event: Event) -> None:
    if isinstance(event, Problem):
        _write(_QUOTED.sub(r"\1", event.message))


def note_exception(error: BaseException | None) -> None:
    if error and not isinstance(error, KeyboardInterrupt | SystemExit):
        _write("\n".join(_trace(error)))


@cache
def keep_crashes() -> None:
    """What is printed stays as it was. Qt passes its slots' exceptions to `sys.excepthook`."""
    in_main, in_thread = sys.excepthook, threading.excepthook

    def main_failed(*failure: Any) -> None:
        note_exception(failure[1])
        in_main(*failure)

    def thread_failed(failure: threading.ExceptHookArgs) -> None:
        note_exception(failure.exc_value)
        in_thread(failure)

    def logged(record: logging.LogRecord) -> bool:
        note_exception(record.exc_info[1] if record.exc_info else None)
        return True

    sys.excepthook, threading.excepthook = main_failed, thread_failed
    logging.getLogger("dazi.unexpected").setLevel(logging.DEBUG)
    for name in ("asyncio", "dazi.unexpected"):
        logging.getLogger(name).addFilter(logged)
    if not faulthandler.is_enabled():
        with suppress(OSError):
            crashes = log_files()[-1]
            crashes.parent.mkdir(parents=True, exist_ok=True)
            is_full = crashes.exists() and crashes.stat().st_size > LARGEST
            faulthandler.enable(crashes.open("wb" if is_full else "ab"))


def _trace(error: BaseException, depth: int = 0) -> list[str]:
    frames = traceback.extract_tb(error.__traceback__)[-_MOST_FRAMES:]
    lines = [f"{'from ' * bool(depth)}{type(error).__module__}.{type(error).__qualname__}"]
    lines += [f"  {frame.filename}:{frame.lineno} in {frame.name}" for frame in frames]
    inner = error.exceptions[0] if isinstance(error, BaseExceptionGroup) else None
    cause = inner or error.__cause__ or error.__context__
    return lines + (_trace(cause, depth + 1) if cause and depth < 3 else [])


def _write(entry: str) -> None:
    """The file is open only for a moment, so that another Dazi can rotate it on Windows."""
    older, log, _ = log_files()
    with _writing, suppress(OSError):
        if time.monotonic() - _written.get((log, entry), float("-inf")) < _SAME_AFTER:
            return
        _written[log, entry] = time.monotonic()
        log.parent.mkdir(parents=True, exist_ok=True)
        if log.exists() and log.stat().st_size > LARGEST:
            log.replace(older)
        with log.open("a", encoding="utf-8", errors="replace") as file:
            file.write(f"{time.strftime('%F %T')} {without_home(without_url_secrets(entry))}\n")
