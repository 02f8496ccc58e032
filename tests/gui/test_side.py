import threading
import time
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QLabel

from engine import edits
from engine.analysis import start
from engine.splits import advice
from engine.splits.routing import route
from engine.splits.settings import Settings
from gui import workspace
from gui.kit import theme
from tests.gui.panel import advised, choose, rows_of, said, words
from tests.tables import HEART, penguins, split, table_of


def test_the_heart_example_shows_its_scores_and_working_without_scrolling(user):
    user.open(HEART, "Heart disease")
    assert [(cells[0], cells[2]) for cells in rows_of(user)] == [
        ("High BP", "0.229"),
        ("High blood sugar", "0.429"),
        ("High cholesterol", "0.459"),
    ]
    assert user.find("Candidate splits").hasFocus()
    assert "4/14 × 0.000 + 10/14 × 0.320 = 0.229" in said(user, "The working")
    assert "14 rows  ·  Gini impurity 0.490" in words(user)
    for name in ("Candidate splits", "The split in detail"):
        assert user.find(name).verticalScrollBar().maximum() == 0


def test_an_override_shows_what_it_gives_up_and_keeps_its_reason(user):
    user.open(HEART, "Heart disease")
    user.press(Qt.Key.Key_Down)
    assert "gives up 0.200 against the suggestion (High BP)" in said(user, "Your choice")
    user.type("Reason", "Cheaper <b>test</b>")
    user.press(Qt.Key.Key_Return)
    assert user.workspace.model.tree.root.split is None
    user.press(Qt.Key.Key_Return)
    root = user.workspace.model.tree.root
    assert (root.split.column, root.decision.how) == ("High blood sugar", "overridden")
    assert user.find("Candidate splits").hasFocus()
    user.workspace.select(1)
    user.settle()
    assert said(user, "Your choice").endswith("Reason: Cheaper <b>test</b>")


def test_a_split_node_offers_only_a_different_split_or_its_removal(user):
    user.show(split(penguins(), 1))
    made = user.workspace.node.split.column
    choose(user, made)
    assert not user.bench.action("accept_split").isEnabled()
    choose(user, "island")
    user.click("Accept island")
    user.workspace.select(1)
    user.settle()
    assert "Node 1: split on island" in words(user)
    user.click("Remove split")
    assert len(user.workspace.model.tree) == 1


def test_a_leaf_is_kept_and_reopened(user):
    user.show(penguins())
    user.click("Keep as leaf")
    assert "Node 1: kept as a leaf" in words(user) and user.workspace.proposal is None
    user.click("Reopen leaf")
    assert user.workspace.can_accept


def test_enter_on_a_button_reached_by_tab_presses_that_button(user):
    user.open(HEART, "Heart disease")
    for _ in range(3):
        user.press(Qt.Key.Key_Tab)
    user.press(Qt.Key.Key_Return)
    assert user.workspace.node.kept and user.workspace.node.split is None


def test_the_heading_has_the_name_path_weight_and_note(user):
    analysis = split(penguins(weight="year"), 1)
    user.show(edits.annotate(analysis, 2, name="Small & <i>", note="Check these").analysis)
    user.workspace.select(2)
    user.settle()
    shown = words(user)
    assert "Small & <i> (node 2)" in shown and "flipper_length_mm ≤ 206" in shown and "Check these" in shown
    assert f"215 rows  ·  weighted total {user.workspace.node.summary.weight:,.0f}" in shown


def test_a_pure_node_and_a_missing_table_say_so(user):
    user.open(HEART, "Heart disease")
    user.click("Accept High BP")
    user.workspace.select(2)
    user.settle()
    assert rows_of(user) == [] and "pure: Heart disease is 0 in every row" in words(user)
    user.show(replace(user.workspace.analysis, data=None))
    assert "came without its rows" in words(user)
    user.will_choose(HEART)
    user.click("Open its table")
    assert user.workspace.has_table


