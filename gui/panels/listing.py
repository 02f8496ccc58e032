"""A list with columns whose cells are drawn as shapes, and worked out only once they are in sight."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QRect, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from engine.drawing.painter import paint, text_width
from engine.drawing.picture import Align, Rect, Shape, Text
from gui import theme
from gui.widgets import plain_tip

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
TOP = QModelIndex()
PAD = 8
TEXT_SIZE = 13
LONGEST_TIP = 1000


class Head(NamedTuple):
    title: str
    meaning: str = ""
    width: int = 0  # 0 shares out what the others leave
    align: Align = "left"


def fitted(text: str, width: float, bold: bool = False) -> str:
    text = text[: max(1, int(width / 2))]
    if text_width(text, TEXT_SIZE, bold) <= width:
        return text
    text = text[: int(len(text) * width / text_width(text, TEXT_SIZE, bold)) + 1]
    while text and text_width(f"{text}…", TEXT_SIZE, bold) > width:
        text = text[:-1]
    return f"{text.rstrip()}…"


def cell_text(text: str, box: QRect, colour: str, bold: bool = False, align: Align = "left") -> Text:
    x = box.x() + (box.width() if align == "right" else 0)
    return Text(
        x, box.y() + box.height() / 2, fitted(text, box.width(), bold), colour, TEXT_SIZE, bold, align
    )


class Cells(QAbstractTableModel):
    heads: Sequence[Head] = ()

    def text(self, row: int, column: int) -> str:
        raise NotImplementedError

    def explanation(self, row: int, column: int) -> str:
        return self.text(row, column)

    def shapes(self, row: int, column: int, box: QRect) -> list[Shape]:
        raise NotImplementedError

    def columnCount(self, parent: Index = TOP) -> int:
        return 0 if parent.isValid() else len(self.heads)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role == Role.DisplayRole:
            return self.text(index.row(), index.column())
        if role in (Role.ToolTipRole, Role.AccessibleDescriptionRole):
            words = self.explanation(index.row(), index.column())[:LONGEST_TIP]
            return plain_tip(words) if role == Role.ToolTipRole else words
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical or section >= len(self.heads):
            return None
        head = self.heads[section]
        if role == Role.TextAlignmentRole:
            side = Qt.AlignmentFlag.AlignRight if head.align == "right" else Qt.AlignmentFlag.AlignLeft
            return side | Qt.AlignmentFlag.AlignVCenter
        if role == Role.ToolTipRole:
            return plain_tip(head.meaning)
        return head.title if role == Role.DisplayRole else None


class _Painter(QStyledItemDelegate):
    def __init__(self, view: "Listing", cells: Cells) -> None:
        super().__init__(view)
        self._view, self._cells = view, cells

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        box, row = option.rect, index.row()
        painter.save()
        painter.setClipRect(box)
        shapes = self._cells.shapes(row, index.column(), box.adjusted(PAD, 0, -PAD, 0))
        paint(painter, [self._view.band(row, box), *shapes])
        painter.restore()


class Listing(QTableView):
    def __init__(self, cells: Cells, name: str, row_height: int) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setTabKeyNavigation(False)
        self._cells = cells
        cells.setParent(self)
        self.setModel(cells)
        self.setItemDelegate(_Painter(self, cells))
        self.setAccessibleName(name)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(row_height)
        self.verticalHeader().setDefaultSectionSize(row_height)
        header = self.horizontalHeader()
        header.setSectionsClickable(False)
        header.setHighlightSections(False)
        header.setStyleSheet(f"QHeaderView::section {{ font-size: 12px; padding: 3px {PAD}px; }}")
        self.fit_columns()

    def fit_columns(self) -> None:
        header, modes = self.horizontalHeader(), QHeaderView.ResizeMode
        for column, head in enumerate(self._cells.heads):
            header.setSectionResizeMode(column, modes.Fixed if head.width else modes.Stretch)
            if head.width:
                header.resizeSection(column, head.width)

    def band(self, row: int, box: QRect) -> Rect:
        """What lies behind a whole row: a tint if it is selected, and a ring if it has the keyboard."""
        colours = theme.palette()
        fill = theme.tint(colours) if self.selectionModel().isRowSelected(row) else ""
        has_keys = self.hasFocus() and row == self.currentIndex().row()
        ring = colours.border if has_keys else ""
        return Rect(0.5, box.y() + 0.5, self.viewport().width() - 1, box.height() - 1, fill, ring, radius=6)

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        self.viewport().update()
