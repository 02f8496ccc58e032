"""The canvas, by mouse and keys."""

from itertools import pairwise
from threading import Event, current_thread, main_thread

import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QContextMenuEvent, QHelpEvent, QTextDocumentFragment, QWheelEvent
from PySide6.QtWidgets import QApplication, QMenu, QToolTip

from engine import edits
from engine.analysis import Analysis, start
from engine.drawing.diagram import Diagram
from engine.drawing.palette import DARK, LIGHT
from engine.drawing.picture import texts
from engine.splits.settings import Settings
from engine.splits.split import GroupSplit, RangeSplit
from gui.canvas import stage
from gui.canvas.describing import description
from gui.canvas.plan import Plan
from gui.kit import theme
from tests.engine.drawing.trees import random_model
from tests.tables import penguins, split, table_of

Key, LEFT, NO_KEYS = Qt.Key, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


def rest(user):
    user.settle()
    user.qtbot.waitUntil(lambda: bool(user.bench.canvas.scene) and not user.bench.canvas.is_gliding)


def show(user, analysis):
    user.show(analysis)
    user.bench.canvas.setFocus()
    rest(user)
    return user.bench.canvas


def middle(canvas, node_id):
    return canvas.node_rect(node_id).center().toPoint()


def is_in_sight(canvas, node_id):
    return QRectF(canvas.rect()).contains(canvas.node_rect(node_id))


def shown(canvas):
    return {node_id for node_id in canvas.scene.diagram.places if node_id > 0}


def words(canvas):
    return [text.text for text, _ in texts(canvas.scene.diagram.shapes())]


@pytest.fixture
def canvas(user):
    """Node 1 leads to 2 and 3, node 2 to 4 and 5, and node 3 to 6 and 7."""
    islands = GroupSplit(column="island", groups=(("Biscoe",), ("Dream", "Torgersen")))
    return show(user, split(split(split(penguins(), 1), 2), 3, islands))


@pytest.fixture
def large(user):
    return show(user, Analysis(random_model(1, 400)))


def test_a_click_selects_and_a_drag_pans(user, canvas):
    user.qtbot.mouseClick(canvas, LEFT, pos=middle(canvas, 3))
    rest(user)
    assert user.workspace.selected == 3
    assert "Node 3" in canvas.accessibleDescription()
    grip = middle(canvas, 2)
    user.qtbot.mousePress(canvas, LEFT, pos=grip)
    user.qtbot.mouseMove(canvas, grip + QPoint(40, 30))
    user.qtbot.mouseRelease(canvas, LEFT, pos=grip + QPoint(40, 30))
    assert (middle(canvas, 2), user.workspace.selected) == (grip + QPoint(40, 30), 3)


def test_the_wheel_zooms_around_the_pointer_and_fit_shows_everything(user, canvas):
    at, zoom = canvas.node_rect(4).center(), canvas.zoom
    turn = QWheelEvent(
        at,
        at,
        QPoint(),
        QPoint(0, 360),
        Qt.MouseButton.NoButton,
        NO_KEYS,
        Qt.ScrollPhase.NoScrollPhase,
        False,
    )
    QApplication.sendEvent(canvas, turn)
    assert canvas.zoom > 1.5 * zoom
    assert (canvas.node_rect(4).center() - at).manhattanLength() < 1
    assert not is_in_sight(canvas, 7)
    user.click("Fit")
    assert all(is_in_sight(canvas, node_id) for node_id in range(1, 8))


def test_arrows_walk_the_tree_in_either_direction(user, canvas):
    def walk(*keys):
        for key in keys:
            user.press(key)
            yield user.workspace.selected

    assert [*walk(Key.Key_Down, Key.Key_Down, Key.Key_Right, Key.Key_Right, Key.Key_Up, Key.Key_Home)] == [
        2,
        4,
        5,
        6,
        3,
        1,
    ]
    user.trigger("sideways")
    assert canvas.node_rect(2).left() > canvas.node_rect(1).right()
    assert [*walk(Key.Key_Right, Key.Key_Down, Key.Key_Down, Key.Key_Left)] == [2, 3, 3, 1]


