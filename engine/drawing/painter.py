"""The one painter: it measures text and draws Pictures. Nothing else in the engine imports Qt."""

import sys
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache
from inspect import getmembers
from math import sqrt
from threading import get_ident

from PySide6 import QtCore, QtGui
from PySide6.QtCore import QBuffer, QMarginsF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import (
    QBrush,
    QColor,
    QFont,
    QFontDatabase,
    QFontMetricsF,
    QGuiApplication,
    QImage,
    QPagedPaintDevice,
    QPageSize,
    QPainter,
    QPainterPath,
    QPdfWriter,
    QPen,
    QTextLayout,
)
from shiboken6 import delete

from engine.drawing.picture import (
    DASH,
    POINTS_PER_UNIT,
    UNITS_PER_INCH,
    Circle,
    Curve,
    Group,
    Line,
    Picture,
    Polygon,
    Rect,
    Shape,
    Text,
    hatch_lines,
    in_batches,
    texts,
)
from engine.drawing.text import printable
from engine.errors import UserError
from engine.progress import Progress, part, silent
from resources import FOLDER

STRIP = 64  # rows cleared at once: Qt holds the GIL meanwhile, and a huge image would stall the window
MOST_PIXELS = 59_000_000
LONGEST_PIXELS = 32_000  # Qt draws nothing past 32,767
LONGEST_PAGE = 14_400 / POINTS_PER_UNIT  # PDF readers refuse more

# PySide builds each class on first use, and a second thread could meet it half-built. So all that a job
# may use are built now. Widgets can wait, since only one thread touches them.
getmembers(QtCore)
getmembers(QtGui)


@cache
def font_family() -> str:
    """Registers the bundled font. On the command line it first starts Qt, which needs no screen."""
    if QGuiApplication.instance() is None:
        # Elsewhere the offscreen platform can't see the system's fonts, and no display is needed.
        QGuiApplication(["ginitree", *(["-platform", "offscreen"] if sys.platform == "linux" else [])])
    for weight in ("Regular", "SemiBold"):
        QFontDatabase.addApplicationFont(str(FOLDER / "fonts" / f"Inter-{weight}.otf"))
    return "Inter"


@cache
def _font(size: int, bold: bool, _thread: int) -> tuple[QFont, QFontMetricsF]:
    """Pixel-sized and unhinted, so that it measures the same everywhere. Threads can't share one."""
    font = QFont(font_family())
    font.setPixelSize(size)
    font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    font.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    font.setFeature(QFont.Tag("calt"), 0)  # Inter would turn "->" into an arrow and "2x3" into "2×3"
    return font, QFontMetricsF(font)


@lru_cache(maxsize=100_000)
def text_width(text: str, size: int = 12, bold: bool = False) -> float:
    return _font(size, bold, get_ident())[1].horizontalAdvance(printable(text))


def missing_glyphs(pictures: Iterable[Picture]) -> str:
    """The characters that no installed font can draw."""
    used = {letter for picture in pictures for text, _ in texts(picture.shapes) for letter in text.text}
    return "".join(letter for letter in sorted(used) if _is_missing(letter))


@cache
def _is_missing(letter: str) -> bool:
    if letter.isascii() or unicodedata.category(letter) in ("Cc", "Cf", "Cs", "Zl", "Zp", "Zs"):
        return False
    layout = QTextLayout(letter, _font(12, False, get_ident())[0])
    layout.beginLayout()
    layout.createLine()
    layout.endLayout()
    return any(0 in run.glyphIndexes() for run in layout.glyphRuns())


@lru_cache(maxsize=4096)
def _pen(colour: str, width: float = 1.0, dashed: bool = False) -> QPen:
    if not (colour and width):
        return QPen(Qt.PenStyle.NoPen)
    pen = QPen(QColor(colour), width, c=Qt.PenCapStyle.FlatCap, j=Qt.PenJoinStyle.RoundJoin)
    if dashed:
        pen.setDashPattern([length / width for length in DASH])
    return pen


@lru_cache(maxsize=4096)
def _brush(colour: str) -> QBrush:
    return QBrush(QColor(colour)) if colour else QBrush()


def paint(painter: QPainter, shapes: Iterable[Shape]) -> None:
    """Draws through the painter's present transform."""
    painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing)
    painter.setLayoutDirection(Qt.LayoutDirection.LeftToRight)
    _paint(painter, shapes)


def _paint(painter: QPainter, shapes: Iterable[Shape]) -> None:
    for shape in shapes:
        match shape:
            case Text():
                _paint_text(painter, shape)
            case Rect(x, y, width, height, fill, stroke, stroke_width, radius, dashed, hatch):
                painter.setPen(_pen(stroke, stroke_width, dashed))
                painter.setBrush(_brush(fill))
                painter.drawRoundedRect(QRectF(x, y, width, height), radius, radius)
                if hatch:
                    _paint(painter, hatch_lines(shape))
            case Circle(x, y, radius, fill, stroke, stroke_width):
                painter.setPen(_pen(stroke, stroke_width))
                painter.setBrush(_brush(fill))
                painter.drawEllipse(QPointF(x, y), radius, radius)
            case Line(points, stroke, stroke_width, dashed):
                painter.setPen(_pen(stroke, stroke_width, dashed))
                painter.drawPolyline([QPointF(*point) for point in points])
            case Curve((start, pull, push, end), stroke, stroke_width, dashed):
                path = QPainterPath(QPointF(*start))
                path.cubicTo(*pull, *push, *end)
                painter.strokePath(path, _pen(stroke, stroke_width, dashed))
            case Polygon(points, fill):
                painter.setPen(_pen(""))
                painter.setBrush(_brush(fill))
                painter.drawPolygon([QPointF(*point) for point in points])
            case Group(inner, x, y, scale, opacity):
                painter.save()
                painter.translate(x, y)
                painter.scale(scale, scale)
                painter.setOpacity(painter.opacity() * opacity)
                _paint(painter, inner)
                painter.restore()


