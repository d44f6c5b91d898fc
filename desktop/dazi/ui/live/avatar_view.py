"""The avatar. It is painted again only when its pose changes."""

import time

from PySide6.QtCore import QBuffer, QByteArray, QEvent, QPoint, Qt, QTimer
from PySide6.QtGui import QImageReader, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QWidget

from dazi.events import Event
from dazi.stage.avatar import Avatar, Face, Pose, open_avatar
from dazi.ui.language import tr
from dazi.ui.theme import zoomed


class AvatarView(QWidget):
    def __init__(self, side: int) -> None:
        super().__init__()
        self.pose = Pose()
        self._side = side
        self._avatar = open_avatar("")
        self._face = Face()
        self._pictures: dict[tuple[Pose, float], QPixmap] = {}
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.refresh)
        self.setFixedSize(side, side)
        self.setAccessibleName(tr("The companion's avatar"))
        self.refresh()

    def wear(self, avatar: Avatar) -> None:
        self._avatar, self._pictures = avatar, {}
        self.update()

    def feel(self, event: Event) -> None:
        self._face(event)

    def refresh(self) -> None:
        now = time.monotonic()
        if (pose := self._face.pose(now)) != self.pose:
            self.pose = pose
            self.update()
        self._timer.start(int(1000 * self._face.still_for(now)) + 5)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self.setFixedSize(side := zoomed(self, self._side), side)
            self._pictures = {}

    def paintEvent(self, event: QPaintEvent) -> None:
        key = self.pose, self.devicePixelRatioF()
        if key not in self._pictures:
            self._pictures[key] = self._drawn(*key)
        size = self._pictures[key].deviceIndependentSize().toSize()
        corner = QPoint(self.width() - size.width(), self.height() - size.height()) / 2
        with QPainter(self) as painter:
            painter.drawPixmap(corner, self._pictures[key])

    def _drawn(self, pose: Pose, ratio: float) -> QPixmap:
        source = QBuffer()
        source.setData(QByteArray(self._avatar.picture(pose)[0]))
        reader = QImageReader(source)
        fitting = reader.size().scaled(self.size() * ratio, Qt.AspectRatioMode.KeepAspectRatio)
        reader.setScaledSize(fitting)
        picture = QPixmap.fromImage(reader.read())
        picture.setDevicePixelRatio(ratio)
        return picture
