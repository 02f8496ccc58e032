import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn import metrics

from engine import edits
from engine.analysis import Analysis, start
from engine.automatic import auto_grow
from engine.drawing.picture import Circle, texts
from engine.judging.charts import chart_alone, charts
from engine.judging.checking import uncover, with_positive
from engine.judging.judgement import at_a_glance, cell_rows, judge
from engine.judging.leaves import leaf_rate, leaves_sheet
from engine.judging.measures import importance, wilson
from engine.splits.settings import Cost, HoldShare, Limits, Settings
from engine.tree.predict import place
from tests.tables import penguins, split, table_of


def grown(seed, classes, **settings):
    random = np.random.default_rng(seed)
    size = int(random.integers(120, 400))
    x, kind = random.normal(size=size).round(1), random.choice(list("pqrs"), size)
    signal = x + (kind == "p") + random.normal(size=size)
    y = [f"c{at}" for at in np.digitize(signal, np.linspace(-0.5, 1, classes - 1))] if classes else signal
    x[random.random(size) < 0.1] = np.nan
    table = table_of(x=x, kind=kind.tolist(), w=random.uniform(0.1, 5, size), y=y)
    analysis = start(table, Settings(target="y", ignored=("w",), **settings))
    return auto_grow(analysis, 1, Limits(max_depth=1 + seed % 4, prune=False)).analysis


def row_by_row(analysis):
    rows = analysis.sample.test_rows if analysis.model.is_uncovered else analysis.sample.rows
    leaves = [analysis.tree.leaves[at] for at in place(analysis.tree, analysis.table).leaves[rows]]
    weights = analysis.table["w"].data[rows] if analysis.settings.weight else None
    return analysis.table["y"].data[rows], leaves, weights


