"""Cost-complexity pruning along the weakest links."""

from math import inf

import numpy as np

from engine.splits.criterion import TIE
from engine.splits.kernels import Floats, Ints
from engine.splits.sample import Sample
from engine.splits.settings import Limits
from engine.tree.growth import Forest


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

    def spans(self, alphas: Floats) -> tuple[Ints, Ints]:
        """For each node, the first of these rising alphas at which it is a leaf, and the first after that."""
        firsts = np.searchsorted(alphas, self.alphas)
        return firsts, np.where(self.parents >= 0, firsts[self.parents], len(alphas))

    def splits(self, alpha: float) -> set[int]:
        return {node.id for node, own in zip(self.nodes, self.alphas, strict=True) if own > alpha}
