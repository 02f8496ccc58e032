"""A tree's Pictures as slides: native boxes that hold their own text, and connectors attached to them."""

from collections.abc import Iterable
from io import BytesIO
from itertools import groupby, pairwise
from typing import Any

from pptx import Presentation
from pptx.dml.color import RGBColor
from pptx.enum.dml import MSO_PATTERN
from pptx.enum.shapes import MSO_CONNECTOR, MSO_SHAPE
from pptx.enum.text import MSO_ANCHOR, MSO_AUTO_SIZE, PP_ALIGN
from pptx.oxml.xmlchemy import OxmlElement
from pptx.util import Emu

from engine.drawing.painter import text_width
from engine.drawing.picture import (
    ORIGIN,
    Circle,
    Curve,
    Frame,
    Group,
    Line,
    Picture,
    Rect,
    Shape,
    Text,
    flattened,
    texts,
)
from engine.drawing.text import printable
from engine.errors import UserError
from engine.progress import Progress, silent

EMU_PER_UNIT = 9525
FONT = "Arial"  # every computer has it, and it is no wider than the font that was measured
LEADING = 1.15
CORNER_INSET = 0.29289  # of the radius: PowerPoint keeps text this far inside a rounded box
MOST_EDGES = 300
LEAST_CURVE = 30  # in a narrower gap, LibreOffice loops a curved connector around the boxes
BLANK_LAYOUT = 6
TOP, LEFT, BOTTOM, RIGHT = range(4)  # a box's connection sites
PATTERNS = {
    "/": MSO_PATTERN.WIDE_UPWARD_DIAGONAL,
    "\\": MSO_PATTERN.WIDE_DOWNWARD_DIAGONAL,
    "|": MSO_PATTERN.LIGHT_VERTICAL,
    "-": MSO_PATTERN.LIGHT_HORIZONTAL,
    "/\\": MSO_PATTERN.OUTLINED_DIAMOND,
    "|-": MSO_PATTERN.SMALL_GRID,
}


def to_pptx(*pages: Picture, progress: Progress = silent) -> bytes:
    deck = Presentation()
    deck.slide_width, deck.slide_height = _emu(pages[0].width), _emu(max(page.height for page in pages))
    properties = deck.core_properties
    properties.title, properties.last_modified_by, properties.comments = (
        printable(pages[0].title)[:255],
        "",
        "",
    )
    for number, page in enumerate(pages):
        progress(number / len(pages))
        edges = [
            (shape, at) for shape, at in flattened(page.shapes) if isinstance(shape, Group) and shape.joins
        ]
        if len(edges) > MOST_EDGES:
            raise UserError("This tree is too large for one slide. Use several slides, or show fewer levels.")
        slide = _Slide(deck.slides.add_slide(deck.slide_layouts[BLANK_LAYOUT]).shapes)
        slide.add(page.shapes, ORIGIN)
        for edge, frame in edges:
            slide.connect(edge, frame)
    content = BytesIO()
    deck.save(content)
    return content.getvalue()


def _emu(length: float) -> Emu:
    return Emu(round(length * EMU_PER_UNIT))


def _colour(colour: str) -> RGBColor:
    return RGBColor(*bytes.fromhex(colour[1:]))


def _outline(native: Any, colour: str, width: float) -> None:
    native._element.remove(native._element.xpath("p:style")[0])  # the theme's style casts a shadow
    if colour and width:
        native.line.color.rgb, native.line.width = _colour(colour), _emu(width)
    else:
        native.line.fill.background()


