"""Fetch models, with their size and progress. A child process does it, so it can be stopped."""

import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QCoreApplication, QProcess, Qt, QTimer, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QDialog, QWidget

from dazi.ui.jobs import Job
from dazi.ui.language import tr
from dazi.ui.plans import saved_plan
from dazi.ui.progress import Progress
from dazi.ui.saved import Saved
from dazi.ui.widgets import Note, button, column, label, panel, row
from dazi.ui.wording import term
from dazi_models.catalogue import CHOOSABLE_ROLES, Model

if TYPE_CHECKING:
    from dazi.engine.plan import Plan
    from dazi.engine.preflight import Need


class Downloads(QWidget):
    finished = Signal()

    def __init__(self, saved: Saved, plan: "Plan | None" = None) -> None:
        """With no plan, it follows the settings."""
        super().__init__()
        self._plan: Callable[[], Plan] = lambda: plan or saved_plan(saved.now)
        self._needs: list[Need] = []
        self._sizes: dict[Model, int] = {}
        self._queue: list[Model] = []
        self._most_fetched = 0  # The count falls again when the files are moved into place.
        self.optional: dict[Model, QCheckBox] = {}
        self.note, self.listing = Note(), QWidget()
        self.start = button(tr("Download"), self._start, "primary")
        self.progress = Progress(self.cancel)
        self._job, self._polling = Job(self, self.note.fail), Job(self, self.note.fail)
        self._child = QProcess(self)
        self._child.finished.connect(self._child_ended)
        self._child.errorOccurred.connect(self._child_failed)
        self._timer = QTimer(self, interval=400)
        self._timer.timeout.connect(self._poll)
        if application := QCoreApplication.instance():
            application.aboutToQuit.connect(self.cancel)
        saved.changed.connect(self._changed)
        self.start.setHidden(True)
        self._layout = column(self.listing, row(self.start, None), self.progress, self.note, gap=12)
        self.setLayout(self._layout)

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():
            self._look()

    def cancel(self) -> None:
        """What has come so far is kept for the next try."""
        import psutil

        if self._queue:
            self._stop_watching()
            with suppress(psutil.Error):
                child = psutil.Process(self._child.processId())
                for process in [*child.children(recursive=True), child]:
                    process.kill()
            self._child.waitForFinished(2000)

    def _changed(self, key: str) -> None:
        if key.startswith(("models.", "servers.")) and self.isVisible():
            self._look()

    def _look(self) -> None:
        def find() -> None:
            from dazi.engine.preflight import needs
            from dazi_models.download import download_size
            from dazi_models.loading import preferred_device
            from dazi_models.store import obtainable

            found = needs(self._plan())
            self._job.report(partial(self._show, found, {}))  # Sizes wait for the network.
            if lacking := [need.model for need in found if not need.is_ready]:
                device = preferred_device()
                sizes = {model: download_size(obtainable(model, device)) for model in lacking}
                self._job.report(partial(self._show, found, sizes))

        if not self._queue:
            self.note.say(tr("Looking at the models…"), "small")
            self._job.start(find)

    def _show(self, needs: "list[Need]", sizes: dict[Model, int]) -> None:
        self._needs, self._sizes = needs, sizes
        ticked = {model: box.isChecked() for model, box in self.optional.items() if self._queue}
        self.optional = {}
        tiles = [self._tile(need, ticked) for need in needs]
        old, self.listing = self.listing, panel(column(*tiles, gap=6), "", 0)
        self._layout.replaceWidget(old, self.listing)
        old.setParent(None)
        old.deleteLater()
        is_done = all(need.is_ready for need in needs)
        self.note.say(tr("All the models are ready.") if is_done else "")
        self._offer()

    def _tile(self, need: "Need", ticked: dict[Model, bool]) -> QWidget:
        model, size = need.model, self._sizes.get(need.model)
        amount = _megabytes(size) if size else tr("not downloaded")  # A mirror may give no size.
        state: QWidget = label(amount, "warn", wraps=False)
        if need.is_ready:
            state = label("✓ " + tr("ready"), "good", wraps=False)
        elif need.is_optional and size is not None:
            self.optional[model] = state = box = QCheckBox(tr("optional · {0}").format(amount))
            box.setChecked(ticked.get(model, model.role == "voice"))  # A voice is small.
            box.toggled.connect(self._offer)
        name = label(model.name, "quiet", wraps=False)
        return panel(row((label(term(model.role)), 2), (name, 3), (row(None, state), 2)), "tile", 9)

    def _wanted(self) -> list[Model]:
        ticked = [model for model, box in self.optional.items() if box.isChecked()]
        return [
            need.model
            for need in self._needs
            if not need.is_ready and (need.model in ticked or not need.is_optional)
        ]

    def _offer(self) -> None:
        total = sum(self._sizes.get(model, 0) for model in self._wanted())
        self.start.setText(
            tr("Download {0}").format(_megabytes(total)) if total else tr("Download")
        )
        self.start.setHidden(bool(self._queue) or not self._wanted())

    def _start(self) -> None:
        self._queue = self._wanted()
        self._fetch_next()
        self.progress.cancel.setFocus()
        self._offer()

    def _fetch_next(self) -> None:
        model = self._queue[0]
        name = model.source if model.is_local else model.name
        role = ["--role", model.role] if model.role in CHOOSABLE_ROLES else []
        self.note.say("")
        self._most_fetched = 0
        self.progress.show_step(model.name)
        self._timer.start()
        self._child.start(sys.executable, ["-m", "dazi", "models", "add", *role, "--", name])

    def _poll(self) -> None:
        from dazi_models import store

        model = self._queue[0]

        def show(fetched: int) -> None:
            size = self._sizes.get(model, 0)
            if 0 < size <= fetched or fetched < self._most_fetched:
                self.progress.show_step(tr("Preparing {0}. This happens once.").format(model.name))
            elif size:
                text = f"{model.name} · {fetched / 1e6:,.0f} / {_megabytes(size)}"
                self.progress.show_step(text, fetched / size)
            else:
                self.progress.show_step(f"{model.name} · {_megabytes(fetched)}")
            self._most_fetched = max(self._most_fetched, fetched)

        self._polling.start(lambda: store.bytes_fetched(model), show)

    def _child_failed(self, error: QProcess.ProcessError) -> None:
        if error == QProcess.ProcessError.FailedToStart:
            self._stop_watching()
            self.note.fail(self._child.errorString())

    def _child_ended(self, code: int) -> None:
        said = bytes(self._child.readAllStandardError().data()).decode(errors="replace")
        if not self._queue:
            return
        if code:
            self._stop_watching()
            cause = said.strip().rpartition("\n")[2].removeprefix("dazi: ")
            self.note.fail(cause or self._child.errorString())
            return
        done = self._queue[0]
        self._polling.cancel()
        self._show(
            [replace(n, is_ready=n.is_ready or n.model == done) for n in self._needs], self._sizes
        )
        del self._queue[0]
        if self._queue:
            self._fetch_next()
        else:
            self._stop_watching()
            self.finished.emit()

    def _stop_watching(self) -> None:
        self._queue = []
        self._timer.stop()
        self._polling.cancel()
        self._offer()
        if self.progress.cancel.hasFocus():
            self.start.setFocus()
        self.progress.setHidden(True)


class DownloadDialog(QDialog):
    """It is accepted once the models are there."""

    def __init__(self, parent: QWidget, saved: Saved, plan: "Plan") -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Downloads"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumSize(600, 440)
        self.downloads = Downloads(saved, plan)
        self.downloads.finished.connect(self.accept)
        self.rejected.connect(self.downloads.cancel)
        title = label(tr("Dazi needs these first. They are downloaded once."), "section")
        later = button(tr("Not now"), self.reject)
        self.setLayout(layout := column(title, self.downloads, None, row(None, later), gap=12))
        layout.setContentsMargins(18, 18, 18, 18)


def _megabytes(size: int) -> str:
    return f"{size / 1e6:,.0f} MB"