def _paint_text(painter: QPainter, text: Text) -> None:
    painter.setFont(_font(text.size, text.bold, get_ident())[0])
    painter.setPen(_pen(text.fill))
    start = 0.0 if text.align == "left" else text.start(text_width(text.text, text.size, text.bold))
    if text.upward:
        painter.save()
        painter.translate(text.x, text.y)
        painter.rotate(-90)
        painter.drawText(QPointF(start, text.drop), printable(text.text))
        painter.restore()
    else:
        painter.drawText(QPointF(text.x + start, text.y + text.drop), printable(text.text))


def usable_dpi(picture: Picture, dpi: float) -> float:
    """The resolution asked for, or the highest at which other programs can still open the image."""
    by_area = sqrt(MOST_PIXELS / (picture.width * picture.height))
    return min(dpi, UNITS_PER_INCH * min(by_area, LONGEST_PIXELS / max(picture.width, picture.height)))


def _paint_whole(painter: QPainter, picture: Picture, x: float, scale: float, progress: Progress) -> None:
    for batch in in_batches(picture.shapes, progress):
        paint(painter, [Group((batch,), x, 0, scale)])


def to_image(picture: Picture, dpi: float = 300, progress: Progress = silent) -> QImage:
    """An image that records its resolution, so that it pastes at its true size."""
    font_family()
    dpi = usable_dpi(picture, dpi)
    scale = dpi / UNITS_PER_INCH
    kind = QImage.Format.Format_RGB32 if picture.background else QImage.Format.Format_ARGB32_Premultiplied
    image = QImage(max(1, round(picture.width * scale)), max(1, round(picture.height * scale)), kind)
    if image.isNull():
        raise UserError("There isn't enough memory for this picture. Choose a lower resolution.")
    with QPainter(image) as painter:
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Source)
        for top in range(0, image.height(), STRIP):
            progress(0)
            painter.fillRect(0, top, image.width(), STRIP, QColor(picture.background or "transparent"))
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceOver)
        _paint_whole(painter, picture, 0, scale, progress)
    image.setDotsPerMeterX(round(dpi / 0.0254))
    image.setDotsPerMeterY(round(dpi / 0.0254))
    return image


def _written(write: Callable[[QBuffer], object]) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    if write(buffer) is False:
        raise UserError("The picture couldn't be made. Choose a lower resolution, or a part of the tree.")
    return bytes(buffer.data().data())


def to_png(picture: Picture, dpi: float = 300, progress: Progress = silent) -> bytes:
    return as_png(to_image(picture, dpi, part(progress, 0, 0.6)))


def as_png(image: QImage) -> bytes:
    return _written(lambda buffer: image.save(buffer, "PNG", 80))  # type: ignore[call-overload]


def to_pdf(*pages: Picture, progress: Progress = silent) -> bytes:
    """A page for each picture, of that picture's size."""
    font_family()

    def write(buffer: QBuffer) -> None:
        writer = QPdfWriter(buffer)
        writer.setTitle(printable(pages[0].title))
        writer.setCreator("GiniTree")
        writer.setPageMargins(QMarginsF())
        paint_pages(writer, pages, lambda page: writer.setPageSize(_page_size(page)), progress)

    return _written(write)


def _page_size(page: Picture) -> QPageSize:
    points = POINTS_PER_UNIT * min(1.0, LONGEST_PAGE / max(page.width, page.height))
    size = QSizeF(page.width * points, page.height * points)
    return QPageSize(size, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch)


def paint_pages(
    device: QPagedPaintDevice,
    pages: Sequence[Picture],
    set_up: Callable[[Picture], object],
    progress: Progress,
) -> None:
    """Fills a sheet of a PDF or a printer with each picture, once `set_up` has chosen the sheet."""
    set_up(pages[0])
    painter = QPainter()
    if not painter.begin(device):
        raise UserError("Printing couldn't start. Check the printer, or export a PDF.")
    try:
        for number, page in enumerate(pages):
            if number:
                set_up(page)
                device.newPage()
            scale = min(device.width() / page.width, device.height() / page.height)
            x = (device.width() - page.width * scale) / 2
            paint(painter, [Group((Rect(0, 0, page.width, page.height, page.background),), x, 0, scale)])
            _paint_whole(
                painter, page, x, scale, part(progress, number / len(pages), (number + 1) / len(pages))
            )
    finally:
        delete(painter)  # unlike end(), it frees the GIL while the last page is compressed
