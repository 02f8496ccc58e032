"""Says which node the panel is about."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from engine import wording
from engine.drawing.text import isolated
from engine.tree.model import Model
from engine.tree.tree import Node
from gui.kit.widgets import ElidedLabel, column, label, plain_tip, row
from gui.workspace import Workspace

PATH_LINES = 2.6  # wrapping wastes a little of each line, so this fills three at most
LONGEST_TIP = 3000
IMPURITIES = {
    "Gini": ("Gini impurity", "How mixed the classes are here: 0 means that there is only one."),
    "Entropy": ("Entropy", "How mixed the classes are here, in bits: 0 means that there is only one."),
    "Variance": ("Variance", "How far the values here lie from their mean, as the mean squared distance."),
}


class Heading(QWidget):
    def __init__(self, workspace: Workspace, corner: QWidget) -> None:
        super().__init__()
        self._workspace = workspace
        self._title, self._figures, self._note = ElidedLabel("heading"), ElidedLabel("muted"), ElidedLabel()
        self._path = label(look="muted", wrap=True)
        self._path.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        first = row(self._title, corner)
        first.setStretch(0, 1)
        self.setLayout(column(first, self._path, self._figures, self._note, spacing=2))
        workspace.changed.connect(self._refresh)
        workspace.selection_changed.connect(self._refresh)
        workspace.ranking_changed.connect(self._show_title)

    def _refresh(self) -> None:
        model, node = self._workspace.model, self._workspace.node
        self._show_title()
        self._show_path()
        summary, (impurity, meaning) = node.summary, IMPURITIES[wording.impurity_name(model)]
        figures = [wording.counted(summary.rows, "row")]
        if model.settings.weight:
            figures.append(f"weighted total {wording.amount(summary.weight)}")
        if model.is_regression:
            figures.append(f"mean {wording.amount(summary.mean)}")
        self._figures.setText("  ·  ".join([*figures, f"{impurity} {wording.score(summary.impurity)}"]))
        self._figures.setToolTip(plain_tip(f"{self._figures.text()}\n{meaning}"))
        self._note.setText(node.note)
        self._note.setVisible(bool(node.note))

    def _show_title(self) -> None:
        node = self._workspace.node
        name = f"{node.name} (node {node.id})" if node.name else f"Node {node.id}"
        self._title.setText(f"{name}: {self._state(self._workspace.model, node)}")

    def _state(self, model: Model, node: Node) -> str:
        if node.split:
            return f"split on {model.fields[node.split.column].title}"
        if node.kept:
            return "kept as a leaf"
        ranking = self._workspace.ranking
        is_open = ranking.candidates if ranking else node.summary.impurity and self._workspace.has_table
        return "which question next?" if is_open else "a leaf"

    def _rule(self, most: int) -> str:
        rule = wording.rule(self._workspace.model, self._workspace.selected, most)
        rule = isolated(" ".join(rule.splitlines()))
        return rule.replace("≤ ", "≤\u00a0").replace("> ", ">\u00a0")  # a sign stays with its number

    def _show_path(self) -> None:
        metrics, room = self.fontMetrics(), int(PATH_LINES * self.width())
        path = self._rule(wording.MANY)
        self._path.setToolTip(plain_tip(path[:LONGEST_TIP]))
        if metrics.horizontalAdvance(path) > room:
            path = self._rule(wording.FEW)
        self._path.setText(metrics.elidedText(path, Qt.TextElideMode.ElideMiddle, room))

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._workspace.is_open and event.size().width() != event.oldSize().width():
            self._show_path()
