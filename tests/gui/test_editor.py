import threading

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication, QMenu, QPushButton

from engine import edits
from engine.analysis import start
from engine.data.table import Table
from engine.drawing.palette import LIGHT
from engine.drawing.picture import Rect
from engine.splits.settings import Settings
from gui.editor.stacks import stack
from tests.gui.panel import choose, middle_of, rows_of, said, words
from tests.tables import column_of, penguins, table_of

Key, LEFT, CONTROL = Qt.Key, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ControlModifier
VALUES = "Values and groups"


def edit(user, analysis, column):
    user.show(analysis)
    choose(user, column)
    user.click("Edit split")
    return user.workspace


def drag(user, widget, start, find_end):
    user.qtbot.mousePress(widget, LEFT, pos=start)
    for find in (lambda: start + QPoint(15, 0), find_end):
        at = QPointF(find())
        moved = QMouseEvent(
            QEvent.Type.MouseMove,
            at,
            widget.mapToGlobal(at),
            Qt.MouseButton.NoButton,
            LEFT,
            Qt.KeyboardModifier.NoModifier,
        )
        QApplication.sendEvent(widget, moved)
    user.qtbot.mouseRelease(widget, LEFT, pos=at.toPoint())
    user.settle()


def at_cut(chart, cut):
    return QPoint(round(chart.plot.x_of_cut(cut)), 40)


def test_cuts_are_dragged_added_and_removed_by_mouse(user):
    workspace = edit(user, penguins(), "flipper_length_mm")
    chart = user.find("Chart of cuts")
    drag(user, chart, at_cut(chart, 206), lambda: at_cut(chart, 190))
    assert workspace.preview.split.cuts == (190,) and user.find("Cuts").text() == "190"
    user.qtbot.mouseClick(chart, LEFT, pos=at_cut(chart, 215))
    user.qtbot.mouseDClick(chart, LEFT, pos=at_cut(chart, 215))
    user.settle()
    assert workspace.proposal.cuts == (190, 215)
    drag(user, chart, at_cut(chart, 190), lambda: at_cut(chart, 220))
    assert workspace.proposal.cuts == (215, 220)
    user.qtbot.mouseClick(chart, Qt.MouseButton.RightButton, pos=at_cut(chart, 215))
    user.click("Accept flipper_length_mm ≤ 220")
    assert workspace.model.tree.root.split.cuts == (220,)


def test_cuts_are_moved_added_and_removed_by_keys(user):
    workspace = edit(user, penguins(), "flipper_length_mm")
    user.press(Key.Key_Tab)
    user.press(Key.Key_Right)
    assert workspace.proposal.cuts == (207,)
    user.press(Key.Key_Left)
    user.press(Key.Key_Left)
    user.press(Key.Key_Plus)
    low, high = workspace.proposal.cuts
    assert low < high == 205
    user.press(Key.Key_Down)
    user.press(Key.Key_Delete)
    assert workspace.proposal.cuts == (low,)
    user.press(Key.Key_Delete)
    assert "only one branch" in said(user, "Editor's message")


def test_enter_confirms_a_typed_cut_and_nonsense_is_never_accepted(user):
    workspace = edit(user, penguins(), "body_mass_g")
    user.type("Cuts", "4000; big")
    user.press(Key.Key_Return)
    assert "“big” is not a number" in said(user, "Editor's message")
    assert not user.bench.action("accept_split").isEnabled()
    user.type("Cuts", "4000, 3500.50")
    user.press(Key.Key_Return)
    assert user.find("Cuts").text() == "3500.5; 4000" and workspace.model.tree.root.split is None
    user.press(Key.Key_Return)
    assert workspace.model.tree.root.split.cuts == (3500.5, 4000)


def test_accept_takes_a_typed_cut_that_was_not_confirmed_and_warns_of_an_empty_branch(user):
    workspace = edit(user, penguins(), "body_mass_g")
    user.type("Cuts", "9000")
    assert "is empty" in said(user, "Warning")
    user.click("Accept")
    assert workspace.model.tree.root.split.cuts == (9000,)


