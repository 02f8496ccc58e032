"""The table as it will be used, among the file's rows that were left out."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from engine.data.table import Table
from engine.drawing.palette import mix
from engine.wording import counted
from gui.importing.heading import Heading
from gui.importing.plan import Plan
from gui.kit import theme
from gui.kit.widgets import plain_tip

FIRST, LAST = 500, 50  # the rows that are shown of a long file
GAP = -1
NARROWEST, WIDEST = 124, 230
REASONS = {
    "title": "Title",
    "units": "Units",
    "repeat": "Repeated header",
    "total": "Totals",
    "footnote": "Note",
    "table": "Second table",
}
Role = Qt.ItemDataRole
Index = QModelIndex | QPersistentModelIndex
TOP = QModelIndex()


class CellsModel(QAbstractTableModel):
    def __init__(self, parent: QObject, plan: Plan) -> None:
        super().__init__(parent)
        self._plan = plan
        self.load()

    def load(self) -> None:
        self.beginResetModel()
        self.table: Table = self._plan.table
        origin = self.table.raw
        end = max(int(origin.rows[-1]), *origin.skipped, 0) + 1
        end = len(origin.grid) if self.table.recipe.filters else end
        lines = [*range(end)] if end <= FIRST + LAST + 1 else [*range(FIRST), GAP, *range(end - LAST, end)]
        self._hidden = end - FIRST - LAST
        # A header at the very top is the heading itself. Lower down, it shows where the table starts.
        self._lines = [line for line in lines if line not in origin.header or origin.header[0] > 0]
        places = np.searchsorted(origin.rows, np.array(self._lines, dtype=np.int32)).clip(
            max=len(origin.rows) - 1
        )
        self._rows = np.where(origin.rows[places] == self._lines, places, -1).tolist()
        self.endResetModel()

    def rowCount(self, parent: Index = TOP) -> int:
        return 0 if parent.isValid() else len(self._lines)

    def columnCount(self, parent: Index = TOP) -> int:
        return 0 if parent.isValid() else len(self.table.columns)

    def is_one_line(self, row: int) -> bool:
        line = self._lines[row]
        return line == GAP or self.table.raw.skipped.get(line) in ("title", "footnote")

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical:
            if role == Role.TextAlignmentRole:
                return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
            line = self._lines[section]
            number = line + (not self.table.raw.grid.source.named)
            return ("" if line == GAP else f"{number:,}") if role == Role.DisplayRole else None
        field = self.table.columns[section].field
        if role == Role.ToolTipRole:
            use = (
                "The column to predict." if field.name == self._plan.target else "Untick it to leave it out."
            )
            return plain_tip(f"{field.title}\n{use}")
        return field.title if role in (Role.DisplayRole, Role.AccessibleTextRole) else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        column, line, row = (
            self.table.columns[index.column()],
            self._lines[index.row()],
            self._rows[index.row()],
        )
        if role == Role.DisplayRole:
            text = self._left_out(index) if row < 0 else column.field.shown(column.text(row)) or "missing"
            return " ".join(text[:300].split())
        colours = theme.palette() if role in (Role.ForegroundRole, Role.BackgroundRole) else None
        if colours and line in self.table.raw.header:
            return QColor(colours.grid if role == Role.BackgroundRole else colours.ink)
        if colours and role == Role.BackgroundRole:
            return QColor(colours.canvas) if row < 0 else None
        if colours and (
            row < 0 or column.name in self._plan.ignored - {self._plan.target} or not column.text(row)
        ):
            return QColor(mix(colours.muted, colours.paper, 0.25))
        if (
            role == Role.TextAlignmentRole
            and column.field.kind == "number"
            and not self.is_one_line(index.row())
        ):
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        if role == Role.ToolTipRole and line != GAP:
            raw = self._raw(line, self.table.raw.places[index.column()])[:500]
            return plain_tip(self._reason(line) if row < 0 else f"In the file: “{raw}”")
        return None

    def _raw(self, line: int, place: int) -> str:
        return str(self.table.raw.grid.columns[place][line].as_py())

    def _left_out(self, index: Index) -> str:
        line, origin = self._lines[index.row()], self.table.raw
        if line == GAP:
            return f"… and {counted(self._hidden, 'more row')} …"
        if not self.is_one_line(index.row()):
            return self._raw(line, origin.places[index.column()])
        return " ".join(self._raw(line, place) for place in range(min(len(origin.grid.columns), 50)))

    def _reason(self, line: int) -> str:
        origin = self.table.raw
        if line in origin.header:
            return "The header"
        if reason := REASONS.get(origin.skipped.get(line, "")):
            return f"{reason}: left out"
        is_blank = not any(self._raw(line, place).strip() for place in origin.places)
        return "Blank row: left out" if is_blank else "Left out: it doesn't meet the conditions on rows"


class Cells(QTableView):
    def __init__(self, plan: Plan) -> None:
        super().__init__(wordWrap=False, cornerButtonEnabled=False)
        self.setTabKeyNavigation(False)
        self._plan = plan
        self._model, self._heading = CellsModel(self, plan), Heading(self, plan)
        self._names: list[str] = []
        self.setAccessibleName("Table preview")
        self.setAccessibleDescription("Space leaves the current column out, or brings it back.")
        self.setStyleSheet(
            "QTableView::item { padding: 0 6px; } QAbstractScrollArea::corner { border: none; }"
        )
        self.setHorizontalHeader(self._heading)
        self.setModel(self._model)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(26)
        self._heading.sectionPressed.connect(self._select)
        self.selectionModel().currentColumnChanged.connect(self._follow_cursor)
        plan.changed.connect(self._refresh)
        plan.selected_changed.connect(self._show_selected)
        self._arrange()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self._plan.use(self._plan.selected, self._plan.selected in self._plan.left_out)
        else:
            super().keyPressEvent(event)

    def _select(self, section: int) -> None:
        self._plan.select(self._names[section])

    def _follow_cursor(self, current: QModelIndex, previous: QModelIndex) -> None:
        # Focus alone puts the cursor in the first cell, which is no choice of a column.
        if current.isValid() and (previous.isValid() or current.column() or self.underMouse()):
            self._select(current.column())

    def _show_selected(self) -> None:
        section, bar = self._names.index(self._plan.selected), self.horizontalScrollBar()
        left = self._heading.sectionPosition(section)
        right = left + self.columnWidth(section) - self.viewport().width()
        bar.setValue(min(max(bar.value(), right), left))
        self._heading.viewport().update()

    def _refresh(self) -> None:
        if self._model.table is not self._plan.table:
            scrolled = [(bar, bar.value()) for bar in (self.horizontalScrollBar(), self.verticalScrollBar())]
            self._heading.forget()
            self._model.load()
            self._arrange()
            self.updateGeometries()
            for bar, value in scrolled:
                bar.setValue(value)
        self._heading.viewport().update()
        self.viewport().update()

    def _arrange(self) -> None:
        columns, metrics = self._model.table.columns, self.fontMetrics()
        self._names = [column.name for column in columns]
        self._heading.setDefaultSectionSize(NARROWEST + 26)
        for index, column in enumerate(columns[:100]):
            texts = (column.field.shown(column.text(row))[:60] for row in range(min(len(column.data), 12)))
            widest = max(metrics.horizontalAdvance(text) + 26 for text in texts)
            widest = max(widest, self._heading.width_for(column.field.title), NARROWEST)
            self.setColumnWidth(index, min(max(widest, 136 * (column.field.kind == "date")), WIDEST))
        self.clearSpans()
        for row in range(self._model.rowCount()):
            if len(columns) > 1 and self._model.is_one_line(row):
                self.setSpan(row, 0, 1, len(columns))
