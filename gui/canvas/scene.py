"""Paints the part of a diagram that is in sight, in as much detail as can be read."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from itertools import product

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QTransform

from engine.drawing.diagram import Diagram
from engine.drawing.painter import paint
from engine.drawing.palette import mix
from engine.drawing.picture import Rect, Shape
from engine.tree.tree import Node
from gui.canvas.glance import glance_shapes

READING_ZOOM = 0.5  # below it, a box shows only its gist
SKETCH_ZOOM = 0.2  # below it, only its colour
MOST_FAR_EDGES = 32  # of one split; those to boxes far out of sight lie on top of each other


class Scene:
    """Shapes are made when they first come into sight, so a large tree costs no more than a small one."""

    def __init__(self, diagram: Diagram) -> None:
        self.diagram = diagram
        self.palette = diagram.cards.palette
        self.bounds = QRectF(0, 0, diagram.width, diagram.height)
        self._made: dict[str, dict[int, list[Shape]]] = defaultdict(dict)  # by kind and place
        self._glance_scales = (0.0, 0.0)

    def __contains__(self, node_id: object) -> bool:
        return node_id in self.diagram.places

    def node(self, node_id: int) -> Node:
        return self.diagram.slots[self.diagram.places[node_id]].node

    def box(self, node_id: int) -> QRectF:
        return _qt(self.diagram.box(self.diagram.places[node_id]))

    def box_and_label(self, node_id: int) -> QRectF:
        pill = self.diagram.pill_box(self.diagram.places[node_id])
        return self.box(node_id).united(_qt(pill)) if pill else self.box(node_id)

    def nodes_near(self, area: QRectF) -> list[int]:
        return [self.diagram.slots[place].node.id for place in self._places(area)]

    def node_at(self, point: QPointF, to_screen: QTransform, reach: float) -> int | None:
        """The node whose box or label is within reach of a point on screen; the nearest, if several are."""
        area = to_screen.inverted()[0].mapRect(QRectF(point, point).adjusted(-reach, -reach, reach, reach))
        hits = {
            node_id: to_screen.mapRect(box)
            for node_id in self.nodes_near(area)
            if (box := self.box_and_label(node_id)).intersects(area)
        }
        return min(
            hits,
            key=lambda hit: (not hits[hit].contains(point), QLineF(hits[hit].center(), point).length()),
            default=None,
        )

    def redraft(self, draft: Mapping[int, Node]) -> bool:
        if not self.diagram.redraft(draft):
            return False
        for made, node_id in product(self._made.values(), draft):
            made.pop(self.diagram.places[node_id], None)
        return True

    def paint(self, painter: QPainter, area: QRectF, zoom: float, lit: Iterable[int]) -> None:
        diagram, places = self.diagram, self._places(area)
        lit_places = [place for node_id in lit if (place := diagram.places.get(node_id))]
        lit_edges = [diagram.edge(place, self.palette.accent) for place in lit_places]
        if zoom < SKETCH_ZOOM:
            self.sketch(painter)
            paint(painter, lit_edges)
            return
        edges = self._edges(area, places)
        # Thinner lines need to be darker.
        colour = mix(self.palette.edge, self.palette.muted, 0.4) if zoom < READING_ZOOM else ""
        paint(
            painter,
            self._shapes(f"edge{colour}", edges, lambda place: [diagram.edge(place, colour)]) + lit_edges,
        )
        in_sight = [
            place for place in places if self.box_and_label(diagram.slots[place].node.id).intersects(area)
        ]
        if zoom < READING_ZOOM:
            self._paint_glances(painter, in_sight)
        else:
            paint(painter, self._shapes("node", in_sight, diagram.node_shapes))

    def _edges(self, area: QRectF, places: list[int]) -> list[int]:
        """An edge may cross the area with both its ends outside it; a sibling of its box is then near."""
        diagram, width, height = self.diagram, area.width(), area.height()
        around = set(self._places(area.adjusted(-width, -height, width, height)))
        edges: set[int] = set()
        for parent in {diagram.places[above.id] for place in places if (above := diagram.slots[place].above)}:
            kin = diagram.families[parent]
            edges.update(kin[:: 1 + len(kin) // MOST_FAR_EDGES], kin[-1:], filter(around.__contains__, kin))
        return sorted(edges)

    def _paint_glances(self, painter: QPainter, places: list[int]) -> None:
        scales = painter.transform().m11(), painter.transform().m22()
        if scales != self._glance_scales:
            self._glance_scales, self._made["glance"] = scales, {}
        painter.save()
        painter.scale(1 / scales[0], 1 / scales[1])
        paint(
            painter, self._shapes("glance", places, lambda place: glance_shapes(self.diagram, place, scales))
        )
        painter.restore()

    def sketched(self) -> "Scene":
        """With its sketch made ahead of the first paint."""
        _ = self._sketch
        return self

    def sketch(self, painter: QPainter) -> None:
        """The whole tree as lines and patches, in a few calls, and visible at any scale."""
        lines, patches = self._sketch
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, len(lines) < 500)
        painter.setPen(QPen(QColor(self.palette.border), 0))
        painter.drawLines(lines)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        on_screen = painter.transform().mapRect(self.box(self.diagram.part.top)).size().toSize()
        for colour, boxes in patches.items():
            needs_outline = min(on_screen.width(), on_screen.height()) < 3
            painter.setPen(QPen(QColor(colour), 0) if needs_outline else QPen(Qt.PenStyle.NoPen))
            painter.setBrush(QColor(colour))
            painter.drawRects(boxes)
        painter.restore()

    @cached_property
    def _sketch(self) -> tuple[list[QLineF], dict[str, list[QRectF]]]:
        diagram, colouring = self.diagram, self.diagram.cards.colouring
        boxes = [_qt(diagram.box(place)) for place in range(len(diagram.slots))]
        middles = [box.center() for box in boxes]
        lines = [
            QLineF(middles[place], middles[child])
            for place, kin in enumerate(diagram.families)
            for child in kin
        ]
        patches = defaultdict(list)
        for slot, box, kin in zip(diagram.slots, boxes, diagram.families, strict=True):
            patches[self.palette.edge if kin else colouring.colour(slot.node)].append(box)
        return lines, patches

    def _places(self, area: QRectF) -> list[int]:
        levels = self.diagram.near(Rect(area.x(), area.y(), area.width(), area.height()))
        return [place for level in levels for place in level]

    def _shapes(self, kind: str, places: list[int], make: Callable[[int], list[Shape]]) -> list[Shape]:
        made = self._made[kind]
        made.update({place: make(place) for place in places if place not in made})
        return [shape for place in places for shape in made[place]]


def _qt(rect: Rect) -> QRectF:
    return QRectF(rect.x, rect.y, rect.width, rect.height)
