"""What a schema can't say about a saved tree. One that passes can be drawn, exported and used."""

from itertools import pairwise
from math import isclose

from engine.data.dates import EARLIEST, LATEST
from engine.data.field import Field
from engine.splits.criterion import class_index, cost_matrix
from engine.splits.settings import HoldAfter, HoldValues
from engine.splits.split import GroupSplit
from engine.splits.summary import Summary
from engine.splits.target import LARGEST_AMOUNT, MOST_CLASSES
from engine.tree.model import Model
from engine.tree.tree import Node

LARGEST_COUNT = 2**30
LARGEST_FIGURE = 10 * LARGEST_AMOUNT**2  # a variance is a square


def require(holds: object, fault: str) -> None:
    if not holds:
        raise ValueError(fault)


def check(model: Model) -> None:
    """Raises ValueError, or UserError, with the first fault that it finds."""
    for field in (model.target, *model.fields.values()):
        require(len(set(field.values)) == len(field.values), f"“{field.name}” lists a value twice")
        require(field.kind == "category" or not field.values, f"“{field.name}” is no category but has values")
    _check_settings(model)
    require(model.tree.root.summary.rows and model.tree.root.summary.weight, "the tree has no rows")
    for leaf in model.testing.tally:
        require(len(leaf.probabilities) == len(model.classes), "the test figures don't fit the classes")
        figures = (*leaf.totals, *leaf.probabilities, leaf.variance, leaf.miss or 0)
        require(
            max(figures) <= LARGEST_FIGURE and max(abs(leaf.predicted), abs(leaf.mean)) <= LARGEST_AMOUNT,
            "a test figure is too large",
        )
    for node in model.tree:
        try:
            _check_node(model, node)
        except ValueError as fault:
            raise ValueError(f"in node {node.id}, {fault}") from None


def _check_settings(model: Model) -> None:
    settings, target = model.settings, model.target
    require(target.name == settings.target, "it names two different columns to predict")
    require(target.kind != "date", "a tree can't predict dates")
    require(model.positive in (None, *model.classes), "the class of interest is none of its classes")
    require(settings.weight != target.name, "the column to predict is also the weights")
    if not model.is_regression:
        require(2 <= len(model.classes) <= MOST_CLASSES, f"a tree needs 2 to {MOST_CLASSES} classes")
        cost_matrix(target, settings)
        for name in settings.priors if isinstance(settings.priors, dict) else ():
            class_index(target, name)
    if settings.weight is not None:
        _field(model, settings.weight)
    if isinstance(holdout := settings.holdout, HoldValues | HoldAfter):
        _check_use(_field(model, holdout.column), (holdout.cut,) if isinstance(holdout, HoldAfter) else None)
    # Since a recount, the column that chose its test rows may have gone, or changed its kind.
    if isinstance(former := model.testing.recounted, HoldAfter) and former.column in model.fields:
        _check_dates(model.fields[former.column], (former.cut,))
    for name, choices in model.recipe.columns.items():
        require(all(low < high for low, high in pairwise(choices.cuts)), f"the cuts of “{name}” don't rise")


def _field(model: Model, name: str) -> Field:
    require(name in model.fields, f"the column “{name}” is used but not described")
    return model.fields[name]


def _check_use(field: Field, cuts: tuple[float, ...] | None) -> None:
    """A column is used either by its cuts or, where those are None, by its values."""
    require((field.kind == "category") == (cuts is None), f"“{field.name}” is not that kind of column")
    _check_dates(field, cuts or ())


def _check_dates(field: Field, cuts: tuple[float, ...]) -> None:
    if field.kind == "date":
        require(all(EARLIEST <= cut < LATEST for cut in cuts), "a date is outside the calendar")


def _check_node(model: Model, node: Node) -> None:
    require(0 < node.id < LARGEST_COUNT, "the node's number is out of range")
    require(node.label in (None, *model.classes), "the label is none of the classes")
    for summary in filter(None, (node.summary, node.test)):
        _check_summary(summary, len(model.classes))
    if split := node.split:
        require(split.column != model.target.name, "the split is on the column to predict")
        _check_use(_field(model, split.column), None if isinstance(split, GroupSplit) else split.cuts)
        branches = [child.summary for child in model.tree.children(node.id)]
        counts = zip(*((each.rows, *each.counts) for each in branches), strict=False)
        require(
            tuple(map(sum, counts)) == (node.summary.rows, *node.summary.counts),
            "the branches' counts don't add up to the node's",
        )


def _check_summary(summary: Summary, classes: int) -> None:
    require(all(0 <= count < LARGEST_COUNT for count in (summary.rows, *summary.counts)), "a count is wrong")
    require(
        max(summary.weight, summary.share, summary.impurity, summary.mean * summary.mean) <= LARGEST_FIGURE,
        "a figure is too large",
    )
    require(
        len(summary.counts) == len(summary.totals) == len(summary.probabilities) == classes
        and 0 <= summary.best < max(classes, 1),
        "the figures don't fit the classes",
    )
    if classes:
        likelihood = sum(summary.probabilities)
        require(sum(summary.counts) == summary.rows, "the class counts don't add up to the rows")
        require(isclose(sum(summary.totals), summary.weight, rel_tol=1e-6), "the weights don't add up")
        require(isclose(likelihood, 1, rel_tol=1e-6) or not likelihood, "the probabilities don't add up to 1")
