import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from engine import edits
from engine.analysis import start
from engine.automatic import auto_grow, pruning
from engine.errors import UserError
from engine.splits.holdout import stratified_places
from engine.splits.settings import Limits, Settings
from engine.splits.split import RangeSplit
from engine.tree.growth import improvement
from tests.tables import penguins, split, table_of


def numeric_case(seed, regression, rows=400):
    random = np.random.default_rng(seed)
    x = random.normal(size=(rows, 3)).astype(np.float32).astype(float)
    y = x[:, 0] + x[:, 1] * x[:, 2] + random.normal(size=rows)
    y = y if regression else (y > 0).astype(float)
    weights = random.uniform(0.5, 2, rows)  # they also rule out ties, which scikit-learn breaks by chance
    analysis = start(
        table_of(a=x[:, 0], b=x[:, 1], c=x[:, 2], w=weights, y=y), Settings(target="y", weight="w")
    )
    return analysis, (DecisionTreeRegressor if regression else DecisionTreeClassifier), x, y, weights


@pytest.mark.parametrize("regression", [False, True])
@pytest.mark.parametrize("seed", range(4))
def test_the_sequence_matches_scikit_learn(seed, regression):
    analysis, peer, x, y, weights = numeric_case(seed, regression)
    sizes = pruning(auto_grow(analysis, 1, Limits(max_depth=5, min_leaf_share=0, prune=False)).analysis).sizes
    # Without a least decrease, its rounding errors split pure nodes.
    path = peer(max_depth=5, min_impurity_decrease=1e-12).cost_complexity_pruning_path(x, y, weights)
    assert sizes.alphas == pytest.approx(path.ccp_alphas)
    assert sizes.risks == pytest.approx(path.impurities)


@pytest.mark.parametrize("regression", [False, True])
def test_errors_and_margins_equal_those_worked_out_row_by_row(regression):
    analysis, peer, x, y, weights = numeric_case(0, regression, rows=1000)
    sizes = pruning(auto_grow(analysis, 1, Limits(max_depth=2, min_leaf_share=0, prune=False)).analysis).sizes
    folds = stratified_places(analysis.sample.outcomes, analysis.rows(1), 0) % 10
    losses = np.empty((len(sizes.alphas), len(y)))
    for step, alpha in enumerate([*np.sqrt(sizes.alphas[:-1] * sizes.alphas[1:]), 1e9]):
        for out in (folds == fold for fold in range(10)):
            tree = peer(max_depth=2, min_samples_leaf=5, ccp_alpha=alpha).fit(x[~out], y[~out], weights[~out])
            guess = tree.predict(x[out]) if regression else tree.predict_proba(x[out])[:, 1]
            losses[step, out] = (1 if regression else 2) * (y[out] - guess) ** 2
    errors = losses @ weights / weights.sum()
    gaps = losses - losses[errors.argmin()] - (errors - errors.min())[:, np.newaxis]
    # The two put a cut at different points of the same gap, so a few rows go another way.
    assert sizes.errors == pytest.approx(errors, rel=0.01)
    assert sizes.margins == pytest.approx(np.sqrt(gaps**2 @ weights**2) / weights.sum(), rel=0.05, abs=1e-12)


def test_noise_is_pruned_to_the_root_and_a_rare_event_is_kept():
    random = np.random.default_rng(1)
    noise = {name: random.normal(size=2000) for name in "abc"}
    risky = random.random(2000) < 0.3
    for rate, expected in ((np.full(2000, 0.3), ()), (np.where(risky, 0.2, 0.02), ("risky",))):
        table = table_of(**noise, risky=risky * 5.0, y=(random.random(2000) < rate) * 1.0)
        assert auto_grow(start(table, Settings(target="y")), 1, Limits()).analysis.tree.columns == expected


def test_the_users_splits_and_kept_leaves_stay():
    analysis = split(penguins(), 1, RangeSplit(column="year", cuts=(2007.0,)))
    with pytest.raises(UserError, match="nothing to prune"):
        pruning(analysis)
    grown = auto_grow(edits.keep_as_leaf(analysis, 2).analysis, 1, Limits()).analysis
    assert (grown.tree.root.split.column, grown.tree[2].split) == ("year", None)
    assert sorted(node.id for node in grown.tree) == list(range(1, len(grown.tree) + 1)) != [1, 2, 3]
    path = pruning(grown)
    steps = range(len(path.sizes.alphas))
    assert [len(path.pruned(step).tree.leaves) for step in steps] == [path.leaves(step) for step in steps]
    assert path.leaves(steps[-1]) == 2


def test_limits_hold():
    analysis, peer, x, y, weights = numeric_case(0, True)

    def grown(**limits):
        return auto_grow(analysis, 1, Limits(**{"min_leaf_share": 0, "prune": False, **limits})).analysis.tree

    best_first = np.bincount(peer(max_leaf_nodes=9, max_depth=8).fit(x, y, weights).apply(x))
    assert sorted(leaf.summary.rows for leaf in grown(max_leaves=9).leaves) == sorted(
        best_first[best_first > 0]
    )
    assert max(grown(max_depth=3).depths.values()) == 3
    assert min(leaf.summary.rows for leaf in grown(min_leaf_share=0.1).leaves) >= 40
    tree = grown(min_improvement=0.05)
    assert min(improvement(tree, node) for node in tree if node.split) >= 0.05
