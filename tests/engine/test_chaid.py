from itertools import combinations, pairwise
from math import exp, log
from random import Random

import numpy as np
import pytest
from scipy import special, stats

from engine import edits
from engine.analysis import start
from engine.data.table import Table
from engine.splits.chaid import chi_square, in_intervals, log_multiplier
from engine.splits.merging import log_tail
from engine.splits.ranking import rank
from engine.splits.routing import route
from engine.splits.settings import Settings
from tests.tables import column_of, table_of

CHAID = Settings(target="y", criterion="chaid")


def scipy_test(table):
    table = np.array(table)
    return stats.chi2_contingency(table[:, table.any(axis=0)], correction=False)


def plainly_merged(counts, ordered):
    """Kass's merging, with every pair tested afresh at every step."""
    groups = [[value] for value in sorted(counts, key=lambda value: value or "")]

    def totals(group):
        return sum(counts[value] for value in group)

    while len(groups) > 2:
        pairs = list(combinations(groups, 2))
        if ordered:
            known = [group for group in groups if group != [None]]
            pairs = [*pairwise(known), *((group, [None]) for group in known if [None] in groups)]
        p, kept, gone = max(
            ((scipy_test([totals(a), totals(b)]).pvalue, a, b) for a, b in pairs), key=lambda each: each[0]
        )
        if p <= 0.05:
            break
        groups.remove(gone)
        kept += gone
    return groups, scipy_test([totals(group) for group in groups])


@pytest.mark.parametrize("seed", range(30))
def test_merges_and_p_values_equal_a_plain_implementation(seed):
    random, ordered = Random(seed), seed % 2 == 0
    values = [*"abcdefg"[: random.randint(3, 7)], *([None] if seed % 3 else [])]
    counts = {value: np.array([random.randint(5, 60) for _ in "ABC"]) for value in values}
    rows = [
        (value, name)
        for value in values
        for name, count in zip("ABC", counts[value], strict=True)
        for _ in range(count)
    ]
    cells, targets = zip(*rows, strict=True)
    analysis = start(Table((column_of("x", cells, ordered=ordered), column_of("y", targets))), CHAID)
    (candidate,) = rank(analysis.sample, analysis.rows(1)).candidates
    groups, test = plainly_merged(counts, ordered)
    branches = route(candidate.split, analysis.table["x"], analysis.rows(1)).branches
    assert {frozenset(cells[row] for row in branch) for branch in branches} == set(map(frozenset, groups))
    tried = edits.trial(analysis, 1, candidate.split)
    assert tried.chi_square == pytest.approx((test.statistic, test.dof, log(test.pvalue)))
    assert candidate.score == pytest.approx(tried.score)


def test_bonferroni_multipliers():
    cases = [(5, 3, True, False), (5, 3, False, False), (5, 3, True, True), (60, 2, False, False)]
    assert [exp(log_multiplier(*case)) for case in cases] == pytest.approx([6, 25, 12, 2**59 - 1])


def test_p_values_too_small_for_a_float_still_rank():
    for statistic in (0.3, 40.0, 1100.0, 1300.0, 1e6):
        assert log_tail(statistic, 2) == pytest.approx(-statistic / 2)
        assert log_tail(statistic, 1) == pytest.approx(log(2) + special.log_ndtr(-(statistic**0.5)))
    for freedom in (3, 8, 45, 600):
        assert log_tail(700.0, freedom) == pytest.approx(stats.chi2.logsf(700, freedom))
    assert chi_square(np.array([[5.0, 0], [7, 0]])).log_p == 0


def test_numbers_are_cut_into_ten_equal_intervals():
    analysis = start(table_of(x=np.arange(200) ** 2 / 7, y=list("AB" * 100)), CHAID)
    assert np.bincount(in_intervals(analysis.sample, analysis.table["x"]).codes).tolist() == [0] + [20] * 10


def test_thousands_of_values_merge_quickly_and_approximately():
    codes = list(range(3000)) * 12
    analysis = start(table_of(x=[f"v{code}" for code in codes], y=["AB"[code % 2] for code in codes]), CHAID)
    (candidate,) = rank(analysis.sample, analysis.rows(1)).candidates
    assert (candidate.exact, edits.trial(analysis, 1, candidate.split).weighted_impurity) == (False, 0)
