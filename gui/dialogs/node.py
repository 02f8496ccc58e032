"""A node's name and note, and a leaf's label."""

from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from engine import edits
from gui.dialogs.form import FormDialog, form
from gui.kit.controls import Choice, choice

if TYPE_CHECKING:
    from gui.workbench import Workbench


class NodeDialog(FormDialog):
    def __init__(self, bench: "Workbench") -> None:
        self._workspace = bench.workspace
        model, node = bench.workspace.model, bench.workspace.node
        super().__init__(bench.shell, f"Node {node.id}")
        self._node = node
        self._name = QLineEdit(node.name, placeholderText="Such as: New customers at risk")
        self._note = QPlainTextEdit(node.note, tabChangesFocus=True)
        self._note.setFixedHeight(110)
        lines: list[tuple[str, QWidget]] = [("Name", self._name), ("Note", self._note)]
        self._label: Choice | None = None
        if not (node.split or model.is_regression):
            classes = {value: model.target.shown(value) for value in model.classes}
            usual = f"As the data says ({classes[model.classes[node.summary.best]]})"
            self._label = choice({None: usual, **classes}, node.label)
            lines.append(("Predict", self._label))
        self.lay_out(form(*lines), "Apply", self._apply)
        self.setFixedWidth(460)

    def _apply(self) -> None:
        changes: dict[str, Any] = {
            "name": self._name.text().strip(),
            "note": self._note.toPlainText().strip(),
            "label": self._label.value if self._label else None,
        }
        if any(getattr(self._node, name) != value for name, value in changes.items()):
            self._workspace.edit_node(f"details of node {self._node.id}", partial(edits.annotate, **changes))
        self.accept()
