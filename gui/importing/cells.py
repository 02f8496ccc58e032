"""The table as it will be used, among the file's rows that were left out."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, Qt
from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import QHeaderView, QTableView, QWidget

from engine.data.table import Table
from engine.drawing.palette import mix
from engine.wording import counted
from gui.importing.heading import Heading
from gui.importing.plan import Plan
from gui.kit import theme
from gui.kit.widgets import plain_tip
from gui.panels.cells import RIGHT, TOP, Index, Role

FIRST, LAST = 500, 50  # the rows that are shown of a long file
GAP = LEFT_OUT = -1  # in place of a line of the file, and of a row of the table
NARROWEST, WIDEST = 124, 230
REASONS = {
    "title": "Title",
    "units": "Units",
    "repeat": "Repeated header",
    "total": "Totals",
    "footnote": "Note",
    "table": "Second table",
}


class CellsModel(QAbstractTableModel):
    def __init__(self, parent: QObject, plan: Plan) -> None:
        super().__init__(parent)
        self._plan = plan
        # Each painted cell is asked for many roles, so finding the answer to one has to be quick.
        self._answers: dict[int, Callable[[int, int], Any]] = {
            Role.DisplayRole: self._text,
            Role.ForegroundRole: self._ink,
            Role.BackgroundRole: self._fill,
            Role.TextAlignmentRole: self._alignment,
            Role.ToolTipRole: self._tip,
        }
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
        nearest = np.searchsorted(origin.rows[:-1], np.array(self._lines, dtype=np.int32))
        self._rows = np.where(origin.rows[nearest] == self._lines, nearest, LEFT_OUT).tolist()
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
            return self._number(section) if role == Role.DisplayRole else None
        field = self.table.columns[section].field
        if role == Role.ToolTipRole:
            use = (
                "The column to predict." if field.name == self._plan.target else "Untick it to leave it out."
            )
            return plain_tip(f"{field.title}\n{use}")
        return field.title if role in (Role.DisplayRole, Role.AccessibleTextRole) else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        answer = self._answers.get(role)
        return answer(index.row(), index.column()) if answer else None

    def _number(self, row: int) -> str:
        line = self._lines[row]
        return "" if line == GAP else f"{line + (not self.table.raw.grid.source.named):,}"

    def _text(self, row: int, position: int) -> str:
        column = self.table.columns[position]
        if self._rows[row] == LEFT_OUT:
            text = self._left_out(row, position)
        else:
            text = column.field.shown(column.text(self._rows[row])) or "missing"
        return " ".join(text[:300].split())

    def _ink(self, row: int, position: int) -> QColor | None:
        column, place = self.table.columns[position], self._rows[row]
        if place != LEFT_OUT and self._plan.is_used(column.name) and not column.is_blank(place):
            return None
        colours, is_header = theme.palette(), self._lines[row] in self.table.raw.header
        return QColor(colours.ink if is_header else mix(colours.muted, colours.paper, 0.25))

    def _fill(self, row: int, position: int) -> QColor | None:
        if self._rows[row] != LEFT_OUT:
            return None
        colours = theme.palette()
        return QColor(colours.grid if self._lines[row] in self.table.raw.header else colours.canvas)

    def _alignment(self, row: int, position: int) -> Qt.AlignmentFlag | None:
        return (
            RIGHT
            if self.table.columns[position].field.kind == "number" and not self.is_one_line(row)
            else None
        )

    def _tip(self, row: int, position: int) -> str | None:
        if (line := self._lines[row]) == GAP:
            return None
        raw = self._raw(line, self.table.raw.places[position])[:500]
        return plain_tip(self._reason(line) if self._rows[row] == LEFT_OUT else f"In the file: “{raw}”")

    def _raw(self, line: int, place: int) -> str:
        return str(self.table.raw.grid.columns[place][line].as_py())

    def _left_out(self, row: int, position: int) -> str:
        line, origin = self._lines[row], self.table.raw
        if line == GAP:
            return f"… and {counted(self._hidden, 'more row')} …"
        if not self.is_one_line(row):
            return self._raw(line, origin.places[position])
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
    def __init__(self, plan: Plan, parent: QWidget) -> None:
        super().__init__(parent, wordWrap=False, cornerButtonEnabled=False)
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
        self.verticalHeader().setDefaultAlignment(RIGHT)
        self._heading.sectionPressed.connect(self._select)
        self.selectionModel().currentColumnChanged.connect(self._follow_cursor)
        plan.changed.connect(self._refresh)
        plan.selected_changed.connect(self._show_selected)
        self._arrange()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self._plan.use(self._plan.selected, not self._plan.is_used(self._plan.selected))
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
            longest = re.sub(r"\d", "0", max(texts, key=len))  # a 1 is narrower than the digits below it
            widest = metrics.horizontalAdvance(longest) + 26
            widest = max(widest, self._heading.width_for(column.field.title), NARROWEST)
            self.setColumnWidth(index, min(max(widest, 136 * (column.field.kind == "date")), WIDEST))
        self.clearSpans()
        for row in range(self._model.rowCount()):
            if len(columns) > 1 and self._model.is_one_line(row):
                self.setSpan(row, 0, 1, len(columns))
