"""What the window's read-only lists share: a model of texts under headings, and a plain view of it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
)
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QTableView

from engine.drawing.picture import Align
from engine.tree.tree import Node
from gui.kit.widgets import plain_tip
from gui.workspace import Workspace

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
TOP = QModelIndex()
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
LONGEST_TIP = 1000


class Head(NamedTuple):
    title: str
    meaning: str = ""
    width: int = 0  # 0 shares out what the others leave
    align: Align = "left"


class Cells(QAbstractTableModel):
    """A cell is worked out only once it is in sight."""

    heads: Sequence[Head] = ()

    def text(self, row: int, column: int) -> str:
        raise NotImplementedError

    def explanation(self, row: int, column: int) -> str:
        return self.text(row, column)

    def colour(self, row: int, column: int) -> str:
        return ""

    def columnCount(self, parent: Index = TOP) -> int:
        return 0 if parent.isValid() else len(self.heads)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        row, column = index.row(), index.column()
        if role == Role.DisplayRole:
            return self.text(row, column)
        if role == Role.TextAlignmentRole:
            return self.headerData(column, Qt.Orientation.Horizontal, role)
        if role == Role.ForegroundRole and (colour := self.colour(row, column)):
            return QColor(colour)
        if role in (Role.ToolTipRole, Role.AccessibleDescriptionRole):
            words = self.explanation(row, column)[:LONGEST_TIP]
            return plain_tip(words) if role == Role.ToolTipRole else words
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical or section >= len(self.heads):
            return None
        head = self.heads[section]
        if role == Role.TextAlignmentRole:
            return RIGHT if head.align == "right" else LEFT
        if role == Role.ToolTipRole:
            return plain_tip(head.meaning)
        return head.title if role == Role.DisplayRole else None


def detach_from_selection(header: QHeaderView) -> None:
    """To paint a header, Qt asks whether its whole column is selected, a row at a time."""
    header.setSelectionModel(QItemSelectionModel(header.model(), header))


class Lines(QTableView):
    """Whole lines are selected, and Tab moves on to the next control."""

    def __init__(self, cells: Cells, name: str) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self._cells = cells
        cells.setParent(self)
        self.setModel(cells)
        self.setAccessibleName(name)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.verticalHeader().hide()
        detach_from_selection(self.horizontalHeader())

    def fit_columns(self) -> None:
        header, modes = self.horizontalHeader(), QHeaderView.ResizeMode
        for column, head in enumerate(self._cells.heads):
            header.setSectionResizeMode(column, modes.Fixed if head.width else modes.Stretch)
            if head.width:
                header.resizeSection(column, head.width)


class NodeCells(Cells):
    nodes: Sequence[Node] = ()

    def present(self, heads: Sequence[Head], nodes: Sequence[Node]) -> None:
        self.beginResetModel()
        self.heads, self.nodes = heads, nodes
        self.endResetModel()

    def rowCount(self, parent: Index = TOP) -> int:
        return 0 if parent.isValid() else len(self.nodes)


class NodeLines(Lines):
    """A line for each of some nodes. Selecting either selects the other."""

    _cells: NodeCells

    def __init__(self, cells: NodeCells, name: str, workspace: Workspace) -> None:
        self._workspace = workspace
        super().__init__(cells, name)
        workspace.selection_changed.connect(self.follow_selection)

    def follow_selection(self) -> None:
        ids = [node.id for node in self._cells.nodes] if self.isVisible() else []
        if self._workspace.selected not in ids:
            self.clearSelection()
        elif not self.selectionModel().isRowSelected(line := ids.index(self._workspace.selected)):
            self.selectRow(line)

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        super().selectionChanged(selected, deselected)
        if selected.indexes():
            self._workspace.select(self._cells.nodes[selected.indexes()[0].row()].id)
