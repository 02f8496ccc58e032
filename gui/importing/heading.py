"""The top of each column in the preview: a tick box, its name, kind and blanks, and its distribution."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QMouseEvent, QPainter, QPen
from PySide6.QtWidgets import QHeaderView, QWidget

from engine.data.table import Column
from engine.drawing.palette import LIGHT, Palette, mix
from engine.wording import amount, counted, value_text
from gui.importing.plan import Plan
from gui.kit import theme

HEIGHT, MARGIN, BOX = 104, 10, 15
BARS, SAMPLE = 16, 5000
KINDS = {"number": "Number", "date": "Date", "category": "Category"}


class Profile(NamedTuple):
    kind: str  # with the number of blanks
    bars: list[float]  # the tallest is 1
    span: str


def profile(column: Column) -> Profile:
    field, (blanks, counts, low, high) = column.field, column.overview
    is_time = field.kind == "date" and field.clock == "time"
    kind = "Time" if is_time else "Ordered" if field.ordered else KINDS[field.kind]
    kind += f" · {counted(blanks, 'blank')}" if blanks else ""
    if blanks == len(column.data):
        return Profile(kind, [], "no values")
    if column.is_category:
        counts = counts if len(counts) <= BARS else np.sort(counts)[::-1][:BARS]
        is_unique = len(field.values) == len(column.data) - blanks > 2
        span = "all different" if is_unique else counted(len(field.values), "value")
    else:
        some = column.data[:: len(column.data) // SAMPLE + 1]
        values = some[~np.isnan(some)]
        places = (values / 2 - low / 2) / (high / 2 - low / 2 or 1)  # halved, so that no difference overflows
        bins = BARS if (values % 1).any() or high >= low + BARS else int(high - low) + 1
        counts = np.bincount(np.minimum(places * bins, bins - 1).astype(int), minlength=bins)
        ends = [amount(end) if field.kind == "number" else value_text(field, end)[:7] for end in (low, high)]
        if field.kind == "number" and 0 <= low <= high < 10_000:
            ends = [end.replace(",", "") for end in ends]  # they may be years
        span = " to ".join(dict.fromkeys(ends))
    return Profile(kind, (counts / max(counts.max(), 1)).tolist(), span)


class Heading(QHeaderView):
    def __init__(self, parent: QWidget, plan: Plan) -> None:
        super().__init__(Qt.Orientation.Horizontal, parent)
        self._plan = plan
        self._profiles: dict[Column, Profile] = {}
        self.setSectionsClickable(True)
        self.setMinimumSectionSize(70)

    def forget(self) -> None:
        self._profiles.clear()

    def profile(self, name: str) -> Profile:
        column = self._plan.column(name)
        if column not in self._profiles:
            self._profiles[column] = profile(column)
        return self._profiles[column]

    def width_for(self, title: str) -> int:
        return QFontMetrics(self._font(13, True)).horizontalAdvance(title) + 3 * MARGIN + BOX

    def sizeHint(self) -> QSize:
        return QSize(0, HEIGHT)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        index = self.logicalIndexAt(point)
        name = self._plan.table.columns[index].name
        is_on_box = 4 < point.x() - self.sectionViewportPosition(index) < MARGIN + BOX + 5 and point.y() < 32
        if index >= 0 and is_on_box and name != self._plan.target:
            self._plan.use(name, not self._plan.is_used(name))
        else:
            super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def paintSection(self, painter: QPainter, rect: QRect, index: int) -> None:
        plan, colours = self._plan, theme.palette()
        field = plan.table.columns[index].field
        shape = self.profile(field.name)
        is_target, is_used = field.name == plan.target, plan.is_used(field.name)
        painter.save()
        painter.fillRect(rect, QColor(theme.tint(colours) if field.name == plan.selected else colours.canvas))
        painter.fillRect(rect.right(), rect.top(), 1, rect.height(), QColor(colours.grid))
        painter.fillRect(rect.left(), rect.bottom(), rect.width(), 1, QColor(colours.border))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        inner = QRectF(rect).adjusted(MARGIN, 0, -MARGIN, 0)
        _paint_box(painter, QRectF(inner.left(), 10, BOX, BOX), colours, is_target, is_used)
        title_ink = colours.accent if is_target else colours.ink if is_used else colours.muted
        for text, left, top, font, ink in (
            (field.title, BOX + 7, 8, self._font(13, True), title_ink),
            (shape.kind if is_used else "Left out", 0, 29, self._font(11), colours.muted),
            (shape.span if is_used else "", 0, 82, self._font(11), colours.muted),
        ):
            area = QRectF(inner.left() + left, top, inner.width() - left + 4, 18)
            painter.setFont(font)
            painter.setPen(QColor(ink))
            shown = QFontMetrics(font).elidedText(text, Qt.TextElideMode.ElideRight, int(area.width()))
            painter.drawText(area, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, shown)
        step = min(inner.width() / max(len(shape.bars), 1), 26)
        has_classes = is_target and plan.column(field.name).is_category and len(shape.bars) < BARS
        for place, share in enumerate(shape.bars):
            height = max(30 * share, 1.5) if share else 0
            fill = colours.class_colour(place) if has_classes else mix(colours.accent, colours.paper, 0.5)
            bar = QRectF(inner.left() + place * step, 81 - height, step - 1.5, height)
            painter.fillRect(bar, QColor(fill if is_used else colours.border))
        painter.restore()

    def _font(self, size: int, is_strong: bool = False) -> QFont:
        font = QFont(self.font())
        font.setPixelSize(size)
        font.setWeight(QFont.Weight.DemiBold if is_strong else QFont.Weight.Normal)
        return font


def _paint_box(painter: QPainter, box: QRectF, colours: Palette, is_target: bool, is_used: bool) -> None:
    """A tick box, or a bull's-eye for the column to predict."""
    if is_target:
        painter.setPen(QPen(QColor(colours.accent), 1.6))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawEllipse(box.center(), 6.8, 6.8)
        painter.setBrush(QColor(colours.accent))
        painter.drawEllipse(box.center(), 2.4, 2.4)
        return
    painter.setPen(QColor(LIGHT.accent if is_used else colours.muted))
    painter.setBrush(QColor(LIGHT.accent if is_used else colours.paper))
    painter.drawRoundedRect(box.adjusted(0.5, 0.5, -0.5, -0.5), 4, 4)
    if is_used:
        painter.setPen(QPen(QColor(LIGHT.paper), 1.8, c=Qt.PenCapStyle.RoundCap))
        painter.drawPolyline([box.topLeft() + QPointF(x, y) for x, y in ((4, 8), (6.5, 10.5), (11, 5))])
