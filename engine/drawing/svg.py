"""A Picture as SVG. Qt's generator names one font and no anchors, so its text drifts on other computers."""

from collections.abc import Iterable
from html import escape

from engine.drawing.picture import (
    DASH,
    Circle,
    Curve,
    Group,
    Line,
    Picture,
    Point,
    Polygon,
    Rect,
    Shape,
    Text,
    hatch_lines,
    in_batches,
)
from engine.drawing.text import printable
from engine.progress import Progress, silent

# The fallbacks are no wider than Inter, so text stays inside its box.
FONTS = "Inter, 'Segoe UI', Helvetica, Arial, 'Liberation Sans', sans-serif"
ANCHORS = {"left": "start", "centre": "middle", "right": "end"}


def to_svg(picture: Picture, progress: Progress = silent) -> bytes:
    """One `<svg>` element, which can also stand inside an HTML page."""
    width, height = _number(picture.width), _number(picture.height)
    ground = [Rect(0, 0, picture.width, picture.height, picture.background)] if picture.background else []
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" role="img" font-family="{FONTS}" stroke-linejoin="round" '
        'text-rendering="geometricPrecision" style="font-variant-ligatures:none" xml:space="preserve">\n'
        f"<title>{escape(printable(picture.title))}</title>"
    )
    parts = [_element(batch).encode() for batch in in_batches([*ground, *picture.shapes], progress)]
    return b"\n".join([opening.encode(), *parts, b"</svg>\n"])


def _number(value: float) -> str:
    return f"{value:.2f}".rstrip("0").rstrip(".")


def _points(points: Iterable[Point]) -> str:
    return " ".join(f"{_number(x)},{_number(y)}" for x, y in points)


def _style(fill: str, stroke: str = "", width: float = 0.0, dashed: bool = False) -> str:
    outline = f' stroke="{stroke}" stroke-width="{_number(width)}"' if stroke and width else ""
    return f'fill="{fill or "none"}"{outline}' + (f' stroke-dasharray="{_points([DASH])}"' if dashed else "")


def _elements(shapes: Iterable[Shape]) -> str:
    return "\n".join(map(_element, shapes))


def _element(shape: Shape) -> str:
    match shape:
        case Text(x, y, text, fill, size, bold, align, upward):
            weight = ' font-weight="600"' if bold else ""
            turn = f' transform="rotate(-90 {_points([(x, y)])})"' if upward else ""
            return (
                f'<text x="{_number(x)}" y="{_number(y + shape.drop)}" font-size="{size}" fill="{fill}" '
                f'text-anchor="{ANCHORS[align]}"{weight}{turn}>{escape(printable(text), quote=False)}</text>'
            )
        case Rect(x, y, width, height, fill, stroke, stroke_width, radius, dashed):
            return (
                f'<rect x="{_number(x)}" y="{_number(y)}" width="{_number(width)}" '
                f'height="{_number(height)}" rx="{_number(radius)}" '
                f"{_style(fill, stroke, stroke_width, dashed)}/>"
            ) + _elements(hatch_lines(shape))
        case Circle(x, y, radius, fill, stroke, stroke_width):
            style = _style(fill, stroke, stroke_width)
            return f'<circle cx="{_number(x)}" cy="{_number(y)}" r="{_number(radius)}" {style}/>'
        case Line(points, stroke, stroke_width, dashed):
            return f'<polyline points="{_points(points)}" {_style("", stroke, stroke_width, dashed)}/>'
        case Curve(points, stroke, stroke_width, dashed):
            style = _style("", stroke, stroke_width, dashed)
            return f'<path d="M{_points(points[:1])} C{_points(points[1:])}" {style}/>'
        case Polygon(points, fill):
            return f'<polygon points="{_points(points)}" {_style(fill)}/>'
        case Group(shapes, x, y, scale, opacity):
            scaled = f" scale({scale:.6g})" if scale != 1 else ""
            faded = f' opacity="{opacity}"' if opacity != 1 else ""
            return f'<g transform="translate({_points([(x, y)])}){scaled}"{faded}>\n{_elements(shapes)}\n</g>'
