"""The canvas: what the mouse and the keys do on the tree."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QContextMenuEvent, QHelpEvent, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QMenu, QToolTip

from engine.drawing.picture import Circle, Line, Shape
from engine.tree.tree import ROOT
from engine.view import View
from gui.canvas import folding
from gui.canvas.describing import description
from gui.canvas.scene import READING_ZOOM, SKETCH_ZOOM, Scene
from gui.canvas.stage import Stage
from gui.canvas.viewport import ZOOM_STEP
from gui.kit.widgets import plain_tip

if TYPE_CHECKING:
    from gui.workbench import Workbench

Key = Qt.Key
ARROWS: dict[int, tuple[int, int]] = {
    Key.Key_Left: (-1, 0),
    Key.Key_Right: (1, 0),
    Key.Key_Up: (0, -1),
    Key.Key_Down: (0, 1),
}
ZOOM_KEYS: dict[int, float] = {
    Key.Key_Plus: ZOOM_STEP,
    Key.Key_Equal: ZOOM_STEP,
    Key.Key_Minus: 1 / ZOOM_STEP,
}
PAN_STEP = 80
HANDLE = 8  # the radius of the button that folds a branch
NODE_MENU = (
    ("accept_split", "edit_split", "keep_as_leaf", "reopen_leaf", "remove_split"),
    ("auto_grow", "grow_to_depth"),
    ("node_details", "copy_rule", "copy_splits", "paste_splits"),
    ("fold", "export_branch"),
)
CANVAS_MENU = (
    ("fit", "zoom_in", "zoom_out", "find"),
    ("sideways", "unfold_all"),
    ("copy_picture", "export_picture"),
)


class Canvas(Stage):
    def __init__(self, bench: "Workbench") -> None:
        super().__init__(bench, bench.workspace)
        self._bench = bench
        self._hovered: int | None = None
        self._clicked: int | None = None
        self.setAccessibleName("Tree")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self.setMinimumSize(280, 160)
        self.clicked.connect(self._click)

    def change_view(self, view: View) -> None:
        """The selection retreats from whatever is folded away."""
        workspace = self.workspace
        workspace.select(folding.nearest_shown(workspace.model.tree, view, workspace.selected))
        workspace.set_view(view)

    def toggle_fold(self, node_id: int) -> None:
        tree = self.workspace.model.tree
        if tree[node_id].split:
            self.workspace.select(node_id)
            self.change_view(folding.toggled(tree, self.workspace.view, node_id))

    def zoom_by(self, factor: float) -> None:
        """Around the selection, while that is in sight."""
        screen, selected = QRectF(self.rect()), self.workspace.selected
        middle = self.node_rect(selected).center() if selected in self.scene else screen.center()
        self.zoom_to(self.zoom * factor, middle if screen.contains(middle) else screen.center())

    def _node_at(self, position: QPointF) -> int | None:
        """Only the tree's own nodes count, and not those of a preview."""
        if not self.workspace.is_open:
            return None
        node_id = self.scene.node_at(position, self.to_screen, HANDLE + 3)
        return node_id if node_id in self.workspace.model.tree else None

    def _handle(self, node_id: int | None) -> QPointF | None:
        scene = self.scene
        if node_id is None or node_id not in scene or node_id in scene.diagram.draft:
            return None
        if self.zoom < SKETCH_ZOOM or not scene.node(node_id).split:
            return None
        box = self.node_rect(node_id)
        return (
            QPointF(box.center().x(), box.bottom() + 3)
            if self.grows_down
            else QPointF(box.right() + 3, box.center().y())
        )

    def _is_on_handle(self, node_id: int, position: QPointF) -> bool:
        handle = self._handle(node_id)
        return handle is not None and QLineF(handle, position).length() <= HANDLE

    def overlays(self, scene: Scene) -> list[Shape]:
        shapes, colours = super().overlays(scene), scene.palette
        if (handle := self._handle(self._hovered)) is not None:
            x, y = handle.x(), handle.y()
            shapes += [
                Circle(x, y, HANDLE, colours.paper, colours.accent),
                Line(((x - 4, y), (x + 4, y)), colours.accent, 1.5),
            ]
            if self._hovered in scene.diagram.part.closed:
                shapes.append(Line(((x, y - 4), (x, y + 4)), colours.accent, 1.5))
        return shapes

    def _click(self, position: QPointF) -> None:
        node_id, self._clicked = self._node_at(position), None
        if node_id is not None and self._is_on_handle(node_id, position):
            self.toggle_fold(node_id)
        elif node_id is not None:
            self._clicked = node_id
            self.workspace.select(node_id)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """From afar it goes to the node, and from near it folds it. The first click may have moved it."""
        if self._clicked != self.workspace.selected or event.button() != Qt.MouseButton.LeftButton:
            return
        if self.zoom < READING_ZOOM:
            self.zoom_by(1 / self.zoom)
            self.reveal_selection()
        else:
            self.toggle_fold(self.workspace.selected)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        self._hover(None if event.buttons() else self._node_at(event.position()))

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(None)

    def _hover(self, node_id: int | None) -> None:
        if node_id != self._hovered:
            self._hovered = node_id
            self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        if key in ARROWS and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.pan(QPointF(*ARROWS[key]) * -PAN_STEP)
        elif key in ARROWS:
            self._walk(*(ARROWS[key] if self.grows_down else ARROWS[key][::-1]))
        elif key in ZOOM_KEYS:
            self.zoom_by(ZOOM_KEYS[key])
        elif key == Key.Key_Home:
            self.workspace.select(ROOT)
            self.reveal_selection()
        elif key == Key.Key_Space:
            self.toggle_fold(self.workspace.selected)
        else:
            super().keyPressEvent(event)

    def _walk(self, across: int, along: int) -> None:
        """To the parent, the first branch, or the neighbour on the same level."""
        workspace, diagram = self.workspace, self.scene.diagram
        tree, node = workspace.model.tree, workspace.node
        if along:
            target = next(iter(tree.children(node.id)), None) if along > 0 else tree.parent(node.id)
            workspace.select((target or node).id)
        elif (place := diagram.places.get(node.id)) is not None:
            beside = place + across
            if 0 <= beside < len(diagram.slots) and diagram.level(beside) == diagram.level(place):
                neighbour = diagram.slots[beside].node.id
                workspace.select(neighbour if neighbour in tree else node.id)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        bench, position = self._bench, event.pos()
        node_id = self._node_at(QPointF(position))
        if event.reason() == QContextMenuEvent.Reason.Keyboard and self.workspace.selected in self.scene:
            node_id = self.workspace.selected
            position = self.node_rect(node_id).center().toPoint()
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if node_id is not None:
            self.workspace.select(node_id)
        for names in CANVAS_MENU if node_id is None else NODE_MENU:
            menu.addSeparator()
            menu.addActions([bench.action(name) for name in names])
        menu.popup(self.mapToGlobal(position))

    def event(self, event: QEvent) -> bool:
        if not (isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip):
            return super().event(event)
        if (node_id := self._node_at(QPointF(event.pos()))) is None:
            QToolTip.hideText()
        else:
            model = self.scene.diagram.cards.model
            text = description(model, model.tree[node_id])
            QToolTip.showText(event.globalPos(), plain_tip(text), self, self.node_rect(node_id).toRect())
        return True
