"""The measures of the user's tree, beside those of an automatic one."""

import re

from PySide6.QtCore import Qt
from PySide6.QtGui import QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from engine.judging.sheets import Sheet
from gui.kit.widgets import plain_tip
from gui.panels.cells import LEFT, RIGHT

LINE = 19
ASIDE = re.compile(r" \(.*\)")  # of a heading; it would push the charts out of a small window


class Figures(QTableView):
    def __init__(self) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setAccessibleName("Measures")
        self._items = QStandardItemModel(self)
        self.setModel(self._items)
        self.setStyleSheet(
            "* { font-size: 12px; } QHeaderView::section { font-size: 11px; padding: 0 3px 2px; }"
        )
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setTabKeyNavigation(False)
        self.setAlternatingRowColors(True)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(LINE)
        self.verticalHeader().setDefaultSectionSize(LINE)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.horizontalHeader().setSectionsClickable(False)
        self.horizontalHeader().setDefaultAlignment(RIGHT)

    def present(self, sheet: Sheet) -> None:
        self._items.setRowCount(len(sheet.rows))
        self._items.setColumnCount(len(sheet.headings))
        titles = (ASIDE.sub("", each).replace(", ", "\n") for each in sheet.headings[1:])
        self._items.setHorizontalHeaderLabels(["", *titles])
        for place, heading in enumerate(sheet.headings[1:], 1):
            self._items.horizontalHeaderItem(place).setToolTip(plain_tip(heading))
        for line, (texts, meaning) in enumerate(zip(sheet.rows, sheet.meanings, strict=True)):
            for place, text in enumerate(texts):
                item = QStandardItem(text)
                item.setToolTip(plain_tip(meaning))
                item.setTextAlignment(RIGHT if place else LEFT)
                self._items.setItem(line, place, item)
        self.resizeColumnsToContents()
        for place in range(len(sheet.headings)):
            self.setColumnWidth(place, self.columnWidth(place) + 4)
        self.setFixedWidth(self.horizontalHeader().length() + self.verticalScrollBar().sizeHint().width())