def test_a_proposal_is_previewed_and_follows_a_dragged_cut(user):
    canvas = show(user, penguins())
    assert words(canvas).count("preview") == 2
    for cut in (3500, 4500):
        user.workspace.propose(RangeSplit(column="body_mass_g", cuts=(cut,)))
        rest(user)
        assert {"body_mass_g?", f"{user.workspace.preview.branches[0].rows} rows"} <= set(words(canvas))
        assert any(word.startswith(f"≤ {cut}") for word in words(canvas))
    user.qtbot.mouseClick(canvas, LEFT, pos=middle(canvas, -1))
    assert user.workspace.selected == 1
    user.workspace.propose(None)
    assert "preview" not in words(canvas)


def test_an_edit_leaves_the_edited_node_where_it_was(user, canvas):
    user.trigger("zoom_out")
    user.trigger("zoom_out")
    user.qtbot.mouseClick(canvas, LEFT, pos=middle(canvas, 3))
    rest(user)
    before, zoom = canvas.node_rect(3).topLeft(), canvas.zoom
    for action in ("remove_split", "undo"):
        user.trigger(action)
        rest(user)
        assert (canvas.node_rect(3).topLeft() - before).manhattanLength() < 1
        assert canvas.zoom == zoom


def test_the_selection_stays_in_sight_as_the_tree_grows(user):
    canvas = show(user, penguins("island"))
    for _ in range(6):
        user.trigger("accept_split")
        rest(user)
        assert is_in_sight(canvas, user.workspace.selected)
    assert canvas.zoom == 1


def test_folding_by_key_double_click_and_handle(user, canvas):
    user.press(Key.Key_Down)
    user.press(Key.Key_Space)
    assert shown(canvas) == {1, 2, 3, 6, 7}
    assert "+ 2 leaves" in words(canvas)
    user.qtbot.mouseClick(canvas, LEFT, pos=middle(canvas, 2))
    user.qtbot.mouseDClick(canvas, LEFT, pos=middle(canvas, 2))
    assert shown(canvas) == set(range(1, 8))
    box = canvas.node_rect(3)
    user.qtbot.mouseClick(canvas, LEFT, pos=QPointF(box.center().x(), box.bottom() + 3).toPoint())
    assert shown(canvas) == {1, 2, 3, 4, 5}
    user.workspace.select(7)
    assert 7 in shown(canvas)


def test_the_depth_shown(user, canvas):
    user.workspace.select(5)
    user.trigger("fewer_levels")
    assert (shown(canvas), user.workspace.selected) == ({1, 2, 3}, 2)
    user.trigger("more_levels")
    assert len(shown(canvas)) == 7
    user.trigger("fewer_levels")
    user.press(Key.Key_Down)
    assert shown(canvas) == {1, 2, 3, 4, 5}
    user.trigger("unfold_all")
    assert len(shown(canvas)) == 7


def test_find_steps_through_its_matches_and_enter_accepts_nothing(user, canvas):
    analysis = edits.annotate(user.workspace.analysis, 4, note="Check these").analysis
    show(user, edits.annotate(analysis, 7, name="to check").analysis)
    user.trigger("fewer_levels")
    user.press(Key.Key_F, Qt.KeyboardModifier.ControlModifier)
    user.type("Find in the tree", "CHECK")
    assert user.workspace.selected == 4
    user.press(Key.Key_Return)
    rest(user)
    assert (user.workspace.selected, len(user.workspace.model.tree)) == (7, 7)
    assert is_in_sight(canvas, 7)
    user.type("Find in the tree", "flipper")
    assert 1 in canvas.finder.matches
    user.type("Find in the tree", "biscoe")
    assert canvas.finder.matches == [6]
    user.press(Key.Key_Escape)
    assert canvas.hasFocus()
    assert not canvas.finder.matches


