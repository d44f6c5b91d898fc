"""One window for a data folder. A second would fight it for the ports, and answer chat twice."""

from contextlib import suppress

from filelock import FileLock, Timeout

from dazi.errors import DaziError
from dazi.settings import data_folder

_TRIES, _SECONDS_A_TRY = 100, 0.1


class OneWindow:
    """The system frees the lock however its holder ends. A later launch calls with a file."""

    def __init__(self) -> None:
        self._lock = FileLock(data_folder() / "window.lock")
        self._call = data_folder() / "window.wanted"

    def claim(self, seconds: float = 0) -> bool:
        try:
            self._lock.acquire(seconds)
        except Timeout:
            return False
        except OSError:  # A full or read-only disk does not keep the window shut.
            return True
        self.was_called()  # Any call that is left was meant for an earlier holder.
        return True

    def claim_or_call(self) -> bool:
        """False once the other window has come forward. One that is closing is waited for."""
        if self.claim():
            return True
        self._call.touch()
        for _ in range(_TRIES):
            if self.claim(_SECONDS_A_TRY):
                return True
            if not self._call.exists():
                return False
        raise DaziError("Dazi is open already, but does not answer. End it, and try again.")

    def was_called(self) -> bool:
        if self._lock.is_locked:
            with suppress(OSError):
                self._call.unlink()
                return True
        return False

    def release(self) -> None:
        self._lock.release()
