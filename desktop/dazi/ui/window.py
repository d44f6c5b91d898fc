"""The main window: its pages, and the start and end of a stream."""

from collections.abc import Callable, Sequence
from functools import partial
from operator import methodcaller
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QByteArray, QSettings, QSize, Qt, Signal
from PySide6.QtGui import QCloseEvent, QIcon, QResizeEvent
from PySide6.QtWidgets import QMenu, QStackedLayout, QSystemTrayIcon, QWidget

from dazi import events
from dazi.recap import Recap
from dazi.settings import StreamChoices, data_folder
from dazi.stage.avatar import Avatar, open_avatar
from dazi.ui import plans
from dazi.ui.bridge import Bridge
from dazi.ui.downloads import DownloadDialog, Downloads
from dazi.ui.jobs import Job
from dazi.ui.language import is_chinese, tr
from dazi.ui.live.compact import Compact
from dazi.ui.live.lineup import Lineup
from dazi.ui.live.page import LivePage
from dazi.ui.live.states import States
from dazi.ui.pages import Pages
from dazi.ui.problems import Problems
from dazi.ui.saved import Saved
from dazi.ui.switches import Switches
from dazi.ui.theme import style_sheet
from dazi.ui.toolbar import Toolbar
from dazi.ui.widgets import column, confirm, finish_typing, panel, row
from dazi_assets import ICON

if TYPE_CHECKING:
    from dazi.engine.plan import Plan
    from dazi.ui.first_run import FirstRun

_LIVE_CHOICES = ("mode", "talkativeness", "approve_first", "push_to_talk")
_LARGE_FROM, _LARGE_ZOOM = QSize(1680, 900), 1.35


