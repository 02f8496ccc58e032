"""A node's name and note, and a leaf's label."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QComboBox, QLineEdit, QPlainTextEdit, QWidget

from engine import edits
from gui.dialogs.form import FormDialog, form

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
        self._label: QComboBox | None = None
        if not (node.split or model.is_regression):
            self._label = QComboBox()
            self._label.addItem(f"As the data says ({model.target.shown(model.classes[node.summary.best])})")
            for value in model.classes:
                self._label.addItem(model.target.shown(value), value)
            self._label.setCurrentIndex(0 if node.label is None else 1 + model.classes.index(node.label))
            lines.append(("Predict", self._label))
        self.lay_out(form(*lines), "Apply", self._apply)
        self.setFixedWidth(460)

    def _apply(self) -> None:
        changes = {
            "name": self._name.text().strip(),
            "note": self._note.toPlainText().strip(),
            "label": self._label.currentData() if self._label else None,
        }
        if any(getattr(self._node, name) != value for name, value in changes.items()):
            self._workspace.edit_node(f"details of node {self._node.id}", partial(edits.annotate, **changes))
        self.accept()
