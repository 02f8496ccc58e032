"""Counts what each leaf says against what its rows turned out to be."""

from collections.abc import Sequence
from dataclasses import replace as changed

import numpy as np
from msgspec.structs import replace

from engine.data.table import Rows
from engine.drawing.figures import predicted_class
from engine.judging.known import Known, held_rows
from engine.splits.criterion import add_up, laid_end_to_end
from engine.splits.kernels import Outcomes
from engine.splits.sample import Sample
from engine.tree.model import Model
from engine.tree.testing import LeafTally, Tally
from engine.tree.tree import Node, Tree
from engine.tree.walk import walk


def _entry(model: Model, leaf: Node, counts: Sequence[int], totals: Sequence[float]) -> LeafTally:
    return LeafTally(
        leaf=leaf.id,
        counts=tuple(counts),
        totals=tuple(totals),
        called=predicted_class(model, leaf),
        probabilities=leaf.summary.probabilities,
        predicted=leaf.summary.mean,
    )


def own_tally(model: Model) -> Tally:
    """Of the rows that the nodes count. It needs no table."""
    entries = []
    for leaf in model.tree.leaves:
        own = leaf.summary
        if model.is_regression:
            entry = _entry(model, leaf, [own.rows], [own.weight])
            entries.append(replace(entry, mean=own.mean, variance=own.impurity))
        else:
            entries.append(_entry(model, leaf, [*own.counts, 0], [*own.totals, 0.0]))
    return tuple(entries)


def leaf_groups(model: Model, known: Known) -> list[Rows]:
    return [rows for node, rows, _ in walk(model.tree, known.table, known.rows) if not node.split]


def tally(model: Model, outcomes: Outcomes, groups: Sequence[Rows]) -> Tally:
    """`groups` has the rows of each leaf."""
    sums = add_up(outcomes, len(model.classes) + 1, *laid_end_to_end(groups))
    entries = []
    for at, (leaf, rows) in enumerate(zip(model.tree.leaves, groups, strict=True)):
        entry = _entry(model, leaf, sums.counts[at].tolist(), sums.weights[at].tolist())
        if model.is_regression and len(rows):
            weights = outcomes.weights[rows] if len(outcomes.weights) else None
            miss = np.average(np.abs(outcomes.amounts[rows] - entry.predicted), weights=weights)
            variance = max(0.0, float(sums.squares[at]) / entry.totals[0])
            entry = replace(entry, mean=float(sums.means[at]), variance=variance, miss=float(miss))
        entries.append(entry)
    return tuple(entries)


def retested(model: Model, sample: Sample) -> Model:
    """With the test figures of this very tree, if they are uncovered."""
    testing = model.testing
    if testing.reused and len(model.tree) == 1 and not testing.recounted:
        model = changed(model, testing=(testing := replace(testing, reused=False)))
    if not model.is_uncovered:
        return model
    known = held_rows(model, sample)
    reached = [rows for _, rows, _ in walk(model.tree, known.table, known.rows)]
    groups = [rows for node, rows in zip(model.tree, reached, strict=True) if not node.split]
    entries = tally(model, known.outcomes, groups)
    if not model.is_regression and any(entry.counts[-1] for entry in entries):
        reached = [rows[known.outcomes.classes[rows] < len(model.classes)] for rows in reached]
    summaries = sample.criterion.summaries(known.outcomes, reached)
    tree = Tree(replace(node, test=summary) for node, summary in zip(model.tree, summaries, strict=True))
    return changed(model, tree=tree, testing=replace(testing, tally=entries, notes=known.notes))
