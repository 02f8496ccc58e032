import pytest
from PIL import Image
from PySide6.QtCore import Qt

from engine.splits.split import RangeSplit
from gui.judging.interest import choose_positive
from tests.gui.panel import choose, words
from tests.gui.test_method import open_tab
from tests.gui.test_picture_export import previewed
from tests.tables import HEART, penguins, split


def test_undo_restores_the_tree_and_the_selection(user):
    user.open(HEART, "Heart disease")
    before = user.workspace.analysis
    user.press(Qt.Key.Key_Return)
    assert user.workspace.model.tree.root.split.column == "High BP"
    assert user.workspace.node.summary.rows == 10
    user.press(Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert (user.workspace.analysis, user.workspace.selected) == (before, 1)


def test_from_the_welcome_screen_to_a_saved_picture_by_clicks(user, tmp_path):
    clicks = []

    def click(text):
        clicks.append(text)
        user.click(text)

    def root_column():
        return user.workspace.model.tree.root.split.column

    user.will_choose(HEART)
    click("Open a spreadsheet")
    click("Start building")
    click("Accept")
    assert root_column() == "High BP"

    # An override and its undoing are a detour, so their clicks aren't counted.
    canvas = user.bench.canvas
    user.qtbot.mouseClick(canvas, Qt.MouseButton.LeftButton, pos=canvas.node_rect(1).center().toPoint())
    user.settle()
    choose(user, "High cholesterol")
    user.click("Accept")
    assert (root_column(), user.workspace.model.tree.root.decision.how) == ("High cholesterol", "overridden")
    user.click("Undo")
    assert root_column() == "High BP"

    user.will_choose(picture := tmp_path / "tree.png")
    click("Export")
    assert "High BP?" in previewed(user)[0]
    click("Save")
    with Image.open(picture) as image:
        assert image.format == "PNG" and len(image.getcolors(1 << 24)) > 100
    assert len(clicks) <= 5


def rename(user):
    user.trigger("node_details")
    user.type("Name", "Everyone")
    user.click("Apply")
    assert "Everyone (node 1)" in words(user)


def choose_a_class(user):
    choose_positive(user.workspace, "Gentoo")


def limit_auto_grow(user):
    open_tab(user, "Auto-grow")
    user.type("Most leaves", "3")
    user.click("Apply")


@pytest.mark.parametrize("edit", [rename, choose_a_class, limit_auto_grow])
def test_an_edit_that_leaves_the_search_alone_keeps_the_ranking_and_the_draft(user, edit):
    user.show(before := penguins())
    choose(user, "body_mass_g")
    user.click("Edit split")
    user.type("Cuts", "3500; 5000")
    user.type("Reason", "Easy to weigh")
    ranking = user.workspace.ranking
    for step in (edit, lambda user: user.trigger("undo"), lambda user: user.trigger("redo")):
        step(user)
        assert user.bench.canvas.scene.diagram.cards.model is user.workspace.model
        assert user.workspace.ranking is ranking and user.bench.side.draft.is_editing
    assert user.workspace.analysis is not before
    user.click("Accept body_mass_g")
    root = user.workspace.model.tree.root
    assert (root.split.cuts, root.decision.reason) == ((3500, 5000), "Easy to weigh")


def test_another_criterion_ranks_again_but_removing_a_split_does_not(user):
    user.show(split(penguins(), 1, RangeSplit(column="year", cuts=(2007.0,))))
    ranking = user.workspace.ranking
    user.click("Remove split")
    assert user.workspace.ranking is ranking and user.workspace.proposal == ranking.suggestion.split
    open_tab(user, "Splits")
    user.qtbot.keyClick(user.find("Score splits by"), Qt.Key.Key_Down)
    user.click("Apply")
    assert user.workspace.ranking.suggestion.score > ranking.suggestion.score
