import numpy as np
import pytest

from engine import edits
from engine.analysis import start
from engine.explaining import hints
from engine.splits import advice
from engine.splits.ranking import rank
from engine.splits.settings import Settings
from engine.splits.split import RangeSplit
from tests.tables import penguins, split, table_of


def ranked(analysis):
    return analysis.sample, analysis.sample.rows, rank(analysis.sample, analysis.sample.rows)


def look_aheads(sample, rows, ranking):
    splits = [each.split for each in ranking.candidates]
    return [(ahead.split.column, ahead.score) for ahead in advice.aheads(sample, rows, splits)]


def pair_in(analysis):
    sample, rows, ranking = ranked(analysis)
    return advice.hidden_pair(
        sample, rows, ranking, [*advice.aheads(sample, rows, [each.split for each in ranking.candidates])]
    )


def planted(as_categories, seed=0, rows=600, together=True, **settings):
    random = np.random.default_rng(seed)
    columns = {name: random.normal(size=rows) for name in ("p", "q", "n1", "n2", "n3", "n4", "n5", "n6")}
    p, q = columns["p"] > 0, columns["q"] > 0
    outcome = (p ^ q if together else p & q) ^ (random.random(rows) < 0.1)
    cells = {
        name: ["ab"[int(each > 0)] for each in values] if as_categories else values.tolist()
        for name, values in columns.items()
    }
    target = (
        (outcome + random.normal(size=rows) / 10).tolist()
        if settings.pop("amounts", False)
        else [*map(str, outcome)]
    )
    return start(table_of(**cells, y=target), Settings(target="y", **settings))


def test_look_ahead_finds_a_planted_interaction_among_noise():
    scores = dict(look_aheads(*ranked(planted(as_categories=True))))
    assert set(sorted(scores, key=scores.get)[:2]) == {"p", "q"}
    assert scores["p"] < 0.25 < 0.45 < scores["n1"]


def test_look_ahead_equals_accepting_the_split_and_then_each_suggestion():
    analysis = penguins()
    sample, rows, ranking = ranked(analysis)
    for candidate, (_, score) in zip(ranking.candidates, look_aheads(sample, rows, ranking), strict=True):
        grown = split(analysis, 1, candidate.split)
        for child in grown.tree.children(1):
            if rank(sample, grown.rows(child.id)).suggestion:
                grown = split(grown, child.id)
        assert score == pytest.approx(
            sum(leaf.summary.share * leaf.summary.impurity for leaf in grown.tree.leaves)
        )


@pytest.mark.parametrize(
    "settings", [{}, {"criterion": "entropy"}, {"criterion": "chaid"}, {"amounts": True}]
)
@pytest.mark.parametrize("as_categories", [True, False])
def test_a_hidden_pair_is_named(as_categories, settings):
    pair = pair_in(planted(as_categories, seed=3, **settings))
    assert {pair.split.column, pair.partner} == {"p", "q"}


@pytest.mark.parametrize("seed", range(8))
def test_no_pair_is_claimed_in_noise_or_where_the_suggestion_leads_there_anyway(seed):
    assert pair_in(planted(False, seed, together=False)) is None
    assert pair_in(planted(False, seed, rows=30 + 40 * seed, ignored=("p",))) is None


def test_stability_is_seeded_and_tells_a_clear_winner_from_a_near_tie():
    random = np.random.default_rng(1)
    outcome = random.random(400) < 0.5
    columns = {
        name: (outcome + random.normal(size=400) * noise).tolist() for name, noise in (("a", 0.5), ("c", 3))
    }
    columns["b"] = (np.array(columns["a"]) + random.normal(size=400) / 100).tolist()

    def verdict(*ignored):
        analysis = start(table_of(**columns, y=[*map(str, outcome)]), Settings(target="y", ignored=ignored))
        sample, rows, ranking = ranked(analysis)
        *_, wins = advice.stabilities(sample, rows, ranking)
        return wins, hints.standing(analysis.model, ranking, wins)

    assert verdict("b") == ({"a": 1.0, "c": 0.0}, "")
    wins, words = verdict()
    assert (wins, words) == verdict()
    assert sum(wins.values()) == pytest.approx(1) and "tie" in words


def test_empty_and_tiny_branches_are_pointed_out():
    analysis = penguins()

    def warning(cut):
        return hints.thin_branches(
            analysis.model, edits.trial(analysis, 1, RangeSplit(column="body_mass_g", cuts=(cut,)))
        )

    assert warning(100.0) == "The branch “≤ 100” is empty."
    assert "only 1 row" in warning(2700.0)
    assert warning(4000.0) == ""
