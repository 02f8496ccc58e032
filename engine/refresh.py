"""Replays a tree on a newer file, and finds out what changed."""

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
from engine.splits.ranking import Candidate, rank
from engine.splits.settings import HoldAfter, HoldValues
from engine.splits.split import Split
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


def refresh(analysis: Analysis, path: Path, progress: Progress = silent) -> Refreshed:
    """The tree may be one that was opened without its table."""
    model = analysis.model
    if files.holds_tree(path):
        table = files.open_table(path, AUTOMATIC, part(progress, 0, 0.5))
    else:
        table = read_newer(path, model.recipe, model.fields.values(), part(progress, 0, 0.5))
    _check_fit(model, table)
    edited = edits.reanalyse(analysis, model.settings, table, progress=part(progress, 0.5, 0.6))
    beaten = _beaten(analysis, edited.analysis, part(progress, 0.6, 1))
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
            known, held = set(old.values), np.flatnonzero(np.bincount(column.data + 1)[1:]).tolist()
            found[column.name] = [value for code in held if (value := column.field.values[code]) not in known]
    return {name: values for name, values in found.items() if values}


def _better(analysis: Analysis, node_id: int, split: Split) -> Beaten | None:
    rows = analysis.rows(node_id)
    if not len(rows) or not (best := rank(analysis.sample, rows).suggestion):
        return None
    score = try_split(analysis.sample, rows, analysis.tree[node_id].summary, split).score
    return Beaten(node_id, score, best) if best.score < score - TIE * abs(score) else None


def _was_best(before: Analysis, node_id: int) -> bool:
    node = before.tree[node_id]
    if before.data and node.split:
        return _better(before, node_id, node.split) is None
    return node.decision is not None and node.decision.how in ("accepted", "automatic")


def _beaten(before: Analysis, after: Analysis, progress: Progress) -> list[Beaten]:
    found: list[Beaten] = []
    if before.data is None and before.tree == after.tree:  # the tree's own table
        return found
    for index, node in enumerate(after.tree):
        progress(index / len(after.tree))
        if node.split and (beaten := _better(after, node.id, node.split)) and _was_best(before, node.id):
            found.append(beaten)
    return found
