from math import inf
from random import Random

import numpy as np
import pytest

from engine import edits
from engine.analysis import start
from engine.automatic import auto_grow
from engine.data.table import Table
from engine.errors import UserError
from engine.splits import encoding, frontier
from engine.splits.ranking import rank
from engine.splits.settings import Cost, HoldShare, Limits, Settings
from engine.tree.walk import walk
from tests.brute import Solver
from tests.tables import column_of, table_of

FULL = Limits(max_depth=4, min_leaf_share=0, prune=False)


@pytest.fixture(params=["tallied", "sorted"])
def either_path(request, monkeypatch):
    """Small tables have few values, so they would never reach the scan of sorted columns."""
    if request.param == "sorted":
        monkeypatch.setattr(encoding, "_coded_numbers", lambda data: None)


def random_columns(random, rows):
    def cells(draw):
        blanks = random.choice([0, 0, 0.2])
        return [draw() if row < 2 or random.random() >= blanks else None for row in range(rows)]

    return {
        "fine": cells(lambda: round(random.gauss(0, 5), 2)),
        "coarse": cells(lambda: random.randint(0, 4)),
        "kind": cells(lambda: random.choice("abcde")),
        "grade": cells(lambda: random.choice("pqrs")),
    }


def random_case(seed):
    random = Random(seed)
    rows, criterion = random.randint(12, 60), random.choice(["gini", "gini", "entropy", "variance"])
    columns, classes = random_columns(random, rows), "ABCD"[: random.randint(2, 4)]
    lean = [(cell or 0) / 5 + random.gauss(0, 1) for cell in columns["fine"]]
    targets = [*classes, *(classes[int(abs(own + 1)) % len(classes)] for own in lean[len(classes) :])]
    weights = [random.choice([0.1, 1, 2.5, 7]) for _ in range(rows)] if random.random() < 0.5 else None
    min_leaf, priors, costs, altered = random.choice([1, 1, 3, 6]), None, {}, False
    if criterion == "variance":
        targets = lean
    else:
        priors = {j: random.uniform(0.1, 1) for j in classes} if random.random() < 0.3 else None
        if random.random() < 0.4:
            costs = {(j, i): random.choice([0.5, 1.0, 9.0]) for i in classes for j in classes if i != j}
            altered = random.random() < 0.5
    settings = Settings(
        target="y",
        criterion="entropy" if criterion == "entropy" else "gini",
        branches=random.choice(["two", "two", "each"]),
        weight="w" if weights else None,
        priors=priors or "data",
        costs=tuple(Cost(j, i, cost) for (j, i), cost in costs.items()),
        altered_priors=altered,
        min_leaf=min_leaf,
    )
    everything = columns | {"y": targets} | ({"w": weights} if weights else {})
    table = Table(
        tuple(column_of(name, cells, ordered=name == "grade") for name, cells in everything.items())
    )
    ways = {"kind": settings.branches, "grade": "each" if settings.branches == "each" else "ordered"}
    solver = Solver(targets, weights, criterion, priors, costs, altered, min_leaf)
    return (
        start(table, settings),
        solver,
        lambda rows: {
            name: solver.best(cells, rows.tolist(), ways.get(name, "ordered"))
            for name, cells in columns.items()
        },
    )


@pytest.mark.parametrize("seed", range(60))
def test_the_ranking_equals_brute_force(seed, either_path):
    analysis, solver, best_scores = random_case(seed)
    rows = analysis.rows(1)
    assert analysis.tree.root.summary.impurity == pytest.approx(solver.impurity(rows.tolist()))
    candidates = rank(analysis.sample, rows).candidates
    expected = {name: score for name, score in best_scores(rows).items() if score < inf}
    assert {each.column: each.score for each in candidates} == pytest.approx(expected)
    for each in candidates:
        tried = edits.trial(analysis, 1, each.split)
        assert tried.score == pytest.approx(each.score)
        assert sum(branch.rows for branch in tried.branches) == len(rows)


