"""The table of leaves."""

from collections.abc import Callable
from math import inf
from typing import NamedTuple

import numpy as np

from engine.judging.measures import Rate, class_of_interest, prior_scale, wilson
from engine.judging.sheets import UNKNOWN, Sheet, interval_text
from engine.splits.summary import Summary
from engine.tree.holding import Z, holds_up
from engine.tree.model import Model
from engine.tree.tree import Node
from engine.wording import MANY, amount, percent, prediction_text, rule


class Cell(NamedTuple):
    text: str
    order: float | str  # what it is sorted by


class LeafColumn(NamedTuple):
    heading: str
    cell: Callable[[Node], Cell]
    is_text: bool = False


RULE = 1  # its place among the columns
WEAK = "⚠ "
ABSENT = Cell(UNKNOWN, -inf)


def leaf_rate(model: Model, summary: Summary | None) -> Rate | None:
    """The rate of the class of interest as the node shows it, or the mean, with a 95% interval."""
    if summary is None or not summary.weight:
        return None
    if model.is_regression:
        half = Z * (summary.impurity / (summary.rows - 1)) ** 0.5 if summary.rows > 1 else inf
        return Rate(summary.mean, summary.mean - half, summary.mean + half)
    positive = class_of_interest(model)
    rate = wilson(summary.totals[positive], summary.weight, summary.rows)
    if rate is None or model.settings.priors == "data":
        return rate
    # Priors multiply the odds, and so those at both ends of the interval.
    scale, rest = prior_scale(model), np.delete(summary.totals, positive)
    others = np.average(np.delete(scale, positive), weights=rest if rest.any() else None)
    odds = float(scale[positive] / others)
    return Rate(*(share * odds / (share * odds + 1 - share) for share in rate))


def rate_name(model: Model) -> str:
    if model.is_regression:
        return "mean"
    return f"“{model.target.shown(model.classes[class_of_interest(model)])}” rate"


def leaf_columns(model: Model, most_values: int | None = MANY) -> list[LeafColumn]:
    """Cells are worded on demand, as a window shows only a few leaves of a large tree."""
    root, number = model.tree.root.summary, amount if model.is_regression else percent

    def words(text: str) -> Cell:
        return Cell(text, text.casefold())

    def size(summary: Summary | None) -> Cell:
        return Cell(f"{summary.rows:,}", summary.rows) if summary else ABSENT

    def share(leaf: Node) -> Cell:
        return Cell(percent(part := leaf.summary.weight / (root.weight or 1)), part)

    def rate(summary: Summary | None, mark: str = "") -> Cell:
        found = leaf_rate(model, summary)
        return Cell(mark + number(found.value), found.value) if found else ABSENT

    def interval(leaf: Node) -> Cell:
        if (found := leaf_rate(model, leaf.summary)) is None or found.high == inf:
            return ABSENT
        ends = f"{amount(found.low)} to {amount(found.high)}" if model.is_regression else interval_text(found)
        return Cell(ends, found.low)

    def lift(leaf: Node) -> Cell:
        found, whole = leaf_rate(model, leaf.summary), leaf_rate(model, root)
        if not (found and whole and whole.value):
            return ABSENT
        times = found.value / whole.value
        return Cell(f"{times:.1g}" if 0 < times < 0.005 else f"{times:.2f}", times)

    def named_rule(leaf: Node) -> Cell:
        return words(": ".join(filter(None, [leaf.name, rule(model, leaf.id, most_values)])))

    classes = not model.is_regression
    columns = [
        LeafColumn("Leaf", lambda leaf: Cell(str(leaf.id), leaf.id), True),
        LeafColumn("Rule", named_rule, True),
        LeafColumn("Predicts", lambda leaf: words(prediction_text(model, leaf)), True) if classes else None,
        LeafColumn("Rows", lambda leaf: size(leaf.summary)),
        LeafColumn("Weighted share" if model.settings.weight else "Share", share),
        LeafColumn(rate_name(model) if classes else "Mean", lambda leaf: rate(leaf.summary)),
        LeafColumn("95% interval", interval),
        LeafColumn("Lift", lift) if classes else None,
    ]
    if model.tree.root.test:
        columns += [
            LeafColumn("Test rows", lambda leaf: size(leaf.test)),
            LeafColumn(
                "Test rate" if classes else "Test mean",
                lambda leaf: rate(leaf.test, "" if holds_up(model, leaf) else WEAK),
            ),
        ]
    return [column for column in columns if column]


def leaves_sheet(model: Model) -> Sheet:
    columns = leaf_columns(model)
    rows = (tuple(column.cell(leaf).text for column in columns) for leaf in model.tree.leaves)
    return Sheet(tuple(column.heading for column in columns), tuple(rows))
