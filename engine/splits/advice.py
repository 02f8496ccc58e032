"""How far to trust a ranking: second opinions that take longer than the ranking itself."""

from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace

from engine.data.table import Rows
from engine.progress import Progress, silent
from engine.splits.ranking import Ranking, rank
from engine.splits.routing import route
from engine.splits.sample import Sample
from engine.splits.search import Search
from engine.splits.settings import CriterionName

RESAMPLES = 200
FEWEST_RESAMPLES = 50
CELL_BUDGET = 400_000_000  # past this much work, fewer resamples serve
SEED = 0


def stabilities(
    sample: Sample, rows: Rows, ranking: Ranking, progress: Progress = silent
) -> Iterator[dict[str, float]]:
    """The share of bootstrap resamples that each column wins, ever more precisely. Ties share a win."""
    if not ranking.candidates:
        return
    search = Search(sample, [sample.table[candidate.column] for candidate in ranking.candidates]).within(
        [rows]
    )
    base, random = sample.search_outcomes, np.random.default_rng(SEED)
    resamples = min(RESAMPLES, max(FEWEST_RESAMPLES, CELL_BUDGET // (len(rows) * len(search.columns))))
    weights, wins = np.zeros(len(sample.table)), np.zeros(len(search.columns))
    for done in range(1, resamples + 1):
        progress(done / resamples)
        draws = np.bincount(random.integers(len(rows), size=len(rows)), minlength=len(rows))
        weights[rows] = draws * base.weights[rows] if len(base.weights) else draws
        frontier = search.frontier([rows[draws > 0]], outcomes=base._replace(weights=weights))
        best = search.winners(frontier)[0][:, 0]
        wins += best / max(best.sum(), 1)
        if done % 10 == 0 or done == resamples:
            yield dict(zip((column.name for column in search.columns), (wins / done).tolist(), strict=True))


def look_aheads(
    sample: Sample, rows: Rows, ranking: Ranking, progress: Progress = silent
) -> Iterator[tuple[str, float]]:
    """Each candidate's weighted impurity after its split and the best split of each of its branches."""
    if sample.is_chaid:
        sample = Sample(sample.table, replace(sample.settings, criterion="gini"))
    search = Search(sample).within([rows])
    for done, candidate in enumerate(ranking.candidates):
        progress(done / len(ranking.candidates))
        branches = route(candidate.split, sample.table[candidate.column], rows).branches
        frontier = search.frontier([branch for branch in branches if len(branch)])
        costs = np.min([frontier.costs, *(found.costs for found in search.winners(frontier)[1])], axis=0)
        yield candidate.column, max(0.0, float((costs + frontier.squares).sum() / frontier.weights.sum()))


def other_criteria(sample: Sample, rows: Rows, progress: Progress = silent) -> dict[CriterionName, Ranking]:
    """The same node as each of the other criteria would rank it."""
    names: tuple[CriterionName, ...] = () if sample.criterion.is_regression else ("gini", "entropy", "chaid")
    return {
        name: rank(Sample(sample.table, replace(sample.settings, criterion=name)), rows, progress)
        for name in names
        if name != sample.measure
    }
