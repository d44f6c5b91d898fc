"""Mute, skip and panic, as actions that the buttons, the tray and the hotkeys share."""

from PySide6.QtCore import QCoreApplication, QEvent, QObject, Qt, Signal
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QToolButton

from dazi.events import Status
from dazi.settings import Hotkeys as HotkeyChoices
from dazi.ui.bridge import Bridge
from dazi.ui.hotkeys import Hotkeys
from dazi.ui.icons import icon
from dazi.ui.language import tr
from dazi.ui.widgets import tip


class Switches(QObject):
    _keyed = Signal(str, bool)

    def __init__(self, bridge: Bridge, parent: QObject) -> None:
        super().__init__(parent)
        self.are_global = False
        self._bridge = bridge
        self._hotkeys = Hotkeys(self._keyed.emit)
        self._keyed.connect(self._key_changed, Qt.ConnectionType.QueuedConnection)
        self.actions = {
            "mute": QAction(icon("mute"), tr("Mute"), self, checkable=True),
            "microphone": QAction(icon("microphone"), tr("Mic off"), self, checkable=True),
            "skip": QAction(icon("skip"), tr("Skip"), self),
            "panic": QAction(tr("Panic stop"), self),
        }
        self.talk = QAction(self)
        """The talk key, where it works only in the window."""
        self.talk.triggered.connect(self._begin_talking)
        self._hints = {
            "mute": tr("The companion says nothing until you unmute it."),
            "microphone": tr("Dazi stops listening to you."),
            "skip": tr("Drop the reply that is being said."),
            "panic": tr("Silence at once, clear the captions and stay muted."),
        }
        self.actions["mute"].toggled.connect(
            lambda on: bridge.switch("mute", lambda controls: controls.mute_voice(on))
        )
        self.actions["microphone"].toggled.connect(
            lambda on: bridge.switch("microphone", lambda controls: controls.mute_microphone(on))
        )
        self.actions["skip"].triggered.connect(lambda: bridge.command(lambda c: c.skip()))
        self.actions["panic"].triggered.connect(self._panic)

    def button(self, name: str) -> QToolButton:
        made = QToolButton()
        made.setDefaultAction(self.actions[name])
        made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        made.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        made.setAccessibleName(self.actions[name].text())
        made.setProperty("role", "danger" if name == "panic" else "switch")
        return made

    def bind(self, choices: HotkeyChoices, is_live: bool) -> None:
        """Other programs' keys are looked at only during a stream, and never without need."""
        shortcuts = choices.model_dump()
        if not is_live:
            self._hotkeys.close()
        heard = self._hotkeys.listen(shortcuts) if is_live else set()
        self.are_global = heard >= {name for name, keys in shortcuts.items() if keys}
        for name, action in (self.actions | {"talk": self.talk}).items():
            keys = shortcuts.get(name, "")
            action.setShortcut(QKeySequence("" if name in heard else keys))
            action.setShortcutContext(Qt.ShortcutContext.ApplicationShortcut)
            action.setAutoRepeat(False)
            action.setToolTip(tip(f"{self._hints.get(name, '')}\n{keys}".strip()))

    def follow(self, status: Status) -> None:
        """A moderator may mute the companion too."""
        if status.part == "moderator" and status.state in ("mute", "unmute"):
            self.actions["mute"].setChecked(status.state == "mute")

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """A shortcut reports no release, so the keys are watched while the talk key is down."""
        is_key = isinstance(event, QKeyEvent) and not event.isAutoRepeat()
        is_over = is_key and event.type() == QEvent.Type.KeyRelease
        if is_over or event.type() == QEvent.Type.ApplicationDeactivate:
            _application().removeEventFilter(self)
            self._key_changed("talk", False)
        return False

    def _begin_talking(self) -> None:
        _application().installEventFilter(self)
        self._key_changed("talk", True)

    def _panic(self) -> None:
        self._bridge.command(lambda controls: controls.panic())
        self.actions["mute"].setChecked(True)

    def _key_changed(self, name: str, is_down: bool) -> None:
        if name == "talk":
            self._bridge.command(lambda controls: controls.hold_talk_key(is_down))
        elif is_down:
            self.actions[name].trigger()


def _application() -> QCoreApplication:
    application = QCoreApplication.instance()
    assert application
    return application