@pytest.mark.parametrize("settings", [{}, {"criterion": "chaid"}, {"target": "bill_depth_mm"}])
def test_best_ranges_and_rounding_with_its_cost(user, settings):
    workspace = edit(user, penguins(**settings), "body_mass_g")
    user.type("Cuts", "4525")
    before = workspace.preview.score
    user.click("Find the best")
    assert len(workspace.proposal.cuts) == 2 and workspace.preview.score < before
    assert ";" in user.find("Cuts").text()
    user.type("Cuts", "4730")
    buttons = user.bench.side.findChildren(QPushButton)
    user.qtbot.waitUntil(lambda: any(each.text().startswith("Round to 4700 (") for each in buttons))
    user.click("Round to 4700")
    assert workspace.proposal.cuts == (4700,)


def test_blanks_join_either_side_or_stand_alone(user):
    workspace = edit(user, penguins(), "body_mass_g")
    user.find("Where blanks go").setFocus()
    user.press(Key.Key_End)
    assert [branch.rows for branch in workspace.preview.branches][2:] == [2]
    user.press(Key.Key_Up)
    assert (workspace.proposal.blanks, workspace.proposal.branches) == (1, 2)


@pytest.mark.parametrize(
    ("clock", "unit", "typed", "rounded"),
    [("date", 86400, "1970-03-05", "1970-03-01"), ("time", 300, "05:20", "05:00")],
)
def test_dates_and_times_are_typed_and_rounded(user, clock, unit, typed, rounded):
    when = column_of("when", [step * unit for step in range(200)], kind="date", clock=clock)
    table = Table((when, column_of("y", ["a"] * 120 + ["b"] * 80)), "test.csv")
    edit(user, start(table, Settings(target="y")), "when")
    user.type("Cuts", typed)
    assert user.workspace.preview.branches[0].rows in (64, 65)
    user.click(f"Round to {rounded}")
    assert user.find("Cuts").text() == rounded


def test_values_are_dragged_between_groups_and_groups_are_named(user):
    workspace = edit(user, penguins(), "island")
    viewport = user.find(VALUES).viewport()
    assert rows_of(user, VALUES)[1][:2] == ["Biscoe", "168"]
    drag(user, viewport, middle_of(user, VALUES, "Dream"), lambda: middle_of(user, VALUES, "Biscoe"))
    assert workspace.proposal.groups == (("Biscoe", "Dream"), ("Torgersen",))
    drag(
        user,
        viewport,
        middle_of(user, VALUES, "Dream"),
        lambda: middle_of(user, VALUES, "Drop here for a new group"),
    )
    user.press(Key.Key_F2)
    user.type("Name of the group", "Far & away")
    user.press(Key.Key_Return)
    user.press(Key.Key_Return)
    made = workspace.model.tree.root.split
    assert (made.groups[2], made.names) == (("Dream",), ("", "", "Far & away"))


def test_values_are_moved_by_keys(user):
    table = table_of(sex=["female", "male", None] * 5, y=list("aba") * 5)
    workspace = edit(user, start(table, Settings(target="y")), "sex")
    choose(user, "(missing)", VALUES)
    user.press(Key.Key_N)
    assert workspace.proposal.blanks == 2
    user.press(Key.Key_Left)
    assert (workspace.proposal.blanks, workspace.proposal.branches) == (1, 2)
    choose(user, "female", VALUES, CONTROL)
    user.press(Key.Key_2)
    assert "only one branch" in said(user, "Editor's message")


def test_thousands_of_values_are_searched_selected_and_dragged_together(user):
    random = np.random.default_rng(0)
    table = table_of(
        town=[f"t{n % 2000:04}" for n in range(24_000)], y=[*map(str, random.random(24_000) < 0.5)]
    )
    workspace = edit(user, start(table, Settings(target="y")), "town")
    user.type("Search values", "T19")
    user.press(Key.Key_Return)
    user.press(Key.Key_N)
    assert workspace.proposal.groups[2] == tuple(f"t{n}" for n in range(1900, 2000))
    drag(
        user,
        user.find(VALUES).viewport(),
        middle_of(user, VALUES, "t1950"),
        lambda: middle_of(user, VALUES, "Group 1"),
    )
    assert workspace.proposal.branches == 2 and "t1999" in workspace.proposal.groups[0]
    user.click("A branch for each value")
    assert "2,000 values" in said(user, "Editor's message")


