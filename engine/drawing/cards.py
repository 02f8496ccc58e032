"""The box of a node: first only its size, which is cheap, and its shapes when they are wanted."""

import re
from collections.abc import Iterator, Set
from dataclasses import dataclass
from functools import lru_cache

from msgspec import Struct

from engine.drawing.colouring import Colouring
from engine.drawing.figures import WEAK_MARK, Row, figure_rows, marks, predicted_class, question
from engine.drawing.options import Detail
from engine.drawing.painter import text_width
from engine.drawing.picture import Align, Group, Line, Rect, Shape, Text
from engine.drawing.wrapping import elided, wrap
from engine.tree.tree import Node
from engine.wording import percent, prediction_text

CELL_GAP = 6
WORD_GAP = 0.35  # of the text's size
Lines = tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Metrics:
    width: float
    side: float  # the padding at the sides
    pad: float  # and between the parts
    text: int
    headline: int
    line: float
    bar: float
    gap: float  # between neighbours
    reach: float  # between levels
    has_pills: bool = False  # the branch's label stands on its edge, and not at the head of its box

    @property
    def radius(self) -> float:
        return 0.7 * self.side


ROOMY = Metrics(
    width=180, side=11, pad=5, text=12, headline=14, line=17, bar=9, gap=24, reach=38, has_pills=True
)
COMPACT = Metrics(width=134, side=6, pad=2, text=11, headline=11, line=13, bar=5, gap=6, reach=18)
NARROW = Metrics(width=100, side=4, pad=2, text=11, headline=11, line=13, bar=5, gap=5, reach=14)
SQUAT = Metrics(width=134, side=6, pad=1.5, text=11, headline=11, line=12, bar=4, gap=4, reach=18)


class Card(Struct, frozen=True, gc=False):
    """The parts of a box that wrap, and the height that they give it."""

    header: Lines
    name: Lines
    prediction: Lines  # empty where it fits beside its probability
    marks: Lines
    question: Lines
    more: Lines
    height: float


