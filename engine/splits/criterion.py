"""Turns the settings into arithmetic: class weights from priors, costs, and the figures of a node."""

from collections.abc import Sequence
from math import inf
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.data.field import Field
from engine.data.table import Rows
from engine.errors import UserError
from engine.splits import counting, kernels
from engine.splits.kernels import Floats, Ints, Outcomes, Rule
from engine.splits.settings import Settings
from engine.splits.summary import Summary
from engine.threads import even_runs, spread

TIE = 1e-12
NO_SLOTS = np.empty(0, np.int32)


class Totals(NamedTuple):
    """A row for each of several sets of rows."""

    counts: Ints  # by class
    weights: Floats  # by class
    means: Floats
    squares: Floats


def laid_end_to_end(groups: Sequence[Rows]) -> tuple[Rows, Ints]:
    starts = np.cumsum([0, *map(len, groups)])
    return groups[0] if len(groups) == 1 else np.concatenate(groups), starts


def taken(source: NDArray[Any], rows: Rows) -> NDArray[Any]:
    """`source[rows]`, unless the source is empty."""
    result = np.empty(len(rows) if len(source) else 0, source.dtype)
    counting.take(source, rows, result)
    return result


def sums_width(outcomes: Outcomes, classes: int) -> int:
    return classes + bool(len(outcomes.amounts)) + 1


def add_up(outcomes: Outcomes, classes: int, rows: Rows, starts: Ints, slots: Rows = NO_SLOTS) -> Totals:
    """`slots`, if given, gets the slot of each of these rows: see kernels.Walk."""
    shape = len(starts) - 1, classes
    counts, weights, moments = np.zeros(shape, np.int64), np.zeros(shape), np.zeros((2, shape[0]))
    width = sums_width(outcomes, classes)
    spread(
        lambda run: counting.add_up(rows, starts, outcomes, counts, weights, moments, width, slots, *run),
        even_runs(starts[1:].tolist()),
        len(rows) // 4,
    )
    return Totals(counts, weights if len(outcomes.weights) else counts.astype(float), *moments)


def class_index(target: Field, name: str) -> int:
    """The class that a user means by `name`."""
    for spelled in (str, str.casefold):
        for index, value in enumerate(target.values):
            if spelled(name.strip()) in (spelled(value), spelled(target.shown(value))):
                return index
    raise UserError(f"“{target.title}” has no class “{name}”. Its classes are: {', '.join(target.values)}.")


def cost_matrix(target: Field, settings: Settings) -> Floats:
    """C[predicted, actual]."""
    costs = 1 - np.eye(len(target.values))
    for entry in settings.costs:
        if not 0 <= entry.cost < inf:
            raise UserError("A cost must be a number, and can't be negative.")
        if class_index(target, entry.predicted) == class_index(target, entry.actual) and entry.cost:
            raise UserError("A right prediction costs nothing. Give costs only for mistakes.")
        costs[class_index(target, entry.predicted), class_index(target, entry.actual)] = entry.cost
    if not costs.any():
        raise UserError("With every cost at 0, no tree is better than another. Give some mistake a cost.")
    return costs


def _priors(target: Field, settings: Settings, shares: Floats) -> Floats:
    """Classes without a typed prior divide what is left as they do in the data."""
    if isinstance(settings.priors, str):
        return shares if settings.priors == "data" else np.ones(len(shares))
    priors = np.zeros(len(shares))
    for name, prior in settings.priors.items():
        if not 0 < prior < inf:
            raise UserError(f"The prior of “{name}” must be above 0.")
        priors[class_index(target, name)] = prior
    rest = (priors == 0) * shares
    if rest.any() and priors.sum() >= 1:
        raise UserError("The priors leave nothing for the other classes. Make them add up to less than 1.")
    return priors + rest * (1 - priors.sum()) / rest.sum() if rest.any() else priors


def _scale(priors: Floats, shares: Floats) -> Floats:
    """What to multiply each class's weight by, so that the classes stand as the priors say."""
    present = shares > 0
    return np.divide(priors, shares * priors[present].sum(), out=np.zeros(len(shares)), where=present)


class Criterion:
    def __init__(self, target: Field, settings: Settings, outcomes: Outcomes, rows: Rows) -> None:
        self.is_regression = target.kind != "category"
        self.classes = max(1, len(target.values))
        weights = add_up(outcomes, self.classes, *laid_end_to_end([rows])).weights[0]
        self.weight = float(weights.sum())
        self.prior_scale = self.split_scale = np.ones(self.classes)
        self.costs = np.zeros((1, 1))
        kind = kernels.VARIANCE
        if not self.is_regression:
            shares = weights / self.weight
            priors, self.costs = _priors(target, settings, shares), cost_matrix(target, settings)
            if settings.priors != "data":
                self.prior_scale = self.split_scale = _scale(priors, shares)
            has_costs = (self.costs != 1 - np.eye(self.classes)).any()
            if has_costs and settings.altered_priors:
                self.split_scale = _scale(priors * self.costs.sum(axis=0), shares)
            costed = has_costs and not settings.altered_priors and settings.criterion == "gini"
            kind = (
                kernels.ENTROPY
                if settings.criterion == "entropy"
                else kernels.COSTED_GINI
                if costed
                else kernels.GINI
            )
        self.rule = Rule(kind, self.costs, settings.min_leaf)

    def weighted(self, outcomes: Outcomes, scale: Floats) -> Outcomes:
        """Priors are only row weights."""
        if (scale == 1).all():
            return outcomes
        weights = scale.take(outcomes.classes, mode="clip")
        return outcomes._replace(weights=weights * outcomes.weights if len(outcomes.weights) else weights)

    def sums(self, totals: Totals) -> Floats:
        """The totals as the kernels hold them."""
        deviations = np.zeros((len(totals.means), int(self.is_regression)))
        return np.column_stack([totals.weights, deviations, totals.counts.sum(axis=1)])

    def costs_of(self, sums: Floats) -> Floats:
        costs = np.empty(len(sums))
        kernels.costs_of(np.ascontiguousarray(sums), self.rule, costs)
        return costs

    def summaries(self, outcomes: Outcomes, groups: Sequence[Rows]) -> list[Summary]:
        totals = add_up(outcomes, self.classes, *laid_end_to_end(groups))
        masses = totals.weights * self.split_scale
        mass = masses.sum(axis=1)
        impurities = _share(self.costs_of(self.sums(totals._replace(weights=masses))) + totals.squares, mass)
        figures = {
            "rows": totals.counts.sum(axis=1),
            "weight": totals.weights.sum(axis=1),
            "share": mass / self.weight,
            "impurity": impurities,
        }
        if self.is_regression:
            figures["mean"] = totals.means
        else:
            likely = totals.weights * self.prior_scale
            probabilities = _share(likely, likely.sum(axis=1, keepdims=True))
            expected = probabilities @ self.costs.T
            best = (expected <= expected.min(axis=1, keepdims=True) * (1 + TIE)).argmax(axis=1)
            figures |= {
                "counts": totals.counts,
                "totals": totals.weights,
                "probabilities": probabilities,
                "best": best,
            }
        columns = [
            values.tolist() if values.ndim == 1 else map(tuple, values.tolist())
            for values in figures.values()
        ]
        return [Summary(**dict(zip(figures, row, strict=True))) for row in zip(*columns, strict=True)]


def _share(part: Floats, whole: Floats) -> Floats:
    return np.divide(part, whole, out=np.zeros(part.shape), where=whole > 0)
