"""Cost-complexity pruning along the weakest links, with each size judged by cross-validation."""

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
from engine.splits.sample import Sample
from engine.splits.search import Search
from engine.splits.settings import Limits
from engine.splits.trial import branch_summaries
from engine.tree.growth import Forest, Shoot, grow
from engine.tree.tree import Node
from engine.tree.walk import walk

FOLDS = 10
SEED = 0


class Links:
    """A forest as arrays, with the price per leaf, alpha, from which each split no longer pays."""

    def __init__(self, sample: Sample, forest: Forest, limits: Limits, weight: float) -> None:
        """Risks are per unit of `weight`."""
        self.nodes = list(forest.values())
        self.places = {node_id: place for place, node_id in enumerate(forest)}
        self.parents = np.full(len(forest), -1)
        for place, node in enumerate(self.nodes):
            self.parents[[self.places[child] for child in node.children]] = place
        summaries, criterion = [node.summary for node in self.nodes], sample.criterion
        # What each node predicts: a mean, or the loss that it suffers from a row of each class.
        if criterion.is_regression:
            self.predictions = np.array([[summary.mean] for summary in summaries])
            risks = np.array([summary.weight * summary.impurity for summary in summaries])
        else:
            chances = np.array([summary.probabilities for summary in summaries])
            self.predictions = 1 - 2 * chances + (chances**2).sum(axis=1, keepdims=True)
            if limits.risk == "misclassification":
                self.predictions = criterion.costs[[summary.best for summary in summaries]]
            risks = (self.predictions * [summary.totals for summary in summaries]) @ criterion.prior_scale
        self.risks: Floats = risks / weight
        self.alphas = self._collapse()

    def _collapse(self) -> Floats:
        is_split = np.array([bool(node.children) for node in self.nodes])
        below, leaves = np.where(is_split, 0, self.risks), np.where(is_split, 0.0, 1.0)
        for place in np.flatnonzero(self.parents >= 0)[::-1]:
            below[self.parents[place]] += below[place]
            leaves[self.parents[place]] += leaves[place]
        prices = np.where(is_split, (self.risks - below) / np.maximum(leaves - 1, 1), inf)
        alphas, alpha, tolerance = np.zeros(len(prices)), 0.0, TIE * self.risks.max()
        while prices[weakest := int(prices.argmin())] < inf:
            alpha = prices[weakest] if prices[weakest] > alpha + tolerance else alpha
            gone = [weakest]
            for place in gone:
                alphas[place], prices[place] = alpha, inf
                gone += [at for child in self.nodes[place].children if prices[at := self.places[child]] < inf]
            added, lost, above = self.risks[weakest] - below[weakest], leaves[weakest] - 1, weakest
            while (above := self.parents[above]) >= 0:
                below[above] += added
                leaves[above] -= lost
                prices[above] = (self.risks[above] - below[above]) / (leaves[above] - 1)
        return alphas

    def ends(self, alphas: Floats) -> Ints:
        """For each node and each alpha, the node at which pruning stops the rows that would reach it."""
        ends = np.repeat(np.arange(len(self.nodes))[:, np.newaxis], len(alphas), axis=1)
        for place in np.flatnonzero(self.parents >= 0):
            parent = self.parents[place]
            ends[place] = np.where(self.alphas[parent] <= alphas, ends[parent], place)
        return ends

    def splits(self, alpha: float) -> set[int]:
        return {node.id for node, own in zip(self.nodes, self.alphas, strict=True) if own > alpha}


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


class _Cells(NamedTuple):
    """Held-out rows that share a leaf and a class suffer the same losses, so they count as one."""

    losses: Floats  # cells × alphas
    weights: Floats


def _cells(links: Links, ends: Ints, groups: Sequence[Rows], outcomes: Outcomes) -> _Cells:
    totals = add_up(outcomes, links.predictions.shape[1], *laid_end_to_end(groups))
    leaves, classes = np.nonzero(totals.weights)
    weights = totals.weights[leaves, classes]
    if not len(outcomes.amounts):
        return _Cells(links.predictions[ends[leaves], classes[:, np.newaxis]], weights)
    # Two points with the rows' mean and spread give the same mean loss, and the same differences.
    spreads = np.sqrt(totals.squares[leaves] / weights)
    points = np.concatenate([totals.means[leaves] - spreads, totals.means[leaves] + spreads])
    return _Cells(
        (points[:, np.newaxis] - np.tile(links.predictions[ends[leaves], 0], (2, 1))) ** 2,
        np.tile(weights / 2, 2),
    )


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
    cells, square_cells = [], []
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
        reached = [
            (rival.places[node.id], own)
            for at, (shoot, out) in enumerate(zip(shoots, outs, strict=True))
            for node, own, _ in walk(grown, sample.table, shoot.rows[out], at)
            if not node.children
        ]
        ends, groups = rival.ends(typical)[[place for place, _ in reached]], [own for _, own in reached]
        cells.append(_cells(rival, ends, groups, outcomes))
        square_cells.append(_cells(rival, ends, groups, squared) if len(outcomes.weights) else cells[-1])
    weight = sum(each.weights.sum() for each in cells)
    errors = np.sum([each.weights @ each.losses for each in cells], axis=0) / weight
    best = int(errors.argmin())
    deviations = (
        (each.losses - each.losses[:, [best]] - (errors - errors[best]), each.weights)
        for each in square_cells
    )
    margins = np.sqrt(np.sum([weights @ gaps**2 for gaps, weights in deviations], axis=0)) / weight
    above = np.where(links.parents >= 0, links.alphas[links.parents], inf)
    is_leaf = (links.alphas[:, np.newaxis] <= alphas) & (alphas < above[:, np.newaxis])
    risks = links.risks @ is_leaf * sample.criterion.weight / weight
    return Sizes(links, alphas, is_leaf.sum(axis=0), risks, errors, margins)
