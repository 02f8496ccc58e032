"""How far to trust a ranking: second opinions that take longer than the ranking itself."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from engine.data.table import Rows
from engine.progress import Progress, part, silent
from engine.splits.ranking import Ranking, rank
from engine.splits.routing import route
from engine.splits.sample import Sample
from engine.splits.search import Search
from engine.splits.settings import CriterionName
from engine.splits.split import RangeSplit, Split

RESAMPLES = 200
FEWEST_RESAMPLES = 50  # also for CHAID, whose merging is slow
CELL_BUDGET = 400_000_000  # past this much work, fewer resamples serve
COLUMN_OVERHEAD = 10_000  # what searching a column costs however few its rows, in rows
SEED = 0
WEAK = 0.2  # of what two levels gain, the most that either column of a hidden pair gains alone
NOTABLE = 0.25  # of the same, how far the pair must beat the suggestion
BEYOND_CHANCE = 15  # the gain that noise seldom reaches, in rows' worth of impurity


def _judged_by(sample: Sample, criterion: CriterionName) -> Sample:
    """With the same rows held back, even where a new draw would give others."""
    drawn = sample.test_rows if len(sample.test_rows) else None
    return Sample(sample.table, replace(sample.settings, criterion=criterion), drawn=drawn)


def stabilities(
    sample: Sample, rows: Rows, ranking: Ranking, progress: Progress = silent
) -> Iterator[dict[str, float]]:
    """The share of bootstrap resamples that each column wins, ever more precisely. Ties share a win."""
    if not ranking.candidates:
        return
    columns = [sample.table[candidate.column] for candidate in ranking.candidates]
    search = Search(sample, columns, part(progress, 0, 0)).within([rows])
    base, random = sample.search_outcomes, np.random.default_rng(SEED)
    cells = (len(rows) + COLUMN_OVERHEAD) * len(search.columns)
    resamples = min(RESAMPLES, max(FEWEST_RESAMPLES, 0 if sample.is_chaid else CELL_BUDGET // cells))
    weights, wins = np.zeros(len(sample.table)), np.zeros(len(search.columns))
    for done in range(1, resamples + 1):
        step = part(progress, (done - 1) / resamples, done / resamples)
        step(0)
        draws = np.bincount(random.integers(len(rows), size=len(rows)), minlength=len(rows))
        weights[rows] = draws * base.weights[rows] if len(base.weights) else draws
        frontier = search.frontier([rows[draws > 0]], outcomes=base._replace(weights=weights))
        best = search.winners(frontier, step)[0][:, 0]
        wins += best / max(best.sum(), 1)
        if done % 10 == 0 or done == resamples:
            yield dict(zip((column.name for column in search.columns), (wins / done).tolist(), strict=True))


class Ahead(NamedTuple):
    """A split, followed by the best split of each of its branches."""

    split: Split
    before: float  # the node's impurity
    alone: float  # the weighted impurity after the split itself
    score: float  # and after the level beneath it
    partner: str  # the column that does most on that level; empty if none does anything


def aheads(
    sample: Sample, rows: Rows, splits: Sequence[Split], progress: Progress = silent
) -> Iterator[Ahead]:
    """CHAID has no impurity of its own, so it looks ahead by Gini."""
    if not splits:
        return
    if sample.is_chaid:
        sample = _judged_by(sample, "gini")
    search = Search(sample, progress=part(progress, 0, 0)).within([rows])
    before = sample.summaries([rows])[0].impurity
    for done, split in enumerate(splits):
        step = part(progress, done / len(splits), (done + 1) / len(splits))
        branches = route(split, sample.table[split.column], rows).branches
        frontier = search.frontier([branch for branch in branches if len(branch)])
        winners, results = search.winners(frontier, step)
        costs = np.min([frontier.costs, *(found.costs for found in results)], axis=0)
        gains = winners @ (frontier.costs - costs)
        alone, score = (
            max(0.0, float((each + frontier.squares).sum() / frontier.weights.sum()))
            for each in (frontier.costs, costs)
        )
        yield Ahead(split, before, alone, score, search.columns[gains.argmax()].name if gains.any() else "")


def hidden_pair(
    sample: Sample, rows: Rows, ranking: Ranking, found: Sequence[Ahead], progress: Progress = silent
) -> Ahead | None:
    """Two columns that do little alone, yet lead much further than the first of `found` does.

    Where a number does nothing alone its best cut is noise, so its middle is tried as well.
    """
    first = found[0]

    def is_weak(ahead: Ahead, goal: float) -> bool:
        return ahead.before - ahead.alone < WEAK * (ahead.before - goal)

    middles = (_at_middle(sample, rows, ahead.split) for ahead in found if is_weak(ahead, 0.0))
    tried = [*found, *aheads(sample, rows, [*filter(None, middles)], progress)]
    memorising = {skipped.column for skipped in ranking.skipped}

    def is_pair(ahead: Ahead) -> bool:
        partners = (each for each in found if each.split.column == ahead.partner)
        is_other = ahead.partner not in {"", ahead.split.column, *memorising}
        return is_other and all(is_weak(each, ahead.score) for each in (ahead, *partners))

    if (best := min(filter(is_pair, tried), key=lambda ahead: ahead.score, default=None)) is None:
        return None
    # Where even the first split is weak, it may be the pair's own, and so is no rival.
    is_lead_weak, members = is_weak(first, best.score), (best.split.column, best.partner)
    rivals = (each.score for each in found if not (is_lead_weak and each.split.column in members))
    margin = max(NOTABLE * (first.before - best.score), BEYOND_CHANCE * first.before / len(rows))
    return best if next(rivals, first.before) - best.score > margin else None


def _at_middle(sample: Sample, rows: Rows, split: Split) -> Split | None:
    if not isinstance(split, RangeSplit):
        return None
    column = sample.table[split.column]
    values = column.data[rows]
    middle = np.nanquantile(values, 0.5, method="lower")
    if not len(above := values[values > middle]):
        return None
    return RangeSplit(
        column=column.name, cuts=(sample.cut_between(column, float(middle), float(above.min())),)
    )


def other_criteria(sample: Sample, rows: Rows, progress: Progress = silent) -> dict[CriterionName, Ranking]:
    """The same node as each of the other criteria would rank it."""
    names: tuple[CriterionName, ...] = () if sample.criterion.is_regression else ("gini", "entropy", "chaid")
    others = [name for name in names if name != sample.measure]
    return {
        name: rank(_judged_by(sample, name), rows, part(progress, at / len(others), (at + 1) / len(others)))
        for at, name in enumerate(others)
    }
