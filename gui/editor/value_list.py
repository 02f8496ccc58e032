"""The list in which a category's values are moved between groups, by drag or by keys."""

from functools import partial
from itertools import groupby

from msgspec.structs import replace
from PySide6.QtCore import QItemSelection, QItemSelectionModel, QPoint, QRect, Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication, QTableView

from engine.drawing.picture import Rect
from engine.splits.reshaping import Value, moved
from engine.splits.split import GroupSplit
from gui.editor.draft import Draft
from gui.editor.value_cells import ValueCells
from gui.kit import theme
from gui.kit.keys import Keys
from gui.panels.listing import Listing

ROW_HEIGHT = 22
NEAR = 10  # with more lines than this out of sight, a drag folds the groups to bring them within reach
ONLY_THIS_ROW = QItemSelectionModel.SelectionFlag.ClearAndSelect | QItemSelectionModel.SelectionFlag.Rows
HELP = "Drag values to a group, or select them and press the group's number, ← or →, or N for a new group."


class ValueList(Listing):
    branch_changed = Signal()
    naming_asked = Signal()

    def __init__(self, draft: Draft) -> None:
        self.cells, self._draft = ValueCells(draft), draft
        self._grabbed_at: QPoint | None = None
        self._carried: list[Value] = []
        self._target: int | None = None
        self._basis: object = None
        super().__init__(self.cells, "Values and groups", ROW_HEIGHT)
        self.setAccessibleDescription(HELP)
        self.horizontalHeader().setSectionsClickable(True)
        self.horizontalHeader().sectionPressed.disconnect()
        self.horizontalHeader().sectionClicked.connect(self._sort)
        self.selectionModel().currentChanged.connect(self.branch_changed)
        key = Qt.Key
        Keys(
            self,
            {
                **{key(key.Key_1 + branch): partial(self.move_selected, branch) for branch in range(9)},
                key.Key_Left: lambda: self.move_selected(self.branch - 1),
                key.Key_Right: lambda: self.move_selected(self.branch + 1),
                key.Key_N: lambda: self.move_selected(len(self.cells.entries)),
                key.Key_F2: self.naming_asked.emit,
                key.Key_Delete: lambda: None,  # here it must not remove the node's split
            },
        )
        draft.changed.connect(self._refresh)

    @property
    def branch(self) -> int:
        """The group that the keyboard is in."""
        row = self.currentIndex().row()
        return self.cells.entries[row].branch if 0 <= row < len(self.cells.entries) else 0

    def selected_values(self) -> list[Value]:
        spans = (
            self.cells.entries[span.top() : span.bottom() + 1]
            for span in self.selectionModel().selection().toList()
        )
        return list(dict.fromkeys(value for entries in spans for entry in entries for value in entry.values))

    def move_selected(self, branch: int) -> None:
        self._move(self.selected_values(), branch)

    def _move(self, values: list[Value], branch: int) -> None:
        split, field = self._draft.split, self._draft.field
        if not values:
            self._draft.said.emit("Select the values to move first.")
        elif isinstance(split, GroupSplit) and branch >= 0:
            self._draft.change(lambda: moved(field, split, values, min(branch, split.branches)))
            self._select(values)

    def search(self, text: str) -> None:
        self.cells.search = text
        self._lay_out()

    def _sort(self, column: int) -> None:
        self.cells.order = column
        self._lay_out()

    def _refresh(self) -> None:
        draft = self._draft
        basis = (
            (draft.split, draft.profile, draft.is_editing) if isinstance(draft.split, GroupSplit) else None
        )
        if basis != self._basis:
            self._basis, modes = basis, QTableView.SelectionMode
            self.horizontalHeader().setVisible(draft.is_editing)
            self.setSelectionMode(modes.ExtendedSelection if draft.is_editing else modes.NoSelection)
            self.setFocusPolicy(Qt.FocusPolicy.StrongFocus if draft.is_editing else Qt.FocusPolicy.NoFocus)
            self._lay_out()

    def _lay_out(self) -> None:
        """The selection, the keyboard and the scrolling stay where they were."""
        values, branch, scrolled = self.selected_values(), self.branch, self.verticalScrollBar().value()
        self.cells.lay_out(shows_values=True)
        self.updateGeometries()
        self.verticalScrollBar().setValue(scrolled)
        self._select(values, branch)

    def _select(self, values: list[Value], branch: int = 0) -> None:
        """Without values, the keyboard goes to the branch."""
        entries, wanted, selection = self.cells.entries, set(values), QItemSelection()
        rows = [row for row, entry in enumerate(entries) if not entry.is_group and entry.values[0] in wanted]
        for _, pairs in groupby(enumerate(rows), lambda pair: pair[1] - pair[0]):
            run = [row for _, row in pairs]
            selection.select(
                self.cells.index(run[0], 0), self.cells.index(run[-1], len(self.cells.heads) - 1)
            )
        current = (
            rows[0] if rows else next((row for row, entry in enumerate(entries) if entry.branch == branch), 0)
        )
        self.setAutoScroll(bool(rows))
        self.selectionModel().setCurrentIndex(
            self.cells.index(current, 0), QItemSelectionModel.SelectionFlag.NoUpdate
        )
        self.setAutoScroll(True)
        self.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """A press on the selection keeps it, because it may start a drag."""
        at, is_plain = event.position().toPoint(), event.modifiers() == Qt.KeyboardModifier.NoModifier
        if not (is_plain and self.selectionModel().isSelected(self.indexAt(at))):
            super().mousePressEvent(event)
        self._grabbed_at = at if is_plain and event.button() == Qt.MouseButton.LeftButton else None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at = event.position().toPoint()
        if self._grabbed_at is None or not event.buttons():
            return
        if (
            not self._carried
            and (at - self._grabbed_at).manhattanLength() >= QApplication.startDragDistance()
        ):
            self._carried = self.selected_values()
            if self._carried and self.verticalScrollBar().maximum() > NEAR:
                self.cells.lay_out(shows_values=False)
        if self._carried:
            row, room = self.rowAt(at.y()), self.viewport().rect()
            self._target = self.cells.entries[row].branch if row >= 0 and room.contains(at) else None
            bar = self.verticalScrollBar()
            bar.setValue(bar.value() + (at.y() > room.bottom() - 6) - (at.y() < 6))
            self.viewport().setCursor(Qt.CursorShape.ClosedHandCursor)
            self.viewport().update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        carried, target, grabbed_at = self._carried, self._target, self._grabbed_at
        self._carried, self._target, self._grabbed_at = [], None, None
        self.viewport().unsetCursor()
        if not carried:
            if grabbed_at is not None and self._draft.is_editing:
                self.selectionModel().setCurrentIndex(self.indexAt(grabbed_at), ONLY_THIS_ROW)
            super().mouseReleaseEvent(event)
            return
        self._lay_out()
        self._select(carried)
        if target is not None:
            self._move(carried, target)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.naming_asked.emit()

    def band(self, row: int, box: QRect) -> Rect:
        band, entry, colours = super().band(row, box), self.cells.entries[row], theme.palette()
        if entry.is_group and entry.branch == self._target:
            return replace(band, fill=theme.tint(colours), stroke=colours.accent)
        is_heading = entry.is_group and self._draft.is_editing
        return replace(band, fill=band.fill or colours.canvas) if is_heading else band
