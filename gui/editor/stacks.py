"""A bar that is divided among the classes."""

from collections.abc import Sequence

from msgspec.structs import replace

from engine.drawing.palette import Palette
from engine.drawing.picture import Rect, Shape

THINNEST = 0.7  # pixels
THINNEST_HATCHED = 4


def stack(masses: Sequence[float], bar: Rect, colours: Palette, is_upright: bool = False) -> list[Shape]:
    """Among many classes, the slivers that nobody could tell apart join in one grey part at the end."""
    length, at, shapes = bar.height if is_upright else bar.width, 0.0, list[Shape]()
    scale, thinnest = length / sum(masses), THINNEST if len(masses) > len(colours.classes) else 0

    def place(size: float) -> tuple[float, float, float, float]:
        return (bar.x, bar.y + at, bar.width, size) if is_upright else (bar.x + at, bar.y, size, bar.height)

    for index, mass in enumerate(masses):
        if (size := mass * scale) > thinnest:
            part = colours.class_rect(index, *place(size))
            shapes.append(replace(part, hatch="") if part.hatch and size < THINNEST_HATCHED else part)
            at += size
    return [*shapes, Rect(*place(length - at), colours.edge)] if length - at > 0.01 else shapes
