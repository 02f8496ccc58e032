"""A tree laid out: where each box stands, and the shapes of any of them."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping
from copy import copy
from dataclasses import dataclass, field
from itertools import pairwise

from msgspec import Struct

from engine.drawing.cards import ROOMY, Card, Cards
from engine.drawing.figures import edge_label
from engine.drawing.layout import centres, squeezed
from engine.drawing.options import Direction
from engine.drawing.painter import text_width
from engine.drawing.palette import mix
from engine.drawing.picture import Curve, Group, Line, Point, Rect, Shape, Text
from engine.drawing.wrapping import wrap
from engine.progress import Progress, silent
from engine.tree.tree import ROOT, Node

PILL_PAD = 3.0
PILL_GAP = 7.0  # of edge that shows between a label and its box
SIDEWAYS_PILL = 124.0
DRAFT_OPACITY = 0.66
FURTHEST_ASIDE = 1.25  # boxes, from a parent to the nearest of its children
BOX_NAME, PILL_NAME = "Node {}", "Branch to node {}"


@dataclass(frozen=True)
class Part:
    """Which nodes are shown."""

    top: int = ROOT
    closed: Mapping[int, str] = field(default_factory=dict)  # what each says in place of its branches
    branches: range | None = None  # of the top node, where they don't all fit


class Slot(Struct, frozen=True, gc=False):
    node: Node
    above: Node | None
    card: Card
    pill: tuple[str, ...]


class Diagram:
    """Boxes are numbered level by level. `draft` holds previewed nodes, which stand in for the tree's own.

    An `earlier` diagram of the same table lends the measures of the nodes that haven't changed.
    """

    def __init__(
        self,
        cards: Cards,
        direction: Direction,
        part: Part = Part(),
        draft: Mapping[int, Node] | None = None,
        earlier: "Diagram | None" = None,
    ) -> None:
        self.cards, self.part, self.is_down = cards, part, direction == "down"
        self.draft = draft or {}
        self.slots: list[Slot] = []
        self.families: list[range] = []
        self.level_starts = [0]
        self._collect(earlier if earlier and earlier._measures_like(self) else None)
        self.places = {slot.node.id: place for place, slot in enumerate(self.slots)}
        self._squeeze, self._stretch = 1.0, 0.0
        self._arrange()

    def _measures_like(self, other: "Diagram") -> bool:
        return self.is_down == other.is_down and self.cards.basis == other.cards.basis

    def _collect(self, earlier: "Diagram | None") -> None:
        tree, draft, closed, slots = self.cards.model.tree, self.draft, self.part.closed, self.slots
        known = {slot.node.id: slot for slot in earlier.slots if not slot.card.more} if earlier else {}
        top = self.part.top
        slots.append(self._slot(draft.get(top) or tree[top], None, 0))
        for place, slot in enumerate(slots):  # the list grows as it is read
            if place == self.level_starts[-1]:
                self.level_starts.append(len(slots))
            node, start = slot.node, len(slots)
            if node.children and node.id not in closed:
                for branch in (place == 0 and self.part.branches) or range(len(node.children)):
                    child_id = node.children[branch]
                    child, old = draft.get(child_id) or tree[child_id], known.get(child_id)
                    is_same = old and old.node is child and old.above is node and child_id not in closed
                    slots.append(old if old and is_same else self._slot(child, node, branch))
            self.families.append(range(start, len(slots)))

    def _slot(self, node: Node, above: Node | None, branch: int) -> Slot:
        cards, label = self.cards, ""
        if above and above.split:
            label = edge_label(cards.model.fields[above.split.column], above.split, branch)
        room = (cards.width if self.is_down else SIDEWAYS_PILL) - 16
        pill = wrap(label, room, cards.metrics.text) if cards.metrics.has_pills else ()
        return Slot(node, above, cards.measure(node, label, self.part.closed.get(node.id, "")), pill)

    def _pill_height(self, lines: int) -> float:
        return lines * (self.cards.metrics.line - 2) + 2 * PILL_PAD if lines else 0.0

    def _arrange(self) -> None:
        metrics, width, slots = self.cards.metrics, self.cards.width, self.slots
        if self.is_down:
            breadths, gap = [width] * len(slots), metrics.gap
        else:
            breadths = [max(slot.card.height, self._pill_height(len(slot.pill))) for slot in slots]
            gap = metrics.gap * 0.75
        across = centres(breadths, self.families, gap)
        levels = list(pairwise(self.level_starts))
        if self._squeeze < 1:
            ranges = [range(*level) for level in levels]
            across = squeezed(across, breadths, self.families, ranges, gap, self._squeeze)
        low = min(across[first] - breadths[first] / 2 for first, _ in levels)
        breadth = max(across[end - 1] + breadths[end - 1] / 2 for _, end in levels) - low
        self._across = [centre - low for centre in across]
        self._widest = max(breadths)
        self._bands: list[tuple[float, float, float]] = []  # where each level's labels, boxes and edges begin
        at = 0.0
        for first, end in levels:
            level = slots[first:end]
            lines = max(len(slot.pill) for slot in level)
            pills = PILL_GAP + (self._pill_height(lines) if self.is_down else SIDEWAYS_PILL) if lines else 0
            thickness = max(slot.card.height for slot in level) if self.is_down else width
            self._bands.append((at, at + pills, at + pills + thickness))
            # Wide fans get more room, or their edges would lie flat.
            fan = max(
                (across[kin[-1]] - across[kin[0]] for kin in self.families[first:end] if kin), default=0
            )
            at += pills + thickness + self._stretch + metrics.reach * min(max(1.0, 0.6 + fan / 1000), 4.0)
        self.width, self.height = self._point(breadth, self._bands[-1][2])

    def squeezed(self, share: float) -> "Diagram":
        """The same boxes in this share of the breadth, as far as they go."""
        other = copy(self)
        other._squeeze = share
        other._arrange()
        return other

    @property
    def is_tangled(self) -> bool:
        """Whether children were squeezed so far from their parent that the edges can't be followed."""
        across = self._across
        return any(
            max(across[kin[0]] - centre, centre - across[kin[-1]]) > FURTHEST_ASIDE * self._widest
            for centre, kin in zip(across, self.families, strict=True)
            if kin
        )

    def stretched(self, width: float, height: float) -> "Diagram":
        """With longer edges, as far as they help and the room allows."""
        _, spare = self._point(width - self.width, height - self.height)
        other = copy(self)
        other._stretch = min(spare / len(self._bands), max(0, ROOMY.reach - self.cards.metrics.reach))
        other._arrange()
        return other

    def redraft(self, draft: Mapping[int, Node]) -> bool:
        """Takes a new preview in place if no box has to move, as when a cut is dragged."""
        if draft.keys() != self.draft.keys() or not draft.keys() <= self.places.keys():
            return False
        changed = {}
        for node in draft.values():
            old = self.slots[self.places[node.id]]
            above = draft.get(old.above.id, old.above) if old.above else None
            new = self._slot(node, above, above.children.index(node.id) if above else 0)
            if (new.card.height, len(new.pill)) != (old.card.height, len(old.pill)):
                return False
            changed[self.places[node.id]] = new
        self.draft = draft
        for place, slot in changed.items():
            self.slots[place] = slot
        return True

    def _point(self, across: float, along: float) -> Point:
        return (across, along) if self.is_down else (along, across)

    def level(self, place: int) -> int:
        return bisect_right(self.level_starts, place) - 1

    def box(self, place: int) -> Rect:
        width, height = self.cards.width, self.slots[place].card.height
        corner = self._across[place] - (width if self.is_down else height) / 2
        return Rect(*self._point(corner, self._bands[self.level(place)][1]), width, height)

    def pill_box(self, place: int) -> Rect | None:
        lines = self.slots[place].pill
        if not lines:
            return None
        width = max(text_width(line, self.cards.metrics.text) for line in lines) + 16
        height = self._pill_height(len(lines))
        breadth, length = self._point(width, height)
        along = self._bands[self.level(place)][1] - PILL_GAP - length
        return Rect(*self._point(self._across[place] - breadth / 2, along), width, height)

    def near(self, area: Rect) -> Iterator[range]:
        """For each level that may show in the area: its boxes there, and one more on each side."""
        low, start = self._point(area.x, area.y)
        high, end = self._point(area.x + area.width, area.y + area.height)
        for level, (first, last) in enumerate(pairwise(self.level_starts)):
            if (self._bands[level - 1][2] if level else 0) <= end and self._bands[level][2] >= start:
                left = bisect_left(self._across, low - self._widest / 2, first, last)
                right = bisect_right(self._across, high + self._widest / 2, first, last)
                yield range(max(first, left - 1), min(last, right + 1))

    def edge(self, place: int, colour: str = "") -> Group:
        """The edge into a box, as thick as its share of the rows. It bends only between the levels."""
        cards, slot = self.cards, self.slots[place]
        assert slot.above
        above, level = self.places[slot.above.id], self.level(place)
        share = slot.node.summary.weight / (self.slots[0].node.summary.weight or 1)
        thickness = 1.2 + share * cards.metrics.reach * 0.3
        palette = cards.palette
        if slot.node.id < 0:
            colour = mix(palette.canvas, palette.accent, 0.3)
        colour = colour or (palette.edge if cards.metrics.has_pills else mix(palette.edge, palette.ink, 0.25))
        source, target = self._across[above], self._across[place]
        leaves = self._bands[level - 1][1] + (self.slots[above].card.height if self.is_down else cards.width)
        start, (labels, arrives, _) = self._bands[level - 1][2], self._bands[level]
        end = min(labels + (8 if self.is_down else 30), arrives)
        # Tight layouts have straighter edges, which are easier to tell apart.
        pull, at = (end - start) * (0.5 if cards.metrics.has_pills else 0.2), self._point
        shapes: list[Shape] = [
            Curve(
                (at(source, start), at(source, start + pull), at(target, end - pull), at(target, end)),
                colour,
                thickness,
            )
        ]
        for across, low, high in ((source, leaves, start), (target, end, arrives)):
            if high > low:
                shapes.append(Line((at(across, low - 0.3), at(across, high + 0.3)), colour, thickness))
        through = [PILL_NAME.format(slot.node.id)] if slot.pill else []
        joins = (BOX_NAME.format(slot.above.id), *through, BOX_NAME.format(slot.node.id))
        return Group(tuple(shapes), joins=joins)

    def node_shapes(self, place: int) -> list[Shape]:
        """A box and its label."""
        cards, slot, box = self.cards, self.slots[place], self.box(place)
        node, palette = slot.node, cards.palette
        inside = cards.shapes(node, slot.card, node.id in self.draft)
        if node.id < 0:
            inside = (inside[0], Group(inside[1:], opacity=DRAFT_OPACITY))
        shapes: list[Shape] = [Group(inside, box.x, box.y, name=BOX_NAME.format(node.id))]
        if pill := self.pill_box(place):
            step = cards.metrics.line - 2
            lines = (
                Text(
                    pill.width / 2,
                    PILL_PAD + step * (row + 0.5),
                    line,
                    palette.ink,
                    cards.metrics.text,
                    align="centre",
                )
                for row, line in enumerate(slot.pill)
            )
            ground = Rect(
                0, 0, pill.width, pill.height, palette.paper, palette.border, 0.8, step / 2 + PILL_PAD
            )
            shapes.append(Group((ground, *lines), pill.x, pill.y, name=PILL_NAME.format(node.id)))
        return shapes

    def shapes(self, progress: Progress = silent) -> tuple[Shape, ...]:
        places = range(len(self.slots))
        shapes: list[Shape] = [*map(self.edge, places[1:])]
        for place in places:
            progress(place / len(places))
            shapes += self.node_shapes(place)
        return tuple(shapes)
