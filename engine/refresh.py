"""Replays a tree on a newer file, and finds out what changed."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from engine import edits
from engine.analysis import Analysis
from engine.data.read import AUTOMATIC, read_newer
from engine.data.table import Table
from engine.errors import UserError
from engine.progress import Progress, part, silent
from engine.saving import files
from engine.splits.ranking import Candidate
from engine.splits.routing import route
from engine.splits.search import Search
from engine.splits.settings import HoldAfter, HoldValues
from engine.splits.target import as_target
from engine.splits.trial import try_split
from engine.tree.model import Model

TIE = 1e-9


class Beaten(NamedTuple):
    """A split that was the best of its node, and no longer is."""

    node_id: int
    score: float
    best: Candidate


@dataclass(frozen=True)
class Refreshed:
    before: Analysis
    after: Analysis
    dropped: str  # a sentence on the splits that couldn't be kept
    new_values: dict[str, list[str]]  # by column
    beaten: list[Beaten]

    @property
    def vanished(self) -> list[str]:
        return [name for name in self.before.model.fields if name not in self.after.table]

    @property
    def added(self) -> list[str]:
        """A tree without its table doesn't know which columns there were."""
        known = self.before.model.fields
        return [name for name in self.after.model.fields if name not in known] if self.before.data else []

    @property
    def is_same(self) -> bool:
        return self.before.tree == self.after.tree


def read_for_refresh(model: Model, path: Path, progress: Progress = silent) -> Table:
    if files.holds_tree(path):
        return files.open_table(path, AUTOMATIC, progress)
    return read_newer(path, model.recipe, model.fields.values(), progress)


def refresh(analysis: Analysis, table: Table, progress: Progress = silent) -> Refreshed:
    """The tree may be one that was opened without its table."""
    model = analysis.model
    _check_fit(model, table)
    edited = edits.reanalyse(analysis, model.settings, table, progress=part(progress, 0, 0.2))
    beaten = _beaten(analysis, edited.analysis, part(progress, 0.2, 1))
    return Refreshed(analysis, edited.analysis, edited.notice, _new_values(edited.analysis, model), beaten)


def _check_fit(model: Model, table: Table) -> None:
    settings = model.settings
    needed = {settings.target: "which the tree predicts", settings.weight: "which holds the weights"}
    if isinstance(settings.holdout, HoldValues | HoldAfter):
        needed.setdefault(settings.holdout.column, "which chooses the test rows")
    for name, purpose in needed.items():
        if name is not None and name not in table:
            raise UserError(f"“{table.name}” lacks the column “{name}”, {purpose}. Choose another file.")
    if as_target(table[settings.target]).field.kind != model.target.kind:
        was, now = ("amounts", "classes") if model.is_regression else ("classes", "amounts")
        raise UserError(
            f"The tree predicts {was}, but in “{table.name}” the column “{model.target.title}” "
            f"reads as {now}. Check that column, or open the file as a new table."
        )


def _new_values(after: Analysis, before: Model) -> dict[str, list[str]]:
    """Only of the target and the attributes: an identifier has a new value in every new row."""
    sample, found = after.sample, {}
    attributes = (each for each in sample.columns if each.name not in sample.identifiers)
    for column in (as_target(after.table[before.target.name]), *attributes):
        old = before.target if column.name == before.target.name else before.fields.get(column.name)
        if old and old.kind == column.field.kind == "category":
            known, held = set(old.values), np.flatnonzero(column.overview.counts).tolist()
            found[column.name] = [value for code in held if (value := column.field.values[code]) not in known]
    return {name: values for name, values in found.items() if values}


def _with_better_splits(analysis: Analysis, progress: Progress) -> Iterator[Beaten]:
    """A whole level is searched at once, as in growth: node by node, a large tree would take minutes."""
    sample, tree = analysis.sample, analysis.tree
    search, depth = Search(sample, progress=part(progress, 0, 0.2)), max(tree.depths.values())
    reached, progress = [(tree.root, sample.rows)], part(progress, 0.2, 1)
    while level := [
        (node, node.split, rows) for node, rows in reached if node.split and node.summary.impurity
    ]:
        groups, done = [rows for *_, rows in level], tree.depths[level[0][0].id]
        search = search.within(groups)
        frontier, reached = search.frontier(groups), []
        winners, results = search.winners(frontier, part(progress, done / depth, (done + 1) / depth))
        for place, (node, split, rows) in enumerate(level):
            branches = route(split, sample.table[split.column], rows).branches
            reached += [(tree[at], own) for at, own in zip(node.children, branches, strict=True) if len(own)]
            if winners[:, place].any():
                found = results[winners[:, place].argmax()]
                cost, score = float(found.costs[place]), try_split(sample, rows, node.summary, split).score
                best = cost if sample.is_chaid else float(frontier.impurity(cost, place))
                if best < score - TIE * abs(score):
                    yield Beaten(node.id, score, Candidate(found.split(place), best, helps=True))


def _not_the_best(before: Analysis, progress: Progress) -> set[int]:
    """Without the old table, only the record of each decision can tell."""
    if before.data:
        return {each.node_id for each in _with_better_splits(before, progress)}
    followed = ("accepted", "automatic")
    return {node.id for node in before.tree if not (node.decision and node.decision.how in followed)}


def _beaten(before: Analysis, after: Analysis, progress: Progress) -> list[Beaten]:
    if before.data is None and before.tree == after.tree:  # the tree's own table
        return []
    found = {each.node_id: each for each in _with_better_splits(after, part(progress, 0, 0.5))}
    known = _not_the_best(before, part(progress, 0.5, 1)) if found else set()
    return [found[node.id] for node in after.tree if node.id in found and node.id not in known]
