"""What stands in the ranking's place while there is none."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from engine import wording
from gui.kit.widgets import STRETCH, button, column, label, row

if TYPE_CHECKING:
    from gui.workbench import Workbench


class Placeholder(QWidget):
    def __init__(self, bench: "Workbench") -> None:
        super().__init__()
        self._bench, self._workspace = bench, bench.workspace
        self._text = label(look="muted", wrap=True)
        self._text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._rank = button("Rank again", self._workspace.rank_node)
        self._attach = button("Open its table…", lambda: bench.action("attach_table").trigger(), "primary")
        self.setLayout(column(STRETCH, self._text, row(STRETCH, self._rank, self._attach, STRETCH), STRETCH))
        self._workspace.ranking_changed.connect(self._refresh)
        bench.jobs.changed.connect(self._refresh)

    def _refresh(self) -> None:
        workspace = self._workspace
        is_needed = workspace.is_open and not (workspace.ranking and workspace.ranking.candidates)
        self.setVisible(is_needed)
        self._text.setText(self._message() if is_needed else "")
        self._attach.setVisible(not workspace.has_table)
        self._rank.setVisible(
            workspace.has_table and not (workspace.ranking or workspace.jobs.is_busy("ranking"))
        )

    def _message(self) -> str:
        workspace = self._workspace
        model, node = workspace.model, workspace.node
        if not workspace.has_table:
            return f"This tree came without its rows. To go on building it, open its table, “{model.source}”."
        if workspace.ranking is None:
            if not workspace.jobs.is_busy("ranking"):
                return "The ranking was stopped."
            if workspace.jobs.is_busy("kernels"):
                return "Getting the search ready. On the very first start it is compiled, once."
            return "Ranking the attributes…"
        if not node.summary.rows:
            return "No rows reach this node, so there is nothing to split."
        if workspace.ranking.skipped:
            return "No attribute can divide these rows any further."
        if node.summary.impurity:
            return "There are no other columns to ask about."
        held = sum(count > 0 for count in node.summary.counts)
        if held > 1:
            return "Mixing up the classes here costs nothing, so there is nothing to gain by a split."
        value = (
            model.target.shown(model.classes[node.summary.counts.index(node.summary.rows)])
            if held
            else wording.amount(node.summary.mean)
        )
        return (
            f"This node is pure: {model.target.title} is {value} in every row.\nIt needs no more questions."
        )
