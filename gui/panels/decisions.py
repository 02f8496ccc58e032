"""The record of every split: who chose it, what it scored against the suggestion, and why."""

from typing import TYPE_CHECKING, Any

from msgspec.structs import replace
from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt
from PySide6.QtGui import QColor, QShowEvent
from PySide6.QtWidgets import QTableView, QWidget

from engine import edits
from engine.decisions import HEADINGS, decided, record
from engine.tree.tree import Node
from gui import theme
from gui.panels.rows import SHOWN, TOP, Index
from gui.widgets import column, label, plain_tip
from gui.workspace import Workspace

if TYPE_CHECKING:
    from gui.workbench import Workbench

REASON = len(HEADINGS) - 1
WIDTHS = (52, 220, 96, 72, 150)


class DecisionsModel(QAbstractTableModel):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self._model = workspace.model
        self.nodes: list[Node] = []

    def reload(self) -> None:
        self.beginResetModel()
        self._model, self.nodes = self._workspace.model, decided(self._workspace.model)
        self.endResetModel()

    def rowCount(self, parent: Index = TOP) -> int:
        return len(self.nodes)

    def columnCount(self, parent: Index = TOP) -> int:
        return len(HEADINGS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = SHOWN) -> Any:
        title, explanation = list(HEADINGS.items())[min(section, REASON)]
        return {SHOWN: title, Qt.ItemDataRole.ToolTipRole: plain_tip(explanation)}.get(Qt.ItemDataRole(role))

    def data(self, index: Index, role: int = SHOWN) -> Any:
        roles = Qt.ItemDataRole
        if role not in (SHOWN, roles.EditRole, roles.ToolTipRole, roles.ForegroundRole):
            return None
        text = record(self._model, self.nodes[index.row()])[index.column()]
        invites = index.column() == REASON and not text
        if role == roles.ForegroundRole:
            return QColor(theme.palette().muted) if invites else None
        return (
            plain_tip(text)
            if role == roles.ToolTipRole
            else "Add a reason…"
            if invites and role == SHOWN
            else text
        )

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = super().flags(index)
        return flags | Qt.ItemFlag.ItemIsEditable if index.column() == REASON else flags

    def setData(self, index: Index, value: Any, role: int = Qt.ItemDataRole.EditRole) -> bool:
        node, workspace = self.nodes[index.row()], self._workspace
        if node.decision and value.strip() != node.decision.reason and self._model is workspace.model:
            decision = replace(node.decision, reason=value.strip())
            workspace.commit("reason", edits.annotate(workspace.analysis, node.id, decision=decision))
        return True


class DecisionsPanel(QWidget):
    def __init__(self, bench: "Workbench") -> None:
        super().__init__()
        self._workspace = bench.workspace
        self._model = DecisionsModel(self, bench.workspace)
        self._empty = label(
            "No splits yet. Each one will be listed here, with who chose it and why.", "muted"
        )
        view = self._view = QTableView(wordWrap=False, showGrid=False)
        view.setAccessibleName("Decisions")
        view.setModel(self._model)
        view.setTabKeyNavigation(False)
        view.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        view.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        view.verticalHeader().hide()
        view.horizontalHeader().setStretchLastSection(True)
        view.horizontalHeader().setHighlightSections(False)
        view.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        for section, width in enumerate(WIDTHS):
            view.setColumnWidth(section, width)
        view.selectionModel().selectionChanged.connect(self._select_node)
        view.clicked.connect(self._edit_reason)
        self.setLayout(column(self._empty, view, margin=8))
        self._workspace.changed.connect(self._reload)
        self._workspace.selection_changed.connect(self._follow_selection)

    def showEvent(self, event: QShowEvent) -> None:
        self._reload()
        self._follow_selection()

    def _reload(self) -> None:
        if self.isVisible():
            self._model.reload()
            self._empty.setVisible(not self._model.nodes)

    def _follow_selection(self) -> None:
        ids = [node.id for node in self._model.nodes] if self.isVisible() else []
        if self._workspace.selected not in ids:
            self._view.clearSelection()
        elif not self._view.selectionModel().isRowSelected(ids.index(self._workspace.selected)):
            self._view.selectRow(ids.index(self._workspace.selected))

    def _select_node(self) -> None:
        for index in self._view.selectionModel().selectedRows():
            self._workspace.select(self._model.nodes[index.row()].id)

    def _edit_reason(self, index: QModelIndex) -> None:
        if index.column() == REASON:
            self._view.edit(index)
