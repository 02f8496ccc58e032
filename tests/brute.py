"""A slow, plain reading of the method, for the search to be held against."""

from itertools import combinations
from math import inf, log2


class Solver:
    def __init__(
        self, targets, weights=None, criterion="gini", priors=None, costs=None, altered=False, min_leaf=1
    ):
        """`costs` maps (actual, predicted) to a cost."""
        self.targets, self.criterion, self.min_leaf = targets, criterion, min_leaf
        self.weights = list(weights or [1] * len(targets))
        if criterion == "variance":
            return
        self.classes = sorted(set(targets))
        self.costs = {(j, i): float(i != j) for i in self.classes for j in self.classes} | (costs or {})
        totals = {j: self._weight(range(len(targets)), j) for j in self.classes}
        priors = priors or totals
        if altered:
            priors = {j: priors[j] * sum(self.costs[j, i] for i in self.classes) for j in self.classes}
            self.costs = {(j, i): float(i != j) for j, i in self.costs}
        self.weights = [
            weight * priors[j] / totals[j] for weight, j in zip(self.weights, targets, strict=True)
        ]

    def _weight(self, rows, only=None):
        return sum(self.weights[row] for row in rows if only in (None, self.targets[row]))

    def impurity(self, rows):
        weight = self._weight(rows)
        if self.criterion == "variance":
            mean = sum(self.weights[row] * self.targets[row] for row in rows) / weight
            return sum(self.weights[row] * (self.targets[row] - mean) ** 2 for row in rows) / weight
        p = {j: self._weight(rows, j) / weight for j in self.classes}
        if self.criterion == "entropy":
            return -sum(share * log2(share) for share in p.values() if share)
        return sum(cost * p[i] * p[j] for (j, i), cost in self.costs.items())

    def score(self, branches):
        if len(branches) < 2 or min(map(len, branches)) < self.min_leaf:
            return inf
        return sum(self._weight(rows) * self.impurity(rows) for rows in branches) / sum(
            map(self._weight, branches)
        )

    def best(self, cells, rows, way):
        """The lowest weighted impurity; `way` is "ordered", "two" or "each"."""
        values = {cells[row] for row in rows}
        if way == "each":
            return self.score([[row for row in rows if cells[row] == value] for value in values])
        if way == "two":
            sides = [set(side) for size in range(1, len(values)) for side in combinations(values, size)]
        else:
            known = sorted(values - {None})
            sides = [{*known[:end], *blank} for end in range(len(known) + 1) for blank in ((), (None,))]
        splits = (
            [[row for row in rows if (cells[row] in side) == own] for own in (True, False)] for side in sides
        )
        return min(map(self.score, splits), default=inf)
