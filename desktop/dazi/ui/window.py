"""The main window: its pages, and the start and end of a stream."""

from collections.abc import Callable, Sequence
from functools import partial
from operator import methodcaller
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QSize, Signal
from PySide6.QtGui import QCloseEvent, QIcon
from PySide6.QtWidgets import QMenu, QStackedLayout, QSystemTrayIcon, QWidget

from dazi import events
from dazi.errors import DaziError
from dazi.recap import Recap
from dazi.settings import Settings, StreamChoices
from dazi.stage.avatar import Avatar, open_avatar
from dazi.ui.bridge import Bridge
from dazi.ui.jobs import Job
from dazi.ui.language import is_chinese, tr
from dazi.ui.live.compact import Compact
from dazi.ui.live.page import LivePage
from dazi.ui.live.states import States
from dazi.ui.pages import Pages
from dazi.ui.problems import Problems
from dazi.ui.saved import Saved
from dazi.ui.switches import Switches
from dazi.ui.toolbar import Toolbar
from dazi.ui.widgets import column, panel, row
from dazi_assets import ICON

if TYPE_CHECKING:
    from dazi.engine.plan import Plan
    from dazi.ui.first_run import FirstRun

_LIVE_CHOICES = ("mode", "talkativeness", "approve_first", "push_to_talk")
_LARGE_SCREEN_FROM = 1700


