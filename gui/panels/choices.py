"""The buttons that settle a node."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QSizePolicy, QWidget

from engine import wording
from gui.kit.widgets import action_button, plain_caption, row

if TYPE_CHECKING:
    from gui.workbench import Workbench


class Choices(QWidget):
    def __init__(self, bench: "Workbench") -> None:
        super().__init__()
        self._workspace = bench.workspace
        self.accept = action_button(bench.action("accept_split"), look="primary")
        # It stands outside the layout, or each new caption would lay out the whole window again.
        self._berth = QWidget()
        self.accept.setParent(self._berth)
        self._edit, self._keep, self._reopen, self._remove = others = [
            action_button(bench.action(name))
            for name in ("edit_split", "keep_as_leaf", "reopen_leaf", "remove_split")
        ]
        self._edit.setCheckable(True)
        bench.action("edit_split").toggled.connect(self._edit.setChecked)
        for each in (self.accept, *others):
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a click leaves the keyboard where it was
        layout = row(self._berth, *others)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self._berth.installEventFilter(self)
        self._workspace.selection_changed.connect(self._show_buttons)
        self._workspace.preview_changed.connect(self._name_split)

    def _show_buttons(self) -> None:
        node = self._workspace.node
        third = self._remove if node.split else self._reopen if node.kept else self._keep
        for each in (self._keep, self._reopen, self._remove):
            each.setVisible(each is third)

    def _name_split(self) -> None:
        split, text = self._workspace.proposal, "Accept"
        if split and split != self._workspace.node.split:
            field = self._workspace.model.fields[split.column]
            text = f"Accept {field.title}"
            if wording.is_one_cut(split) and not split.names:
                text += f" {wording.split_label(field, split)}"
            elif split.branches > 2:
                text += f" in {split.branches:,} branches"
        short = self.accept.fontMetrics().elidedText(
            " ".join(text.split()), Qt.TextElideMode.ElideRight, max(70, self.accept.width() - 30)
        )
        self.accept.setText(plain_caption(short))
        self.accept.setAccessibleName(text)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.accept.resize(self._berth.size())
            self._name_split()
        return False
