from dataclasses import replace as changed

import numpy as np
import pytest
from msgspec.structs import replace

from engine import edits
from engine.analysis import start
from engine.automatic import auto_grow, pruning
from engine.data.read import read_table, retyped
from engine.data.table import Column
from engine.errors import UserError
from engine.explaining.captions import caption
from engine.judging.checking import hold_back, recount, start_again, uncover
from engine.judging.judgement import judge, status_line
from engine.judging.leaves import leaves_sheet
from engine.judging.other_files import read_test_file
from engine.saving import files
from engine.splits.ranking import rank
from engine.splits.settings import HoldAfter, HoldFile, HoldShare, HoldValues, Limits, Settings
from engine.splits.split import RangeSplit
from engine.tree.holding import holds_up
from engine.tree.walk import walk
from tests.tables import PENGUINS, penguins, split, table_of


def scrambled(analysis, kept):
    """The held-back rows get values that the building rows never had, and blanks."""
    random, rows, columns = np.random.default_rng(1), analysis.sample.test_rows, []
    for column in analysis.table.columns:
        data = column.data.copy()
        if column.name not in kept and column.is_category:
            data[rows] = random.integers(-1, len(column.field.values), len(rows))
        elif column.name not in kept:
            data[rows] = np.where(
                random.random(len(rows)) < 0.2, np.nan, data[rows] * random.normal(1, 1, len(rows))
            )
        columns.append(Column(column.field, data))
    return start(changed(analysis.table, columns=tuple(columns)), analysis.settings)


@pytest.mark.parametrize("target", ["species", "body_mass_g"])
@pytest.mark.parametrize("settings", [{}, {"criterion": "chaid"}, {"priors": "equal", "branches": "each"}])
@pytest.mark.parametrize(
    "holdout", [HoldShare(), HoldValues("island", ("Torgersen",)), HoldAfter("year", 2008)]
)
def test_scrambling_the_held_back_rows_changes_no_suggestion(holdout, settings, target):
    first = penguins(target, holdout=holdout, **settings)
    second = scrambled(first, {getattr(holdout, "column", target)})  # that column says which rows are held
    first, second = (auto_grow(each, 1, Limits()).analysis for each in (first, second))
    assert len(first.tree) > 1
    assert first.tree == second.tree
    for node in first.tree:
        ours, theirs = (rank(each.sample, each.rows(node.id)) for each in (first, second))
        assert (ours.candidates, ours.skipped) == (theirs.candidates, theirs.skipped)
    assert np.array_equal(pruning(first).sizes.chosen, pruning(second).sizes.chosen)

    def shown(analysis):
        found = judge(analysis)
        return (
            found.verdict,
            found.remarks,
            found.figures(),
            leaves_sheet(analysis.model),
            analysis.model.testing,
        )

    assert shown(first) == shown(second)


def checked():
    return uncover(split(split(penguins(holdout=HoldShare()), 1), 2)).analysis


def assert_tested(analysis):
    sample = analysis.sample
    for node, rows, _ in walk(analysis.tree, analysis.table, sample.test_rows):
        assert node.test == sample.summaries([rows])[0]
    assert [entry.leaf for entry in analysis.model.testing.tally] == [
        leaf.id for leaf in analysis.tree.leaves
    ]


@pytest.mark.parametrize(
    "edit",
    [
        lambda analysis: split(analysis, 3),
        lambda analysis: split(analysis, 1, RangeSplit(column="flipper_length_mm", cuts=(200,))),
        lambda analysis: edits.remove_split(analysis, 2).analysis,
        lambda analysis: edits.annotate(analysis, 3, label="Adelie").analysis,
        lambda analysis: edits.copy_splits(analysis, analysis.tree, 2, 3).analysis,
        lambda analysis: auto_grow(analysis, 1, Limits(prune=False)).analysis,
    ],
)
def test_test_figures_follow_an_edit_and_the_caption_tells_of_it(edit):
    analysis = edit(checked())
    assert_tested(analysis)
    assert any("changed after its test figures were seen" in line for line in caption(analysis.model))


