import re
from decimal import Decimal
from math import log2

import numpy as np
import pytest

from engine import edits
from engine.analysis import start
from engine.data.read import read_table
from engine.explaining.working import working
from engine.splits.ranking import rank
from engine.splits.settings import Cost, Settings
from engine.splits.split import RangeSplit
from engine.wording import measured
from tests.tables import HEART, split, table_of

COSTS = (Cost(actual="c0", predicted="c1", cost=5), Cost(actual="c1", predicted="c0", cost=0.5))
METHODS = {
    "gini": {},
    "weights": {"weight": "w"},
    "equal priors": {"priors": "equal"},
    "typed priors and weights": {"priors": {"c0": 0.9}, "weight": "w"},
    "costs": {"costs": COSTS},
    "costs and priors": {"costs": COSTS, "priors": "equal"},
    "altered priors": {"costs": COSTS, "altered_priors": True, "weight": "w"},
    "entropy": {"criterion": "entropy"},
    "entropy with priors": {"criterion": "entropy", "priors": "equal", "branches": "each"},
    "chaid": {"criterion": "chaid"},
    "chaid with weights and priors": {"criterion": "chaid", "weight": "w", "priors": "equal"},
    "variance": {"target": "amount"},
    "variance with weights": {"target": "amount", "weight": "w"},
}


def on_a_calculator(arithmetic):
    text = re.sub(r"\s", " ", arithmetic)
    for sign, operator in {"−": "-", "×": "*", "²": "**2", "log₂": "log2"}.items():
        text = text.replace(sign, operator)
    return eval(text, {"log2": log2})


def made_up(classes, rows=300):
    random = np.random.default_rng(classes)
    x = random.normal(size=rows)
    signal = x + random.normal(size=rows)
    return table_of(
        x=[None if random.random() < 0.1 else value for value in x],
        kind=[f"k{value}" for value in random.integers(5, size=rows)],
        w=random.uniform(0.1, 30, rows).tolist(),
        amount=(signal * 10.0 ** (classes % 7 - 2) - 3).tolist(),
        y=[f"c{place * classes // rows}" for place in signal.argsort().argsort()],
    )


def lines_of(analysis, node_id, chosen, **options):
    tried = edits.trial(analysis, node_id, chosen)
    return tried, working(analysis, analysis.tree[node_id].summary, tried, **options).lines


def check(lines):
    for line in lines:
        if line.arithmetic:
            result = Decimal(line.result.replace(",", ""))
            half_a_digit = 0.50001 * 10.0 ** result.as_tuple().exponent
            assert on_a_calculator(line.arithmetic) == pytest.approx(float(result), abs=half_a_digit), line


def test_the_heart_example_reads_as_on_paper():
    analysis = start(read_table(HEART), Settings(target="Heart disease"))
    _, lines = lines_of(analysis, 1, rank(analysis.sample, analysis.sample.rows).suggestion.split)
    assert [(line.label, " ".join(line.arithmetic.split()), line.result) for line in lines] == [
        ("High BP is 0", "1 − (4/4)² − (0/4)²", "0.000"),
        ("High BP is 1", "1 − (2/10)² − (8/10)²", "0.320"),
        ("Weighted", "4/14 × 0.000 + 10/14 × 0.320", "0.229"),
    ]


@pytest.mark.parametrize("classes", [2, 3, 20])
@pytest.mark.parametrize("method", METHODS)
def test_the_printed_arithmetic_gives_the_printed_result_and_the_rankings_score(method, classes):
    analysis = start(made_up(classes), Settings(**{"target": "y", **METHODS[method]}))
    analysis = split(analysis, 1, RangeSplit(column="x", cuts=(0.3,)))
    for node_id in (1, 2):
        for candidate in rank(analysis.sample, analysis.rows(node_id)).candidates:
            _, lines = lines_of(analysis, node_id, candidate.split)
            check(lines)
            assert [line.result for line in lines if line.is_score] == [
                measured(analysis.sample.measure, candidate.score)
            ]


@pytest.mark.parametrize("method", ["gini", "entropy", "chaid", "variance"])
def test_fifty_branches_are_summed_up_after_the_first_few(method):
    analysis = start(made_up(3), Settings(**{"target": "y", **METHODS[method]}))
    cuts = (-99.0, *np.linspace(-2, 2, 48).tolist())
    _, lines = lines_of(analysis, 1, RangeSplit(column="x", cuts=cuts))
    check(lines)
    assert (lines[0].words, lines[6].label) == ("no rows", "44 other branches")
    assert len(lines) <= 12
    check(lines_of(analysis, 1, RangeSplit(column="x", cuts=cuts), first=48)[1])


def test_each_criterion_names_its_own_steps():
    def labels(method):
        analysis = start(made_up(2), Settings(target="y", **METHODS[method]))
        return {line.label for line in lines_of(analysis, 1, RangeSplit(column="x", cuts=(0.0,)))[1]}

    assert "Information gain" in labels("entropy")
    assert {"Chi-square", "Degrees of freedom", "Bonferroni multiplier"} <= labels("chaid")
    assert {"Priors × costs", "Weight of “c0”"} <= labels("altered priors")


@pytest.mark.parametrize("method", ["gini", "entropy", "chaid", "altered priors", "costs"])
def test_a_hundred_classes_give_short_sums_that_still_add_up(method):
    analysis = start(made_up(100, rows=3000), Settings(target="y", **METHODS[method]))
    tried = edits.trial(analysis, 1, RangeSplit(column="x", cuts=(0.0,)))
    lines, remark, before = working(analysis, analysis.tree.root.summary, tried)
    check([*lines, before] if before else lines)
    assert len(lines) < 12 and max(len(line.arithmetic) for line in lines) < 220
    assert "the rest as one number" in remark
