"""Nothing overlaps, whatever the tree and however it is arranged."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from engine.drawing.cards import COMPACT, NARROW, ROOMY, SQUAT, Cards
from engine.drawing.colouring import Colouring
from engine.drawing.diagram import Diagram
from engine.drawing.layout import centres
from engine.drawing.options import USUAL_DETAILS, PictureOptions
from engine.drawing.page import Composer
from engine.drawing.painter import text_width
from engine.drawing.palette import LIGHT
from engine.drawing.picture import Curve, Group, Rect, flattened, texts
from engine.drawing.wrapping import elided, wrap
from tests.engine.drawing.trees import AWKWARD, random_model


def diagram_of(model, metrics=ROOMY, direction="down", **more):
    return Diagram(Cards(Colouring(model, LIGHT), metrics, USUAL_DETAILS | {"counts"}), direction, **more)


def boxes(diagram):
    places = range(len(diagram.slots))
    found = [*map(diagram.box, places), *filter(None, map(diagram.pill_box, places))]
    return np.array([(box.x, box.y, box.x + box.width, box.y + box.height) for box in found])


def text_boxes(shapes):
    for text, frame in texts(shapes):
        width = text_width(text.text, text.size, text.bold)
        left = text.x + text.start(width)
        yield (*frame.point(left, text.y - text.size / 2), *frame.point(left + width, text.y + text.size / 2))


def overlaps(one, other):
    one, other = np.array(one)[:, None], np.array(other)[None]
    shared = np.minimum(one[..., 2:], other[..., 2:]) - np.maximum(one[..., :2], other[..., :2])
    return int((shared > 1e-6).all(axis=2).sum())


@pytest.mark.parametrize("seed", range(24))
def test_no_boxes_labels_or_edges_overlap(seed):
    leaves, classes, fan = (300, 2, 17, 60, 1)[seed % 5], (2, 0, 7, 3)[seed // 6], (2, 6)[seed // 2 % 2]
    model = random_model(seed, leaves, words=AWKWARD, classes=classes, fan=fan, marked=seed % 4 < 3)
    diagram = diagram_of(model, (ROOMY, COMPACT, NARROW, SQUAT)[seed // 2 % 4], ("down", "right")[seed % 2])
    if seed % 7 < 3:
        diagram = diagram.squeezed(seed % 7 * 0.4)
    rects = boxes(diagram)
    assert overlaps(rects, rects) == len(rects)
    assert rects.min() > -1e-6
    assert (rects[:, 2:] < (diagram.width + 1e-6, diagram.height + 1e-6)).all()

    for group in (shape for shape in diagram.shapes() if shape.name):
        ground, words = group.shapes[0], np.array(list(text_boxes(group.shapes)))
        assert overlaps(words, words) == len(words)
        assert words.min() >= 0
        assert (words[:, 2:] <= (ground.width, ground.height)).all()

    steps = np.linspace(0.05, 0.95, 5)[:, None]
    weights = np.hstack(
        [(1 - steps) ** 3, 3 * steps * (1 - steps) ** 2, 3 * steps**2 * (1 - steps), steps**3]
    )
    for curve in (shape for shape, _ in flattened(diagram.shapes()) if isinstance(shape, Curve)):
        points = weights @ np.array(curve.points)
        assert overlaps(np.hstack([points, points + 0.01]), rects[: len(diagram.slots)]) == 0


def test_parents_are_centred_and_branches_keep_their_order():
    diagram = diagram_of(random_model(1, 40, fan=5))
    for place, family in enumerate(diagram.families):
        lefts = [diagram.box(child).x for child in family]
        assert all(left < right for left, right in pairwise(lefts))
        assert [diagram.slots[child].node.id for child in family] == list(diagram.slots[place].node.children)
        assert not lefts or diagram.box(place).x == pytest.approx((lefts[0] + lefts[-1]) / 2)


def test_a_very_deep_tree_needs_no_recursion():
    depth = 5000
    families = [
        range(1, 3),
        *(range(n + 2, n + 4) if n % 2 and n < 2 * depth - 1 else range(0) for n in range(1, 2 * depth + 1)),
    ]
    placed = centres([10] * len(families), families, 2)
    assert placed[-1] - placed[-2] == 12
    assert placed[-2] == -6 * depth


def test_an_edit_gives_the_same_picture_with_or_without_the_earlier_diagram():
    model = random_model(2, 30, words=AWKWARD, marked=True)
    pruned = replace(model, tree=model.tree.with_nodes([model.tree[2].as_leaf()]))
    assert diagram_of(pruned, earlier=diagram_of(model)).shapes() == diagram_of(pruned).shapes()


def test_what_is_near_an_area_includes_every_box_in_it():
    diagram = diagram_of(random_model(3, 200, fan=4))
    rects = boxes(diagram)[: len(diagram.slots)]
    for x in range(0, int(diagram.width), 900):
        near = {place for level in diagram.near(Rect(x, 500, 700, 400)) for place in level}
        inside = {place for place, rect in enumerate(rects) if overlaps([rect], [(x, 500, x + 700, 900)])}
        assert inside <= near
        assert len(near) < 40


@pytest.mark.parametrize("text", AWKWARD)
def test_wrapping_loses_nothing(text):
    lines = wrap(text, 90, 12)
    assert "".join("".join(lines).split()) == "".join(text.split())
    assert max(text_width(line) for line in (*lines, elided(text, 90, 12))) <= 90


def test_names_break_between_their_parts_and_accents_stay_on_their_letters():
    assert wrap("MonthlyCharges", 70, 12) == ("Monthly", "Charges")
    assert not any(line.startswith("\u0301") for line in wrap("e\u0301" * 50, 60, 12))


def test_each_box_is_a_named_group_around_its_ground():
    named = [
        shape for shape in diagram_of(random_model(1, 2)).shapes() if isinstance(shape, Group) and shape.name
    ]
    assert [group.name for group in named] == [
        "Node 1",
        "Node 2",
        "Branch to node 2",
        "Node 3",
        "Branch to node 3",
    ]
    assert all(isinstance(group.shapes[0], Rect) for group in named)


@pytest.mark.parametrize("seed", [1, 2])
def test_a_page_is_never_fitted_by_tangling_the_branches(seed):
    composer = Composer(random_model(seed, 30), PictureOptions(page="slide"))
    diagram = composer.best_fit(composer.chosen, "").diagram
    assert not diagram.is_tangled
    assert diagram_of(composer.model, NARROW).squeezed(0).is_tangled