class Window(QWidget):
    restyled = Signal()
    """The language or the theme has changed, so a new window should take this one's place."""

    def __init__(self, bridge: Bridge, saved: Saved) -> None:
        super().__init__()
        self.setWindowTitle("Dazi")
        self.setWindowIcon(QIcon(str(ICON)))
        self.resize(self.screen().availableSize().boundedTo(QSize(1280, 720)))
        self.bridge, self.saved = bridge, saved
        self.recap = Recap()
        self.first_run: FirstRun | None = None
        self.switches = Switches(bridge, self)
        self.addActions([*self.switches.actions.values()])
        self.toolbar = Toolbar(self.switches, self._start_or_stop, self._shrink)
        self.toolbar.chosen.connect(self._choose)
        self.problems, self.states = Problems(), States()
        is_large = self.screen().size().width() >= _LARGE_SCREEN_FROM
        self.live = LivePage(bridge, 26 if is_large else 21)
        self.compact = Compact(self.live, self.switches)
        self.compact.closed.connect(self._grow)
        self.pages = Pages(self)
        self._is_demo = self._must_restyle = False
        self._avatar_job = Job(self, self.problems.show_problem)
        self._tray = self._make_tray()

        body = column(self.toolbar, self.problems, (self.pages, 1), self.states, gap=10)
        body.setContentsMargins(14, 12, 14, 6)
        self._screens = QStackedLayout(self)
        self._screens.addWidget(panel(row(self.pages.rail, (body, 1), gap=0), "", 0))
        bridge.events.connect(self._show_events)
        bridge.ended.connect(self._ended)
        bridge.on_air.connect(self._follow_obs)
        saved.failed.connect(self.problems.show_problem)
        saved.changed.connect(self._saved)
        saved.reload()
        self._use_choices(saved.now.stream)
        self._show_running()
        self._dress()

    def guide(self) -> None:
        from dazi.ui.first_run import FirstRun

        self.first_run = self.first_run or FirstRun(self)
        self._screens.setCurrentIndex(self._screens.addWidget(self.first_run))

    def leave_guide(self) -> None:
        self._screens.setCurrentIndex(0)

    def go_live(self) -> None:
        self.problems.empty()
        if self.saved.reload():
            self._play(partial(_saved_plan, self.saved.now), self.saved.now.stream)

    def play_demo(self) -> None:
        choices = StreamChoices(mode="solo" if is_chinese() else "cohost")
        self.problems.empty()
        self._play(partial(_demo_plan, self.saved.now), choices)
        self._is_demo = True

    def play_given(self, plan: "Plan") -> None:
        """What the command line asked for is not saved."""
        self._play(lambda: plan, plan.settings.stream.model_copy(update={"mode": plan.mode}))

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.pages.may_close(self.close):
            event.ignore()
            return
        self.switches.bind(self.saved.now.hotkeys, is_live=False)
        self.compact.deleteLater()
        self._tray.hide()
        super().closeEvent(event)

    def _play(self, make_plan: Callable[[], "Plan"], choices: StreamChoices) -> None:
        if self.bridge.is_running:
            return
        self.leave_guide()
        self.pages.open("live")
        self.live.empty()
        self.live.answer_next.setFocus()
        self.recap, self._is_demo = Recap(), False
        self._use_choices(choices)
        self.bridge.start(make_plan)
        self._show_running()

    def _start_or_stop(self) -> None:
        if self.bridge.is_running:
            self.bridge.stop()
        else:
            self.go_live()

    def _follow_obs(self, is_on_air: bool) -> None:
        if is_on_air != self.bridge.is_running:
            self._start_or_stop()

    def _use_choices(self, choices: StreamChoices) -> None:
        self.toolbar.show_choices(choices)
        for key in _LIVE_CHOICES:
            self._switch(key, getattr(choices, key))

    def _choose(self, key: str, value: Any) -> None:
        self._switch(key, value)
        if not (self._is_demo and self.bridge.is_running):
            self.saved.set(f"stream.{key}", value)

    def _switch(self, key: str, value: Any) -> None:
        self.bridge.switch(key, methodcaller(f"set_{key}", value))

    def _saved(self, key: str) -> None:
        table, _, name = key.partition(".")
        if table == "stream" and name in _LIVE_CHOICES:
            self._switch(name, self.saved.get(key))
            if not self.bridge.is_running:
                self.toolbar.show_choices(self.saved.now.stream)
        elif table == "hotkeys":
            self.switches.bind(self.saved.now.hotkeys, self.bridge.is_running)
        elif table == "stage" or key == "keys.obs":
            self.states.forget(stage=True)
            self.bridge.set_stage(self.saved.now.stage)
            self._dress()
        elif key in ("window.language", "window.theme"):
            self._must_restyle = True
            self._restyle()

    def _restyle(self) -> None:
        is_due = self._must_restyle and not self.bridge.is_running
        if is_due and self.pages.may_close(self._restyle):
            self.restyled.emit()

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
            elif isinstance(event, events.Problem):
                self.problems.show_problem(event.message)

    def _ended(self, failure: str) -> None:
        self._show_running()
        self.states.forget(stage=False)
        self.live.cards.empty()
        self.toolbar.show_choices(self.saved.now.stream)
        if failure:
            self.problems.show_problem(failure)
        elif self.recap.has_news and self.pages.current == "live":
            self.pages.open("recap")
        if self._is_demo and not self.saved.now.window.is_set_up and self.first_run:
            self.guide()
            self.first_run.after_demo(failure)
        self._restyle()

    def _show_running(self) -> None:
        is_running = self.bridge.is_running
        self.toolbar.show_running(is_running)
        self.live.typed.setEnabled(is_running)
        self.switches.bind(self.saved.now.hotkeys, is_running)
        if is_running and not self.switches.are_global:
            self.states.show_status(events.Status("hotkeys", "waiting for the focus"))

    def _shrink(self) -> None:
        self.compact.show()
        self.showMinimized()

    def _grow(self) -> None:
        self.showNormal()
        self.activateWindow()

    def _tray_clicked(self, how: QSystemTrayIcon.ActivationReason) -> None:
        if how == QSystemTrayIcon.ActivationReason.Trigger:
            self._grow()

    def _make_tray(self) -> QSystemTrayIcon:
        tray, menu = QSystemTrayIcon(self.windowIcon(), self), QMenu(self)
        menu.addAction(tr("Show Dazi"), self._grow)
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


# These two are called on the engine's thread, which then pays for the import.
def _saved_plan(settings: Settings) -> "Plan":
    from dazi.engine.plan import plan_from

    return plan_from(settings)


def _demo_plan(settings: Settings) -> "Plan":
    """With no speaker that works, the demo plays as captions."""
    from dazi.audio_devices import find_device
    from dazi.engine.plan import demo_plan

    try:
        speaker = find_device(settings.stream.speaker, "output").name
    except DaziError:
        speaker = "none"
    return demo_plan(speaker, "zh" if is_chinese() else "en")