@pytest.mark.parametrize("weight", [None, "w"])
@pytest.mark.parametrize("seed", range(24))
def test_class_measures_match_scikit_learn(seed, weight):
    stakes = [{}, {"priors": "equal"}, {"costs": (Cost("c1", "c0", 4),)}][seed // 8]
    holdout = HoldShare(0.4, seed) if seed % 3 else None
    analysis = with_positive(
        grown(seed, 2 + seed % 3, weight=weight, holdout=holdout, **stakes), "c1"
    ).analysis
    analysis = uncover(analysis).analysis if holdout else analysis
    analysis = edits.annotate(analysis, analysis.tree.leaves[0].id, label="c1").analysis
    model, found = analysis.model, judge(analysis, with_rival=False).leading
    actual, leaves, weights = row_by_row(analysis)
    said = np.array([model.classes.index(model.prediction(leaf)) for leaf in leaves])
    scores = np.round([leaf.summary.probabilities[1] for leaf in leaves], 12)
    false, true, _ = metrics.roc_curve(actual == 1, scores, sample_weight=weights)
    expected = [
        metrics.accuracy_score(actual, said, sample_weight=weights),
        metrics.recall_score(actual == 1, said == 1, sample_weight=weights),
        metrics.recall_score(actual != 1, said != 1, sample_weight=weights),
        metrics.precision_score(actual == 1, said == 1, sample_weight=weights),
        metrics.roc_auc_score(actual == 1, scores, sample_weight=weights),
        np.abs(true - false).max(),
    ]
    rates = found.accuracy, found.sensitivity, found.specificity, found.precision
    assert [*(rate.value for rate in rates), found.curves.auc, found.curves.ks] == pytest.approx(expected)
    assert found.totals[:-1] == pytest.approx(metrics.confusion_matrix(actual, said, sample_weight=weights))
    if "priors" not in stakes:
        costs = np.where((actual == 1) & (said == 0) & bool(stakes), 4, actual != said)
        assert found.cost == pytest.approx(np.average(costs, weights=weights))
    assert len(cell_rows(analysis, [0], [1])[1]) == ((actual == 0) & (said == 1)).sum() == found.counts[0, 1]


@pytest.mark.parametrize("weight", [None, "w"])
@pytest.mark.parametrize("seed", range(8))
def test_number_measures_match_scikit_learn(seed, weight):
    analysis = grown(seed, 0, weight=weight, holdout=HoldShare() if seed % 2 else None)
    analysis = uncover(analysis).analysis if seed % 2 else analysis
    actual, leaves, weights = row_by_row(analysis)
    said, found = [leaf.summary.mean for leaf in leaves], judge(analysis).leading
    peers = metrics.root_mean_squared_error, metrics.mean_absolute_error, metrics.r2_score
    expected = [peer(actual, said, sample_weight=weights) for peer in peers]
    assert [found.rmse, found.mae, found.r2] == pytest.approx(expected)


@pytest.mark.parametrize(("hits", "rows"), [(0, 10), (3, 10), (10, 10), (1, 100_000)])
def test_intervals_are_wilsons(hits, rows):
    assert wilson(hits, rows, rows)[1:] == pytest.approx(binomtest(hits, rows).proportion_ci(method="wilson"))


def test_under_equal_priors_the_cost_is_the_balanced_error_and_rates_are_the_nodes():
    analysis = with_positive(grown(2, 3, priors="equal"), "c1").analysis
    actual, leaves, _ = row_by_row(analysis)
    balanced = metrics.balanced_accuracy_score(actual, [leaf.summary.best for leaf in leaves])
    assert at_a_glance(analysis.model).leading.cost == pytest.approx(1 - balanced)
    for leaf in analysis.tree.leaves:
        rate = leaf_rate(analysis.model, leaf.summary)
        assert rate.low <= rate.value <= rate.high
        assert rate.value == pytest.approx(leaf.summary.probabilities[1])


def test_importance_adds_up_to_the_fall_in_impurity():
    model = grown(3, 2).model
    left = sum(leaf.summary.share * leaf.summary.impurity for leaf in model.tree.leaves)
    assert sum(importance(model).values()) == pytest.approx(model.tree.root.summary.impurity - left)


def test_with_costs_the_verdict_leads_with_the_cost():
    found = judge(split(penguins("sex", costs=(Cost("male", "female", 2),)), 1))
    assert found.leading.cost < found.leading.guess_cost
    assert "has an expected cost of" in found.verdict and "worse" not in found.verdict
    assert "takes no account of your costs" in found.remarks[0]
    assert "under your priors, against 33.3%" in judge(split(penguins(priors="equal"), 1)).verdict


def test_the_verdict_sets_the_tree_against_guessing():
    assert "44.2% of the time: no better than always guessing “Adelie”" in judge(penguins()).verdict
    assert judge(split(penguins(), 1)).verdict == (
        "On the 344 rows it was built on, the tree is right 79.1% of the time, "
        "against 44.2% for always guessing “Adelie”."
    )
    assert "worse than 44.2%" in judge(edits.annotate(penguins(), 1, label="Gentoo").analysis).verdict


def test_the_rival_has_as_many_leaves_and_beats_a_poor_tree():
    poor = split(penguins(ignored=tuple({*penguins().model.fields} - {"species", "year"})), 1)
    found = judge(edits.reanalyse(poor, Settings(target="species")).analysis)
    assert found.rival.leaves == 2
    assert found.rival.measures.accuracy.value > found.leading.accuracy.value + 0.2


def test_a_rare_rate_never_reads_as_zero():
    analysis = start(table_of(x=np.arange(30_000) % 2, y=["yes"] + ["no"] * 29_999), Settings(target="y"))
    assert "0.003%" in leaves_sheet(analysis.model).rows[0]


@pytest.mark.parametrize("classes", [0, 2, 30])
def test_every_chart_keeps_its_words_on_the_paper_even_without_the_table(classes, qapp):
    analysis = grown(3, classes)
    for each in (analysis, Analysis(analysis.model), edits.remove_split(analysis, 1).analysis):
        pictures = charts(judge(each), 300, 200)
        assert len({picture.title for picture in pictures}) == (6 if classes else 2)
        spots = [text for picture in pictures for text, _ in texts(picture.shapes)]
        assert all(0 <= text.x <= 300 and 0 <= text.y <= 200 for text in spots)


def test_a_chart_of_very_many_leaves_shows_the_largest_and_says_so(qapp):
    analysis = start(table_of(x=np.arange(600) / 4, y=np.arange(600) / 2), Settings(target="y"))
    model = auto_grow(analysis, 1, Limits(max_depth=12, min_leaf_share=0, prune=False)).analysis.model
    shapes = chart_alone(at_a_glance(model), "Predicted against actual").shapes
    assert sum(isinstance(shape, Circle) for shape in shapes) == 500
    assert "Dots: the 500 largest leaves" in [text.text for text, _ in texts(shapes)]
