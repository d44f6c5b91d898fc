"""From past streams to a persona, step by step."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFileDialog, QLineEdit, QWidget

from dazi.learn import recordings
from dazi.persona_library import new_folder
from dazi.ui.jobs import Job
from dazi.ui.language import tr
from dazi.ui.messages import told
from dazi.ui.progress import Progress
from dazi.ui.widgets import Note, button, column, label, panel, row, scrolling

if TYPE_CHECKING:
    from dazi.ui.window import Window


class LearnPage(QWidget):
    def __init__(self, window: "Window") -> None:
        super().__init__()
        self._window = window
        self._outcome: recordings.Outcome | None = None
        self._job = Job(self, self._failed)
        self.recording = _line(
            tr("Recording"), tr("Video, audio or subtitles, or a folder of them")
        )
        self.chat = _line(tr("Saved chat"), tr("Leave this empty if it lies beside the recording"))
        self.name = _line(tr("Your name on stream"), tr("Your name on stream"))
        self.start = button(tr("Start learning"), self._start, "primary")
        self.progress, self.note, self.remarks = Progress(self.cancel), Note(), Note()
        self.review = button(tr("Review the persona"), self._review, "primary")
        self._results = panel(
            row(self.review, button(tr("Open the report"), self._open_report), None), "", 0
        )
        self._results.setHidden(True)
        browse = tr("Browse…")
        folder = button(tr("Folder…"), self._choose_folder)
        steps = [
            (
                tr("1. Choose a past stream"),
                tr("Subtitles are much quicker than sound. Several streams give a fuller persona."),
                row(
                    (self.recording, 1),
                    button(browse, partial(self._choose, self.recording)),
                    folder,
                ),
            ),
            (
                tr("2. Choose its saved chat"),
                tr("From TwitchDownloader, yt-dlp, Bilibili and others. Dazi lines the two up."),
                row((self.chat, 1), button(browse, partial(self._choose, self.chat))),
            ),
            (
                tr("3. Name the persona"),
                tr("If you stop halfway, the same name goes on from there."),
                row((self.name, 1), self.start),
            ),
        ]
        content = column(
            label(tr("Learn from your recordings"), "title"),
            label(
                tr("Dazi finds the comments that you answered, and learns how you answer."),
                "resting",
            ),
            *(
                panel(column(label(title, "section"), label(hint, "small"), fields, gap=6))
                for title, hint, fields in steps
            ),
            *(self.progress, self.note, self.remarks, self._results, None),
            gap=12,
        )
        area = scrolling(panel(content, "page", 4))
        area.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        self.setLayout(column(area))

    @property
    def is_busy(self) -> bool:
        return self._job.is_running

    def _choose(self, field: QLineEdit) -> None:
        field.setText(QFileDialog.getOpenFileName(self, field.accessibleName())[0] or field.text())

    def _choose_folder(self) -> None:
        self.recording.setText(QFileDialog.getExistingDirectory(self) or self.recording.text())

    def _start(self) -> None:
        recording, chat, name = (
            f.text().strip().strip('"') for f in (self.recording, self.chat, self.name)
        )
        if not (recording and name):
            self.note.fail(tr("Choose a recording and give a name first."))
            return
        job = recordings.Job(
            *(Path(recording), Path(chat) if chat else None, new_folder(name), name),
            settings=self._window.saved.now,
        )

        def report(progress: recordings.Progress) -> None:
            self._job.report(partial(self._show_progress, progress))

        self._job.start(partial(recordings.learn, job, report), self._done)
        self._show_busy(True)
        self._show_progress(recordings.Progress("reading", 0, None))
        self.progress.cancel.setFocus()

    def _show_progress(self, progress: recordings.Progress) -> None:
        text = {
            "reading": tr("Reading the files"),
            "transcribing": tr("Transcribing"),
            "aligning": tr("Lining up speech and chat"),
            "matching": tr("Finding your answers"),
            "writing": tr("Writing the persona"),
        }[progress.stage]
        if progress.seconds_left is not None:
            text += " · " + tr("about {0} min left").format(1 + int(progress.seconds_left // 60))
        self.progress.show_step(text, progress.share or None)

    def _show_busy(self, is_busy: bool) -> None:
        self.start.setEnabled(not is_busy)
        for widget in (self.progress, self.note, self.remarks, self._results):
            widget.setHidden(True)

    def cancel(self) -> None:
        self._job.cancel()
        self._show_busy(False)

    def _failed(self, message: str) -> None:
        self._show_busy(False)
        self.note.fail(message)

    def _done(self, outcome: recordings.Outcome) -> None:
        self._outcome, counts = outcome, outcome.counts
        self._show_busy(False)
        found = tr("Found {0} answers to chat. The persona has {1} facts and {2} stored replies.")
        self.note.say(found.format(counts.pairs, counts.facts, counts.replies))
        remarks = [*(skipped.message for skipped in outcome.skipped), *outcome.notes]
        self.remarks.say("\n".join(map(told, remarks)), "warn")
        self._results.setHidden(False)

    def _review(self) -> None:
        if self._outcome:
            self._window.pages.open("persona").open_file(self._outcome.persona)

    def _open_report(self) -> None:
        if self._outcome:
            QDesktopServices.openUrl(QUrl.fromLocalFile(self._outcome.report))


def _line(name: str, hint: str) -> QLineEdit:
    line = QLineEdit(placeholderText=hint)
    line.setAccessibleName(name)
    return line
