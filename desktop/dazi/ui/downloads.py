"""Fetch models, with their size and progress. A child process does it, so it can be stopped."""

import sys
from contextlib import suppress

from PySide6.QtCore import QCoreApplication, QProcess, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from dazi.ui.jobs import Job
from dazi.ui.language import tr
from dazi.ui.progress import Progress
from dazi.ui.saved import Saved
from dazi.ui.widgets import Note, button, column, label, row
from dazi_models.catalogue import CHOOSABLE_ROLES, Model


class Downloads(QWidget):
    def __init__(self, saved: Saved) -> None:
        super().__init__()
        self._saved = saved
        self._wanted: list[tuple[Model, int]] = []
        self._done = 0
        self.note, self.listing = Note(), label()
        self.start = button(tr("Download"), self._next, "primary")
        self.progress = Progress(self.cancel)
        self._job, self._polling = Job(self, self._failed), Job(self, self.note.fail)
        self._child = QProcess(self)
        self._child.finished.connect(self._child_ended)
        self._timer = QTimer(self, interval=400)
        self._timer.timeout.connect(self._poll)
        if application := QCoreApplication.instance():
            application.aboutToQuit.connect(self.cancel)
        saved.changed.connect(self._changed)
        self.start.setHidden(True)
        self.setLayout(column(self.listing, row(self.start, None), self.progress, self.note))

    def showEvent(self, event: QShowEvent) -> None:
        self._look()

    def _changed(self, key: str) -> None:
        if key.startswith("models.") and self.isVisible():
            self._look()

    def _look(self) -> None:
        """Find out what the chosen persona and models still need."""

        def find() -> list[tuple[Model, int]]:
            from dazi.engine.plan import plan_from
            from dazi.engine.preflight import missing_models
            from dazi_models.download import download_size

            return [(model, download_size(model)) for model in missing_models(plan_from(settings))]

        if not self._timer.isActive():
            settings = self._saved.now
            self.note.say("")
            self.listing.setText(tr("Looking at the models…"))
            self._job.start(find, self._found)

    def cancel(self) -> None:
        """What has come so far is kept for the next try."""
        import psutil

        if self._timer.isActive():
            self._stop_watching()
            with suppress(psutil.Error):
                child = psutil.Process(self._child.processId())
                for process in [*child.children(recursive=True), child]:
                    process.kill()
            self._child.waitForFinished(2000)

    def _found(self, wanted: list[tuple[Model, int]]) -> None:
        self._wanted, self._done = wanted, 0
        lines = [f"{model.name} · {size / 1e6:,.0f} MB" for model, size in wanted]
        self.listing.setText("\n".join(lines) or "✓ " + tr("All the models are ready."))
        total = sum(size for _, size in wanted) / 1e6
        self.start.setText(tr("Download {0:,.0f} MB").format(total))
        self.start.setHidden(not wanted)

    def _next(self) -> None:
        model, _ = self._wanted[self._done]
        name = model.source if model.is_local else model.name
        role = ["--role", model.role] if model.role in CHOOSABLE_ROLES else []
        self.note.say("")
        self.start.setHidden(True)
        self.progress.show_step(model.name)
        self._timer.start()
        arguments = ["-m", "dazi", "models", "add", *role, "--", name]
        self._child.start(sys.executable, arguments)

    def _poll(self) -> None:
        from dazi_models import store

        model, size = self._wanted[self._done]

        def show(fetched: int) -> None:
            if fetched >= size:
                self.progress.show_step(tr("Preparing {0}. This happens once.").format(model.name))
            else:
                text = f"{model.name} · {fetched / 1e6:,.0f} / {size / 1e6:,.0f} MB"
                self.progress.show_step(text, fetched / size)

        self._polling.start(lambda: store.bytes_fetched(model), show)

    def _child_ended(self, code: int) -> None:
        said = bytes(self._child.readAllStandardError().data()).decode(errors="replace")
        if not self._timer.isActive():
            return
        if code:
            self._stop_watching()
            self.note.fail(said.strip().rpartition("\n")[2].removeprefix("dazi: "))
        elif self._done + 1 < len(self._wanted):
            self._done += 1
            self._next()
        else:
            self._stop_watching()
            self._found([])

    def _stop_watching(self) -> None:
        self._timer.stop()
        self._polling.cancel()
        self.progress.setHidden(True)
        self.start.setHidden(False)

    def _failed(self, message: str) -> None:
        self.listing.clear()
        self.note.fail(message)
