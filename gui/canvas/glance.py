"""A box from afar: its question or its prediction, in text that stays large enough to read."""

import re

from PySide6.QtCore import QRectF

from engine.drawing.diagram import SIDEWAYS_PILL, Diagram
from engine.drawing.figures import predicted_class, question
from engine.drawing.painter import text_width
from engine.drawing.picture import Point, Rect, Shape, Text
from engine.drawing.wrapping import elided, wrap
from engine.judging.leaves import WEAK
from engine.tree.holding import holds_up
from engine.wording import percent, prediction_text

LINE = 11
BAR = 4
PAD = 2
WIDEST_LABEL = 170
WORD_ENDS = re.compile(r"\s|(?<=[a-z])(?=[A-Z])|(?<=_)")


def glance_shapes(diagram: Diagram, place: int, scales: Point) -> list[Shape]:
    """In screen pixels, from the diagram's corner."""
    slot, cards = diagram.slots[place], diagram.cards
    node, model, palette = slot.node, cards.model, cards.palette
    box = _scaled(diagram.box(place), scales)
    x, y, width, height = box.x(), box.y(), box.width(), box.height()
    size, room = 10 if width > 56 else 9, width - 1
    if node.split:
        lines = [*_whole_words(question(model.fields[node.split.column].title), room, size), *slot.card.more]
    else:
        lines = [("" if holds_up(model, node) else WEAK) + prediction_text(model, node)]
        if node.summary.rows and not model.is_regression:
            lines.append(percent(node.summary.probabilities[predicted_class(model, node)]))
    most = max(1, int((height - BAR - PAD) // LINE))
    gap = " " if node.split else " · "  # or class 1 at 94% would read as 194%
    lines[most - 1 :] = filter(None, [gap.join(lines[most - 1 :])])
    ground = cards.ground(node, slot.card)
    shapes: list[Shape] = [Rect(x, y, width, height, ground.fill, ground.stroke, 1, 3, ground.dashed)]
    shapes += cards.colouring.bar(node.summary, x + PAD, y + PAD, width - 2 * PAD, BAR)
    for row, line in enumerate(lines):
        middle = y + (height + BAR + PAD) / 2 + (row - (len(lines) - 1) / 2) * LINE
        is_bold = row == 0 and not node.split
        shown = elided(line, room, size, is_bold)
        shapes.append(Text(x + width / 2, middle, shown, palette.ink, size, is_bold, "centre"))
    return shapes + (_label(diagram, place, scales, size) if slot.pill else [])


def _whole_words(text: str, room: float, size: int) -> tuple[str, ...]:
    """A word that is too long overflows its line, to be cut short rather than broken in two."""
    widest = max(text_width(word, size) for word in WORD_ENDS.split(text))
    return wrap(text, max(room, widest), size)


def _label(diagram: Diagram, place: int, scales: Point, size: int) -> list[Shape]:
    """It spreads as far as its neighbours allow."""
    palette, box = diagram.cards.palette, _scaled(diagram.box(place), scales)
    room = SIDEWAYS_PILL * scales[0]
    if diagram.is_down:
        beside = (other for other in (place - 1, place + 1) if diagram.level(other) == diagram.level(place))
        room = min(
            [WIDEST_LABEL, *(abs(diagram.box(other).x * scales[0] - box.x()) - PAD for other in beside)]
        )
    line = elided(" ".join(diagram.slots[place].pill), room, size)
    width = text_width(line, size) + PAD
    x, y = (
        (box.center().x(), box.y() - 7) if diagram.is_down else (box.x() - width / 2 - PAD, box.center().y())
    )
    backing = Rect(x - width / 2, y - LINE / 2, width, LINE, palette.canvas)
    return [backing, Text(x, y, line, palette.muted, size, align="centre")]


def _scaled(box: Rect, scales: Point) -> QRectF:
    across, down = scales
    return QRectF(box.x * across, box.y * down, box.width * across, box.height * down)
