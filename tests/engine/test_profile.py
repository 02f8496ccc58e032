from contextlib import suppress
from itertools import combinations

import numpy as np
import pytest

from engine import edits
from engine.analysis import start
from engine.data.field import Field
from engine.errors import UserError
from engine.splits import best_ranges as searching
from engine.splits.best_ranges import best_ranges
from engine.splits.profile import profile
from engine.splits.reshaping import moved, named, with_blanks, with_cuts
from engine.splits.settings import Cost, Settings
from engine.splits.split import GroupSplit, RangeSplit
from tests.tables import table_of

METHODS = [
    {},
    {"criterion": "entropy", "weight": "w"},
    {"criterion": "chaid"},
    {"priors": "equal", "min_leaf": 8},
    {"costs": (Cost(actual="c0", predicted="c2", cost=4),)},
    {"target": "amount", "weight": "w"},
]


def profiled(method, blanks=0.0, rows=70, values=9, seed=0):
    random = np.random.default_rng(seed)
    x = random.integers(values, size=rows)
    signal = np.sin(x * 9 / values) + random.normal(size=rows) * 0.7
    table = table_of(
        x=[None if random.random() < blanks else value / 2 for value in x],
        w=random.uniform(0.5, 3, rows).tolist(),
        amount=signal.tolist(),
        y=[f"c{place}" for place in np.searchsorted([-0.4, 0.5], signal)],
    )
    analysis = start(table, Settings(**{"target": "y", **method}))
    return analysis, profile(analysis.sample, analysis.sample.rows, table["x"])


def routed_score(analysis, split):
    tried = edits.trial(analysis, 1, split)
    if min(branch.rows for branch in tried.branches) < analysis.settings.min_leaf:
        return np.inf
    return -tried.chi_square.statistic if tried.chi_square else tried.weighted_impurity


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("blanks", [0.0, 0.15])
@pytest.mark.parametrize("ranges", [2, 3, 4])
def test_the_best_ranges_equal_brute_force(method, blanks, ranges):
    analysis, along = profiled(method, blanks, seed=ranges)
    every_way = (
        RangeSplit(column="x", cuts=cuts, blanks=branch)
        for cuts in combinations(along.values[:-1].tolist(), ranges - 1)
        for branch in (range(ranges) if blanks else [None])
    )
    found = best_ranges(along, ranges)
    assert found.exact and found.split.branches == ranges
    assert routed_score(analysis, found.split) == pytest.approx(
        min(routed_score(analysis, way) for way in every_way)
    )


def test_blanks_on_their_own_stay_there_and_too_many_ranges_are_refused():
    _, along = profiled({}, 0.15)
    assert best_ranges(along, 3, blanks_apart=True).split.blanks == 3
    with pytest.raises(UserError, match="too few different values"):
        best_ranges(along, 10)
    with pytest.raises(UserError, match="smallest leaf"):
        best_ranges(profiled({"min_leaf": 30})[1], 3)


def test_among_very_many_values_the_ranges_are_marked_approximate_and_come_close(monkeypatch):
    analysis, along = profiled({}, rows=1500, values=100_000)
    best = routed_score(analysis, best_ranges(along, 4).split)
    monkeypatch.setattr(searching, "MOST_VALUES", 100)
    monkeypatch.setattr(searching, "ROUGH_STEPS", 100)
    found = best_ranges(along, 4)
    assert not found.exact
    assert routed_score(analysis, found.split) == pytest.approx(best, rel=0.005)


@pytest.mark.parametrize("method", METHODS[:3] + METHODS[4:])
@pytest.mark.parametrize(("others", "blanks"), [((), 0), ((), 1), ((), 2), ((1.6,), 1), ((1.6,), 3)])
def test_the_curve_equals_the_routed_score_at_every_cut(method, others, blanks):
    analysis, along = profiled(method, 0.15)
    scores = along.scores(along.curve(others, blanks))
    for place, score in enumerate(scores):
        split = RangeSplit(column="x", cuts=tuple(sorted([*others, along.cut_after(place)])), blanks=blanks)
        tried = edits.trial(analysis, 1, split)
        assert score == pytest.approx(
            tried.chi_square.statistic if tried.chi_square else tried.weighted_impurity
        )


@pytest.mark.parametrize(
    "cells",
    [
        [1, 2, 3, None] * 5,
        [*range(1000), 1e9, -1e9],
        [0.5] * 10,
        [1e-12 * step for step in range(300)],
        [1e15 + step for step in range(300)],
    ],
)
def test_the_histogram_holds_every_row_that_is_not_blank(cells):
    table = table_of(x=cells, y=["ab"[at % 3 == 0] for at in range(len(cells))])
    sample = start(table, Settings(target="y")).sample
    along = profile(sample, sample.rows, table["x"])
    assert along.bars[:, -1].sum() == sum(cell is not None for cell in cells)
    assert along.edges[0] < along.edges[-1] and len(along.bars) < 110


def test_a_cut_among_thick_values_is_a_plain_number():
    table = table_of(x=np.random.default_rng(0).normal(size=5000).tolist(), y=["a", "b"] * 2500)
    sample = start(table, Settings(target="y")).sample
    assert profile(sample, sample.rows, table["x"]).cut_near(0.5031, 0.02) == 0.5


def test_blanks_follow_their_range_as_cuts_come_and_go():
    split = RangeSplit(column="x", cuts=(5.0,), blanks=1)
    assert with_cuts(split, [5, 1]).blanks == 2
    assert with_cuts(with_blanks(split, 2), [1, 5, 9]).blanks == 4
    assert with_cuts(with_blanks(split, 2), []) == RangeSplit(column="x", cuts=(), blanks=1)
    with pytest.raises(UserError, match="only one branch"):
        with_cuts(split, [])


def test_moving_values_keeps_names_and_drops_emptied_groups():
    field = Field(name="x", kind="category", values=tuple("abcd"))
    split = named(GroupSplit(column="x", groups=(("a",), ("b", "c"), ("d",)), blanks=1), 2, "Last")
    assert moved(field, split, ["a", None], 2) == GroupSplit(
        column="x", groups=(("b", "c"), ("a", "d")), blanks=1, names=("", "Last")
    )
    assert moved(field, split, ["b", "c"], 0) == GroupSplit(
        column="x", groups=(("a", "b", "c"), ("d",)), blanks=2, names=("", "Last", "")
    )
    with pytest.raises(UserError, match="only one branch"):
        moved(field, split, [*"abcd", None], 0)


def test_an_ordered_category_only_ever_has_groups_of_neighbours():
    field = Field(name="x", kind="category", values=tuple("edcba"), ordered=True)
    split, random = (
        GroupSplit(column="x", groups=(tuple("ed"), tuple("cba")), blanks=0),
        np.random.default_rng(0),
    )
    assert moved(field, split, ["b"], 0).groups == (tuple("edcb"), ("a",))
    assert moved(field, split, ["b"], 2).groups == (tuple("ed"), ("c",), ("b",), ("a",))
    for _ in range(200):
        chosen = [[*field.values, None][at] for at in random.integers(6, size=2)]
        with suppress(UserError):
            split = moved(field, split, chosen, int(random.integers(split.branches + 1)))
        assert sum(split.groups, ()) == field.values and split.blanks is not None
