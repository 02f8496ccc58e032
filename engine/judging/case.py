"""Follows one case down the tree, as far as its answers go."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from engine.data.field import Field
from engine.data.table import BLANK, Column
from engine.splits.routing import route
from engine.splits.split import GroupSplit
from engine.tree.model import Model
from engine.tree.tree import Node
from engine.wording import FEW, amount, counted, listed, percent, prediction_text, rule

OTHER = "\0"  # stands for any category that no split names
MOST_CLASSES = 5

Answer = str | float | None


class Outcome(NamedTuple):
    path: list[int]
    asks: str | None  # the column that is needed next
    answer: str
    reason: str
    cautions: list[str]


def asking_order(model: Model) -> list[str]:
    """The tree's columns, those nearest the root first."""
    nodes = sorted(model.tree, key=lambda node: model.tree.depths[node.id])
    return list(dict.fromkeys(node.split.column for node in nodes if node.split))


def named_values(model: Model, name: str) -> list[str]:
    if not (values := model.fields[name].values):
        return []
    splits = (node.split for node in model.tree if isinstance(node.split, GroupSplit))
    named = set[str]().union(*(group for split in splits if split.column == name for group in split.groups))
    return [value for value in values if value in named]


def _column(field: Field, answer: Answer) -> Column:
    if field.kind != "category":
        return Column(field, np.array([np.nan if answer is None else answer], np.float64))
    return Column(replace(field, values=(str(answer),)), np.array([BLANK if answer is None else 0], np.int32))


def try_case(model: Model, answers: Mapping[str, Answer]) -> Outcome:
    node, cautions = model.tree.root, []
    path = [node.id]
    while node.split and (name := node.split.column) in answers:
        branches, unseen = route(
            node.split, _column(model.fields[name], answers[name]), np.zeros(1, np.int32)
        )
        if len(unseen):
            what = "a blank" if answers[name] is None else "this value"
            title = model.fields[name].title
            cautions.append(f"Node {node.id} never saw {what} in {title}, so its largest branch is taken.")
        node = model.tree[node.children[[len(rows) for rows in branches].index(1)]]
        path.append(node.id)
    lines = [_figures(model, node), *([f"Rule: {rule(model, node.id, FEW)}."] if len(path) > 1 else [])]
    if node.split:
        asks = node.split.column
        return Outcome(path, asks, f"Next, fill in {model.fields[asks].title}", "\n".join(lines), cautions)
    answer = f"{model.target.title}: {prediction_text(model, node)}"
    lines += ["This leaf's class was set by hand."] if node.label is not None else []
    return Outcome(path, None, f"{answer} ({node.name})" if node.name else answer, "\n".join(lines), cautions)


def _figures(model: Model, node: Node) -> str:
    summary = node.summary
    where = f"Of the {counted(summary.rows, 'row')} in {'node' if node.split else 'leaf'} {node.id}"
    if model.is_regression:
        return f"{where}, the mean is {amount(summary.mean)} (SD {amount(summary.spread)})."
    likeliest = sorted(zip(summary.probabilities, model.classes, strict=True), key=lambda pair: -pair[0])
    shares = [
        f"{percent(share)} are “{model.target.shown(name)}”"
        for share, name in likeliest[:MOST_CLASSES]
        if share
    ]
    return f"{where}, {listed(shares)}."
