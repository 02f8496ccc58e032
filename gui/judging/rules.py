"""The "Rules" drawer: a sortable table of the leaves, linked to the canvas."""

from typing import TYPE_CHECKING

import pyarrow as pa
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QFontMetrics, QGuiApplication
from PySide6.QtWidgets import QAbstractItemView

from engine.explaining.captions import rows_counted
from engine.export.sheet import clipboard_text
from engine.judging.leaves import RULE, WEAK, LeafColumn, leaf_columns
from engine.progress import Progress
from gui.drawers import Drawer
from gui.judging.interest import InterestChooser
from gui.kit import theme
from gui.kit.widgets import ElidedLabel, button, column, row
from gui.panels.cells import Head, NodeCells, NodeLines

if TYPE_CHECKING:
    from gui.workbench import Workbench

TITLE = "Rules"
STYLE = "* { font-size: 12px; } QHeaderView::section { padding: 3px; }"
WEAK_MEANING = "The test rows fall short of this leaf's figures by more than chance explains."
LEAST_RULE_WIDTH, MEASURED_ROWS = 220, 40


class Leaves(NodeCells):
    columns: tuple[LeafColumn, ...] = ()

    def text(self, row: int, column: int) -> str:
        return self.columns[column].cell(self.nodes[row]).text

    def _is_weak(self, row: int, column: int) -> bool:
        return not self.columns[column].is_text and self.text(row, column).startswith(WEAK)

    def explanation(self, row: int, column: int) -> str:
        if self._is_weak(row, column):
            return WEAK_MEANING
        return self.text(row, column) if self.columns[column].is_text else ""

    def colour(self, row: int, column: int) -> str:
        return theme.palette().warning if self._is_weak(row, column) else ""


class Rules(Drawer):
    def __init__(self, bench: "Workbench") -> None:
        super().__init__(bench)
        self._leaves = Leaves()
        self._basis, self._interest = ElidedLabel("muted"), InterestChooser(self.workspace)
        self._view = view = NodeLines(self._leaves, "Leaves", self.workspace)
        view.setWordWrap(True)
        view.setAlternatingRowColors(True)
        view.setStyleSheet(STYLE)
        view.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        view.verticalScrollBar().valueChanged.connect(self._fit_rows)
        across = view.horizontalHeader()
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

    def refresh(self) -> None:
        model, across = self.workspace.model, self._view.horizontalHeader()
        columns, leaves = leaf_columns(model), list(model.tree.leaves)
        section = across.sortIndicatorSection()
        is_descending = across.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
        marks = {section: " ↓" if is_descending else " ↑"}  # Qt's own arrow would take room in every column
        heads = [
            Head(each.heading + marks.get(place, ""), align="left" if each.is_text else "right")
            for place, each in enumerate(columns)
        ]
        if section == RULE:  # the tree's own order keeps like rules together
            leaves = leaves[:: -1 if is_descending else 1]
        elif 0 <= section < len(columns):
            leaves.sort(key=lambda leaf: columns[section].cell(leaf).order, reverse=is_descending)
        self._leaves.columns = tuple(columns)
        self._leaves.present(heads, leaves)
        self._basis.setText(" ".join(rows_counted(model)))
        self._interest.offer(model)
        self._fit_columns()
        self._view.follow_selection()

    def _fit_columns(self) -> None:
        view, leaves = self._view, self._leaves
        font = view.font()
        font.setPixelSize(12)
        lines, metrics = range(min(len(leaves.nodes), MEASURED_ROWS)), QFontMetrics(font)
        for place in range(len(leaves.columns)):
            if place != RULE:
                texts = [leaves.heads[place].title, *(leaves.text(line, place) for line in lines)]
                view.setColumnWidth(place, min(150, max(map(metrics.horizontalAdvance, texts)) + 12))
        self._fit_rule()

    def _fit_rule(self) -> None:
        """The rule gets whatever width the figures leave."""
        view = self._view
        used = view.horizontalHeader().length() - view.columnWidth(RULE)
        view.setColumnWidth(RULE, max(LEAST_RULE_WIDTH, view.viewport().width() - used))
        self._fit_rows()

    def _fit_rows(self) -> None:
        """Long rules wrap. Only the rows in sight are measured."""
        view = self._view
        line = max(view.rowAt(0), 0)
        while line < len(self._leaves.nodes) and view.rowViewportPosition(line) < view.height():
            view.setRowHeight(line, view.sizeHintForRow(line) + 8)
            line += 1

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._fit_rule()
        return False

    def _copy(self) -> None:
        columns, leaves = leaf_columns(self.workspace.model, most_values=None), self._leaves.nodes

        def write(progress: Progress) -> str:
            cells: list[list[str]] = []
            for each in columns:
                progress(len(cells) / len(columns))
                cells.append([each.cell(leaf).text for leaf in leaves])
            return clipboard_text(pa.table(cells, [each.heading for each in columns]))

        def deliver(text: str) -> None:
            QGuiApplication.clipboard().setText(text)
            self.bench.report_done("Copied the table of leaves.")

        self.bench.jobs.run("clipboard", write, deliver, "Copying the leaves")
