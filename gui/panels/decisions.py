"""The record of every split: who chose it, what it scored against the suggestion, and why."""

from typing import TYPE_CHECKING, Any

from msgspec.structs import replace
from PySide6.QtCore import Qt

from engine import edits, wording
from engine.explaining.decisions import HEADINGS, decided, record
from gui.drawers import Drawer
from gui.kit import theme
from gui.kit.widgets import column, label
from gui.panels.cells import Head, Index, NodeCells, NodeLines, Role
from gui.workspace import Workspace

if TYPE_CHECKING:
    from gui.workbench import Workbench

WIDTHS = (52, 0, 96, 80, 190, 0)
HEADS = [Head(*heading, width) for heading, width in zip(HEADINGS.items(), WIDTHS, strict=True)]
REASON = len(HEADS) - 1


class DecisionCells(NodeCells):
    heads = HEADS

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._model = workspace, workspace.model
        self._records: dict[int, tuple[str, ...]] = {}  # by row

    def reload(self) -> None:
        self._model, self._records = self._workspace.model, {}
        self.present(HEADS, decided(self._model))

    def explanation(self, row: int, column: int) -> str:
        if row not in self._records:
            self._records[row] = record(self._model, self.nodes[row], wording.MANY)
        return self._records[row][column]

    def text(self, row: int, column: int) -> str:
        return self.explanation(row, column) or ("Add a reason…" if column == REASON else "")

    def colour(self, row: int, column: int) -> str:
        return theme.palette().muted if column == REASON and not self.explanation(row, column) else ""

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        return self.explanation(index.row(), REASON) if role == Role.EditRole else super().data(index, role)

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = super().flags(index)
        return flags | Qt.ItemFlag.ItemIsEditable if index.column() == REASON else flags

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        node, workspace = self.nodes[index.row()], self._workspace
        if node.decision and value.strip() != node.decision.reason and self._model is workspace.model:
            decision = replace(node.decision, reason=value.strip())
            workspace.commit("reason", edits.annotate(workspace.analysis, node.id, decision=decision))
        return True


class DecisionsPanel(Drawer):
    def __init__(self, bench: "Workbench") -> None:
        super().__init__(bench)
        self._cells = DecisionCells(bench.workspace)
        self._empty = label(
            "No splits yet. Each one will be listed here, with who chose it and why.", "muted", wrap=True
        )
        self._view = NodeLines(self._cells, "Decisions", bench.workspace)
        self._view.clicked.connect(self._edit_reason)
        self.setLayout(column(self._empty, self._view, margin=8))

    def refresh(self) -> None:
        self._cells.reload()
        self._empty.setVisible(not self._cells.nodes)
        self._view.fit_columns()
        self._view.follow_selection()

    def _edit_reason(self, index: Index) -> None:
        if index.column() == REASON:
            self._view.edit(index)
