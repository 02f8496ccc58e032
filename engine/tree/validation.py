"""Judges each size of a pruned tree by cross-validation."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf
from typing import NamedTuple

import numpy as np

from engine.data.table import Rows
from engine.progress import Progress, part
from engine.splits.criterion import TIE, add_up, laid_end_to_end
from engine.splits.holdout import stratified_places
from engine.splits.kernels import Floats, Ints, Outcomes
from engine.splits.search import Search
from engine.splits.settings import Limits
from engine.splits.trial import branch_summaries
from engine.tree.growth import Forest, Shoot, grow
from engine.tree.pruning import Links
from engine.tree.tree import Node
from engine.tree.walk import walk

FOLDS = 10
SEED = 0


@dataclass(frozen=True)
class Sizes:
    """The nested trees from the largest to the smallest."""

    links: Links
    alphas: Floats
    leaves: Ints
    risks: Floats  # on the building rows
    errors: Floats  # cross-validated
    margins: Floats  # the standard error of each one's difference from the best

    @property
    def chosen(self) -> int:
        """The smallest tree within one standard error of the best."""
        return int(np.flatnonzero(self.errors <= self.errors.min() * (1 + TIE) + self.margins)[-1])


def _totals(firsts: Ints, ends: Ints, amounts: Floats, sizes: int) -> Floats:
    """For each size, the sum of the amounts whose spans hold it."""
    changes = np.bincount(firsts, amounts, sizes + 1) - np.bincount(ends, amounts, sizes + 1)
    return np.cumsum(changes[:sizes])


class _Losses(NamedTuple):
    """Held-out rows that share a leaf and a class suffer alike, and make a cell. As pruning goes on, they
    stop at each node above that leaf in turn, so a cell has an entry for each such span of sizes."""

    cells: Ints
    firsts: Ints
    ends: Ints
    losses: Floats
    weights: Floats

    @property
    def weight(self) -> float:
        return float(self.weights[self.firsts == 0].sum())

    def totals(self, figures: Floats, sizes: int) -> Floats:
        return _totals(self.firsts, self.ends, self.weights * figures, sizes)

    def beyond(self, best: int) -> Floats:
        """How much more each entry loses than its cell does at the best size."""
        at_best, holds = np.zeros(len(self.cells)), (self.firsts <= best) & (best < self.ends)
        at_best[self.cells[holds]] = self.losses[holds]
        return self.losses - at_best[self.cells]


def _losses(links: Links, alphas: Floats, reached: dict[int, Rows], outcomes: Outcomes) -> _Losses:
    """`reached` has the rows in each leaf, by its place."""
    totals = add_up(outcomes, links.predictions.shape[1], *laid_end_to_end([*reached.values()]))
    leaves, classes = np.nonzero(totals.weights)
    nodes, weights, points = np.array([*reached])[leaves], totals.weights[leaves, classes], None
    if len(outcomes.amounts):
        # Two points with the rows' mean and spread give the same mean loss, and the same differences.
        spreads = np.sqrt(totals.squares[leaves] / weights)
        points = np.concatenate([totals.means[leaves] - spreads, totals.means[leaves] + spreads])
        nodes, classes, weights = np.tile(nodes, 2), np.tile(classes, 2), np.tile(weights / 2, 2)
    firsts, ends = links.spans(alphas)
    climbing = np.stack([np.arange(len(nodes)), nodes])
    stops = [climbing[:, :0]]
    while climbing.size:
        stops.append(climbing[:, firsts[climbing[1]] < ends[climbing[1]]])
        climbing[1] = links.parents[climbing[1]]
        climbing = climbing[:, climbing[1] >= 0]
    cells, nodes = np.concatenate(stops, axis=1)
    predictions = links.predictions[nodes, classes[cells]]
    losses = predictions if points is None else (points[cells] - predictions) ** 2
    return _Losses(cells, firsts[nodes], ends[nodes], losses, weights[cells])


def _errors_and_margins(folds: list[_Losses], squared: list[_Losses], sizes: int) -> tuple[Floats, Floats]:
    """`squared` are the same folds with each row's weight squared."""
    weight = sum(fold.weight for fold in folds)
    errors = np.sum([fold.totals(fold.losses, sizes) for fold in folds], axis=0) / weight
    best = int(errors.argmin())
    count, gaps, squares = (
        np.sum([fold.totals(fold.beyond(best) ** power, sizes) for fold in squared], axis=0)
        for power in range(3)
    )
    mean = errors - errors[best]
    spread = squares - squares[best] - 2 * mean * (gaps - gaps[best]) + mean**2 * count
    return errors, np.sqrt(np.maximum(spread, 0)) / weight


def cross_validate(
    search: Search, shoots: Sequence[Shoot], forest: Forest, limits: Limits, progress: Progress
) -> Sizes:
    """Judge each size of a forest by growing it again from its shoots, fold by fold."""
    sample = search.sample
    links = Links(sample, forest, limits, sample.criterion.weight)
    alphas = np.unique(links.alphas)
    typical = np.append(np.sqrt(alphas[:-1]) * np.sqrt(alphas[1:]), inf)
    rows = np.sort(np.concatenate([shoot.rows for shoot in shoots]))
    fold_of = np.empty(len(sample.table), np.int8)
    fold_of[rows] = stratified_places(sample.outcomes, rows, SEED) % FOLDS
    outcomes = sample.criterion.weighted(sample.outcomes, sample.criterion.prior_scale)
    squared = outcomes._replace(weights=outcomes.weights**2)
    losses, square_losses = [], []
    folds = min(FOLDS, len(rows))
    for fold in range(folds):
        outs = [fold_of[shoot.rows] == fold for shoot in shoots]
        kept = [shoot.rows[~out] for shoot, out in zip(shoots, outs, strict=True)]
        summaries = [
            branch_summaries(sample, shoot.node.summary, [own])[0]
            for shoot, own in zip(shoots, kept, strict=True)
        ]
        starts = [
            Shoot(Node(id=at, summary=summaries[at]), kept[at], shoot.depth)
            for at, shoot in enumerate(shoots)
        ]
        grown = grow(search, starts, limits, len(starts), part(progress, fold / folds, (fold + 1) / folds))
        rival = Links(sample, grown, limits, sample.criterion.weight * (1 - 1 / folds))
        reached = {
            rival.places[node.id]: own
            for at, (shoot, out) in enumerate(zip(shoots, outs, strict=True))
            for node, own, _ in walk(grown, sample.table, shoot.rows[out], at)
            if not node.children
        }
        losses.append(_losses(rival, typical, reached, outcomes))
        square_losses.append(
            _losses(rival, typical, reached, squared) if len(squared.weights) else losses[-1]
        )
    errors, margins = _errors_and_margins(losses, square_losses, len(alphas))
    spans, weight = links.spans(alphas), sum(fold.weight for fold in losses)
    leaves = _totals(*spans, np.ones(len(forest)), len(alphas)).astype(int)
    risks = _totals(*spans, links.risks, len(alphas)) * sample.criterion.weight / weight
    return Sizes(links, alphas, leaves, risks, errors, margins)
