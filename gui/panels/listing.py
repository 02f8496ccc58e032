"""A list with columns whose cells are drawn as shapes."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from engine.drawing.painter import paint, text_width
from engine.drawing.picture import Align, Rect, Shape, Text
from gui.kit import theme
from gui.panels.cells import Cells, Index, Lines

PAD = 8
TEXT_SIZE = 13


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


class DrawnCells(Cells):
    def shapes(self, row: int, column: int, box: QRect) -> list[Shape]:
        raise NotImplementedError


class _Painter(QStyledItemDelegate):
    def __init__(self, view: "Listing", cells: DrawnCells) -> None:
        super().__init__(view)
        self._view, self._cells = view, cells

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        box, row = option.rect, index.row()
        painter.save()
        painter.setClipRect(box)
        shapes = self._cells.shapes(row, index.column(), box.adjusted(PAD, 0, -PAD, 0))
        paint(painter, [self._view.band(row, box), *shapes])
        painter.restore()


class Listing(Lines):
    def __init__(self, cells: DrawnCells, name: str, row_height: int) -> None:
        super().__init__(cells, name)
        self.setItemDelegate(_Painter(self, cells))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalHeader().setMinimumSectionSize(row_height)
        self.verticalHeader().setDefaultSectionSize(row_height)
        header = self.horizontalHeader()
        header.setSectionsClickable(False)
        header.setStyleSheet(f"QHeaderView::section {{ font-size: 12px; padding: 3px {PAD}px; }}")
        self.fit_columns()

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
