"""Draws the workspace's tree, with its selection and previews, and keeps the view steady as it changes."""

from functools import partial

from PySide6.QtCore import QEvent, QPointF, QRectF, QTimer
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from engine.drawing.cards import ROOMY
from engine.drawing.legend import legend
from engine.drawing.painter import paint
from engine.drawing.picture import Group, Picture, Rect, Shape
from engine.tree.tree import ROOT
from gui.canvas import folding
from gui.canvas.describing import description
from gui.canvas.finder import Finder
from gui.canvas.overview import Overview
from gui.canvas.plan import Plan
from gui.canvas.scene import SKETCH_ZOOM, Scene
from gui.canvas.viewport import Viewport
from gui.kit import theme
from gui.workspace import Workspace

INSET = 12  # of the legend and the map, from the edges
LEGEND_CLASSES = 24
FOUND = "#e9b600"
MOST_RINGS = 400
LEAST_MAPPED = 16  # boxes
LANE = "canvas"
MOST_AT_ONCE = 300  # nodes that can be laid out between two frames
NOTICE_HEIGHT = 100  # a notice that goes frees less than this, and a drawer more


class Stage(Viewport):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent)
        self.workspace = workspace
        self.finder = Finder(self, workspace)
        self.overview = Overview(self)
        self.wants_overview = True
        self._scene: Scene | None = None
        self._plan: Plan | None = None  # of the scene, unless that is only a stand-in
        self._selected, self._lit = ROOT, workspace.lit
        self._legend = Picture(0, 0, ())
        # One edit sends several signals. They are answered once, before the next paint.
        self._pending = QTimer(self, singleShot=True)
        self._pending.timeout.connect(self._catch_up)
        for signal in (workspace.preview_changed, workspace.overlay_changed, workspace.view_changed):
            signal.connect(self._fall_behind)
        workspace.opened.connect(self._forget)
        workspace.selection_changed.connect(self._unfold_to_selection)
        self.finder.found.connect(self._place_panels)
        self.moved.connect(self._place_panels)

    @property
    def scene(self) -> Scene:
        """A large tree's may lag a moment behind the workspace."""
        if self._scene is None or self._pending.isActive():
            self._catch_up()
        assert self._scene
        return self._scene

    def node_rect(self, node_id: int) -> QRectF:
        """Where a node's box is on screen."""
        box = self.scene.box(node_id)
        return self.to_screen.mapRect(box)

    def _forget(self) -> None:
        self._scene = self._plan = None
        self.workspace.jobs.cancel(LANE)

    def _fall_behind(self) -> None:
        if self.workspace.is_open:
            self._pending.start()
            self.update()

    def _unfold_to_selection(self) -> None:
        workspace = self.workspace
        workspace.set_view(folding.showing(workspace.model.tree, workspace.view, workspace.selected))

    def _catch_up(self) -> None:
        self._pending.stop()
        if self.workspace.jobs.is_busy(LANE):
            return  # starting afresh at each move of a dragged cut would never show any
        plan, scene = Plan.of(self.workspace), self._scene
        earlier = scene.diagram if scene else None
        if self._took_in_place(plan):
            if self.workspace.selected != self._selected:
                self.reveal_selection()
        elif len(plan.model.tree) + len(plan.draft) <= MOST_AT_ONCE:
            self._show(plan, Scene(plan.diagram(earlier)))
        else:
            if scene is None:
                self._show(None, Scene(plan.root_only().diagram()))
            self.workspace.jobs.run(
                LANE,
                lambda _: Scene(plan.diagram(earlier)).sketched(),
                partial(self._show_late, plan),
                "Drawing the tree",
                is_optional=False,
            )
            return
        self._follow_selection()

    def _took_in_place(self, plan: Plan) -> bool:
        scene = self._scene
        if not (scene and self._plan and plan.differs_only_in_draft(self._plan)):
            return False
        return plan.draft == scene.diagram.draft or (
            len(plan.draft) <= MOST_AT_ONCE and scene.redraft(plan.draft)
        )

    def _show_late(self, plan: Plan, scene: Scene) -> None:
        self._show(plan, scene)
        self._catch_up()
        self.update()

    def _follow_selection(self) -> None:
        workspace, scene = self.workspace, self._scene
        assert scene
        lit = [node_id for node_id in workspace.lit if node_id in scene]
        if lit and workspace.lit != self._lit:
            last = scene.box_and_label(max(lit, key=scene.diagram.places.__getitem__))
            self.reveal(last, last)
        self._selected, self._lit = workspace.selected, workspace.lit
        self.setAccessibleDescription(description(workspace.model, workspace.node))

    def _show(self, plan: Plan | None, scene: Scene) -> None:
        before, to_screen = self._scene if self._plan else None, self.to_screen
        self._plan, self._scene = plan, scene
        self.bounds, self.grows_down = scene.bounds, scene.diagram.is_down
        self._make_legend()
        self.overview.show_scene(scene)
        if before is None or self._calls_for_a_fit(before, scene):
            self.fit()
            return
        steady = next(
            node_id
            for node_id in (self.workspace.selected, self._selected, ROOT)
            if node_id in before and node_id in scene
        )
        self.pin(self._entrance(scene.box(steady)), to_screen.map(self._entrance(before.box(steady))))
        self.reveal_selection()

    def _calls_for_a_fit(self, before: Scene, scene: Scene) -> bool:
        """A split never does. Auto-grow and pruning do, unless the user has chosen where to look."""
        old, new = before.diagram.cards.model.tree, scene.diagram.cards.model.tree
        if before.diagram.is_down != scene.diagram.is_down:
            return True
        if self.is_steered or old is new:
            return False
        more_splits = len(new) - len(new.leaves) - len(old) + len(old.leaves)
        is_left_tiny = self.zoom < SKETCH_ZOOM and len(new) < len(old) / 2
        has_grown = more_splits > 1 and not self.workspace.history.canRedo()  # an undo is no growth
        return has_grown or is_left_tiny or self.workspace.shown_instead is not None

    def _entrance(self, box: QRectF) -> QPointF:
        return (
            QPointF(box.center().x(), box.top()) if self.grows_down else QPointF(box.left(), box.center().y())
        )

    def reveal_selection(self) -> None:
        scene, selected = self._scene, self.workspace.selected
        if scene and selected in scene:
            needed = wanted = scene.box_and_label(selected)
            for node_id in scene.diagram.draft:
                wanted = wanted.united(scene.box(node_id)) if node_id in scene else wanted
            self.reveal(needed, wanted)

    @property
    def _can_map(self) -> bool:
        return self._scene is not None and len(self._scene.diagram.slots) >= LEAST_MAPPED

    def _make_legend(self) -> None:
        if self._scene:
            for_map = self.overview.width() if self._can_map and self.grows_down else 0
            room = max(self.width() - 4 * INSET - for_map, self.width() // 2)
            self._legend = legend(self._scene.diagram.cards.colouring, room, LEGEND_CLASSES)
            self.margins.setTop(self._legend.height + 2 * INSET + 4)

    def _place_panels(self) -> None:
        """The map keeps to the root's side, since new branches come into sight on the other."""
        overview, finder = self.overview, self.finder
        has_use = not self.in_sight.contains(self.bounds) and self.height() > 2.5 * overview.height()
        overview.setVisible(self.wants_overview and self._can_map and has_use)
        finder.adjustSize()
        finder.move(max(self.width() - finder.width(), 0), 0)
        if self.grows_down:
            overview.move(
                self.width() - overview.width() - INSET, INSET + finder.height() * finder.isVisible()
            )
        else:
            overview.move(INSET, self.height() - overview.height() - INSET)
        self.update()

    def show_overview(self, wanted: bool) -> None:
        self.wants_overview = wanted
        self._place_panels()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._make_legend()
        growth = event.size() - event.oldSize()
        has_new_room = growth.width() != 0 or (growth.height() > NOTICE_HEIGHT and self.zoom < 1)
        if self._scene and not self.is_steered and has_new_room:
            self.fit()
        else:
            self.reveal_selection()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.StyleChange):
            self._fall_behind()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = theme.palette()
        scene = self.scene if self.workspace.is_open else None
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(colours.canvas))
            if scene is None:
                return
            painter.setTransform(self.to_screen)
            scene.paint(painter, self.in_sight.adjusted(-8, -8, 8, 8), self.zoom, self.workspace.lit)
            painter.resetTransform()
            key = self._legend
            backing = Group(
                (Rect(-6, -4, key.width + 12, key.height + 8, colours.canvas, radius=6),), opacity=0.9
            )
            paint(painter, [*self.overlays(scene), Group((backing, *key.shapes), INSET + 4, INSET)])

    def overlays(self, scene: Scene) -> list[Shape]:
        """Drawn in screen pixels, so that they stand out at any zoom."""
        accent, to_screen, screen = scene.palette.accent, self.to_screen, QRectF(self.rect())
        radius, matches = ROOMY.radius * self.zoom, set(self.finder.matches)
        found = [each for each in scene.nodes_near(self.in_sight) if each in matches] if matches else []
        shapes: list[Shape] = []
        for node_ids, colour, out, width in (
            (found[:MOST_RINGS], FOUND, 4.0, 3.0),
            (self.workspace.lit, accent, 4.0, 1.5),
            ([self.workspace.selected], accent, 0.5 if self.zoom >= SKETCH_ZOOM else 3, 2.5),
        ):
            for node_id in filter(scene.__contains__, node_ids):
                box = to_screen.mapRect(scene.box(node_id)).adjusted(-out, -out, out, out)
                if box.intersects(screen):
                    shapes.append(
                        Rect(box.x(), box.y(), box.width(), box.height(), "", colour, width, radius + out)
                    )
        return shapes
