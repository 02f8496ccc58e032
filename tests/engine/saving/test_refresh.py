import pandas as pd
import pytest

from engine import edits
from engine.analysis import start
from engine.automatic import auto_grow
from engine.data.read import read_table
from engine.errors import UserError
from engine.explaining import refresh_report
from engine.refresh import read_for_refresh, refresh
from engine.saving import files
from engine.splits.ranking import rank
from engine.splits.settings import HoldFile, HoldShare, Limits, Settings
from engine.splits.split import GroupSplit
from tests.projects import random_project
from tests.tables import PENGUINS, penguins, split

ISLANDS = GroupSplit(column="island", groups=(("Biscoe",), ("Dream", "Torgersen")))


def refreshed_on(analysis, path):
    return refresh(analysis, read_for_refresh(analysis.model, path))


@pytest.fixture
def birds():
    return pd.read_csv(PENGUINS)


@pytest.fixture
def saved(tmp_path):
    def save(frame, name="newer.csv"):
        frame.to_csv(tmp_path / name, index=False)
        return tmp_path / name

    return save


def test_a_refresh_keeps_the_work_and_reports_what_changed(birds, saved):
    before = split(split(split(penguins(), 1), 2), 3, ISLANDS)
    before = edits.annotate(before, 6, name="Big ones", note="Ask Kim").analysis
    newer = pd.concat([birds, birds.query("species == 'Gentoo'").head(10).assign(island="Anvers")])
    refreshed = refreshed_on(before, saved(newer.drop(columns="bill_length_mm").assign(ring=1)))

    tree = refreshed.after.tree
    assert (tree[6].name, tree[6].note, tree[2].split) == ("Big ones", "Ask Kim", None)
    assert refresh_report.headline(refreshed) == "“newer.csv” has 354 rows, 10 more than before."
    said = " ".join(refresh_report.findings(refreshed))
    for words in ("gone: “bill_length_mm”", "Dropped 1 split", "New columns: “ring”", "island: “Anvers”"):
        assert words in said
    rows = {cells[0]: cells[1] for cells in refresh_report.leaves(refreshed)}
    assert rows["6"] == f"{before.tree[6].summary.rows} → {tree[6].summary.rows}"


def test_only_splits_that_were_the_best_can_be_beaten(birds, saved):
    before = split(split(penguins(), 1), 2, ISLANDS)
    refreshed = refreshed_on(before, saved(birds.assign(call=birds.species.str[0] + "!")))
    assert [(each.node_id, each.best.column) for each in refreshed.beaten] == [(1, "call")]
    assert refresh_report.beaten_splits(refreshed)[1][3].startswith("call: ")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda birds: birds.drop(columns="year"), "lacks the column “year”, which the tree predicts"),
        (lambda birds: birds.assign(year=birds.bill_depth_mm), "predicts classes, but"),
    ],
)
def test_a_file_that_the_tree_cannot_use_is_refused(birds, saved, change, cause):
    with pytest.raises(UserError, match=cause):
        refreshed_on(split(penguins("year"), 1), saved(change(birds)))


@pytest.mark.parametrize("has_ids", [False, True])
def test_no_building_row_becomes_a_test_row(birds, saved, has_ids):
    birds = birds.dropna()
    birds = birds.assign(mark=[f"B{number}" if has_ids else number * 0.37 for number in range(len(birds))])
    settings = Settings(target="species", holdout=HoldShare())
    before = split(start(read_table(saved(birds[::2], "older.csv")), settings), 1)
    newer = birds.sample(frac=1, random_state=1).assign(year=birds.year + has_ids)
    after = refreshed_on(before, saved(newer)).after

    def marks(analysis, rows):
        return {analysis.table["mark"].text(row) for row in rows}

    assert marks(before, before.sample.rows) < marks(after, after.sample.rows)
    assert marks(before, before.sample.test_rows) < marks(after, after.sample.test_rows)
    assert not after.model.testing.reused


@pytest.mark.parametrize("seed", range(20))
def test_a_json_tree_on_its_own_table_is_the_same_tree(seed, tmp_path):
    before = random_project(seed, tmp_path).analysis
    files.save_tree(before, tmp_path / "t.json")
    refreshed = refreshed_on(files.open_tree(tmp_path / "t.json"), tmp_path / "study.csv")
    assert [node.summary for node in refreshed.after.tree] == [node.summary for node in before.tree]
    assert refreshed.is_same or isinstance(before.settings.holdout, HoldFile)
    assert not refreshed.beaten


@pytest.mark.parametrize(
    ("target", "criterion"),
    [("species", "gini"), ("sex", "entropy"), ("sex", "chaid"), ("body_mass_g", "gini")],
)
def test_the_beaten_splits_are_those_that_each_nodes_own_ranking_finds(birds, saved, target, criterion):
    before = start(read_table(saved(birds[::2], "older.csv")), Settings(target=target, criterion=criterion))
    before = auto_grow(before, 1, Limits(max_depth=4, min_leaf_share=0, prune=False)).analysis
    refreshed = refreshed_on(before, saved(birds))
    after, expected = refreshed.after, []
    for node in after.tree:
        best = node.split and rank(after.sample, after.rows(node.id)).suggestion
        if best and best.score < (own := edits.trial(after, node.id, node.split).score) - 1e-9 * abs(own):
            expected.append((node.id, best.split, pytest.approx(best.score)))
    assert [(each.node_id, each.best.split, each.best.score) for each in refreshed.beaten] == expected != []
