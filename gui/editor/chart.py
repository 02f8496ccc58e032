"""The chart on which cuts are dragged, added and removed."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QWidget

from engine.drawing.painter import paint
from engine.splits.profile import RangeProfile
from engine.splits.reshaping import with_cuts
from engine.splits.split import RangeSplit
from gui.editor.draft import Draft
from gui.editor.plot import Plot
from gui.kit import theme
from gui.kit.keys import Keys
from gui.kit.widgets import plain_tip

GRIP = 7  # pixels on each side of a cut
SNAP = 1.5
HELP = (
    "Drag a cut, or move it with ← and →. Double-click or press + to add one; right-click it or press Delete "
    "to remove it. ↑ and ↓ go from cut to cut."
)


class CutChart(QWidget):
    current_changed = Signal()

    def __init__(self, draft: Draft) -> None:
        super().__init__()
        self._draft, self._current = draft, 0
        self._before_click: tuple[float, ...] = ()
        self._backdrop: tuple[object, QPixmap] = (None, QPixmap())
        self.setAccessibleName("Chart of cuts")
        self.setAccessibleDescription(HELP)
        self.setToolTip(plain_tip(HELP))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.setCursor(Qt.CursorShape.SplitHCursor)
        key = Qt.Key
        Keys(self, dict.fromkeys((key.Key_Plus, key.Key_Equal, key.Key_Insert), self.add_cut))
        Keys(self, dict.fromkeys((key.Key_Minus, key.Key_Delete, key.Key_Backspace), self.remove_cut))
        Keys(self, {key.Key_Up: lambda: self._pick(self.current - 1)})
        Keys(self, {key.Key_Down: lambda: self._pick(self.current + 1)})
        draft.changed.connect(self.update)

    @property
    def cuts(self) -> tuple[float, ...]:
        return self._draft.split.cuts if isinstance(self._draft.split, RangeSplit) else ()

    @property
    def current(self) -> int:
        """The cut that the keys and buttons act on."""
        return max(0, min(self._current, len(self.cuts) - 1))

    @property
    def others(self) -> tuple[float, ...]:
        return self.cuts[: self.current] + self.cuts[self.current + 1 :]

    @property
    def plot(self) -> Plot | None:
        profile = self._draft.profile
        return (
            Plot(profile, self.width(), self.height(), theme.palette())
            if isinstance(profile, RangeProfile)
            else None
        )

    def set_cuts(self, cuts: Sequence[float]) -> bool:
        split = self._draft.split
        return isinstance(split, RangeSplit) and self._draft.change(lambda: with_cuts(split, cuts))

    def place(self, cut: float, others: Sequence[float]) -> None:
        """Make this the current cut, beside these others."""
        if cut not in others:
            self._pick(sum(other < cut for other in others))
            if (cuts := tuple(sorted([*others, cut]))) != self.cuts:
                self.set_cuts(cuts)

    def add_cut(self) -> None:
        """Where it helps most."""
        profile, split = self._draft.profile, self._draft.split
        if not (isinstance(profile, RangeProfile) and isinstance(split, RangeSplit)):
            return
        lasts = profile.steps.lasts[:-1]
        is_free = ~np.isin(lasts, profile.place(split.cuts))
        if not is_free.any():
            self._draft.said.emit("There is already a cut between every two values.")
            return
        # Blanks that are in the last range, or on their own, stay there.
        blanks = split.blanks if (split.blanks or 0) < max(1, len(split.cuts)) else (split.blanks or 0) + 1
        costs = profile.curve(split.cuts, blanks)
        self.place(profile.cut_after(int(lasts[is_free][costs[is_free].argmin()])), split.cuts)

    def remove_cut(self) -> None:
        self.set_cuts(self.others)

    def _pick(self, index: int) -> None:
        self._current = index
        self.update()
        self.current_changed.emit()

    def _drag_to(self, x: float, others: Sequence[float]) -> None:
        if (plot := self.plot) and len(plot.profile.values) > 1:
            value = plot.value_at(min(max(x, 0), self.width()))
            self.place(plot.profile.cut_near(value, SNAP * plot.per_pixel), others)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        plot, x, self._before_click = self.plot, event.position().x(), self.cuts
        if plot is None:
            return
        distance, nearest = min(
            ((abs(plot.x_of_cut(cut) - x), at) for at, cut in enumerate(self.cuts)), default=(np.inf, 0)
        )
        self._pick(nearest)
        is_on_label = event.position().y() > plot.floor and distance <= 4 * GRIP
        if distance <= GRIP or is_on_label:
            if event.button() == Qt.MouseButton.RightButton:
                self.remove_cut()
        elif event.button() == Qt.MouseButton.LeftButton:
            self._drag_to(x, self.others)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            self._drag_to(event.position().x(), self.others)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """Its first click has moved a cut here, so that one goes back."""
        if event.button() == Qt.MouseButton.LeftButton and self.cuts != self._before_click:
            self._drag_to(event.position().x(), self._before_click)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        way = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}.get(Qt.Key(event.key()))
        if not (way and self.cuts and (plot := self.plot) and len(plot.profile.values) > 1):
            super().keyPressEvent(event)
            return
        profile, cut = plot.profile, self.cuts[self.current]
        pixels = 30 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 2 * SNAP
        here, there = profile.place([cut, cut + way * pixels * plot.per_pixel]).tolist()
        if abs(there - here) > 2:
            self.place(
                profile.cut_near(cut + way * pixels * plot.per_pixel, SNAP * plot.per_pixel), self.others
            )
        else:
            self.place(
                profile.cut_after(there if there != here and pixels > 2 * SNAP else here + way), self.others
            )

    def paintEvent(self, event: QPaintEvent) -> None:
        plot, split = self.plot, self._draft.split
        if plot is None or split is None:
            return
        blanks = split.blanks if self.cuts else 2  # without a cut, the blanks are on their own
        basis = (plot.profile, self.size(), self.devicePixelRatio(), plot.colours, self.others, blanks)
        if basis != self._backdrop[0]:  # dragging a cut changes none of this
            backdrop = QPixmap(self.size() * self.devicePixelRatio())
            backdrop.setDevicePixelRatio(self.devicePixelRatio())
            backdrop.fill(plot.colours.paper)
            with QPainter(backdrop) as painter:
                paint(painter, [*plot.histogram(), *plot.curve(plot.profile.curve(self.others, blanks))])
            self._backdrop = basis, backdrop
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._backdrop[1])
            paint(painter, plot.cuts(self.cuts, self.current, self.hasFocus()))
