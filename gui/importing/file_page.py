"""The choices for the file as a whole."""

from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtWidgets import QWidget

from engine.data.encodings import ENCODINGS, encoding_name
from engine.data.recipe import SEPARATORS, Recipe
from engine.data.rows import Look
from gui.dialogs.form import form
from gui.importing.fields import AUTOMATIC, DATE_ORDERS, DECIMALS, items_in, items_text
from gui.importing.plan import Plan
from gui.kit.controls import Choice, Entry, tick_box
from gui.kit.widgets import STRETCH, column

HEADER_ROWS = 40  # that are offered


class FilePage(QWidget):
    def __init__(self, plan: Plan) -> None:
        super().__init__()
        self._plan = plan
        self._sheet = Choice("Sheet", lambda sheet: plan.read(Recipe(sheet=sheet)))
        self._header = Choice("Header", lambda number: self._change(header_row=number))
        self._separator = Choice("Separator", lambda mark: self._change(separator=mark))
        self._encoding = Choice("Encoding", lambda name: self._change(encoding=name))
        self._decimal = Choice("Decimal mark", lambda mark: self._change(decimal=mark))
        self._order = Choice("Date order", lambda day_first: self._change(day_first=day_first))
        self._blanks = Entry(
            "Missing codes", lambda text: self._change(blanks=items_in(text)), "in every column"
        )
        where = self._sheet, self._header, self._separator, self._encoding
        self._form = form(*where, self._decimal, self._order, self._blanks)
        self._keep = tick_box(
            "Keep units, totals and notes as rows",
            lambda keep: self._change(keep_all_rows=keep),
            "For when a greyed row under the header is really data.",
        )
        self.setLayout(column(self._form, self._keep, STRETCH, spacing=12, margin=14))
        plan.changed.connect(self._refresh)
        self._refresh()

    def _change(self, **changes: Any) -> None:
        self._plan.read(self._plan.recipe.changed(**changes))

    def _refresh(self) -> None:
        table, recipe = self._plan.table, self._plan.recipe
        source = table.raw.grid.source
        self._sheet.offer({name: name for name in source.sheets}, source.sheet)
        self._header.offer(*self._headers())
        self._separator.offer({mark: name.title() for mark, name in SEPARATORS.items()}, source.separator)
        if source.encoding:
            encodings = {source.encoding: encoding_name(source.encoding)}
            others = {name: text for name, text in ENCODINGS.items() if text not in encodings.values()}
            self._encoding.offer(encodings | others, source.encoding)
        self._decimal.offer(AUTOMATIC | DECIMALS, recipe.decimal)
        self._order.offer(AUTOMATIC | DATE_ORDERS, recipe.day_first)
        self._blanks.offer(items_text(recipe.blanks))
        self._keep.setChecked(recipe.keep_all_rows)
        self._keep.setVisible(not source.named)
        self._form.setRowVisible(self._sheet, bool(source.sheets))
        self._form.setRowVisible(self._header, not source.named)
        for control in (self._separator, self._encoding):
            self._form.setRowVisible(control, bool(source.separator and table.path))

    def _headers(self) -> tuple[dict[int | None, str], int | None]:
        origin, chosen = self._plan.table.raw, self._plan.recipe.header_row
        rows = np.union1d(np.arange(min(len(origin.grid), HEADER_ROWS)), origin.header).astype(np.int32)
        look = Look(replace(origin.grid, columns=origin.grid.columns[:30]), rows)
        found = f"row {origin.header[-1] + 1}" if origin.header else "none"
        options: dict[int | None, str] = {None: f"Automatic: {found}" if chosen is None else "Automatic"}
        options[0] = "None: number the columns"
        for index, row in enumerate(rows.tolist()):
            if line := look.line(index):
                options[row + 1] = f"Row {row + 1}: {line[:60]}"
        return options, chosen