@pytest.mark.parametrize(("column", "branches"), [("island", 3), ("sex", 3), ("year", 3)])
def test_a_branch_for_each_value(user, column, branches):
    workspace = edit(user, penguins(), column)
    user.click("A branch for each value")
    user.click(f"Accept {column} in {branches} branches")
    assert all(child.summary.rows for child in workspace.model.tree.children(1))


def test_an_ordered_category_keeps_its_order(user):
    grade = column_of("grade", list("abcde") * 10, ordered=True)
    workspace = edit(
        user, start(Table((grade, column_of("y", list("nyyyy") * 10))), Settings(target="y")), "grade"
    )
    assert "Drag to move a boundary" in words(user)
    choose(user, "d", VALUES)
    user.press(Key.Key_1)
    assert workspace.proposal.groups == (tuple("abcd"), ("e",))


def test_buttons_add_and_remove_cuts(user):
    workspace = edit(user, penguins(), "flipper_length_mm")
    before = workspace.preview
    user.click("Add cut")
    assert workspace.proposal.branches == 3 and workspace.preview.score < before.score
    user.click("Remove cut")
    assert workspace.proposal.cuts == before.split.cuts


def test_values_are_sorted_by_a_heading_and_moved_from_the_menu(user):
    table = table_of(x=list("abbcccdd"), y=list("nnnnnnyy"))
    workspace = edit(user, start(table, Settings(target="y")), "x")
    header = user.find(VALUES).horizontalHeader()
    user.qtbot.mouseClick(header.viewport(), LEFT, pos=QPoint(header.sectionViewportPosition(1) + 30, 8))
    assert [cells[0] for cells in rows_of(user, VALUES)[1:4]] == ["c", "b", "a"]
    choose(user, "b", VALUES)
    menu = user.bench.side.editor.groups.findChild(QMenu)
    menu.popup(QPoint())
    user.qtbot.mouseClick(menu, LEFT, pos=menu.actionGeometry(menu.actions()[1]).center())
    assert workspace.proposal.groups == (("a", "c"), ("b", "d"))


def test_slow_previews_keep_coming_during_a_drag_and_end_on_the_last_cut(user, monkeypatch):
    workspace = edit(user, penguins(), "flipper_length_mm")
    chart, turns, trial, tried = user.find("Chart of cuts"), threading.Semaphore(0), edits.trial, []

    def slow_trial(analysis, node_id, split):
        tried.append(split.cuts)
        turns.acquire(timeout=30)
        return trial(analysis, node_id, split)

    monkeypatch.setattr(edits, "trial", slow_trial)
    for cut in (190, 195, 200):
        user.qtbot.mouseClick(chart, LEFT, pos=at_cut(chart, cut))
    for shown in (190, 200):
        turns.release()
        user.qtbot.waitUntil(lambda shown=shown: workspace.preview.split.cuts == (shown,))
        assert workspace.proposal.cuts == (200,)
    assert tried == [(190,), (200,)]


def test_approximate_ranges_say_so_only_while_they_stand(user):
    x = np.random.default_rng(0).normal(size=6000)
    edit(user, start(table_of(x=x.tolist(), y=[*map(str, abs(x) > 1)]), Settings(target="y")), "x")
    user.click("Find the best")
    assert "approximate" in words(user)
    user.click("Remove cut")
    assert "approximate" not in words(user)


def test_slivers_of_many_classes_join_but_a_rare_one_of_two_stays():
    bar = Rect(0, 0, 100, 10)
    assert [part.width for part in stack([999, 1], bar, LIGHT)] == pytest.approx([99.9, 0.1])
    assert [part.width for part in stack([1] * 99 + [901], bar, LIGHT)] == pytest.approx([90.1, 9.9])


@pytest.mark.parametrize(("kind", "typed"), [("date", "9999-12-31"), ("number", "1.7e308")])
def test_a_cut_is_not_rounded_past_the_last_value_that_can_be_written(user, kind, typed):
    x = column_of("x", [step * 86400 for step in range(20)], kind=kind)
    edit(user, start(Table((x, column_of("y", ["a"] * 12 + ["b"] * 8))), Settings(target="y")), "x")
    user.type("Cuts", typed)
    buttons = user.bench.side.findChildren(QPushButton)
    assert [each.isEnabled() for each in buttons if each.text().startswith("Round")] == [False]
