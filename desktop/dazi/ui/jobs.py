"""Slow work off the window's thread, with its result brought back."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from dazi.background import on_own_thread
from dazi.errors import explain

T = TypeVar("T")


class Cancelled(Exception):
    """Raised inside a job that nobody wants any more."""


class Job(QObject):
    """One at a time: starting another drops the result of the last."""

    _posted = Signal(object)

    def __init__(self, owner: QObject, failed: Callable[[str], object]) -> None:
        super().__init__(owner)
        self.is_running = False
        self._failed = failed
        self._latest: object = None
        self._own = threading.local()
        self._posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def start(self, work: Callable[[], T], done: Callable[[T], object] = lambda _: None) -> None:
        self._latest = mark = object()
        self.is_running = True

        def marked() -> T:
            self._own.mark = mark
            return work()

        def finish(result: Future[T]) -> None:
            self.is_running = False
            if error := result.exception():
                self._failed(explain(error))
            else:
                done(result.result())

        on_own_thread(marked).add_done_callback(lambda r: self._post(mark, lambda: finish(r)))

    def cancel(self) -> None:
        self._latest, self.is_running = None, False

    def report(self, show: Callable[[], object]) -> None:
        """Called by the work, to have something shown. It raises once the job is cancelled."""
        if self._own.mark is not self._latest or not self._post(self._own.mark, show):
            raise Cancelled

    def _post(self, mark: object, call: Callable[[], object]) -> bool:
        """False if the page is gone."""
        try:
            self._posted.emit((mark, call))
        except RuntimeError:
            return False
        return True

    def _deliver(self, posted: Any) -> None:
        mark, call = posted
        if mark is self._latest:
            call()