def test_test_figures_follow_a_setting_and_a_name_is_no_change():
    analysis = edits.annotate(checked(), 3, name="Large").analysis
    assert not analysis.model.changed_since_test
    assert_tested(
        edits.reanalyse(analysis, replace(analysis.settings, priors="equal", weight="year")).analysis
    )


def test_a_recount_keeps_the_honest_figure_even_through_a_file(tmp_path):
    before = checked()
    after = recount(before).analysis
    files.save_tree(after, tmp_path / "tree.json")
    for each in (after, files.open_tree(tmp_path / "tree.json")):
        assert each.tree.root.summary.rows == 344
        assert judge(each).verdict == judge(before).verdict
        assert not any(node.test for node in each.tree)
        assert not each.model.changed_since_test
        assert "recounted on all 344 rows" in caption(each.model)[0]
        assert status_line(each).endswith("on the test rows, before the recount")
    assert any("of the tree before" in remark for remark in judge(split(after, 3)).remarks)


def test_rows_that_helped_choose_the_splits_are_no_fair_test():
    late = hold_back(split(penguins(), 1), HoldShare())
    assert any("flatters" in line for line in caption(late.analysis.model))
    assert not start_again(late).analysis.model.testing.reused
    assert not hold_back(penguins(), HoldShare()).analysis.model.testing.reused
    other = hold_back(checked(), HoldShare(seed=1)).analysis
    assert other.model.is_covered and other.model.testing.reused
    assert not any(node.test for node in other.tree)


def test_a_leaf_that_fails_on_the_test_rows_is_marked():
    table = table_of(x=[1, 2] * 60, part=["a"] * 80 + ["b"] * 40, y=["n", "y"] * 40 + ["n"] * 40)
    edited = uncover(split(start(table, Settings(target="y", holdout=HoldValues("part", ("b",)))), 1))
    assert [holds_up(edited.analysis.model, leaf) for leaf in edited.analysis.tree.leaves] == [True, False]
    assert "1 leaf does not hold up" in edited.notice


def with_second_file(tmp_path, analysis, text):
    (path := tmp_path / "later.csv").write_text(text)
    return uncover(hold_back(analysis, HoldFile(path.name), read_test_file(analysis, path)).analysis).analysis


def test_a_second_file_counts_unknown_classes_as_wrong_and_tells_what_it_lacks(tmp_path):
    text = "SPECIES,flipper_length_mm\nadelie,180\nGentoo,220\nEmperor,300\n,200\n"
    analysis = with_second_file(tmp_path, split(penguins(), 1), text)
    found = judge(analysis)
    assert (found.test.rows, found.test.accuracy.value) == (3, pytest.approx(2 / 3))
    assert "“Emperor”" in found.remarks[0] and "Left out 1 row" in found.remarks[1]
    assert any("lacks “bill_length_mm”" in remark for remark in judge(split(analysis, 2)).remarks)


def test_a_second_file_follows_the_preparation_of_the_first(tmp_path):
    analysis = with_second_file(tmp_path, split(penguins(), 1), PENGUINS.read_text())
    recipe = analysis.table.recipe.with_column("species", merges={"Adelie": "small", "Chinstrap": "small"})
    found = judge(edits.reanalyse(analysis, analysis.settings, retyped(analysis.table, recipe)).analysis)
    assert found.test.counts.tolist() == found.building.counts.tolist()


def test_a_target_that_was_cut_into_classes_is_cut_in_the_second_file(tmp_path):
    table = read_table(PENGUINS, penguins().table.recipe.with_column("body_mass_g", cuts=(4000,)))
    found = judge(
        with_second_file(
            tmp_path, split(start(table, Settings(target="body_mass_g")), 1), PENGUINS.read_text()
        )
    )
    assert found.test.counts.tolist() == found.building.counts.tolist()


def test_useless_second_files_are_refused(tmp_path):
    with pytest.raises(UserError, match="no test"):
        read_test_file(penguins(), PENGUINS)
    with pytest.raises(UserError, match="lacks the column “species”"):
        with_second_file(tmp_path, penguins(), "a,b\n1,2\n")
    with pytest.raises(UserError, match="the tree knows only"):
        with_second_file(tmp_path, penguins(), "species,b\nEmperor,2\n")
