"""The report's blocks as strips: pictures as wide as the text, between which a page may end."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from engine.drawing.painter import text_width
from engine.drawing.palette import LIGHT
from engine.drawing.picture import Align, Group, Line, Rect, Shape, Text
from engine.drawing.text import isolated
from engine.drawing.wrapping import elided, wrap
from engine.report.blocks import Block, Figures, Heading, Look, Paragraph, Table, Tiles

LEADING = 1.42
CELL_SIZE, CELL_PAD = 11, 5
LINES_TOGETHER = 20  # of a table's row; a longer one may go on over the page
UNBROKEN_TABLE = 260  # a table no taller than this stays on one page
TILE_HEIGHT, GAP, ABOVE_FIGURE = 62, 10, 14
SHORT_COLUMN = 130  # a column no wider than this is never wrapped to make room for another
LOOKS: dict[Look, tuple[int, str, bool]] = {
    "plain": (12, LIGHT.ink, False),
    "lead": (15, LIGHT.ink, False),
    "muted": (12, LIGHT.muted, False),
    "warning": (12, LIGHT.warning, True),
    "subheading": (12, LIGHT.ink, True),
}


@dataclass(frozen=True)
class Strip:
    shapes: tuple[Shape, ...]
    height: float
    above: float = 0.0  # space, unless it starts a page
    keeps_next: bool = False
    head: "Strip | None" = None  # repeated where it starts a page


def lines_of(text: str, width: float, size: int, bold: bool = False) -> list[str]:
    parts = map(isolated, text.splitlines())
    return [line for part in parts for line in wrap(part, width, size, bold, len(part))]


def words(
    text: str,
    width: float,
    size: int,
    colour: str,
    bold: bool = False,
    above: float = 0,
    keeps_next: bool = False,
) -> Iterator[Strip]:
    lines, step = lines_of(text, width, size, bold), LEADING * size
    for at, line in enumerate(lines):
        is_tied = keeps_next or (at < len(lines) - 1 and at in (0, len(lines) - 2))  # no line stands alone
        yield Strip((Text(0, step / 2, line, colour, size, bold),), step, 0 if at else above, is_tied)


def _rule(width: float, y: float, colour: str) -> Line:
    return Line(((0, y), (width, y)), colour, 0.7)


def strips(block: Block, width: float, tallest: float, introduces: bool) -> Iterator[Strip]:
    """A paragraph that `introduces` what follows stays on its page."""
    match block:
        case Heading(text):
            yield from words(text, width, 17, LIGHT.ink, True, above=26, keeps_next=True)
            yield Strip((_rule(width, 3, LIGHT.border),), 4, keeps_next=True)
        case Paragraph(text, look):
            is_heading = look == "subheading"
            yield from words(text, width, *LOOKS[look], 18 if is_heading else 8, is_heading or introduces)
        case Tiles(figures):
            yield _tiles(figures, width)
        case Figures(pictures):
            room = (width - 2 * GAP) / 2 if block.in_halves else width
            scale = min(1.0, room / pictures[0].width, tallest / max(picture.height for picture in pictures))
            places = (0.0, width - pictures[-1].width * scale)
            shapes = (Group(each.shapes, x, 0, scale) for each, x in zip(pictures, places, strict=False))
            yield Strip(tuple(shapes), scale * max(picture.height for picture in pictures), ABOVE_FIGURE)
        case Table():
            yield from _table(block, width)


def _tiles(figures: Sequence[tuple[str, str]], width: float) -> Strip:
    each = (width + GAP) / len(figures) - GAP
    tiles = (
        (
            Rect(0, 0, each, TILE_HEIGHT, LIGHT.canvas, radius=5),
            Text(12, 23, elided(figure, each - 24, 21, True), LIGHT.ink, 21, True),
            Text(12, 46, name, LIGHT.muted, 11),
        )
        for figure, name in figures
    )
    return Strip(tuple(Group(tile, at * (each + GAP)) for at, tile in enumerate(tiles)), TILE_HEIGHT + 6, 16)


def _widths(table: Table, width: float) -> list[float]:
    """Short columns get what they need. Long ones share the rest; with none, all share what is spare."""
    needs = [
        max(
            text_width(line[:200], CELL_SIZE, not table.headings)
            for cell in cells
            for line in cell.split("\n")
        )
        + 2 * CELL_PAD
        + 1
        for cells in zip(*table.rows, strict=True)
    ]
    for at, heading in enumerate(table.headings):
        longest = max(text_width(word, CELL_SIZE, True) for word in heading.split())
        needs[at] = max(needs[at], min(longest, SHORT_COLUMN) + 2 * CELL_PAD + 1)
    if (spare := width - sum(needs)) >= 0:
        if not table.headings:
            return [*needs[:-1], needs[-1] + spare]
        return [need * width / sum(needs) for need in needs]
    widths, left = list(needs), width
    for done, at in enumerate(sorted(range(len(needs)), key=needs.__getitem__)):
        fair = left / (len(needs) - done)
        can_stay = needs[at] <= SHORT_COLUMN and left - needs[at] >= SHORT_COLUMN * 0.6 * (
            len(needs) - done - 1
        )
        widths[at] = needs[at] if can_stay else min(needs[at], fair)
        left -= widths[at]
    return widths


def _table(table: Table, width: float) -> Iterator[Strip]:
    widths, step = _widths(table, width), LEADING * CELL_SIZE

    def row(cells: Sequence[str], is_head: bool = False) -> Iterator[tuple[tuple[Shape, ...], float]]:
        bold = [is_head or not (at or table.headings) for at in range(len(cells))]
        texts = [
            lines_of(cell, room - 2 * CELL_PAD, CELL_SIZE, is_bold)
            for cell, room, is_bold in zip(cells, widths, bold, strict=True)
        ]
        count = max(1, *map(len, texts))
        for start in range(0, count, LINES_TOGETHER):
            top, is_last = 0 if start else CELL_PAD - 1, start + LINES_TOGETHER >= count
            height = top + step * min(LINES_TOGETHER, count - start) + (CELL_PAD - 1) * is_last
            shapes: list[Shape] = [Rect(0, 0, width, height, LIGHT.canvas)] if is_head else []
            for at, lines in enumerate(texts):
                align: Align = "right" if at in table.figures else "left"
                x = sum(widths[:at]) + (widths[at] - CELL_PAD if align == "right" else CELL_PAD)
                shapes += [
                    Text(x, top + step * (number + 0.5), line, LIGHT.ink, CELL_SIZE, bold[at], align)
                    for number, line in enumerate(lines[start : start + LINES_TOGETHER])
                ]
            shapes += [_rule(width, height, LIGHT.border if is_head else LIGHT.grid)] * is_last
            yield tuple(shapes), height

    head = Strip(*next(row(table.headings, True)), above=8, keeps_next=True) if table.headings else None
    yield from [head] if head else [Strip((), 2, keeps_next=True)]
    rows, last = [list(row(cells)) for cells in table.rows], len(table.rows) - 1
    is_short = sum(height for pieces in rows for _, height in pieces) <= UNBROKEN_TABLE
    for number, pieces in enumerate(rows):
        is_tied = number < last and (is_short or number in (0, last - 1))
        yield from (Strip(*piece, keeps_next=is_tied, head=head) for piece in pieces)
