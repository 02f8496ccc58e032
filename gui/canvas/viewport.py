"""A window onto something larger, which the user pans and zooms."""

from PySide6.QtCore import QEasingCurve, QEvent, QMarginsF, QPointF, QRectF, Qt, QVariantAnimation, Signal
from PySide6.QtGui import (
    QInputDevice,
    QMouseEvent,
    QNativeGestureEvent,
    QResizeEvent,
    QTransform,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QWidget

from gui.canvas.scene import READING_ZOOM, SKETCH_ZOOM

CLOSEST_ZOOM = 4.0
ZOOM_STEP = 1.25
KEPT_IN_SIGHT = 60  # pixels of the content that no panning can lose
GLIDE_MS = 180


class Viewport(QWidget):
    moved = Signal()
    clicked = Signal(object)  # where; a press that turns into a drag is no click

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.bounds = QRectF(0, 0, 1, 1)  # of the content
        self.grows_down = True
        self.margins = QMarginsF(24, 24, 24, 24)
        self.zoom = 1.0
        self._scales = (1.0, 1.0)
        self.is_steered = False  # the user has moved the view since it was last fitted
        self._corner = QPointF()  # the point of the content at the top left
        self._press: QPointF | None = None
        self._is_dragging = False
        self._glide = QVariantAnimation(self, duration=GLIDE_MS)
        self._glide.setEasingCurve(QEasingCurve.Type.OutCubic)
        self._glide.valueChanged.connect(self._glide_on)

    @property
    def room(self) -> QRectF:
        room = QRectF(self.rect()).marginsRemoved(self.margins)
        return room if room.width() > 40 and room.height() > 40 else QRectF(0, 0, 40, 40)

    def _fitting_zooms(self) -> tuple[float, float]:
        return self.room.width() / self.bounds.width(), self.room.height() / self.bounds.height()

    def _set_zoom(self, zoom: float) -> None:
        """From afar, each side shrinks only as far as it must, or a wide tree would flatten to a line."""
        across, down = (max(zoom, min(READING_ZOOM, fitting)) for fitting in self._fitting_zooms())
        self.zoom, self._scales = zoom, (across, down)

    @property
    def to_screen(self) -> QTransform:
        return QTransform.fromScale(*self._scales).translate(-self._corner.x(), -self._corner.y())

    @property
    def to_content(self) -> QTransform:
        return self.to_screen.inverted()[0]

    @property
    def in_sight(self) -> QRectF:
        return self.to_content.mapRect(QRectF(self.rect()))

    def pin(self, point: QPointF, at: QPointF) -> None:
        """Show this point of the content at this place on screen."""
        self._glide.stop()
        self._set_corner(self._corner_for(point, at))

    def pan(self, by: QPointF) -> None:
        self.is_steered = True
        content = self.to_screen.mapRect(self.bounds).translated(by)
        x = min(max(content.x(), KEPT_IN_SIGHT - content.width()), self.width() - KEPT_IN_SIGHT)
        y = min(max(content.y(), KEPT_IN_SIGHT - content.height()), self.height() - KEPT_IN_SIGHT)
        self.pin(self.bounds.topLeft(), QPointF(x, y))

    def zoom_to(self, zoom: float, around: QPointF) -> None:
        point = self.to_content.map(around)
        self._set_zoom(min(max(zoom, min(SKETCH_ZOOM, *self._fitting_zooms())), CLOSEST_ZOOM))
        self.pin(point, around)
        self.pan(QPointF())

    def fit(self) -> None:
        """The whole content, with the spare room on the side towards which it grows."""
        self._set_zoom(min(1.0, *self._fitting_zooms()))
        self.is_steered = False
        middle, room = self.bounds.center(), self.room
        if self.grows_down:
            self.pin(QPointF(middle.x(), 0), QPointF(room.center().x(), room.top()))
        else:
            self.pin(QPointF(0, middle.y()), QPointF(room.left(), room.center().y()))

    def reveal(self, needed: QRectF, wanted: QRectF) -> None:
        """Glide as little as shows what is wanted, or failing that what is needed."""
        room, shift = self.room, QPointF()
        for area in (wanted, needed):
            box = self.to_screen.mapRect(area).translated(shift)
            shift += QPointF(
                _nudge(box.left(), box.right(), room.left(), room.right()),
                _nudge(box.top(), box.bottom(), room.top(), room.bottom()),
            )
        self._glide.stop()
        if shift.manhattanLength() >= 1:
            self._glide.setKeyValues([(0.0, self._corner), (1.0, self._corner_for(self._corner, shift))])
            self._glide.start()

    @property
    def is_gliding(self) -> bool:
        return self._glide.state() == QVariantAnimation.State.Running

    def _glide_on(self, corner: QPointF) -> None:
        if self.is_gliding:  # setting a glide up sends values too
            self._set_corner(corner)

    def _corner_for(self, point: QPointF, at: QPointF) -> QPointF:
        across, down = self._scales
        return point - QPointF(at.x() / across, at.y() / down)

    def _set_corner(self, corner: QPointF) -> None:
        self._corner = corner
        self.update()
        self.moved.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.moved.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.RightButton:
            self._press = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._press is None:
            return
        by = event.position() - self._press
        if self._is_dragging or by.manhattanLength() >= QApplication.startDragDistance():
            self._is_dragging, self._press = True, event.position()
            self.setCursor(Qt.CursorShape.ClosedHandCursor)
            self.pan(by)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        is_click = self._press is not None and not self._is_dragging
        self._press, self._is_dragging = None, False
        self.unsetCursor()
        if is_click and event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit(event.position())

    def wheelEvent(self, event: QWheelEvent) -> None:
        """As on a map: a wheel zooms, and two fingers pan."""
        turn, keys = event.angleDelta(), event.modifiers()
        is_touch = event.deviceType() == QInputDevice.DeviceType.TouchPad
        if keys & Qt.KeyboardModifier.ShiftModifier:
            self.pan(QPointF(turn.x() + turn.y(), 0))
        elif keys & Qt.KeyboardModifier.ControlModifier or not (is_touch or turn.x()):
            self.zoom_to(self.zoom * ZOOM_STEP ** (turn.y() / 120), event.position())
        else:
            self.pan(QPointF(turn if event.pixelDelta().isNull() else event.pixelDelta()))

    def event(self, event: QEvent) -> bool:
        if (
            isinstance(event, QNativeGestureEvent)
            and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture
        ):
            self.zoom_to(self.zoom * (1 + event.value()), event.position())
            return True
        return super().event(event)


def _nudge(low: float, high: float, least: float, most: float) -> float:
    """The smallest move that brings a span within limits, or that fills them with a longer one."""
    to_start, to_end = least - low, most - high
    return min(max(0.0, min(to_start, to_end)), max(to_start, to_end))
