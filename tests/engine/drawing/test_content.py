"""What a picture says, and how it is spread over pages."""

import re
from dataclasses import replace

import pytest
from msgspec.structs import replace as changed

from engine.data.field import Field
from engine.drawing.figures import edge_label
from engine.drawing.options import PAGES, USUAL_DETAILS, PictureOptions
from engine.drawing.page import tree_picture
from engine.drawing.palette import DARK, GREY, LIGHT
from engine.drawing.picture import Group, Rect, flattened, texts
from engine.errors import UserError
from engine.explaining.captions import caption
from engine.export.pictures import cautions, pictures, smallest_points
from engine.splits.split import GroupSplit
from engine.splits.summary import Summary
from tests.engine.drawing.trees import AWKWARD, random_model


def words(picture):
    return [text.text for text, _ in texts(picture.shapes)]


def cards(picture):
    groups = (shape for shape, _ in flattened(picture.shapes) if isinstance(shape, Group))
    return {int(group.name[5:]): group for group in groups if group.name.startswith("Node ")}


def figures(yes, no):
    rows = yes + no
    shares = (yes / rows, no / rows)
    return Summary(
        rows=rows,
        weight=2.5 * rows,
        share=1,
        impurity=2 * shares[0] * shares[1],
        counts=(yes, no),
        totals=(2.5 * yes, 2.5 * no),
        probabilities=shares,
        best=int(no > yes),
    )


def stump(root=None, leaf=None, **model_changes):
    model = random_model(0, 2)
    nodes = [
        changed(model.tree[1], summary=figures(250, 750), **(root or {})),
        changed(model.tree[2], summary=figures(150, 50), **(leaf or {})),
    ]
    return replace(model, tree=model.tree.with_nodes(nodes), **model_changes)


def leaf_words(model, **options):
    return words(cards(tree_picture(model, PictureOptions(**options)))[2])


def test_a_node_shows_its_prediction_rows_and_impurity():
    assert leaf_words(stump()) == ["Yes", "75.0%", "#2", "200 rows", "Gini 0.375"]
    assert leaf_words(stump(), details=frozenset({"counts"})) == ["Yes", "Yes: 150", "No: 50"]


def test_the_bar_is_divided_as_the_classes_are():
    _, yes, no = (shape for shape in cards(tree_picture(stump()))[2].shapes if isinstance(shape, Rect))
    assert yes.width == pytest.approx(3 * no.width)
    assert (yes.fill, no.fill) == LIGHT.classes[:2]


def test_weights_rate_and_lift():
    model = stump(positive="Yes")
    weighted = replace(model, settings=changed(model.settings, weight="w"))
    assert leaf_words(weighted)[3:] == ["200 rows", "Gini 0.375", "weighted 500", "Yes 75.0%", "lift 3.00"]


def test_marks_and_a_label_set_by_hand():
    shown = leaf_words(stump(leaf={"name": "Risky", "label": "No", "kept": True}))
    assert shown[:3] == ["Risky", "No", "25.0%"]
    assert shown[-2:] == ["label set by hand", "kept as leaf"]


def test_test_figures_stand_beside_building_figures():
    def shown(test):
        return leaf_words(stump({"test": figures(100, 300)}, {"test": test}))

    assert shown(figures(60, 20))[3:] == [
        "built",
        "test",
        "rows",
        "200",
        "80",
        "Yes",
        "75.0%",
        "75.0%",
        "Gini 0.375",
    ]
    assert shown(figures(8, 72))[-1] == "⚠ doesn't hold up"


def test_a_regression_node_shows_its_mean_and_spread():
    model = random_model(0, 2, classes=0)
    leaf = changed(model.tree[2], summary=Summary(rows=9, weight=9, share=1, impurity=6.25, mean=12.5))
    assert leaf_words(replace(model, tree=model.tree.with_nodes([leaf])))[:4] == [
        "12.5",
        "#2",
        "9 rows",
        "SD 2.5",
    ]