def test_a_slow_ranking_shows_no_other_nodes_figures_and_can_be_tried_again(user, monkeypatch):
    user.show(split(penguins(), 1))
    gate, rank = threading.Event(), workspace.rank
    monkeypatch.setattr(workspace, "rank", lambda *args: gate.wait(30) and rank(*args))
    user.workspace.select(2)
    assert (
        rows_of(user) == [] and "Ranking the attributes" in words(user) and "The working" not in words(user)
    )
    user.window.jobs.run("kernels", lambda _: gate.wait(30), lambda _: None)
    assert "compiled" in words(user)
    user.window.jobs.cancel("ranking")
    gate.set()
    user.click("Rank again")
    assert rows_of(user)[0][0] == "bill_length_mm"


def test_an_identifier_is_listed_apart_and_can_be_brought_in(user):
    user.show(
        start(
            table_of(code=[f"D{n}" for n in range(12)], x=[1, 2, 3] * 4, y=list("ab") * 6),
            Settings(target="y"),
        )
    )
    assert "Left out: code looks like an identifier" in words(user)
    user.click("Review")
    user.click("Bring it in")
    assert rows_of(user)[0][0] == "code"
    user.trigger("undo")
    assert [cells[0] for cells in rows_of(user)] == ["x"]


def test_ties_and_approximate_results_are_marked(user):
    random = np.random.default_rng(0)
    x = random.normal(size=600)
    kinds = [f"k{n}" for n in random.integers(18, size=600)]
    y = [f"c{n}" for n in np.searchsorted([-0.5, 0.5], x)]
    user.show(start(table_of(a=x.tolist(), b=(2 * x).tolist(), kind=kinds, y=y), Settings(target="y")))
    model = user.find("Candidate splits").model()
    marks = [model.index(row, 0).data(Qt.ItemDataRole.AccessibleDescriptionRole) for row in range(3)]
    assert "suggestion" in marks[0] and "A tie" in marks[1] and "Approximate" in marks[2]
    assert said(user, "Advice").startswith("A tie: a and b")


def test_where_nothing_helps_the_hidden_pair_is_pointed_out(user):
    table = table_of(a=list("xxyy") * 20, b=list("xyxy") * 20, y=list("nyyn") * 20, n=[1] * 40 + [2] * 40)
    user.show(start(table, Settings(target="y")))
    assert "No split lowers the impurity" in said(user, "Advice") and not user.workspace.can_accept
    advised(user)
    assert said(user, "Hidden pair").startswith("a and b matter together")
    user.trigger("look_ahead")
    assert {cells[0]: cells[3] for cells in rows_of(user)} == {"a": "0.000", "b": "0.000", "n": "0.500"}
    user.click("Try it")
    user.click("Accept a")
    assert rows_of(user)[0][:3] == ["b", "x | y", "0.000"]


def test_stability_fills_in_after_the_ranking_and_goes_with_it(user):
    user.open(HEART, "Heart disease")
    advised(user)
    assert int(rows_of(user)[0][4].rstrip("%")) > 80
    user.workspace.accept()
    user.qtbot.waitUntil(lambda: user.workspace.selected != 1 and user.workspace.ranking is not None)
    assert {cells[4] for cells in rows_of(user)} == {""}


def test_the_other_criteria_stand_beside_the_chosen_one(user):
    user.show(penguins())
    user.trigger("compare_criteria")
    starred = [[cells[0] for cells in rows_of(user) if "★" in cells[column]] for column in (2, 3)]
    others = user.bench.side.adviser.others
    assert starred == [[others[name].suggestion.column] for name in ("entropy", "chaid")]
    assert "would" in said(user, "Advice")


