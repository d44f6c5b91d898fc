"""The one way in which a file is saved: whole, or not at all."""

import errno
import glob
import os
import secrets
import stat
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

# Windows does not replace a file while a virus scanner, a sync program or a reader has it open.
_PAUSES_WHILE_OPEN = (0.01, 0.03, 0.1, 0.3, 0.6)  # seconds


class NotSaved(OSError):
    """The file is as it was."""


@contextmanager
def replacing(file: Path, is_private: bool = False) -> Iterator[BinaryIO]:
    """What is written takes the file's place when the block ends well. A link stays a link, and
    the permissions are kept."""
    try:
        target = Path(os.path.realpath(file))
        mode = 0o600 if is_private else _mode_of(target)
        target.parent.mkdir(parents=True, exist_ok=True)
        prefix = f".{target.name[:40]}.dazi-"
        _drop_abandoned_drafts(target.parent, prefix)
        draft = target.with_name(f"{prefix}{os.getpid()}-{secrets.token_hex(4)}")
        try:
            draft.touch(0o666 if mode is None else 0o600, exist_ok=False)
            with draft.open("wb") as out:
                yield out
                out.flush()
                os.fsync(out.fileno())
            if mode is not None:
                with suppress(OSError):  # Memory sticks and some shares have no permissions.
                    draft.chmod(mode)
            _put_in_place(draft, target)
        finally:
            draft.unlink(missing_ok=True)
    except NotSaved:
        raise
    except OSError as error:
        raise NotSaved(error.errno, f"not saved ({error.strerror or error})", str(file)) from error


def _mode_of(target: Path) -> int | None:
    try:
        mode = target.stat().st_mode
    except FileNotFoundError:
        return None
    if not stat.S_ISREG(mode):
        raise OSError(errno.EINVAL, "it is a folder or a device")
    if not mode & 0o222:
        raise OSError(errno.EACCES, "it is read-only")
    return stat.S_IMODE(mode)


def _drop_abandoned_drafts(folder: Path, prefix: str) -> None:
    """Those of a process that was killed while it saved."""
    for draft in folder.glob(f"{glob.escape(prefix)}*"):
        import psutil

        with suppress(OSError, ValueError, OverflowError):
            if not psutil.pid_exists(int(draft.name.removeprefix(prefix).partition("-")[0])):
                draft.unlink()


def _put_in_place(draft: Path, target: Path) -> None:
    for pause in _PAUSES_WHILE_OPEN:
        with suppress(PermissionError):
            draft.replace(target)
            return
        time.sleep(pause)
    raise OSError(errno.EACCES, "another program has it open, or it is protected")