def test_notes_stay_private_unless_asked_for():
    model = stump(leaf={"note": "ask Dr Ito"})
    assert "ask Dr Ito" not in " ".join(words(tree_picture(model)))
    assert "Note on #2: ask Dr Ito" in words(
        tree_picture(model, PictureOptions(details=USUAL_DETAILS | {"notes"}))
    )


def test_every_picture_says_where_its_counts_come_from():
    model = random_model(0, 3, marked=True)
    assert " ".join(caption(model)) in " ".join(
        words(tree_picture(model, PictureOptions(title="", legend=False)))
    )


def test_hundreds_of_values_on_an_edge_are_counted():
    split = GroupSplit(column="c", groups=(tuple(f"town {n}" for n in range(300)), ("x" * 100,)), blanks=0)
    field = Field(name="c", kind="category")
    listed, more = re.fullmatch(r"(.*) and (\d+) more or missing", edge_label(field, split, 0)).groups()
    assert len(listed.split(", ")) + int(more) == 300
    assert edge_label(field, split, 1) == "x" * 100


def test_a_branch_down_to_a_depth():
    model = random_model(1, 40)
    top = max(model.tree.children(1), key=lambda node: len(model.tree.subtree(node.id)))
    picture = tree_picture(model, PictureOptions(branch=top.id, depth=1))
    assert set(cards(picture)) == {top.id, *top.children}
    assert any(re.fullmatch(r"\+ \d+ leaves", line) for line in words(picture))
    with pytest.raises(UserError, match="no node 999"):
        tree_picture(model, PictureOptions(branch=999))


@pytest.mark.parametrize("seed", range(8))
def test_sixteen_leaves_fit_one_a4_page(seed):
    [page] = pictures("pdf", random_model(seed, 16), PictureOptions())
    assert sorted((page.width, page.height)) == [PAGES["a4"].width, PAGES["a4"].height]
    assert smallest_points([page]) >= 7


@pytest.mark.parametrize(("leaves", "fan", "depth"), [(90, 2, None), (120, 70, None), (200, 2, 7)])
def test_several_pages_hold_every_node_and_refer_to_each_other(leaves, fan, depth):
    model = random_model(5, leaves, fan=fan)
    pages = pictures("pdf", model, PictureOptions(depth=depth))
    assert len(pages) > 1
    assert smallest_points(pages) >= 7
    wanted = {node for node, level in model.tree.depths.items() if depth is None or level <= depth}
    assert set().union(*map(cards, pages)) == wanted
    for number, page in enumerate(pages, 1):
        for node, card in cards(page).items():
            if link := re.search(r"on page (\d+)", " ".join(words(card))):
                later = pages[int(link[1]) - 1]
                assert next(iter(cards(later))) == node
                assert f"continued from page {number} " in " ".join(words(later))


def test_small_text_and_missing_glyphs_are_pointed_out():
    def said(kind, model, **options):
        chosen = PictureOptions(**options)
        return " ".join(cautions(kind, pictures(kind, model, chosen), chosen))

    assert said("png", stump()) == ""
    assert "too small to read" in said("pdf", random_model(1, 90), one_page=True)
    assert "Shrunk to fit a page" in said("svg", random_model(1, 90))
    assert "U+0378" in said("png", stump(), title="unassigned \u0378")


@pytest.mark.parametrize("page", PAGES)
def test_everything_stays_on_the_page(page):
    picture = tree_picture(
        random_model(2, 9, words=AWKWARD, classes=100, marked=True), PictureOptions(page=page)
    )
    for shape, frame in flattened(picture.shapes):
        if isinstance(shape, Rect):
            right, bottom = frame.point(shape.x + shape.width, shape.y + shape.height)
            assert min(frame.point(shape.x, shape.y)) >= 0
            assert right <= picture.width
            assert bottom <= picture.height


def test_palettes_tell_classes_apart():
    for palette, classes in ((LIGHT, 100), (DARK, 100), (GREY, 14)):
        assert len({palette.class_rect(index, 0, 0, 9, 9) for index in range(classes)}) == classes