@pytest.mark.parametrize("settings", [{}, {"criterion": "chaid"}, {"target": "body_mass_g"}])
@pytest.mark.parametrize("scheme", [Qt.ColorScheme.Dark, Qt.ColorScheme.Light])
def test_the_panels_counts_equal_the_routed_rows(user, settings, scheme):
    theme.follow(scheme)
    user.show(split(penguins(**settings), 1))
    user.workspace.select(2)
    user.settle()
    analysis = user.workspace.analysis
    for candidate in user.workspace.ranking.candidates:
        choose(user, candidate.column)
        column = analysis.table[candidate.column]
        sizes = [len(rows) for rows in route(candidate.split, column, analysis.rows(2)).branches]
        assert [branch.rows for branch in user.workspace.preview.branches] == sizes
        if column.is_category:
            assert [int(cells[1].split()[0]) for cells in rows_of(user, "Values and groups")] == sizes
        if "criterion" not in settings:
            assert all(f"{size}/{sum(sizes)} ×" in said(user, "The working") for size in sizes)
        assert not user.bench.side.grab().isNull()


def test_many_branches_are_worked_out_on_request(user):
    table = table_of(x=[f"v{n % 50:02}" for n in range(1000)], y=[f"c{n * n % 23}" for n in range(1000)])
    user.show(start(table, Settings(target="y", branches="each")))
    choose(user, "x")
    assert "44 other branches" in said(user, "The working")
    user.click("Next branches")
    assert "x is v11" in said(user, "The working")
    assert all(each.width() < 600 for each in user.bench.side.findChildren(QLabel) if each.isVisible())


def test_a_path_through_thousands_of_values_counts_the_rest(user):
    table = table_of(town=[f"t{n % 1000:03}" for n in range(12_000)], y=list("ab") * 6000)
    user.show(split(start(table, Settings(target="y")), 1))
    user.workspace.select(2)
    user.settle()
    assert "town is t000, t002, t004, t006, t008, t010, t012, t014 or 492 more" in words(user)


def test_asked_for_advice_shows_progress_and_stops_when_put_away(user, monkeypatch):
    def endless(sample, rows, *more):
        while True:
            more[-1](0.5)
            time.sleep(0.001)

    monkeypatch.setattr(advice, "other_criteria", endless)
    monkeypatch.setattr(advice, "aheads", endless)
    user.show(penguins())
    for name, title in (("compare_criteria", "Comparing the criteria"), ("look_ahead", "Looking ahead")):
        for titles in ([title], []):
            user.bench.action(name).trigger()
            assert [job.title for job in user.window.jobs.titled()] == titles


def test_the_working_is_copied_with_the_impurity_before_the_split(user):
    user.open(HEART, "Heart disease")
    user.click("Accept")
    user.click("Copy", user.bench.side)
    assert QApplication.clipboard().text().splitlines() == [
        "Node 3 (High BP is 1), split on High cholesterol",
        "Before the split: 1 − (2/10)² − (8/10)² = 0.320",
        "High cholesterol is 0: 1 − (1/2)² − (1/2)² = 0.500",
        "High cholesterol is 1: 1 − (1/8)² − (7/8)² = 0.219",
        "Weighted: 2/10 × 0.500 + 8/10 × 0.219 = 0.275",
    ]


def test_accept_passes_by_leaves_whose_rows_are_all_alike(user):
    user.open(HEART, "Heart disease")
    notices = []
    user.workspace.noticed.connect(notices.append)
    for _ in range(3):
        assert not notices
        user.click("Accept")
    assert user.workspace.selected == 5 and "finished" in notices[0]
    user.workspace.select(6)
    user.settle()
    assert "Node 6: a leaf" in words(user)


def test_typing_goes_to_an_attribute_in_a_long_list(user):
    random = np.random.default_rng(0)
    columns = {f"x{n:03}": random.normal(size=30).tolist() for n in range(300)}
    user.show(start(table_of(**columns, y=list("ab") * 15), Settings(target="y")))
    user.qtbot.keyClicks(user.find("Candidate splits"), "x217")
    user.settle()
    assert user.workspace.preview.split.column == "x217"
