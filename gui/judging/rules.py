"""The "Rules" drawer: a sortable table of the leaves, linked to the canvas."""

from typing import TYPE_CHECKING, Any

import pyarrow as pa
from PySide6.QtCore import QAbstractTableModel, QEvent, QModelIndex, QObject, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor, QFontMetrics, QGuiApplication
from PySide6.QtWidgets import QAbstractItemView, QTableView

from engine.captions import rows_counted
from engine.export.sheet import clipboard_text
from engine.judging.leaves import WEAK, LeafColumn, leaf_columns
from engine.tree.tree import Node
from gui import theme
from gui.exporting.sending import report_done
from gui.judging.drawer import Drawer, InterestChooser
from gui.judging.figures import LEFT, RIGHT
from gui.widgets import ElidedLabel, button, column, plain_tip, row

if TYPE_CHECKING:
    from gui.workbench import Workbench

TITLE = "Rules"
STYLE = "* { font-size: 12px; } QHeaderView::section { padding: 3px; }"
WEAK_MEANING = "The test rows fall short of this leaf's figures by more than chance explains."
RULE, LEAST_RULE_WIDTH, MEASURED_ROWS = 1, 220, 40
TOP, Role = QModelIndex(), Qt.ItemDataRole
Index = QModelIndex | QPersistentModelIndex


class Leaves(QAbstractTableModel):
    columns: tuple[LeafColumn, ...] = ()
    leaves: tuple[Node, ...] = ()
    sorted_by, mark = -1, ""  # Qt's own arrow would take room in every column

    def present(self, columns: list[LeafColumn], leaves: list[Node]) -> None:
        self.beginResetModel()
        self.columns, self.leaves = tuple(columns), tuple(leaves)
        self.endResetModel()

    def rowCount(self, parent: Index = TOP) -> int:
        return len(self.leaves)

    def columnCount(self, parent: Index = TOP) -> int:
        return len(self.columns)

    def text(self, line: int, place: int) -> str:
        return self.columns[place].cell(self.leaves[line]).text

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role == Role.TextAlignmentRole:
            return self.headerData(index.column(), Qt.Orientation.Horizontal, role)
        if role not in (Role.DisplayRole, Role.ToolTipRole, Role.ForegroundRole):
            return None
        is_text = self.columns[index.column()].is_text
        if role == Role.ForegroundRole:
            is_weak = not is_text and self.text(index.row(), index.column()).startswith(WEAK)
            return QColor(theme.palette().warning) if is_weak else None
        text = self.text(index.row(), index.column())
        if role == Role.DisplayRole:
            return text
        return plain_tip(text if is_text else WEAK_MEANING * text.startswith(WEAK))

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical or section >= len(self.columns):
            return None
        if role == Role.TextAlignmentRole:
            return LEFT if self.columns[section].is_text else RIGHT
        mark = self.mark if section == self.sorted_by else ""
        return self.columns[section].heading + mark if role == Role.DisplayRole else None


class Rules(Drawer):
    def __init__(self, bench: "Workbench") -> None:
        super().__init__(bench)
        self._leaves, self._is_following = Leaves(self), False
        self._basis, self._interest = ElidedLabel("muted"), InterestChooser(self.workspace)
        self._view = view = QTableView(showGrid=False)
        view.setAlternatingRowColors(True)
        view.setAccessibleName("Leaves")
        view.setModel(self._leaves)
        view.setStyleSheet(STYLE)
        view.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        view.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        view.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        view.setTabKeyNavigation(False)
        view.verticalHeader().hide()
        view.verticalScrollBar().valueChanged.connect(self._fit_rows)
        view.selectionModel().selectionChanged.connect(self._select_leaf)
        across = view.horizontalHeader()
        across.setHighlightSections(False)
        across.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        across.setSortIndicatorClearable(True)
        across.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        across.sortIndicatorChanged.connect(self.refresh)
        across.sectionPressed.disconnect()
        view.viewport().installEventFilter(self)
        copy = button("Copy", self._copy, "link", "Copy the table, to paste into a spreadsheet or a document")
        tools = row(self._basis, self._interest, copy)
        tools.setStretch(0, 1)
        self.setLayout(column(tools, view, spacing=2, margin=8))
        self.workspace.selection_changed.connect(self._follow_selection)

    def refresh(self) -> None:
        model, across = self.workspace.model, self._view.horizontalHeader()
        columns, leaves = leaf_columns(model), list(model.tree.leaves)
        section = self._leaves.sorted_by = across.sortIndicatorSection()
        is_descending = across.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
        self._leaves.mark = " ↓" if is_descending else " ↑"
        if section == RULE:  # the tree's own order keeps like rules together
            leaves = leaves[:: -1 if is_descending else 1]
        elif 0 <= section < len(columns):
            leaves.sort(key=lambda leaf: columns[section].cell(leaf).order, reverse=is_descending)
        self._leaves.present(columns, leaves)
        self._basis.setText(" ".join(rows_counted(model)))
        self._interest.offer(model)
        self._fit_columns()
        self._follow_selection()

    def _fit_columns(self) -> None:
        """The rule gets whatever width the figures leave."""
        view, leaves, used = self._view, self._leaves, 0
        font = view.font()
        font.setPixelSize(12)
        lines, metrics = range(min(len(leaves.leaves), MEASURED_ROWS)), QFontMetrics(font)
        for place in range(len(leaves.columns)):
            if place != RULE:
                texts = [
                    leaves.headerData(place, Qt.Orientation.Horizontal),
                    *(leaves.text(line, place) for line in lines),
                ]
                view.setColumnWidth(place, min(150, max(map(metrics.horizontalAdvance, texts)) + 12))
                used += view.columnWidth(place)
        view.setColumnWidth(RULE, max(LEAST_RULE_WIDTH, view.viewport().width() - used))
        self._fit_rows()

    def _fit_rows(self) -> None:
        """Long rules wrap. Only the rows in sight are measured."""
        view = self._view
        line = max(view.rowAt(0), 0)
        while line < len(self._leaves.leaves) and view.rowViewportPosition(line) < view.height():
            view.setRowHeight(line, view.sizeHintForRow(line) + 8)
            line += 1

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._fit_columns()
        return False

    def _select_leaf(self) -> None:
        if not self._is_following:
            for index in self._view.selectionModel().selectedRows():
                self.workspace.select(self._leaves.leaves[index.row()].id)

    def _follow_selection(self) -> None:
        ids = [leaf.id for leaf in self._leaves.leaves] if self.isVisible() else []
        self._is_following = True
        if self.workspace.selected in ids:
            self._view.selectRow(ids.index(self.workspace.selected))
        else:
            self._view.clearSelection()
        self._is_following = False

    def _copy(self) -> None:
        columns, leaves = self._leaves.columns, self._leaves.leaves

        def write(_: object) -> str:
            cells = [[each.cell(leaf).text for leaf in leaves] for each in columns]
            return clipboard_text(pa.table(cells, [each.heading for each in columns]))

        def deliver(text: str) -> None:
            QGuiApplication.clipboard().setText(text)
            report_done(self.bench, "Copied the table of leaves.")

        self.bench.jobs.run("clipboard", write, deliver, "Copying the leaves")
