"""The rows of the selected node, or any others: sortable, copyable and exportable."""

from typing import TYPE_CHECKING, Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QApplication, QHeaderView, QTableView, QWidget

from engine import wording
from engine.data.table import Rows, Table
from engine.export import listing, sheet
from engine.tree.walk import NO_ROWS
from gui.kit import prompts
from gui.kit.keys import COPY, Keys
from gui.kit.widgets import ElidedLabel, button, column, plain_tip, row
from gui.panels.cells import LEFT, RIGHT, TOP, Index, Role, detach_from_selection

if TYPE_CHECKING:
    from gui.workbench import Workbench

TITLE = "Rows in this node"
SHOWN, ALIGNED, TIP = Role.DisplayRole, Role.TextAlignmentRole, Role.ToolTipRole
COLUMNS_MEASURED = 60


class RowsModel(QAbstractTableModel):
    table: Table | None = None
    rows: Rows = NO_ROWS

    def show(self, table: Table | None, rows: Rows) -> None:
        self.beginResetModel()
        self.table, self.rows = table, rows
        self.endResetModel()

    def rowCount(self, parent: Index = TOP) -> int:
        return len(self.rows)

    def columnCount(self, parent: Index = TOP) -> int:
        return len(self.table.columns) if self.table else 0

    def data(self, index: Index, role: int = SHOWN) -> Any:
        if self.table and role == SHOWN:
            shown = self.table.columns[index.column()]
            return shown.field.shown(shown.text(int(self.rows[index.row()])))
        return self.headerData(index.column(), Qt.Orientation.Horizontal, role) if role == ALIGNED else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = SHOWN) -> Any:
        if self.table and role == TIP and orientation == Qt.Orientation.Horizontal:
            return plain_tip(self.table.columns[section].field.title)
        if self.table is None or role not in (SHOWN, ALIGNED):
            return None
        if orientation == Qt.Orientation.Vertical:
            return str(self.rows[section] + 1) if role == SHOWN else RIGHT
        shown = self.table.columns[section]
        return shown.field.title if role == SHOWN else LEFT if shown.is_category else RIGHT


class RowsPanel(QWidget):
    def __init__(self, bench: "Workbench") -> None:
        super().__init__()
        self._bench, self._workspace = bench, bench.workspace
        self._model = RowsModel(self)
        self._unsorted = NO_ROWS
        self._heading = ElidedLabel("muted")
        self._view = QTableView(wordWrap=False)
        self._view.setAlternatingRowColors(True)
        self._view.setAccessibleName("Rows")
        self._view.setModel(self._model)
        self._view.setTabKeyNavigation(False)
        Keys(self._view, {COPY: self._copy})
        across, down = self._view.horizontalHeader(), self._view.verticalHeader()
        down.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        down.setDefaultSectionSize(24)
        across.setSortIndicatorShown(True)
        across.setSortIndicatorClearable(True)
        across.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        across.sortIndicatorChanged.connect(self._sort)
        across.sectionPressed.disconnect()
        across.setTextElideMode(Qt.TextElideMode.ElideRight)
        detach_from_selection(across)
        detach_from_selection(down)
        tools = row(
            self._heading,
            button(
                "Sort",
                self._sort_by_current,
                "link",
                "Sort by the column of the current cell; or click its heading",
            ),
            button(
                "Copy", self._copy, "link", "Copy the selected cells, or all the rows if none is selected"
            ),
            button("Export…", self._export, "link", "Save these rows for Excel"),
        )
        tools.setStretch(0, 1)
        self.setLayout(column(tools, self._view, spacing=2, margin=8))
        self._workspace.selection_changed.connect(self._follow_selection)

    def show_rows(self, table: Table | None, rows: Rows, title: str) -> None:
        self._bench.jobs.cancel("rows")
        self._heading.setText(f"{wording.counted(len(rows), 'row')}  ·  {title}" if table else title)
        self._unsorted, across = rows, self._view.horizontalHeader()
        is_new = table is not self._model.table
        self._model.show(table, rows)
        if is_new and table:
            across.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
            for index, shown in enumerate(table.columns[:COLUMNS_MEASURED]):
                texts = [shown.field.title, *(shown.text(at) for at in range(min(len(table), 10)))]
                across.resizeSection(
                    index, min(240, 34 + self.fontMetrics().horizontalAdvance(max(texts, key=len)))
                )
        elif across.sortIndicatorSection() >= 0:
            self._sort(across.sortIndicatorSection(), across.sortIndicatorOrder())

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():
            self._follow_selection()

    def _follow_selection(self) -> None:
        if not self.isVisible():
            return
        analysis, node_id = self._workspace.analysis, self._workspace.selected
        if analysis.data is None:
            self.show_rows(None, NO_ROWS, "A saved tree holds no rows. Open its table to see them.")
            return
        title = wording.rule(analysis.model, node_id, wording.MANY)
        self._model.show(self._model.table, NO_ROWS)
        self._heading.setText(title)
        self._bench.jobs.run(
            "rows",
            lambda _: analysis.rows(node_id),
            lambda rows: self.show_rows(analysis.table, rows, title),
            patience=0.005,
        )

    def _sort(self, section: int, order: Qt.SortOrder) -> None:
        table, rows = self._model.table, self._unsorted
        if table and len(self._model.rows):
            descending = order == Qt.SortOrder.DescendingOrder
            self._bench.jobs.run(
                "rows",
                lambda _: (
                    rows if section < 0 else listing.sorted_rows(table.columns[section], rows, descending)
                ),
                lambda ordered: self._model.show(table, ordered),
                "Sorting",
            )

    def _sort_by_current(self) -> None:
        across, section = self._view.horizontalHeader(), max(self._view.currentIndex().column(), 0)
        again = (across.sortIndicatorSection(), across.sortIndicatorOrder()) == (
            section,
            Qt.SortOrder.AscendingOrder,
        )
        across.setSortIndicator(
            section, Qt.SortOrder.DescendingOrder if again else Qt.SortOrder.AscendingOrder
        )

    def _copy(self) -> None:
        if not (table := self._model.table):
            return
        spans = self._view.selectionModel().selection().toList()
        rows, columns = np.full(len(self._model.rows), not spans), np.full(len(table.columns), not spans)
        for span in spans:
            rows[span.top() : span.bottom() + 1] = columns[span.left() : span.right() + 1] = True
        chosen, names = self._model.rows[rows], [table.columns[at].name for at in np.flatnonzero(columns)]

        def put(text: str) -> None:
            QApplication.clipboard().setText(text)
            self._workspace.noticed.emit(
                f"Copied {wording.counted(len(chosen), 'row')}, under their headings."
            )

        self._bench.jobs.run(
            "copy rows", lambda _: listing.as_clipboard_text(table, chosen, names), put, "Copying"
        )

    def _export(self) -> None:
        table, rows = self._model.table, self._model.rows
        if table and (
            path := prompts.file_to_save(
                self, "Export rows", f"{self._bench.document.stem} rows.xlsx", sheet.KINDS
            )
        ):
            self._bench.jobs.run(
                f"export {path}",
                lambda progress: sheet.write_rows(table.cells.take(rows), path, progress, read_as=table),
                lambda _: self._workspace.noticed.emit(
                    f"Saved {wording.counted(len(rows), 'row')} in {path.name}."
                ),
                f"Saving {path.name}",
            )


def show_rows(bench: "Workbench", table: Table, rows: Rows, title: str) -> None:
    """Open the drawer on these rows, until another node is selected."""
    panel = bench.drawers.open(TITLE)
    assert isinstance(panel, RowsPanel)
    panel.show_rows(table, rows, title)
