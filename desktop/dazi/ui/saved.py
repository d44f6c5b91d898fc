"""The settings as the window holds them. Each change is saved at once."""

from functools import reduce
from typing import Any

from PySide6.QtCore import QObject, Signal

from dazi.errors import EXPECTED, explain
from dazi.settings import Settings, read_settings, update_settings


class Saved(QObject):
    changed = Signal(str)
    """With the key, such as `voice.speed`."""
    failed = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.now = Settings()

    def reload(self) -> bool:
        try:
            self.now = read_settings()
        except EXPECTED as error:
            self.failed.emit(explain(error))
            return False
        return True

    def get(self, key: str) -> Any:
        return reduce(getattr, key.split("."), self.now)

    def set(self, key: str, value: Any) -> bool:
        """Say whether it is saved. A value that is refused leaves the old one."""
        before = self.get(key)
        self.reload()  # A moderator, or the user's editor, may have changed the file.
        if (tuple(value) if isinstance(value, list) else value) == self.get(key) == before:
            return True
        table, _, name = key.rpartition(".")
        try:
            update_settings(table, **{name: value})
        except EXPECTED as error:
            self.failed.emit(explain(error))
            is_saved = False
        else:
            is_saved = self.reload()
        self.changed.emit(key)
        return is_saved
