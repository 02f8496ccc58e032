"""The key to a tree's colours."""

from collections.abc import Callable

from engine.drawing.colouring import Colouring
from engine.drawing.painter import text_width
from engine.drawing.picture import Group, Picture, Rect, Shape, Text
from engine.drawing.wrapping import wrap
from engine.wording import amount, percent

SIZE = 11
LINE = 16
SWATCH = 11
GAP = 14
RAMP_STEPS = 24
COSTS_HINT = "Each prediction is the least costly class, which may not be the likeliest"


def legend(colouring: Colouring, width: float, most_classes: int = 100, hint: str = "") -> Picture:
    """The target's name and then its classes or its scale, flowing in rows no wider than `width`."""
    model, palette = colouring.model, colouring.palette
    low, high = colouring.extent if model.is_regression or colouring.shaded_class is not None else (0, 0)
    items = [_words(model.target.title, width, palette.ink, bold=True)]
    for index, value in enumerate(model.classes[:most_classes]):
        swatch = palette.class_rect(index, 0, (LINE - SWATCH) / 2, SWATCH, SWATCH)
        name = _words(model.target.shown(value), width - SWATCH - 5, palette.ink)
        items.append(Picture(name.width + SWATCH + 5, name.height, (swatch, Group(name.shapes, SWATCH + 5))))
    if len(model.classes) > most_classes:
        items.append(_words(f"and {len(model.classes) - most_classes} more", width, palette.muted))
    if model.is_regression:
        items.append(_ramp(amount(low), amount(high), palette.scale, palette.ink))
        items.append(_words("Bars show the mean ± one standard deviation (SD)", width, palette.muted))
    elif model.positive is not None:
        meaning = "Class of interest:" if colouring.shaded_class is None else "Shaded by the rate of"
        items.append(_words(f"{meaning} {model.target.shown(model.positive)}", width, palette.muted))
    if colouring.shaded_class is not None:
        items.append(_ramp(percent(low), percent(high), colouring.shade, palette.ink))
    costs = COSTS_HINT if model.settings.costs and not model.is_regression else ""
    if hints := ". ".join(filter(None, [hint, costs])):
        items.append(_words(hints, width, palette.muted))
    return _flowed(items, width)


def _words(text: str, width: float, colour: str, bold: bool = False) -> Picture:
    lines = wrap(text, width, SIZE, bold)
    shapes = tuple(Text(0, LINE * (row + 0.5), line, colour, SIZE, bold) for row, line in enumerate(lines))
    return Picture(
        max((text_width(line, SIZE, bold) for line in lines), default=0), LINE * len(lines), shapes
    )


def _ramp(low: str, high: str, colour: Callable[[float], str], ink: str) -> Picture:
    start, step = text_width(low, SIZE) + 5, 4
    end = start + RAMP_STEPS * step + 6
    steps = (
        # Each overlaps the next, or hairlines would show between them.
        Rect(start + index * step, (LINE - SWATCH) / 2, step + 1, SWATCH, colour(index / (RAMP_STEPS - 1)))
        for index in range(RAMP_STEPS)
    )
    shapes: tuple[Shape, ...] = (
        Text(0, LINE / 2, low, ink, SIZE),
        *steps,
        Text(end, LINE / 2, high, ink, SIZE),
    )
    return Picture(end + text_width(high, SIZE), LINE, shapes)


def _flowed(items: list[Picture], width: float) -> Picture:
    shapes: list[Shape] = []
    x = y = right = bottom = 0.0
    for item in items:
        if x and x + item.width > width:
            x, y = 0.0, bottom
        shapes.append(Group(item.shapes, x, y))
        right, bottom = max(right, x + item.width), max(bottom, y + item.height)
        x += item.width + GAP
    return Picture(right, bottom, tuple(shapes))