@pytest.mark.parametrize("seed", range(60, 90))
def test_growth_takes_the_best_split_at_every_node(seed, either_path):
    analysis, solver, best_scores = random_case(seed)
    grown = auto_grow(analysis, 1, FULL).analysis
    for node, rows, unseen in walk(grown.tree, grown.table, grown.rows(1)):
        assert (node.summary.rows, len(unseen)) == (len(rows), 0)
        best = min(best_scores(rows).values())
        if node.split:
            assert node.decision.score == pytest.approx(best)
        elif grown.tree.depths[node.id] < FULL.max_depth:
            assert best >= solver.impurity(rows.tolist()) - 1e-9


def every_value_coded(data):
    """Such a column is tallied, and then each of its cuts is scored."""
    values = np.unique(data[~np.isnan(data)])
    codes = np.where(np.isnan(data), 0, np.searchsorted(values, data) + 1)
    return encoding.Coded(codes.astype(np.uint32), len(values) + 1, values)


@pytest.mark.parametrize("weight", [None, "w"])
@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"target": "rare"},
        {"min_leaf": 300},
        {"criterion": "entropy"},
        {"target": "amount"},
        {"target": "skewed"},
        {"costs": (Cost("a", "b", 9.0),), "altered_priors": False},
    ],
)
def test_the_short_cuts_of_a_large_table_change_no_tree(settings, weight, monkeypatch):
    def outcome():
        random = np.random.default_rng(0)
        numbers = {name: random.normal(size=6000) for name in "pqr"}
        amount = numbers["p"] * (numbers["q"] > 0) + random.normal(size=6000)
        numbers["q"][::7] = np.nan
        targets = {
            "amount": amount,
            "skewed": np.exp(amount),
            "rare": np.where(amount > 2, "a", "b").tolist(),
            "y": np.array(["a", "b", "c"])[np.digitize(amount, [-1, 1])].tolist(),
        }
        tied = np.maximum(numbers["p"] + numbers["r"], 0).round(2)
        numbers["coarse"] = (numbers["q"] + numbers["p"]).round()
        kind = np.array(["k", "l", "m"])[np.digitize(numbers["r"] + numbers["p"], [-1, 0])].tolist()
        table = table_of(**numbers, **targets, tied=tied, kind=kind, w=random.lognormal(size=6000))
        chosen = {"target": "y", "ignored": tuple(targets), "weight": weight, **settings}
        analysis = start(table, Settings(**chosen))
        candidates = rank(analysis.sample, analysis.rows(1)).candidates
        return [each.split for each in candidates], auto_grow(analysis, 1, FULL).analysis.tree

    with monkeypatch.context() as patch:
        patch.setattr(frontier, "SHORT_TABLE", 0)
        quick = outcome()
    monkeypatch.setattr(encoding, "_coded_numbers", every_value_coded)
    assert quick == outcome()


def splits_of(columns, **settings):
    tree = auto_grow(start(table_of(**columns), Settings(target="y", **settings)), 1, FULL).analysis.tree
    # Which branch has most rows, and so takes unseen values, is not the same as which weighs most.
    return [
        node.split
        and (
            node.split.column,
            getattr(node.split, "cuts", None) or getattr(node.split, "groups", None),
            node.split.blanks,
        )
        for node in tree
    ]


@pytest.mark.parametrize("criterion", ["gini", "entropy", "chaid"])
@pytest.mark.parametrize("seed", range(6))
def test_a_whole_weight_equals_repeating_the_row(seed, criterion):
    random = Random(seed)
    columns = random_columns(random, 80)
    columns["y"] = [random.choice("ABC"[: 2 + seed % 2]) if seed < 4 else random.random() for _ in range(80)]
    weights = [random.randint(0, 4) for _ in range(80)]
    repeated = {
        name: [cell for cell, times in zip(cells, weights, strict=True) for _ in range(times)]
        for name, cells in columns.items()
    }
    assert splits_of(columns | {"w": weights}, weight="w", criterion=criterion) == splits_of(
        repeated, criterion=criterion
    )


