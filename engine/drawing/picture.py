"""A Picture is a size and plain shapes. Trees and charts are both drawn with them.

Lengths are in units of 1/96 inch, from the top left. A colour is "#rrggbb", or "" for none.
"""

from collections.abc import Iterable, Iterator
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from engine.progress import Progress

UNITS_PER_INCH = 96
POINTS_PER_UNIT = 72 / UNITS_PER_INCH
DASH = (4.0, 3.0)  # the lengths of a dash and of the gap after it
HATCH_GAP = 5.0
BATCH = 40

Point = tuple[float, float]
Align = Literal["left", "centre", "right"]
Hatch = Literal["", "/", "\\", "|", "-", "/\\", "|-"]


class Plain(Struct, frozen=True, gc=False):
    """Shapes hold no cycles, and a large tree's would keep the cycle collector busy."""


class Rect(Plain, frozen=True):
    x: float
    y: float
    width: float
    height: float
    fill: str = ""
    stroke: str = ""
    stroke_width: float = 1.0
    radius: float = 0.0
    dashed: bool = False
    hatch: Hatch = ""  # lines across the fill, in the stroke's colour


class Circle(Plain, frozen=True):
    x: float
    y: float
    radius: float
    fill: str = ""
    stroke: str = ""
    stroke_width: float = 1.0


class Line(Plain, frozen=True):
    """Straight pieces through two points or more."""

    points: tuple[Point, ...]
    stroke: str
    stroke_width: float = 1.0
    dashed: bool = False


class Curve(Plain, frozen=True):
    """A cubic Bézier curve: its start, two control points and its end."""

    points: tuple[Point, Point, Point, Point]
    stroke: str
    stroke_width: float = 1.0
    dashed: bool = False


class Polygon(Plain, frozen=True):
    points: tuple[Point, ...]
    fill: str


class Text(Plain, frozen=True):
    """One line of plain text. `y` is the middle of its capitals, and `align` says where `x` lies."""

    x: float
    y: float
    text: str
    fill: str
    size: int = 12
    bold: bool = False
    align: Align = "left"
    upward: bool = False  # turned about (x, y) to read from bottom to top

    @property
    def drop(self) -> float:
        """How far the baseline lies below `y`."""
        return 0.364 * self.size

    def start(self, width: float) -> float:
        """Where text of this width begins, relative to `x`."""
        return -width * {"left": 0.0, "centre": 0.5, "right": 1.0}[self.align]


class Group(Plain, frozen=True):
    """Shapes that are scaled and then moved together."""

    shapes: tuple["Shape", ...]
    x: float = 0.0
    y: float = 0.0
    scale: float = 1.0
    opacity: float = 1.0
    # For formats whose boxes can be edited:
    name: str = ""  # of a group that is a Rect and what it holds
    joins: tuple[str, ...] = ()  # the boxes, in order, that an edge runs through


Shape = Rect | Circle | Line | Curve | Polygon | Text | Group


class Picture(Plain, frozen=True):
    """Later shapes cover earlier ones."""

    width: float
    height: float
    shapes: tuple[Shape, ...]
    background: str = "#ffffff"
    title: str = ""  # for the file's properties and for screen readers; it isn't drawn


class Frame(Plain, frozen=True):
    """Where the shapes of a group lie in the whole picture."""

    x: float = 0.0
    y: float = 0.0
    scale: float = 1.0

    def point(self, x: float, y: float) -> Point:
        return self.x + x * self.scale, self.y + y * self.scale

    def within(self, group: Group) -> "Frame":
        return Frame(*self.point(group.x, group.y), self.scale * group.scale)


ORIGIN = Frame()


def flattened(shapes: Iterable[Shape], frame: Frame = ORIGIN) -> Iterator[tuple[Shape, Frame]]:
    """Every shape with its frame. A group comes before its members."""
    for shape in shapes:
        yield shape, frame
        if isinstance(shape, Group):
            yield from flattened(shape.shapes, frame.within(shape))


def texts(shapes: Iterable[Shape], frame: Frame = ORIGIN) -> list[tuple[Text, Frame]]:
    return [(shape, at) for shape, at in flattened(shapes, frame) if isinstance(shape, Text) and shape.text]


def in_batches(shapes: Iterable[Shape], progress: Progress) -> Iterator[Shape]:
    """The same drawing with each long group cut into several, so that work on it can report and stop."""
    batches: list[Shape] = []
    for shape in shapes:
        if isinstance(shape, Group):
            starts = range(0, len(shape.shapes), BATCH)
            batches += (replace(shape, shapes=shape.shapes[start : start + BATCH]) for start in starts)
        else:
            batches.append(shape)
    for number, batch in enumerate(batches):
        progress(number / len(batches))
        yield batch


def hatch_lines(rect: Rect) -> Iterator[Line]:
    """A hatch as real lines: Qt's brush patterns are bitmaps, which vanish at a high resolution."""
    width, height = rect.width, rect.height
    for mark in rect.hatch:
        reach = {"|": width, "-": height}.get(mark, width + height)
        for step in range(1, int(reach / HATCH_GAP) + 1):
            at = step * HATCH_GAP
            if mark in "|-":
                ends = [(at, 0.0), (at, height)] if mark == "|" else [(0.0, at), (width, at)]
            else:
                ends = [(x, at - x) for x in (max(0.0, at - height), min(at, width))]
            points = tuple((rect.x + x, rect.y + (height - y if mark == "\\" else y)) for x, y in ends)
            yield Line(points, rect.stroke, 0.8)
