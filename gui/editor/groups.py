"""The editor for categories. With its tools put away, it lists the branches."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QMenu, QWidget

from engine.splits.reshaping import named
from engine.splits.split import GroupSplit
from gui.editor.draft import Draft
from gui.editor.tools import tool
from gui.editor.value_list import HELP, ROW_HEIGHT, ValueList
from gui.kit.widgets import column, label, panel, plain_caption, row

MOST_BRANCH_LINES = 4
MOST_LINES = 8
MOST_IN_MENU = 30
LONGEST_NAME = 200


class GroupEditor(QWidget):
    opening_asked = Signal()

    def __init__(self, draft: Draft) -> None:
        super().__init__()
        self._draft, self._column = draft, ""
        self.values = ValueList(draft)
        self._title = label(look="strong", tip=HELP)
        self._search = QLineEdit(placeholderText="Search values", clearButtonEnabled=True)
        self._search.setAccessibleName("Search values")
        self._search.setStyleSheet(
            "QLineEdit { padding: 2px 6px; } QToolButton { padding: 0; border: none; }"
        )
        self._search.textChanged.connect(self.values.search)
        self._search.returnPressed.connect(self._select_matches)
        self._name = QLineEdit(maxLength=LONGEST_NAME)
        self._name.setAccessibleName("Name of the group")
        self._name.textEdited.connect(self._take_name)
        self._name.returnPressed.connect(self.values.setFocus)
        self._menu = QMenu(self)
        self._menu.aboutToShow.connect(self._fill_menu)
        move = tool("Move to…", None, HELP)
        move.setMenu(self._menu)
        self._tools = panel(row(move, self._name))
        self.setLayout(
            column(row(self._title, self._search, spacing=16), self.values, self._tools, spacing=4)
        )
        self.setFocusProxy(self.values)
        self.values.branch_changed.connect(self._show_name)
        self.values.naming_asked.connect(self._start_naming)
        draft.changed.connect(self._refresh)

    def _refresh(self) -> None:
        split, is_editing = self._draft.split, self._draft.is_editing
        if (column := split.column if split and is_editing else "") != self._column:
            self._column = column
            self._search.clear()
        if not isinstance(split, GroupSplit):
            return
        in_order = "Drag to move a boundary" if self._draft.field.ordered else "Drag values between groups"
        self._title.setText(in_order if is_editing else "The branches")
        self._search.setVisible(is_editing)
        self._tools.setVisible(is_editing)
        lines = min(
            MOST_LINES, sum(map(len, split.groups)) + (split.blanks is not None) + max(3, split.branches) + 1
        )
        self.values.setFixedHeight(
            self.values.horizontalHeader().sizeHint().height() + ROW_HEIGHT * lines
            if is_editing
            else ROW_HEIGHT * min(MOST_BRANCH_LINES, split.branches)
        )
        self._show_name()

    def _select_matches(self) -> None:
        self.values.selectAll()
        self.values.setFocus()

    def _fill_menu(self) -> None:
        self._menu.clear()
        branches = self._draft.split.branches if self._draft.split else 0
        for branch in [*range(min(branches, MOST_IN_MENU)), branches]:
            title = plain_caption(self.values.cells.group_title(branch))
            self._menu.addAction(title, partial(self.values.move_selected, branch))

    def _start_naming(self) -> None:
        if not self._draft.is_editing:
            self.opening_asked.emit()
            return
        self._name.setFocus()
        self._name.selectAll()

    def _show_name(self) -> None:
        split, branch = self._draft.split, self.values.branch
        if split:
            self._name.setEnabled(branch < split.branches)
            self._name.setPlaceholderText(f"Name for group {branch + 1} (optional)")
            if (
                name := split.names[branch] if branch < len(split.names) else ""
            ) != self._name.text().strip():
                self._name.setText(name)

    def _take_name(self, name: str) -> None:
        if split := self._draft.split:
            self._draft.change(lambda: named(split, self.values.branch, name))
