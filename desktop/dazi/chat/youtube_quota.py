"""YouTube's daily quota, spread over the stream. What was spent outlasts a restart."""

import threading
from contextlib import suppress
from datetime import datetime
from zoneinfo import ZoneInfo

from dazi.files import write_atomically
from dazi.settings import data_folder
from dazi.settings.chat import ChatChoices

POLL_COST = 5  # units
LONGEST_PAUSE = 60.0  # seconds
_OVERTIME = 1800.0  # Always budgeted for, so that a stream that runs late slows and goes on.
_LEDGER = threading.Lock()


class Quota:
    def __init__(self, choices: ChatChoices) -> None:
        self._daily = choices.youtube_quota
        self._planned = choices.hours * 3600
        self._file = data_folder() / "youtube-quota.txt"

    def spend(self, units: int) -> int:
        """Return what is left today. It writes a file, so it is called off the loop."""
        today = datetime.now(ZoneInfo("America/Los_Angeles")).date().isoformat()
        with _LEDGER:
            with suppress(OSError, ValueError):
                day, spent = self._file.read_text(encoding="utf-8").split()
                units += int(spent) if day == today else 0
            with suppress(OSError):  # A full disk must not stop the chat.
                write_atomically(self._file, f"{today} {units}\n")
        return self._daily - units

    def pause(self, left: int, elapsed: float) -> float:
        """The seconds between polls that make what is left last."""
        to_cover = max(0.0, self._planned - elapsed) + _OVERTIME
        return min(LONGEST_PAUSE, to_cover * POLL_COST / max(left, 1))