def test_the_overview_map_moves_the_view(user, large):
    assert not large.overview.isVisible()
    user.trigger("actual_size")
    overview = user.find("Overview map")
    user.qtbot.mouseClick(overview, LEFT, pos=QPoint(overview.width() - 9, overview.height() // 2))
    assert large.in_sight.center().x() > 0.95 * large.bounds.width()
    user.trigger("overview")
    assert not overview.isVisible()


def test_a_double_click_from_afar_goes_to_the_node(user, large):
    leaf = user.workspace.model.tree.leaves[100].id
    user.qtbot.mouseClick(large, LEFT, pos=middle(large, leaf))
    user.qtbot.mouseDClick(large, LEFT, pos=middle(large, leaf))
    rest(user)
    assert large.zoom == 1
    assert user.workspace.selected == leaf
    assert is_in_sight(large, leaf)


@pytest.mark.parametrize("zoom", [0.01, 0.3, 1])
def test_the_selection_is_painted_at_every_zoom(user, large, zoom):
    large.zoom_by(zoom / large.zoom)
    image, box = large.grab().toImage(), large.node_rect(1).toRect()
    row = {image.pixelColor(x, box.center().y()).name() for x in range(box.left() - 6, box.left() + 3)}
    assert LIGHT.accent in row


def test_a_smaller_tree_and_a_lit_path_are_only_shown(user, canvas):
    plain = canvas.grab().toImage()
    user.workspace.light(frozenset({1, 3, 6}))
    assert canvas.grab().toImage() != plain
    user.workspace.show_instead(edits.remove_split(user.workspace.analysis, 2).analysis.model)
    assert shown(canvas) == {1, 2, 3, 6, 7}
    user.workspace.show_instead(None)
    assert len(shown(canvas)) == 7


def test_tooltips_show_notes_as_typed(user, canvas):
    show(user, edits.annotate(user.workspace.analysis, 2, note="x <a and y> 3").analysis)
    at = middle(canvas, 2)
    QApplication.sendEvent(canvas, QHelpEvent(QEvent.Type.ToolTip, at, canvas.mapToGlobal(at)))
    tip = QTextDocumentFragment.fromHtml(QToolTip.text()).toPlainText()
    QToolTip.hideText()
    assert "Note: x <a and y> 3" in tip
    assert "flipper_length_mm ≤" in tip


def test_the_context_menu_acts_on_the_node_under_the_pointer(user, canvas):
    at = middle(canvas, 3)
    QApplication.sendEvent(
        canvas, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, canvas.mapToGlobal(at))
    )
    user.settle()
    menu = canvas.findChild(QMenu)
    user.qtbot.mouseClick(menu, LEFT, pos=menu.actionGeometry(user.bench.action("remove_split")).center())
    assert shown(canvas) == {1, 2, 3, 4, 5}


def test_it_follows_a_dark_theme(user, canvas):
    theme.follow(Qt.ColorScheme.Dark)
    try:
        user.settle()
        assert (
            canvas.grab().toImage().pixelColor(middle(canvas, 1) - QPoint(0, 45) * canvas.zoom).name()
            == DARK.paper
        )
    finally:
        theme.follow(Qt.ColorScheme.Light)


@pytest.fixture
def gate(monkeypatch):
    """Layouts on other threads wait while it is clear."""
    gate, diagram = Event(), Plan.diagram

    def gated(plan, earlier=None):
        assert current_thread() is main_thread() or gate.wait(30)
        return diagram(plan, earlier)

    monkeypatch.setattr(Plan, "diagram", gated)
    yield gate
    gate.set()


def test_a_large_tree_opens_on_its_root_until_a_job_has_laid_it_out(user, gate):
    canvas = user.bench.canvas
    user.workspace.open(Analysis(random_model(1, 400)))
    assert shown(canvas) == {1}
    gate.set()
    rest(user)
    assert len(shown(canvas)) == len(user.workspace.model.tree)
    assert canvas.in_sight.contains(canvas.bounds)


def test_changes_made_during_a_layout_are_shown_after_it(user, large, gate):
    tree = user.workspace.model.tree
    user.trigger("actual_size")
    user.bench.action("sideways").trigger()
    assert large.scene.diagram.is_down
    first, second = next(
        pair
        for pair in pairwise(slot.node.id for slot in large.scene.diagram.slots)
        if tree.depths[pair[0]] == tree.depths[pair[1]] and tree.parent(pair[0]) != tree.parent(pair[1])
    )
    user.workspace.commit("remove", edits.remove_split(user.workspace.analysis, tree.parent(second).id))
    user.workspace.select(first)
    user.qtbot.keyClick(large, Key.Key_Right)  # towards a box that is still drawn, but gone
    assert user.workspace.selected == first
    gate.set()
    rest(user)
    assert not large.scene.diagram.is_down
    assert shown(large) == {node.id for node in user.workspace.model.tree}


def test_a_late_layout_never_replaces_another_tree(user, gate):
    user.workspace.open(Analysis(random_model(1, 400)))
    assert shown(user.bench.canvas) == {1}
    user.workspace.open(split(penguins(), 1))
    gate.set()
    rest(user)
    assert shown(user.bench.canvas) == {1, 2, 3}


def test_the_last_of_many_matches_is_ringed(user, large, monkeypatch):
    monkeypatch.setattr(stage, "MOST_RINGS", 100)
    user.trigger("actual_size")
    user.trigger("find")
    user.type("Find in the tree", "e")
    assert len(large.finder.matches) > 200
    user.workspace.select(large.finder.matches[-1])
    rest(user)
    box = large.node_rect(user.workspace.selected)
    rings = [shape for shape in large.overlays(large.scene) if shape.stroke == stage.FOUND]
    assert any(QRectF(ring.x, ring.y, ring.width, ring.height).contains(box) for ring in rings)


def test_twenty_classes_are_all_in_the_legend_and_clear_of_the_map(user):
    rows = range(400)
    table = table_of(x=list(rows), kind=[f"Kind {chr(65 + row % 20)}" for row in rows])
    analysis = split(
        start(table, Settings(target="kind")), 1, RangeSplit(column="x", cuts=tuple(range(20, 400, 20)))
    )
    canvas = show(user, analysis)
    user.trigger("actual_size")
    assert "Kind T" in [text.text for text, _ in texts(canvas._legend.shapes)]
    assert stage.INSET + canvas._legend.width < user.find("Overview map").x()
    assert description(analysis.model, analysis.tree.root).endswith("and 12 smaller classes")


def test_shading_needs_no_class_to_be_chosen_first(user, canvas):
    user.trigger("shade")
    assert user.workspace.model.positive == "Adelie"
    assert canvas.scene.diagram.cards.colouring.shaded_class == 0
    user.trigger("undo")
    assert not user.bench.action("shade").isChecked()
    user.trigger("shade")
    assert canvas.scene.diagram.cards.colouring.shaded_class == 0
    user.trigger("shade")
    assert canvas.scene.diagram.cards.colouring.shaded_class is None


def test_a_split_into_thousands_draws_the_edges_in_sight_and_few_others(user, monkeypatch):
    table = table_of(x=[row % 2000 for row in range(4000)], kind=["a", "b", "b", "a", "b"] * 800)
    fan = RangeSplit(column="x", cuts=tuple(range(1999)))
    canvas = show(user, split(start(table, Settings(target="kind")), 1, fan))
    drawn, edge = set(), Diagram.edge
    monkeypatch.setattr(Diagram, "edge", lambda self, at, colour: drawn.add(at) or edge(self, at, colour))
    user.trigger("actual_size")
    canvas.grab()
    in_sight = {
        canvas.scene.diagram.places[node] for node in shown(canvas) - {1} if is_in_sight(canvas, node)
    }
    assert in_sight
    assert in_sight | {1, 2000} <= drawn
    assert len(drawn) < 100
