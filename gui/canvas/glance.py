"""A box from afar: its question or its prediction, in text that is still large enough to read."""

from engine.drawing.diagram import SIDEWAYS_PILL, Diagram
from engine.drawing.figures import predicted_class
from engine.drawing.painter import text_width
from engine.drawing.picture import Group, Rect, Shape, Text
from engine.drawing.wrapping import elided, wrap
from engine.wording import percent, prediction_text

SIZE = 26
BAR = 14
PAD = 8


def glance_shapes(diagram: Diagram, place: int) -> list[Shape]:
    slot, box, cards = diagram.slots[place], diagram.box(place), diagram.cards
    node, model, palette = slot.node, cards.model, cards.palette
    room = box.width - PAD
    if node.split:
        first, *rest = wrap(f"{model.fields[node.split.column].title}?", room, SIZE, True)
        lines = [first, *filter(None, [slot.card.more[0] if slot.card.more else " ".join(rest)])]
    else:
        lines = [prediction_text(model, node)]
        if node.summary.rows and not model.is_regression:
            lines.append(percent(node.summary.probabilities[predicted_class(model, node)]))
    inside = [cards.ground(node, slot.card), *cards.colouring.bar(node.summary, PAD, PAD, room - PAD, BAR)]
    for row, line in enumerate(lines):
        y = (box.height + BAR + PAD) / 2 + (row - (len(lines) - 1) / 2) * SIZE
        is_bold = row == 0 or node.split is not None
        inside.append(
            Text(box.width / 2, y, elided(line, room, SIZE, is_bold), palette.ink, SIZE, is_bold, "centre")
        )
    shapes: list[Shape] = [Group(tuple(inside), box.x, box.y)]
    if pill := diagram.pill_box(place):
        shapes += _label(" ".join(slot.pill), pill, box, diagram)
    return shapes


def _label(text: str, pill: Rect, box: Rect, diagram: Diagram) -> list[Shape]:
    palette, size = diagram.cards.palette, SIZE - 4
    line = elided(text, box.width if diagram.is_down else SIDEWAYS_PILL, size)
    width = text_width(line, size) + PAD
    x, y = (
        (box.x + box.width / 2, box.y - 17)
        if diagram.is_down
        else (box.x - width / 2 - 3, pill.y + pill.height / 2)
    )
    return [
        Rect(x - width / 2, y - 14, width, 28, palette.canvas, radius=8),
        Text(x, y, line, palette.ink, size, align="centre"),
    ]