class Cards:
    """All boxes of a tree are equally wide, with their figures in the same places."""

    def __init__(self, colouring: Colouring, metrics: Metrics, details: Set[Detail]) -> None:
        self.colouring, self.metrics, self.details = colouring, metrics, details
        self.model, self.palette = colouring.model, colouring.palette
        model, size = self.model, metrics.headline
        rows = [
            [_widest(cell, metrics.text) for cell in row]
            for row in figure_rows(model, model.tree.root, details)
        ]
        self._column = CELL_GAP + max((max(row[1:]) for row in rows if len(row) == 3), default=0)
        ends_in_digit = any(model.target.shown(value)[-1:].isdigit() for value in model.classes)
        self._share = "({})" if ends_in_digit else "{}"  # "1 57%" could be read as 157%
        number = _widest(f"#{model.tree.next_id:02}", metrics.text) if "number" in details else 0
        taken = (
            number
            + WORD_GAP * size * 2
            + (_widest(self._share.format("88.88%"), size) if "probability" in details else 0)
        )
        names = {value: text_width(model.target.shown(value), size, True) for value in model.classes}
        needs = [row[0] + 2 * self._column if len(row) == 3 else max(row) for row in rows]
        needs += [width + taken for width in names.values() if width < 2.5 * size]  # too short to stand alone
        self._inner = min(max([metrics.width - 2 * metrics.side, *needs]), 2 * metrics.width)
        self.width = self._inner + 2 * metrics.side
        self._stacked = [len(row) == 2 and sum(row) + CELL_GAP > self._inner for row in rows]
        bar = metrics.bar + 2 * metrics.pad if "bar" in details else 0
        self._body = (1 + len(rows) + sum(self._stacked)) * metrics.line + bar + 2 * metrics.pad + 2
        self._long_classes = {
            value: model.target.shown(value) for value, width in names.items() if width + taken > self._inner
        }

    @property
    def basis(self) -> tuple[object, ...]:
        """All that a node's measures depend on, besides the node."""
        model = self.model
        return self.metrics, self.width, self._body, self._long_classes, model.fields, model.positive

    def measure(self, node: Node, label: str, more: str) -> Card:
        """`more` says what lies beneath a node whose branches aren't shown."""
        model = self.model
        return _measured(
            self.metrics,
            self._inner,
            self._body,
            "" if self.metrics.has_pills else label,
            node.name,
            self._long_classes.get(str(model.prediction(node)), "") if self._long_classes else "",
            marks(model, node),
            model.fields[node.split.column].title if node.split else "",
            more,
        )

    def ground(self, node: Node, card: Card) -> Rect:
        """The box itself. A previewed branch has a negative id."""
        palette, is_preview = self.palette, node.id < 0
        fill, border = (palette.paper, palette.accent) if is_preview else self.colouring.fill_and_border(node)
        outline = 1.6 if palette.is_grey and not node.split else 1.0
        return Rect(0, 0, self.width, card.height, fill, border, outline, self.metrics.radius, is_preview)

    def shapes(self, node: Node, card: Card, is_draft: bool = False) -> tuple[Shape, ...]:
        """A draft's split is only previewed."""
        metrics, palette = self.metrics, self.palette
        ground = self.ground(node, card)
        sheet = _Sheet(metrics, ground)
        if card.header:
            sheet.write(card.header, palette.ink, "centre")
            sheet.rule()
        sheet.y += 1
        sheet.write(card.name, palette.accent, bold=True)
        sheet.write(card.prediction, palette.ink, bold=True, size=metrics.headline)
        sheet.add(*self._headline(node, card, sheet.middle))
        if "bar" in self.details:
            top = sheet.y + metrics.pad
            sheet.shapes += self.colouring.bar(node.summary, metrics.side, top, self._inner, metrics.bar)
            sheet.y = top + metrics.bar + metrics.pad
        for row in self._rows(node):
            sheet.add(*self._cells(row, sheet.middle))
        for mark in card.marks:
            sheet.write((mark,), palette.warning if mark in WEAK_MARK else palette.accent)
        if card.question:
            sheet.y += 1
            sheet.rule()
            sheet.write(card.question, palette.accent if is_draft else palette.ink, "centre", bold=True)
            sheet.write(card.more, palette.accent, "centre")
        if node.note and "notes" in self.details:
            sheet.shapes += self._note_mark()
        return tuple(sheet.shapes)

    def _headline(self, node: Node, card: Card, y: float) -> list[Shape]:
        metrics, palette, model = self.metrics, self.palette, self.model
        words = [] if card.prediction else [prediction_text(model, node)]
        if "probability" in self.details and not model.is_regression and node.summary.rows:
            words.append(
                self._share.format(percent(node.summary.probabilities[predicted_class(model, node)]))
            )
        shapes: list[Shape] = []
        x = 0.0
        for place, word in enumerate(words):
            is_prediction = place == 0 and not card.prediction
            shapes.append(Text(x, 0, word, palette.ink, metrics.headline, is_prediction))
            x += text_width(word, metrics.headline, is_prediction) + WORD_GAP * metrics.headline
        if "number" in self.details:
            number = f"#{node.id}" if node.id > 0 else "preview"
            if node.id > 0 or x + text_width(number, metrics.text) <= self._inner:
                x = max(x + text_width(number, metrics.text), self._inner)
                shapes.append(Text(x, 0, number, palette.muted, metrics.text, align="right"))
        return [self._squeezed(shapes, x, y)]

    def _rows(self, node: Node) -> Iterator[Row]:
        for row, is_stacked in zip(figure_rows(self.model, node, self.details), self._stacked, strict=True):
            yield from [(cell,) for cell in row] if is_stacked else [row]

    def _cells(self, row: Row, y: float) -> list[Shape]:
        size, colour = self.metrics.text, self.palette.muted
        if len(row) == 1:
            return [Text(self.metrics.side, y, elided(row[0], self._inner + 3, size), colour, size)]
        widths = [text_width(cell, size) for cell in row]
        last = max(self._column, widths[-1] + 3) if len(row) == 3 else 0
        end = max(self._inner, widths[0] + 3 + widths[1] + last)
        cells: list[Shape] = [
            Text(0, 0, row[0], colour, size),
            Text(end - last, 0, row[1], colour, size, align="right"),
        ]
        cells += [Text(end, 0, cell, self.palette.ink, size, align="right") for cell in row[2:]]
        return [self._squeezed(cells, end, y)]

    def _squeezed(self, shapes: list[Shape], width: float, y: float) -> Group:
        """The root's figures set the width. The rare line that is longer still shrinks to fit."""
        return Group(tuple(shapes), self.metrics.side, y, min(1.0, self._inner / max(width, 1)))

    def _note_mark(self) -> list[Shape]:
        x, palette = self.width - 9, self.palette
        lines = [Line(((x + 2.5, y), (x + 8.5, y)), palette.paper) for y in (0.0, 2.5, 5.0)]
        return [Rect(x, -3.5, 11, 12, palette.accent, radius=2), *lines]


class _Sheet:
    """Fills a box from the top down."""

    def __init__(self, metrics: Metrics, ground: Rect) -> None:
        self.metrics, self.width, self._border = metrics, ground.width, ground.stroke
        self.shapes: list[Shape] = [ground]
        self.y = metrics.pad

    @property
    def middle(self) -> float:
        return self.y + self.metrics.line / 2

    def add(self, *line: Shape) -> None:
        self.shapes += line
        self.y += self.metrics.line

    def write(
        self, lines: Lines, colour: str, align: Align = "left", bold: bool = False, size: int = 0
    ) -> None:
        x = self.metrics.side if align == "left" else self.width / 2
        for line in lines:
            self.add(Text(x, self.middle, line, colour, size or self.metrics.text, bold, align))

    def rule(self) -> None:
        y = self.y + self.metrics.pad
        self.shapes.append(Line(((0, y), (self.width, y)), self._border, 0.7))
        self.y = y + self.metrics.pad


def _widest(text: str, size: int) -> float:
    return text_width(re.sub(r"\d", "8", text), size)


@lru_cache(maxsize=20_000)
def _measured(
    metrics: Metrics,
    inner: float,
    body: float,
    header: str,
    name: str,
    prediction: str,
    marks: Lines,
    column: str,
    more: str,
) -> Card:
    parts = (
        wrap(header, inner, metrics.text),
        wrap(name, inner, metrics.text, True),
        wrap(prediction, inner, metrics.headline, True),
        tuple(line for mark in marks for line in wrap(mark, inner, metrics.text)),
        wrap(question(column) if column else "", inner, metrics.text, True),
        wrap(more, inner, metrics.text),
    )
    rules = bool(header) + bool(column)
    return Card(*parts, body + metrics.line * sum(map(len, parts)) + 2 * metrics.pad * rules)
