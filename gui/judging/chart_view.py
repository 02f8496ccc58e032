"""Shows one chart at the size that there is room for."""

from functools import partial

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from engine.drawing.painter import paint
from engine.drawing.picture import Rect
from engine.judging.charts import MATRIX, charts_for
from engine.judging.judgement import Judgement
from engine.judging.matrix import Cell, confusion_matrix
from engine.judging.plot import Paper
from engine.wording import counted
from gui.kit import theme
from gui.kit.keys import ENTER, Keys
from gui.kit.widgets import plain_tip

STEPS = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, -1), Qt.Key.Key_Down: (0, 1)}


class ChartView(QWidget):
    cell_chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._found: Judgement | None = None
        self._name = MATRIX
        self._pointed: int | None = None
        self.setAccessibleName("Chart")
        self.setMinimumSize(240, 130)
        self.setMouseTracking(True)
        Keys(self, {key: partial(self._step, *way) for key, way in STEPS.items()})
        Keys(self, dict.fromkeys((Qt.Key.Key_Space, *ENTER), self._choose))

    def present(self, found: Judgement, name: str) -> None:
        self._found, self._name, self._pointed = found, name, None
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus if name == MATRIX else Qt.FocusPolicy.NoFocus)
        self.setAccessibleDescription(name)
        self.update()

    @property
    def _paper(self) -> Paper:
        return Paper(self.width(), self.height(), theme.palette(), is_headed=False)

    @property
    def cells(self) -> list[Cell]:
        return confusion_matrix(self._found, self._paper)[1] if self._found and self._name == MATRIX else []

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._found is None:
            return
        shapes = list(charts_for(self._found)[self._name](self._found, self._paper).shapes)
        if self._pointed is not None:
            for box, *_ in self.cells[self._pointed : self._pointed + 1]:
                shapes.append(Rect(box.x, box.y, box.width, box.height, "", theme.palette().ink, 1.5, 4))
        with QPainter(self) as painter:
            paint(painter, shapes)

    def _cell_at(self, point: QPointF) -> int | None:
        boxes = (QRectF(box.x, box.y, box.width, box.height) for box, *_ in self.cells)
        return next((at for at, box in enumerate(boxes) if box.contains(point)), None)

    def _point_at(self, at: int | None) -> None:
        if at != self._pointed:
            self._pointed, cell = at, None if at is None else self.cells[at]
            words = f"{cell.meaning}: {counted(cell.rows, 'row')}." if cell else ""
            self.setAccessibleDescription(words or self._name)
            self.setToolTip(plain_tip(words and f"{words} Click to see them."))
            self.setCursor(Qt.CursorShape.PointingHandCursor if cell else Qt.CursorShape.ArrowCursor)
            self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._point_at(self._cell_at(event.position()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if (
            event.button() == Qt.MouseButton.LeftButton
            and (at := self._cell_at(event.position())) is not None
        ):
            self.cell_chosen.emit(self.cells[at])

    @property
    def _current(self) -> Cell | None:
        cells = self.cells
        return cells[min(self._pointed or 0, len(cells) - 1)] if cells else None

    def _step(self, across: int, down: int) -> None:
        if cell := self._current:
            box = cell.box
            beside = QPointF(box.x + box.width * (across + 0.5), box.y + box.height * (down + 0.5))
            self._point_at(self._pointed if (at := self._cell_at(beside)) is None else at)

    def _choose(self) -> None:
        if cell := self._current:
            self.cell_chosen.emit(cell)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusIn and self.cells:
            self._point_at(0)
        elif event.type() in (QEvent.Type.Leave, QEvent.Type.FocusOut):
            self._point_at(None)
        return super().event(event)
