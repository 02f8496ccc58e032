from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QTabWidget

from engine.analysis import start
from engine.splits.settings import Cost, Settings
from gui.dialogs.stakes import CostsPage
from tests.tables import penguins, split, table_of


def open_tab(user, title):
    user.trigger("settings")
    bar = user.dialog().findChild(QTabWidget).tabBar()
    place = [bar.tabText(at) for at in range(bar.count())].index(title)
    user.qtbot.mouseClick(bar, Qt.MouseButton.LeftButton, pos=bar.tabRect(place).center())


def test_a_new_criterion_rescores_the_tree_in_one_undo_step(user):
    user.show(before := split(penguins(), 1))
    open_tab(user, "Splits")
    user.qtbot.keyClick(user.find("Score splits by"), Qt.Key.Key_Down)
    user.type("Fewest rows in a branch", "5")
    user.click("Apply")
    model = user.workspace.model
    assert (model.settings.criterion, model.settings.min_leaf, len(model.tree)) == ("entropy", 5, 3)
    assert model.tree.root.summary.impurity > 1
    user.trigger("undo")
    assert user.workspace.analysis is before


def test_costs_are_sentences_and_move_labels(user):
    user.show(split(penguins(), 1))
    user.trigger("costs")
    user.type("Calling a “Chinstrap” row “Adelie” costs", "-2")
    user.click("Apply")
    assert "negative" in user.dialog().problem.text()
    user.type("Calling a “Chinstrap” row “Adelie” costs", "9")
    user.click("Apply")
    model = user.workspace.model
    assert model.settings.costs == (Cost("Chinstrap", "Adelie", 9),)
    assert model.prediction(model.tree[2]) == "Chinstrap"


def test_typed_priors_must_add_up(user):
    user.show(penguins("sex"))
    open_tab(user, "Priors")
    user.qtbot.keyClick(user.find("How common each class is"), Qt.Key.Key_End)
    user.type("Share of “female”", "90%")
    user.click("Apply")
    assert "add up" in user.dialog().problem.text()
    user.type("Share of “male”", "10%")
    user.click("Apply")
    assert round(user.workspace.node.summary.probabilities[0], 9) == 0.9


def test_a_weight_column_with_blanks_is_refused_and_the_dialog_stays(user):
    user.show(before := penguins())
    open_tab(user, "Splits")
    user.qtbot.keyClicks(user.find("Row weights"), "body")
    user.click("Apply")
    assert "row 4" in user.dialog().problem.text()
    assert user.workspace.analysis is before


def test_auto_grow_obeys_its_limits(user):
    user.show(penguins("body_mass_g"))
    open_tab(user, "Auto-grow")
    user.type("Most leaves", "3")
    user.click("Apply")
    user.click("Auto-grow")
    assert len(user.workspace.model.tree.leaves) == 3


def test_the_pruning_slider_previews_each_size(user):
    user.show(penguins())
    user.trigger("grow_to_depth")
    user.type("Levels below node 1", "5")
    user.click("Grow")
    grown = user.workspace.model.tree
    assert max(grown.depths.values()) == 5
    user.click("Prune")
    for key, leaves in ((Qt.Key.Key_End, len(grown.leaves)), (Qt.Key.Key_Home, 1), (Qt.Key.Key_Right, 2)):
        user.qtbot.keyClick(user.find("Size of the tree"), key)
        user.settle()
        assert (len(user.workspace.shown_instead.tree.leaves), user.workspace.model.tree) == (leaves, grown)
    user.click("Prune")
    assert (len(user.workspace.model.tree.leaves), user.workspace.shown_instead) == (2, None)


def test_the_target_changes_undoably(user):
    user.show(before := split(penguins(), 1))
    box = user.find("Column to predict")
    user.qtbot.keyClick(box, Qt.Key.Key_Down)
    user.settle()
    assert (user.workspace.model.target.name, len(user.workspace.model.tree)) == ("island", 1)
    user.trigger("undo")
    assert (user.workspace.analysis, box.currentText()) == (before, "species")


def test_costs_among_many_classes_are_typed_class_by_class(user):
    table = table_of(x=[*range(60)] * 2, y=[f"c{n:02}" for n in range(60)] * 2)
    user.show(start(table, Settings(target="y", costs=(Cost("c01", "c00", 4),))))
    open_tab(user, "Costs")
    user.qtbot.waitUntil(lambda: len(user.dialog().findChild(CostsPage).findChildren(QLineEdit)) == 59)
    user.type("Calling a “c00” row “c20” costs", "2")
    user.press(Qt.Key.Key_Tab)
    assert user.find("Calling a “c00” row “c21” costs").hasFocus()
    user.qtbot.keyClick(user.find("Show the mistakes about"), Qt.Key.Key_Down)
    assert user.find("Calling a “c01” row “c00” costs").text() == "4"
    user.click("Apply")
    assert user.workspace.model.settings.costs == (Cost("c00", "c20", 2), Cost("c01", "c00", 4))
