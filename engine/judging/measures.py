"""The measures of a tree, worked out from a tally of its leaves."""

from dataclasses import dataclass
from math import sqrt
from typing import NamedTuple

import numpy as np

from engine.splits.criterion import cost_matrix
from engine.splits.kernels import Floats, Ints
from engine.tree.growth import improvement
from engine.tree.holding import Z
from engine.tree.model import Model
from engine.tree.testing import Tally

YES_WORDS = {"yes", "y", "true", "positive"}


class Rate(NamedTuple):
    value: float
    low: float
    high: float


def wilson(part: float, whole: float, rows: int) -> Rate | None:
    """A share with its 95% interval. Weights set the share, and the number of rows its certainty."""
    if not (rows and whole):
        return None
    share, spread = min(1.0, float(part / whole)), Z * Z / rows
    middle = (share + spread / 2) / (1 + spread)
    half = sqrt(spread * share * (1 - share) + spread * spread / 4) / (1 + spread)
    return Rate(share, middle - half if share else 0.0, middle + half if share < 1 else 1.0)


class Curves(NamedTuple):
    """Shares reached, from 0 to 1, on taking the leaves from the likeliest to the least likely."""

    rows: Floats
    hits: Floats  # of the class of interest
    others: Floats

    @property
    def auc(self) -> float:
        return float(np.trapezoid(self.hits, self.others))

    @property
    def ks(self) -> float:
        return float(np.abs(self.hits - self.others).max())

    def lift(self, share: float) -> float:
        return float(np.interp(share, self.rows, self.hits)) / share


@dataclass(frozen=True, eq=False)
class ClassMeasures:
    rows: int
    counts: Ints  # [actual, predicted]; the last row is of classes that the tree never saw
    totals: Floats
    accuracy: Rate | None
    guess: int  # the commonest class of the building rows
    guess_accuracy: float
    sensitivity: Rate | None
    specificity: Rate | None
    precision: Rate | None
    curves: Curves | None  # None unless the rows hold both the class of interest and others
    cost: float
    guess_cost: float  # of always giving the root's answer


@dataclass(frozen=True, eq=False)
class NumberMeasures:
    rows: int
    rmse: float
    mae: float | None
    r2: float | None
    guess_rmse: float  # of always guessing the building rows' mean


Measures = ClassMeasures | NumberMeasures


def class_of_interest(model: Model) -> int:
    """The user's choice. Failing that: of two classes the yes or the rarer, of more the commonest."""
    classes, totals = model.classes, model.tree.root.summary.totals
    if model.positive in classes:
        return classes.index(model.positive)
    if len(classes) != 2:
        return totals.index(max(totals)) if totals else 0
    named = [at for at, name in enumerate(classes) if name.casefold() in YES_WORDS]
    return named[0] if len(named) == 1 else int(classes == ("0", "1") or totals[1] <= totals[0])


def prior_scale(model: Model) -> Floats:
    """What each class's weight is multiplied by under the priors."""
    root = model.tree.root.summary
    totals = np.array(root.totals)
    likely = np.array(root.probabilities) * root.weight
    return np.asarray(np.divide(likely, totals, out=np.ones(len(totals)), where=totals > 0))


def measure(model: Model, tally: Tally) -> Measures:
    return _of_numbers(model, tally) if model.is_regression else _of_classes(model, tally)


def _of_numbers(model: Model, tally: Tally) -> NumberMeasures:
    filled = [entry for entry in tally if entry.totals[0]]
    weights, means, variances, predicted = (
        np.array([(entry.totals[0], entry.mean, entry.variance, entry.predicted) for entry in filled])
        .reshape(-1, 4)
        .T
    )
    shares = weights / (weights.sum() or 1)

    def squared_error(guess: Floats | float) -> float:
        return float(shares @ (variances + (means - guess) ** 2))

    misses = [entry.miss for entry in filled if entry.miss is not None]
    error, whole = squared_error(predicted), squared_error(shares @ means)
    return NumberMeasures(
        rows=sum(entry.counts[0] for entry in tally),
        rmse=sqrt(error),
        mae=float(shares @ misses) if len(misses) == len(filled) else None,
        r2=1 - error / whole if whole > 1e-24 * (shares @ means**2) else None,
        guess_rmse=sqrt(squared_error(model.tree.root.summary.mean)),
    )


def _of_classes(model: Model, tally: Tally) -> ClassMeasures:
    size, positive, root = len(model.classes), class_of_interest(model), model.tree.root.summary
    calls = np.eye(size, dtype=np.int64)[[entry.called for entry in tally]]
    by_leaf = np.array([entry.totals for entry in tally])
    counts, totals = np.array([entry.counts for entry in tally]).T @ calls, by_leaf.T @ calls
    is_actual, is_called = np.arange(size + 1)[:, None] == positive, np.arange(size)[None] == positive

    def rate(right: Ints, among: Ints) -> Rate | None:
        return wilson((totals * (right & among)).sum(), (totals * among).sum(), int((counts * among).sum()))

    guess, actual = int(np.argmax(root.totals)), totals.sum(axis=1)
    likely = totals * np.append(prior_scale(model), 1)[:, None]
    likely /= likely.sum() or 1
    costs = np.vstack([cost_matrix(model.target, model.settings).T, np.ones(size)])
    scores = np.array([entry.probabilities[positive] for entry in tally])
    return ClassMeasures(
        rows=int(counts.sum()),
        counts=counts,
        totals=totals,
        accuracy=wilson(np.trace(totals), totals.sum(), int(counts.sum())),
        guess=guess,
        guess_accuracy=float(actual[guess] / (actual.sum() or 1)),
        sensitivity=rate(is_called, is_actual),
        specificity=rate(~is_called, ~is_actual),
        precision=rate(is_actual, is_called),
        curves=_curves(scores, by_leaf[:, positive], np.delete(by_leaf, positive, axis=1).sum(axis=1)),
        cost=float((likely * costs).sum()),
        guess_cost=float(likely.sum(axis=1) @ costs[:, root.best]),
    )


def _curves(scores: Floats, hits: Floats, others: Floats) -> Curves | None:
    if not (hits.any() and others.any()):
        return None
    _, steps = np.unique(-scores.round(12), return_inverse=True)  # rounding must not break a tie
    reached = (np.append(0, np.bincount(steps, part).cumsum()) for part in (hits + others, hits, others))
    return Curves(*(each / each[-1] for each in reached))


def importance(model: Model) -> dict[str, float]:
    """Each column's sum of p(t) · decrease, largest first."""
    forest, sums = {node.id: node for node in model.tree}, dict.fromkeys(model.tree.columns, 0.0)
    for node in model.tree:
        if node.split:
            sums[node.split.column] += max(0.0, improvement(forest, node))
    return dict(sorted(sums.items(), key=lambda pair: -pair[1]))
