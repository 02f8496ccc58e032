import csv
from random import Random

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QLabel

from engine.splits.split import RangeSplit
from engine.tree.walk import walk
from tests.tables import penguins, split

LEFT, CONTROL = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ControlModifier
BY_YEAR = RangeSplit(column="year", cuts=(2007.0,))


def cells(view, column):
    model = view.model()
    return [model.index(row, column).data() for row in range(model.rowCount())]


def click_cell(user, view, row, column):
    user.qtbot.mouseClick(
        view.viewport(), LEFT, pos=view.visualRect(view.model().index(row, column)).center()
    )
    user.settle()


def test_a_leaf_takes_a_name_a_note_and_a_label(user):
    user.show(split(penguins(), 1))
    user.workspace.select(3)
    user.press(Qt.Key.Key_F2)
    user.type("Name", "<b>R&D")
    user.type("Note", "Check this")
    user.qtbot.keyClicks(user.find("Predict"), "Chin")
    user.click("Apply")
    node = user.workspace.node
    assert (node.name, node.note, user.workspace.model.prediction(node)) == (
        "<b>R&D",
        "Check this",
        "Chinstrap",
    )


def test_splits_are_copied_onto_another_node(user):
    user.show(split(split(penguins(), 1, BY_YEAR), 2))
    for node_id, modifiers in ((2, CONTROL), (3, CONTROL | Qt.KeyboardModifier.ShiftModifier)):
        user.workspace.select(node_id)
        user.press(Qt.Key.Key_B, modifiers)
    tree = user.workspace.model.tree
    assert tree[3].split.cuts == tree[2].split.cuts
    user.trigger("copy_rule")
    assert QApplication.clipboard().text() == "year > 2007"


def test_rows_follow_the_selection_and_sort_copy_and_export(user, tmp_path):
    user.show(split(penguins(), 1, BY_YEAR))
    user.click("Rows in this node")
    view = user.find("Rows")
    user.workspace.select(2)
    user.settle()
    assert cells(view, 7) == ["2007"] * 110
    header = view.horizontalHeader()
    at = header.rect().center()
    at.setX(header.sectionViewportPosition(2) + 20)
    user.qtbot.mouseClick(header.viewport(), LEFT, pos=at)
    user.settle()
    *bills, blank = cells(view, 2)
    assert (bills, blank) == (sorted(bills, key=float), "")
    click_cell(user, view, 0, 2)
    user.qtbot.keyClick(view, Qt.Key.Key_C, CONTROL)
    user.settle()
    assert QApplication.clipboard().text() == f"bill_length_mm\n{bills[0]}\n"
    user.will_choose(tmp_path / "rows.csv")
    user.click("Export…", user.bench.drawers)
    saved = list(csv.DictReader((tmp_path / "rows.csv").read_text("utf-8-sig").splitlines()))
    assert [row["bill_length_mm"] for row in saved[:-1]] == bills


def test_decisions_are_listed_and_take_a_reason(user):
    user.show(split(split(penguins(), 1, BY_YEAR), 3))
    user.click("Decisions")
    view = user.find("Decisions")
    assert cells(view, 2) == ["Overridden", "Accepted"]
    assert cells(view, 4)[0] == "flipper_length_mm 0.306"
    click_cell(user, view, 1, 5)
    user.qtbot.keyClicks(QApplication.focusWidget(), "Easy to measure")
    user.press(Qt.Key.Key_Return)
    assert (user.workspace.selected, user.workspace.node.decision.reason) == (3, "Easy to measure")


def test_the_tour_teaches_with_the_real_figures(user):
    user.click("New to decision trees")
    tour, said = user.find("Tour"), ""
    for _ in range(4):
        user.click("Next", tour)
        said += " ".join(each.text() for each in tour.findChildren(QLabel)).replace("\u00a0", " ")
    assert all(figure in said for figure in ("= 0.490", "= 0.229", "= 0.459"))
    user.click("Accept")
    user.click("Finish", tour)
    assert user.workspace.model.tree.root.split.column == "High BP"


def test_the_tour_goes_by_keys_and_leaves_the_suggestion_ready(user):
    user.trigger("tour")
    for _ in range(3):
        user.press(Qt.Key.Key_Return)
    assert user.workspace.proposal.column == "High cholesterol"
    user.press(Qt.Key.Key_Escape)
    user.press(Qt.Key.Key_Return)
    assert user.workspace.model.tree.root.split.column == "High BP"


def test_a_random_walk_keeps_the_counts_and_undoes_to_the_start(user):
    user.show(start := penguins())
    random, workspace = Random(0), user.workspace
    names = ["accept_split"] * 6 + [
        "undo",
        "undo",
        "redo",
        "remove_split",
        "keep_as_leaf",
        "copy_splits",
        "paste_splits",
        "auto_grow",
    ]

    def wait_for_ranking():
        user.qtbot.waitUntil(lambda: workspace.can_edit and workspace.ranking is not None, timeout=60_000)

    for _ in range(300):
        if random.random() < 0.6:
            workspace.select(random.choice(list(workspace.model.tree)).id)
            wait_for_ranking()
        if workspace.ranking.candidates:
            workspace.propose(random.choice(workspace.ranking.candidates).split)
        user.bench.action(random.choice(names)).trigger()
        wait_for_ranking()
        if user.dialog():
            user.dialog().accept()
        for node, rows, _ in walk(workspace.model.tree, start.table, start.rows(1)):
            assert node.summary.rows == sum(node.summary.counts) == len(rows)
    assert workspace.history.index() > 50
    while workspace.history.canUndo():
        user.bench.action("undo").trigger()
    assert (workspace.analysis, workspace.selected) == (start, 1)


def test_no_two_commands_share_a_key(user):
    keys = [key.toString() for action in user.window.actions() for key in action.shortcuts()]
    assert [key for key in keys if keys.count(key) > 1] == []
