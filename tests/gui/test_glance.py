"""What a box says from afar."""

from engine.analysis import start
from engine.drawing.picture import Text
from engine.splits.settings import HoldValues, Settings
from gui.canvas.glance import glance_shapes
from tests.tables import split, table_of


def texts_of(user, node_id, zoom):
    diagram = user.bench.canvas.scene.diagram
    shapes = glance_shapes(diagram, diagram.places[node_id], (zoom, 0.5))
    return [shape.text for shape in shapes if isinstance(shape, Text)]


def test_words_stay_whole_and_a_weak_leaf_stays_marked(user):
    columns = {
        "Late repayments": ["few", "many"] * 100,
        "year": ["old"] * 100 + ["new"] * 100,
        "y": ["no", "yes"] * 50 + ["no"] * 100,
    }
    user.show(
        split(start(table_of(**columns), Settings(target="y", holdout=HoldValues("year", ("new",)))), 1)
    )
    user.trigger("check_tree")
    first, second = texts_of(user, 1, 0.22)
    assert first == "Late" and second.startswith("rep") and second.endswith("…")
    assert [texts_of(user, leaf, 0.4)[0] for leaf in (2, 3)] == ["no", "⚠ yes"]
