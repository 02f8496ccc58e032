from random import Random

import pytest
from msgspec.structs import replace

from engine import edits, wording
from engine.analysis import start
from engine.errors import UserError
from engine.splits.routing import route
from engine.splits.settings import Cost, Settings
from engine.splits.split import GroupSplit, RangeSplit
from engine.tree.walk import walk
from tests.tables import penguins, split, table_of


def cut(column, *cuts, **details):
    return RangeSplit(column=column, cuts=cuts, **details)


def changed(analysis, node_id, chosen):
    tried = edits.trial(analysis, node_id, chosen)
    return edits.split_node(analysis, node_id, tried, edits.decide(analysis, tried, None))


def test_decisions_record_the_suggestion_and_what_was_chosen():
    assert split(penguins(), 1).tree.root.decision.how == "accepted"
    decision = split(penguins(), 1, cut("year", 2007)).tree.root.decision
    assert (decision.how, decision.suggested) == ("overridden", "flipper_length_mm")
    assert decision.score > decision.suggested_score


def test_moving_a_cut_keeps_the_splits_names_and_ids_beneath():
    analysis = edits.annotate(split(split(penguins(), 1), 2), 4, name="Short bills").analysis
    edited = changed(analysis, 1, cut("flipper_length_mm", 200))
    tree = edited.analysis.tree
    assert (tree[2].split.column, tree[4].name, edited.notice) == ("bill_length_mm", "Short bills", "")
    assert tree[2].summary.rows == len(edited.analysis.rows(2)) < analysis.tree[2].summary.rows


def test_a_split_that_no_longer_divides_is_dropped_and_named():
    analysis = split(split(penguins(), 1, cut("body_mass_g", 5000)), 2, cut("body_mass_g", 4000))
    edited = changed(split(analysis, 4, cut("year", 2007)), 1, cut("body_mass_g", 3500))
    assert "body_mass_g (node 2)" in edited.notice
    assert edited.analysis.tree[2].split.column == "year"


def test_copied_splits_get_ids_of_their_own():
    analysis = split(split(penguins(), 1, cut("year", 2007)), 2)
    tree = edits.copy_splits(analysis, analysis.tree, 2, 3).analysis.tree
    assert (tree[3].split.cuts, tree[3].children, tree[3].decision.how) == (
        tree[2].split.cuts,
        (6, 7),
        "copied",
    )
    with pytest.raises(UserError, match="None of the copied"):
        edits.copy_splits(
            split(penguins(), 1, cut("year", 2007)), split(penguins(), 1, cut("year", 2007)).tree, 1, 2
        )


def test_a_new_setting_rescores_the_same_splits():
    analysis = split(penguins(), 1)
    settings = replace(analysis.settings, criterion="entropy", costs=(Cost("Chinstrap", "Adelie", 9),))
    result = edits.reanalyse(analysis, settings).analysis
    assert result.tree.root.split == analysis.tree.root.split
    assert result.tree.root.summary.impurity == pytest.approx(1.514, abs=1e-3)
    assert [each.model.prediction(each.tree[2]) for each in (analysis, result)] == ["Adelie", "Chinstrap"]


def test_values_that_a_split_never_saw_take_the_largest_branch():
    analysis = split(start(table_of(x=list("brr"), y=list("BAA")), Settings(target="y")), 1)
    table = table_of(x=["g", "b", None], y=list("ABA"))
    routed = route(analysis.tree.root.split, table["x"], analysis.rows(1))
    assert ([rows.tolist() for rows in routed.branches], routed.unseen.tolist()) == ([[1], [0, 2]], [0, 2])


def test_a_rule_merges_the_conditions_on_a_column():
    analysis = split(split(penguins(), 1, cut("body_mass_g", 5000, blanks=1)), 2, cut("body_mass_g", 4000))
    analysis = split(analysis, 5, GroupSplit(column="island", groups=(("Biscoe",), ("Dream", "Torgersen"))))
    assert (
        wording.rule(analysis.model, 7) == "body_mass_g > 4000 and ≤ 5000 and (island is Dream or Torgersen)"
    )
    assert wording.rule(analysis.model, 3) == "body_mass_g > 5000 or missing"


def test_counts_equal_the_routed_rows_after_any_edits():
    random, analysis = Random(0), penguins()
    choices = [
        cut("year", 2007, 2008),
        cut("body_mass_g", 4000, blanks=2),
        cut("bill_depth_mm", 17),
        cut("body_mass_g", blanks=1),
    ]
    choices += [
        GroupSplit(column="sex", groups=(("male",),), blanks=1),
        GroupSplit(column="island", groups=(("Dream",), ("Biscoe",))),
    ]
    for _ in range(150):
        analysis = changed(analysis, random.choice(list(analysis.tree)).id, random.choice(choices)).analysis
        for node, rows, unseen in walk(analysis.tree, analysis.table, analysis.rows(1)):
            assert (node.summary.rows, len(unseen)) == (len(rows), 0)