class _Slide:
    def __init__(self, shapes: Any) -> None:
        self._shapes = shapes
        self._boxes: dict[str, Any] = {}

    def add(self, shapes: Iterable[Shape], frame: Frame) -> None:
        for shape in shapes:
            match shape:
                case Group((Rect() as box, *inside)) if shape.name:
                    self._add_box(shape.name, box, inside, frame.within(shape))
                case Group(inner) if inner and all(isinstance(line, Text) for line in inner):
                    self._add_text(texts([shape], frame))
                case Group(inner) if not shape.joins:
                    self.add(inner, frame.within(shape))
                case Text():
                    self._add_text([(shape, frame)])
                case _:
                    self._add_plain(shape, frame)

    def _add_box(self, name: str, box: Rect, inside: list[Shape], frame: Frame) -> None:
        native = self._boxes[name] = self._add_plain(box, frame)
        native.name = name
        _fill_with(native, texts(inside, frame), box.radius * frame.scale * CORNER_INSET)
        if parts := [part for shape, at in flattened(inside, frame) if (part := self._add_plain(shape, at))]:
            self._shapes.add_group_shape([native, *parts]).name = f"{name} and its bar"

    def _add_text(self, lines: list[tuple[Text, Frame]]) -> None:
        first, frame = lines[0]
        width = 1.03 * max(text_width(line.text, line.size, line.bold) for line, _ in lines) + 4
        height = lines[-1][0].y - first.y + LEADING * first.size
        corner = frame.point(first.x, first.y - LEADING * first.size / 2)
        size = (width * frame.scale, height * frame.scale)
        _fill_with(self._shapes.add_textbox(*map(_emu, (*corner, *size))), lines, 0)

    def _add_plain(self, shape: Shape, frame: Frame) -> Any:
        match shape:
            case Line((start, end), stroke, stroke_width):
                ends = map(_emu, (*frame.point(*start), *frame.point(*end)))
                native = self._shapes.add_connector(MSO_CONNECTOR.STRAIGHT, *ends)
                _outline(native, stroke, stroke_width * frame.scale)
                return native
            case Circle(x, y, radius, fill, stroke, stroke_width):
                square = Rect(
                    x - radius, y - radius, 2 * radius, 2 * radius, fill, stroke, stroke_width, radius
                )
                return self._add_plain(square, frame)
            case Rect(x, y, width, height, fill, stroke, stroke_width, radius):
                place = map(_emu, (*frame.point(x, y), width * frame.scale, height * frame.scale))
                native = self._shapes.add_shape(
                    MSO_SHAPE.ROUNDED_RECTANGLE if radius else MSO_SHAPE.RECTANGLE, *place
                )
                if radius:
                    native.adjustments[0] = radius / min(width, height)
                if shape.hatch:
                    native.fill.patterned()
                    native.fill.pattern = PATTERNS[shape.hatch]
                    native.fill.back_color.rgb = _colour(fill)
                else:
                    native.fill.solid()
                native.fill.fore_color.rgb = _colour(stroke if shape.hatch else fill)
                _outline(native, stroke, stroke_width * frame.scale)
                return native
        return None

    def connect(self, edge: Group, frame: Frame) -> None:
        curve = edge.shapes[0]
        assert isinstance(curve, Curve)
        is_down = curve.points[0][0] == curve.points[1][0]
        for source, target in pairwise(edge.joins):
            one, other = self._boxes[source], self._boxes[target]
            gap = other.top - one.top - one.height if is_down else other.left - one.left - one.width
            is_curved = gap >= _emu(LEAST_CURVE) and len(edge.joins) > 2
            kind = MSO_CONNECTOR.CURVE if is_curved else MSO_CONNECTOR.STRAIGHT
            connector = self._shapes.add_connector(kind, 0, 0, 0, 0)
            self._shapes._spTree.insert(2, connector._element)  # behind the boxes
            connector.name = f"{source} to {target}"
            connector.begin_connect(one, BOTTOM if is_down else RIGHT)
            connector.end_connect(other, TOP if is_down else LEFT)
            _outline(connector, curve.stroke, curve.stroke_width * frame.scale)
            if is_down and is_curved:
                _stand_upright(connector)


def _stand_upright(connector: Any) -> None:
    """A curved connector leaves and arrives sideways. One that runs down is stored a quarter turned."""
    goes_right = connector.end_x > connector.begin_x
    width, height = connector.width, connector.height
    connector.left += (width - height) // 2
    connector.top += (height - width) // 2
    connector.width, connector.height = height, width
    placing = connector._element.spPr.xfrm
    placing.flipH, placing.flipV, placing.rot = goes_right, False, 270 if goes_right else 90


def _fill_with(native: Any, lines: list[tuple[Text, Frame]], corner: float) -> None:
    """A paragraph for each row of text, with tab stops for the texts that share a row."""
    box, start = native.text_frame, native.left / EMU_PER_UNIT + corner
    left = min((at.point(text.x, 0)[0] for text, at in lines if text.align == "left"), default=start)
    box.word_wrap, box.auto_size, box.vertical_anchor = True, MSO_AUTO_SIZE.NONE, MSO_ANCHOR.TOP
    box.margin_left = box.margin_right = _emu(max(left - start, 0))
    box.margin_bottom = 0
    reached = native.top / EMU_PER_UNIT + corner
    for number, (y, members) in enumerate(groupby(lines, lambda line: line[1].point(0, line[0].y)[1])):
        row = list(members)
        paragraph = box.add_paragraph() if number else box.paragraphs[0]
        height = LEADING * max(text.size * at.scale for text, at in row)
        space = max(y - height / 2 - reached, 0)
        reached += space + height
        paragraph.line_spacing = _emu(height)
        if number:
            paragraph.space_before = _emu(space)
        else:
            box.margin_top = _emu(space)
        paragraph.alignment = PP_ALIGN.CENTER if row[0][0].align == "centre" else PP_ALIGN.LEFT
        stops = OxmlElement("a:tabLst")
        for place, (text, at) in enumerate(row):
            lead = " " * bool(place)
            if text.align == "right":
                lead, stop = "\t", OxmlElement("a:tab")
                stop.attrib.update({"pos": str(_emu(at.point(text.x - 1, 0)[0] - left)), "algn": "r"})
                stops.append(stop)
            run = paragraph.add_run()
            run.text = lead + printable(text.text)
            run.font.name, run.font.bold = FONT, text.bold
            run.font.size, run.font.color.rgb = _emu(max(text.size * at.scale, 1.4)), _colour(text.fill)
        if len(stops):
            paragraph._p.get_or_add_pPr().append(stops)