class Window(QWidget):
    outdated = Signal()
    """The language has changed, so a new window should take this one's place."""
    _lacks_models = Signal(object, object)
    """A plan, and the way to start it again."""

    def __init__(self, bridge: Bridge, saved: Saved) -> None:
        super().__init__()
        self.setWindowTitle("Dazi")
        self.setWindowIcon(QIcon(str(ICON)))
        self.resize(self.screen().availableSize().boundedTo(QSize(1280, 720)))
        self._zoom = 1.0
        self._place = QSettings(str(data_folder() / "window.ini"), QSettings.Format.IniFormat)
        if isinstance(geometry := self._place.value("geometry"), QByteArray):
            self.restoreGeometry(geometry)
        self.bridge, self.saved = bridge, saved
        self.recap = Recap()
        self.first_run: FirstRun | None = None
        self.switches = Switches(bridge, self)
        self.addActions([*self.switches.actions.values(), self.switches.talk])
        self.toolbar = Toolbar(self.switches, self._start_or_stop, self._shrink)
        self.toolbar.chosen.connect(self._choose)
        self.problems, self.states = Problems(), States()
        self.live = LivePage(bridge, Lineup(self._open_settings, self.play_demo))
        self.compact = Compact(self.live, self.switches)
        self.compact.closed.connect(self.come_forward)
        self.destroyed.connect(self.compact.deleteLater)
        self.pages = Pages(self)
        self._choices = saved.now.stream
        self._is_demo = self._is_given = self._is_ready = self._is_outdated = False
        self._may_quit = False
        self._avatar_job = Job(self, self.problems.show_problem)
        self._tray = self._make_tray()

        # Problems come below, so that they push no row from under the pointer.
        body = column(self.toolbar, (self.pages, 1), self.problems, self.states, gap=10)
        body.setContentsMargins(14, 12, 14, 6)
        self._screens = QStackedLayout(self)
        self._screens.addWidget(panel(row(self.pages.rail, (body, 1), gap=0), "", 0))
        bridge.events.connect(self._show_events)
        bridge.ended.connect(self._ended)
        bridge.on_air.connect(self._follow_obs)
        saved.failed.connect(self.problems.show_problem)
        saved.changed.connect(self._saved)
        self.switches.actions["mute"].toggled.connect(self._show_state)
        self._lacks_models.connect(self._offer_models, Qt.ConnectionType.QueuedConnection)
        saved.reload()
        self._use_choices(saved.now.stream)
        self._show_running()
        self._dress()

    def take_over(self, old: "Window") -> None:
        for downloads in old.findChildren(Downloads):
            downloads.cancel()
        self.restoreGeometry(old.saveGeometry())
        self.recap = old.recap
        for part, state in old.states.states.items():
            self.states.show_status(events.Status(part, state))
        for name, action in old.switches.actions.items():
            self.switches.actions[name].setChecked(action.isChecked())
        page = self.pages.open(old.pages.current)
        if old.pages.current == "settings":
            page.open_section("window")
        if old.first_run and old.first_run.isVisible():
            self.guide()

    def restyle(self) -> None:
        self.setStyleSheet("" if self._zoom == 1 else style_sheet(self._zoom))

    def come_forward(self) -> None:
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.raise_()
        self.activateWindow()

    def guide(self) -> None:
        from dazi.ui.first_run import FirstRun

        if self.bridge.is_running:  # The guide would cover the panic stop.
            self.problems.show_problem(tr("Stop the stream first."))
            return
        self.first_run = self.first_run or FirstRun(self)
        self.first_run.open_step(0)
        self._screens.setCurrentIndex(self._screens.addWidget(self.first_run))

    def leave_guide(self) -> None:
        self._screens.setCurrentIndex(0)

    def go_live(self) -> None:
        finish_typing()
        self.problems.empty()
        if self.saved.reload():
            make_plan = partial(plans.saved_plan, self.saved.now)
            self._play(self._with_models(make_plan, self.go_live), self.saved.now.stream)

    def play_demo(self) -> None:
        self.problems.empty()
        make_plan = partial(plans.demo_plan, self.saved.now, "zh" if is_chinese() else "en")
        choices = StreamChoices(mode="solo" if is_chinese() else "cohost")
        if self._play(self._with_models(make_plan, self.play_demo), choices):
            self._is_demo = True

    def play_given(self, plan: "Plan") -> None:
        """What the command line asked for is not saved."""
        self._is_given = True
        self._play(lambda: plan, plan.settings.stream.model_copy(update={"mode": plan.mode}))

    def resizeEvent(self, event: QResizeEvent) -> None:
        """A window that fills a monitor is read from further away."""
        zoom = _LARGE_ZOOM if self.size().boundedTo(_LARGE_FROM) == _LARGE_FROM else 1
        if zoom != self._zoom:
            self._zoom = zoom
            self.restyle()

    def closeEvent(self, event: QCloseEvent) -> None:
        finish_typing()
        if self.isMinimized():  # A question needs a window that can be seen.
            self.come_forward()
        if self.bridge.is_running and not (self._is_demo or self._is_given or self._may_quit):
            confirm(self, tr("Dazi is on air. Quit all the same?"), tr("Quit"), self._quit)
            event.ignore()
        elif self.pages.may_close(self.close):
            self._place.setValue("geometry", self.saveGeometry())
            self._place.sync()
            self.switches.bind(self.saved.now.hotkeys, is_live=False)
            self.compact.hide()
            self._tray.hide()
        else:
            event.ignore()

    def _quit(self) -> None:
        self._may_quit = True
        self._may_quit = self.close()

    def _open_settings(self) -> None:
        self.pages.open("settings").open_section("stream")

    def _with_models(self, make_plan: plans.Maker, again: Callable[[], None]) -> plans.Maker:
        return partial(plans.with_models, make_plan, lambda p: self._lacks_models.emit(p, again))

    def _offer_models(self, plan: "Plan", again: Callable[[], None]) -> None:
        dialog = DownloadDialog(self, self.saved, plan)
        dialog.accepted.connect(again)
        dialog.open()

    def _play(self, make_plan: plans.Maker, choices: StreamChoices) -> bool:
        if self.bridge.is_running:
            self.problems.show_problem(tr("Stop the stream first."))
            return False
        self.leave_guide()
        self.pages.open("live")
        self.live.empty()
        self.compact.companion.empty()
        self.recap, self._is_demo = Recap(), False
        self._use_choices(choices)
        self.bridge.start(make_plan)
        self._show_running()
        self.live.answer_next.setFocus()
        return True

    def _start_or_stop(self) -> None:
        if self.bridge.is_running:
            self.bridge.stop()
        else:
            self.go_live()

    def _follow_obs(self, is_on_air: bool) -> None:
        if is_on_air != self.bridge.is_running:
            self._start_or_stop()

    def _use_choices(self, choices: StreamChoices) -> None:
        for key in _LIVE_CHOICES:
            self._switch(key, getattr(choices, key))

    def _choose(self, key: str, value: Any) -> None:
        """On air, a choice holds even if it could not be saved."""
        is_running = self.bridge.is_running
        if (self._is_demo and is_running) or self.saved.set(f"stream.{key}", value) or is_running:
            self._switch(key, value)

    def _switch(self, key: str, value: Any) -> None:
        self._choices = self._choices.model_copy(update={key: value})
        self.toolbar.show_choices(self._choices)
        self.bridge.switch(key, methodcaller(f"set_{key}", value))

    def _saved(self, key: str) -> None:
        table, _, name = key.partition(".")
        self.live.lineup.show_choices(self.saved.now.stream)
        if table == "stream" and name in _LIVE_CHOICES:
            self._switch(name, self.saved.get(key))
        elif table == "hotkeys":
            self.switches.bind(self.saved.now.hotkeys, self.bridge.is_running)
        elif table == "stage" or key == "keys.obs":
            self.states.forget(stage=True)
            self.bridge.set_stage(self.saved.now.stage)
            self._dress()
        elif key == "window.language":
            self._is_outdated = True
            self._renew()

    def _renew(self) -> None:
        is_due = self._is_outdated and not self.bridge.is_running
        if is_due and self.pages.may_close(self._renew):
            self.outdated.emit()

    def _dress(self) -> None:
        def wear(avatar: Avatar) -> None:
            self.live.companion.avatar.wear(avatar)
            self.compact.companion.avatar.wear(avatar)

        self._avatar_job.start(partial(open_avatar, self.saved.now.stage.avatar), wear)

    def _show_events(self, batch: Sequence[events.Event]) -> None:
        self.live.show_events(batch)
        self.compact.show_events([e for e in batch if not isinstance(e, events.Commented)])
        for event in batch:
            self.recap(event)
            if isinstance(event, events.Status):
                self.states.show_status(event)
                self.switches.follow(event)
                if event.part == "stream":
                    self._is_ready = event.state == "live"
                    self._show_state()
            elif isinstance(event, events.Problem):
                self.problems.show_problem(event.message)

    def _ended(self, failure: str) -> None:
        self._show_running()
        self.states.forget(stage=False)
        self._use_choices(self.saved.now.stream)
        if failure:
            self.problems.show_problem(failure)
        elif self.recap.has_news and self.pages.current == "live":
            self.pages.open("recap")
        if self._is_demo and not self.saved.now.window.is_set_up and self.first_run:
            self.guide()
            self.first_run.note.fail(failure)
        self._renew()

    def _show_running(self) -> None:
        is_running = self.bridge.is_running
        self.toolbar.show_running(is_running)
        self._is_ready = False
        self._show_state()
        self.live.lineup.show_choices(self.saved.now.stream)
        self.switches.bind(self.saved.now.hotkeys, is_running)
        if is_running and not self.switches.are_global:
            self.states.show_status(events.Status("hotkeys", "waiting for the focus"))

    def _show_state(self) -> None:
        obstacle = ""
        if not self.bridge.is_running:
            obstacle = tr("Not live")
        elif not self._is_ready:
            obstacle = tr("Getting ready…")
        elif self.switches.actions["mute"].isChecked():
            obstacle = tr("Muted")
        self.live.show_state(self.bridge.is_running, obstacle)
        for companion in (self.live.companion, self.compact.companion):
            companion.rest(obstacle or tr("Not speaking"))

    def _shrink(self) -> None:
        self.compact.show()
        self.showMinimized()

    def _tray_clicked(self, how: QSystemTrayIcon.ActivationReason) -> None:
        if how == QSystemTrayIcon.ActivationReason.Trigger:
            self.come_forward()

    def _make_tray(self) -> QSystemTrayIcon:
        tray, menu = QSystemTrayIcon(self.windowIcon(), self), QMenu(self)
        menu.addAction(tr("Show Dazi"), self.come_forward)
        menu.addAction(tr("Compact view"), self._shrink)
        menu.addSeparator()
        menu.addActions([*self.switches.actions.values()])
        menu.addSeparator()
        menu.addAction(tr("Quit"), self.close)
        tray.setContextMenu(menu)
        tray.setToolTip("Dazi")
        tray.activated.connect(self._tray_clicked)
        tray.setVisible(QSystemTrayIcon.isSystemTrayAvailable())
        return tray