@pytest.mark.parametrize("seed", range(10))
def test_the_order_of_rows_and_columns_changes_nothing(seed, either_path):
    random = Random(seed)
    columns = random_columns(random, 40) | {"y": [random.choice("ABC"[: 2 + seed % 2]) for _ in range(40)]}
    order, names = random.sample(range(40), 40), random.sample(list(columns), len(columns))
    assert splits_of({name: [columns[name][row] for row in order] for name in names}) == splits_of(columns)


def ranking_of(settings=None, **columns):
    analysis = start(table_of(**columns), settings or Settings(target="y"))
    return rank(analysis.sample, analysis.rows(1))


def test_ties_go_to_the_first_name_and_the_lowest_cut():
    first, second = ranking_of(b=[2, 4, 6, 8], a=[2, 4, 6, 8], y=list("ABBA")).candidates
    assert (first.column, first.split.cuts, first.tied, second.tied) == ("a", (3,), True, True)


def test_a_split_that_gains_nothing_is_listed_but_not_suggested():
    ranking = ranking_of(a=list("ppqq"), y=list("ABAB"))
    assert (len(ranking.candidates), ranking.suggestion) == (1, None)


def test_many_values_and_classes_give_an_approximate_but_good_grouping():
    codes = list(range(300)) * 12
    (best,) = ranking_of(x=[f"v{code}" for code in codes], y=["ABC"[code % 3] for code in codes]).candidates
    assert (best.exact, best.score) == (False, pytest.approx(1 / 3))


def test_columns_that_would_memorise_are_listed_apart():
    rows = range(60)
    columns = {
        "name": [f"N{row}" for row in rows],
        "counter": [row + 1 for row in rows],
        "customerID": [1000 + 7 * row for row in rows],
        "zip": [f"z{row // 2}" for row in rows],
        "area": [1000 + 7 * row for row in rows],
        "y": ["AB"[row % 2] for row in rows],
    }
    for holdout in (None, HoldShare()):
        ranking = ranking_of(Settings(target="y", holdout=holdout), **columns)
        assert {each.column for each in ranking.skipped if each.memorises} == {
            "name",
            "counter",
            "customerID",
            "zip",
        }
    ranking = ranking_of(Settings(target="y", admitted=("name", "zip")), **columns)
    assert {each.column for each in ranking.candidates} == {"name", "zip", "area"}


@pytest.mark.parametrize(
    ("columns", "settings", "words"),
    [
        ({"y": ["A", "A"]}, {}, "only one value"),
        ({"y": [None, None]}, {}, "no values"),
        ({"y": [f"c{row}" for row in range(101)]}, {}, "at most 100"),
        ({"y": ["A", "B"], "w": [1, -1]}, {"weight": "w"}, "row 2.*negative"),
        ({"y": ["A", "B"], "w": [None, 1]}, {"weight": "w"}, "row 1.*missing"),
        ({"y": ["A", "B"], "w": [0, 0]}, {"weight": "w"}, "no rows"),
        ({"y": ["A", "B"]}, {"priors": {"C": 0.5}}, "no class"),
        ({"y": ["A", "B"]}, {"priors": {"A": 1.0}}, "less than 1"),
        ({"y": ["A", "B"]}, {"costs": (Cost("A", "B", -1),)}, "negative"),
    ],
)
def test_unusable_targets_and_settings_are_refused(columns, settings, words):
    with pytest.raises(UserError, match=words):
        start(table_of(**columns), Settings(target="y", **settings))


def test_a_column_with_too_many_values_stays_out_of_small_nodes_too():
    rows = range(90)
    table = table_of(ticket=[f"t{row // 2}" for row in rows], y=["AB"[row // 2 % 2] for row in rows])
    analysis = start(table, Settings(target="y"))
    ranking = rank(analysis.sample, analysis.rows(1)[:12])
    assert (ranking.candidates, ranking.skipped[0].memorises) == ((), True)
