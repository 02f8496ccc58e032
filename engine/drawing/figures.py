"""What a node and its edge say."""

from collections.abc import Set

from engine.data.field import Field
from engine.drawing.options import Detail
from engine.splits.split import GroupSplit, Split
from engine.splits.summary import Summary
from engine.tree.holding import holds_up
from engine.tree.model import Model
from engine.tree.tree import Node
from engine.wording import amount, branch_label, counted, impurity_name, percent, score

LONGEST_LIST = 90  # characters of values on an edge, past which the rest are only counted
MOST_COUNTS = 6
WEAK_MARK = "⚠ doesn't hold up"

Row = tuple[str, ...]  # a cell or two; or a heading, its building figure and its test figure


def edge_label(field: Field, split: Split, branch: int, longest: int = LONGEST_LIST) -> str:
    """The branch's label, with a long list of values cut short."""
    label = branch_label(field, split, branch)
    if len(label) <= longest or not isinstance(split, GroupSplit) or (split.names and split.names[branch]):
        return label
    first, *rest = map(field.shown, split.groups[branch])
    while rest and len(first) + len(rest[0]) < longest * 2 // 3:
        first += f", {rest.pop(0)}"
    if len(rest) < 3:
        return label
    return f"{first} and {len(rest):,} more{' or missing' if split.blanks == branch else ''}"


def question(column: str) -> str:
    return column if column.endswith(("?", "？", "؟")) else f"{column}?"


def predicted_class(model: Model, node: Node) -> int:
    return node.summary.best if node.label is None else model.classes.index(node.label)


def positive_class(model: Model) -> int | None:
    return model.classes.index(model.positive) if model.positive in model.classes else None


def marks(model: Model, node: Node) -> tuple[str, ...]:
    if node.split:
        return ()
    found = ("label set by hand",) if node.label is not None else ()
    return (
        *found,
        *(["kept as leaf"] if node.kept else []),
        *([WEAK_MARK] if node.test and not holds_up(model, node) else []),
    )


def figure_rows(model: Model, node: Node, details: Set[Detail]) -> list[Row]:
    """Every node of a tree has as many rows, so a layout needn't word the nodes that are out of sight."""
    summary = node.summary
    impurity = [f"{impurity_name(model)} {score(summary.impurity)}"] if "impurity" in details else []
    if "test" in details and model.tree.root.test:
        rows = [*_beside_test(model, node, details), tuple(impurity)]
    else:
        size = [counted(summary.rows, "row")] if "rows" in details else []
        rows = [(*size, f"SD {amount(summary.spread)}"), tuple(impurity)] if model.is_regression else []
        rows = rows or [(*size, *impurity)]
        if size and model.settings.weight:
            rows.append((f"weighted {amount(summary.weight)}",))
        if "lift" in details and (positive := positive_class(model)) is not None:
            rate = f"{_class_name(model, positive, 'rate')} {_rate(summary, positive)}"
            rows.append((rate, f"lift {_lift(summary, model.tree.root.summary, positive)}"))
    if "counts" in details:
        largest = sorted(range(len(summary.counts)), key=lambda index: -summary.counts[index])
        for index in sorted(largest[:MOST_COUNTS]):
            name = model.target.shown(model.classes[index])
            rows.append((f"{name if len(name) <= 14 else name[:13] + '…'}: {summary.counts[index]:,}",))
    return [row for row in rows if row]


def _beside_test(model: Model, node: Node, details: Set[Detail]) -> list[Row]:
    root = model.tree.root
    both = [node.summary, node.test]
    rows: list[Row] = [("", "built", "test")]
    if "rows" in details:
        rows.append(("rows", *(f"{side.rows:,}" if side else "–" for side in both)))
        if model.settings.weight:
            rows.append(("weighted", *(amount(side.weight) if side else "–" for side in both)))
    if model.is_regression:
        rows.append(("mean", *(amount(side.mean) if side and side.rows else "–" for side in both)))
        return [*rows, ("SD", *(amount(side.spread) if side and side.rows else "–" for side in both))]
    positive = positive_class(model) if "lift" in details else None
    shown = predicted_class(model, node) if positive is None else positive
    name = _class_name(model, shown, "right" if positive is None else "rate")
    rows.append((name, *(_rate(side, shown) for side in both)))
    if positive is not None:
        rows.append(("lift", _lift(node.summary, root.summary, shown), _lift(node.test, root.test, shown)))
    return rows


def _class_name(model: Model, index: int, otherwise: str) -> str:
    """The class, if it is short and can't be misread as part of the figure after it."""
    name = model.target.shown(model.classes[index])
    return name if len(name) <= 10 and not name[-1:].isdigit() else otherwise


def _rate(summary: Summary | None, index: int) -> str:
    return percent(summary.probabilities[index]) if summary and summary.rows else "–"


def _lift(summary: Summary | None, whole: Summary | None, index: int) -> str:
    if not (summary and summary.rows and whole and whole.probabilities[index]):
        return "–"
    lift = summary.probabilities[index] / whole.probabilities[index]
    return f"{lift:.1g}" if 0 < lift < 0.005 else f"{lift:.2f}"
