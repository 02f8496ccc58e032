"""A map of the whole tree, with the part that is in sight. Click or drag on it to go there."""

from PySide6.QtCore import QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPixmap, QTransform
from PySide6.QtWidgets import QWidget

from engine.drawing.painter import paint
from engine.drawing.picture import Group, Rect
from gui.canvas.scene import Scene
from gui.canvas.viewport import Viewport
from gui.kit import theme
from gui.kit.widgets import plain_tip

PAD = 8
REDRAW_MS = 60  # after the edit itself has been shown


class Overview(QWidget):
    def __init__(self, viewport: Viewport) -> None:
        super().__init__(viewport)
        self._viewport = viewport
        self._scene: Scene | None = None
        self._map = QPixmap()
        self._redraw = QTimer(self, singleShot=True, interval=REDRAW_MS)
        self._redraw.timeout.connect(self._draw_map)
        self.setFixedSize(176, 108)
        self.setAccessibleName("Overview map")
        self.setToolTip(plain_tip("The whole tree. Click or drag to move the view."))
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.hide()

    def show_scene(self, scene: Scene) -> None:
        self._scene = scene
        self._redraw.start()

    @property
    def _to_map(self) -> QTransform:
        """Stretched to fill the map: large trees are far wider than they are deep."""
        room, bounds = self.rect().adjusted(PAD, PAD, -PAD, -PAD), self._viewport.bounds
        return QTransform(room.width() / bounds.width(), 0, 0, room.height() / bounds.height(), PAD, PAD)

    def _draw_map(self) -> None:
        assert self._scene
        self._map = QPixmap(self.size() * self.devicePixelRatio())
        self._map.setDevicePixelRatio(self.devicePixelRatio())
        self._map.fill(QColor("transparent"))
        with QPainter(self._map) as painter:
            painter.setTransform(self._to_map)
            self._scene.sketch(painter)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = theme.palette()
        seen = self._to_map.mapRect(self._viewport.in_sight).adjusted(-1, -1, 1, 1)
        seen = seen.intersected(QRectF(self.rect().adjusted(3, 3, -3, -3)))
        frame = Rect(seen.x(), seen.y(), seen.width(), seen.height(), "", colours.accent, 1.5, 2)
        tint = Rect(seen.x(), seen.y(), seen.width(), seen.height(), colours.accent)
        ground = Rect(0.5, 0.5, self.width() - 1, self.height() - 1, colours.paper, colours.border, radius=6)
        with QPainter(self) as painter:
            paint(painter, [ground])
            painter.drawPixmap(0, 0, self._map)
            paint(painter, [Group((tint,), opacity=0.1), frame])

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons():
            viewport = self._viewport
            point = viewport.to_screen.map(self._to_map.inverted()[0].map(event.position()))
            viewport.pan(QRectF(viewport.rect()).center() - point)
