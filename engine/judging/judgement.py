"""All that can fairly be said about a tree. Covered test rows play no part in it."""

from collections import deque
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from engine.analysis import Analysis
from engine.automatic import auto_grow
from engine.data.table import Rows, Table
from engine.drawing.figures import predicted_class
from engine.errors import UserError
from engine.explaining.captions import doubts
from engine.judging import sheets
from engine.judging.known import Known, building_rows, held_rows
from engine.judging.measures import ClassMeasures, Measures, class_of_interest, measure
from engine.judging.tallies import leaf_groups, own_tally, tally
from engine.progress import Progress, part, silent
from engine.splits.kernels import Floats
from engine.splits.memo import Memo
from engine.splits.settings import Limits
from engine.tree.model import Model
from engine.tree.testing import Tally
from engine.tree.tree import ROOT, Node, Tree
from engine.tree.walk import NO_ROWS
from engine.wording import amount, counted

FAIR_AUC = 0.6

_rivals: Memo[Tree] = Memo(budget=50_000, size=len)
_latest: deque["Judgement"] = deque(maxlen=2)  # the status line and the drawer ask about the same tree


class Rival(NamedTuple):
    """An automatic tree with as many leaves, measured on the test rows if they are uncovered."""

    leaves: int
    measures: Measures


@dataclass(frozen=True, eq=False)
class Judgement:
    model: Model
    tally: Tally  # of the test rows if they were uncovered, or else of the building rows
    building: Measures
    test: Measures | None = None
    spreads: Floats | None = None  # for a number target, each leaf's 10th and 90th percentile
    rival: Rival | None = None

    @property
    def leading(self) -> Measures:
        return self.test or self.building

    @property
    def positive(self) -> str | None:
        return None if self.model.is_regression else self.model.classes[class_of_interest(self.model)]

    @property
    def basis(self) -> str:
        """The rows of the leading figures."""
        rows = self.leading.rows
        return (
            f"the {counted(rows, 'test row')}" if self.test else f"the {counted(rows, 'row')} it was built on"
        )

    @property
    def verdict(self) -> str:
        return sheets.verdict(self.model, self.leading, self.basis)

    @property
    def remarks(self) -> list[str]:
        model, found = self.model, self.leading
        remarks = [*doubts(model), *model.testing.notes, *sheets.cost_remarks(model, found)]
        if isinstance(found, ClassMeasures) and found.curves and found.accuracy and self.positive:
            is_idle = found.accuracy.value <= found.guess_accuracy + 1e-9
            if is_idle and not model.settings.costs and found.curves.auc >= FAIR_AUC:
                name = model.target.shown(self.positive)
                remarks.append(f"It still shows where “{name}” is likelier (AUC {found.curves.auc:.2f}).")
        if not self.test:
            why = "The test rows are still covered" if model.is_covered else "No rows are held back"
            remarks.append(f"{why}. Expect the tree to do less well on new rows.")
        elif model.testing.recounted and not model.changed_since_test:
            remarks.append("The test was made before the recount on all rows.")
        return remarks

    def figures(self, intervals: int = 3, awaits_rival: bool = False) -> sheets.Sheet:
        model, own = self.model, "all rows" if self.model.testing.recounted else "building rows"
        columns: list[tuple[str, Measures | None]] = (
            [("Your tree, test rows", self.test)] if self.test else []
        )
        columns.append((f"Your tree, {own}", self.building))
        if self.rival or awaits_rival:
            leaves = counted(self.rival.leaves if self.rival else len(model.tree.leaves), "leaf", "leaves")
            title = f"Automatic ({leaves}), {'test rows' if model.is_uncovered else own}"
            columns.insert(
                1 if model.is_uncovered else 2, (title, self.rival.measures if self.rival else None)
            )
        return sheets.figures(model, columns, intervals)


def at_a_glance(model: Model) -> Judgement:
    """From the tree alone, so it is instant. It lacks only what needs the rows of a number target."""
    for known in tuple(_latest):
        if known.model is model:
            return known
    own, tested = own_tally(model), model.testing.tally
    found = Judgement(model, tested or own, measure(model, own), measure(model, tested) if tested else None)
    _latest.append(found)
    return found


def judge(analysis: Analysis, progress: Progress = silent, with_rival: bool = True) -> Judgement:
    found = _with_amounts(analysis, at_a_glance(analysis.model), part(progress, 0, 0.3 if with_rival else 1))
    if with_rival and has_rival(analysis):
        return replace(found, rival=rival(analysis, part(progress, 0.3, 1)))
    return found


def _with_amounts(analysis: Analysis, found: Judgement, progress: Progress) -> Judgement:
    model = analysis.model
    if not (analysis.data and model.is_regression):
        return found
    known = building_rows(analysis.data)
    groups = leaf_groups(model, known)
    progress(0.3)
    found = replace(found, building=measure(model, tally(model, known.outcomes, groups)))
    if (leading := leading_rows(analysis)) is None:
        return found
    progress(0.6)
    groups = leaf_groups(model, leading) if found.test else groups
    amounts = leading.outcomes.amounts
    spreads = [np.quantile(amounts[rows], [0.1, 0.9]) if len(rows) else (0.0, 0.0) for rows in groups]
    return replace(found, spreads=np.array(spreads))


def has_rival(analysis: Analysis) -> bool:
    return analysis.data is not None and len(analysis.tree) > 1


def rival(analysis: Analysis, progress: Progress = silent) -> Rival:
    tree, sample = analysis.tree, analysis.sample
    leaves, depth = len(tree.leaves), max(Limits().max_depth, *tree.depths.values())
    smallest = min(leaf.summary.rows for leaf in tree.leaves) / len(sample.rows)
    limits = Limits(
        max_leaves=leaves,
        max_depth=min(leaves - 1, depth),
        min_leaf_share=min(analysis.settings.limits.min_leaf_share, smallest),
        prune=False,
    )
    if (grown := _rivals.get(sample, limits)) is None:
        bare = Analysis(
            replace(analysis.model, tree=Tree([Node(id=ROOT, summary=tree.root.summary)])), sample
        )
        _rivals.put(sample, limits, grown := auto_grow(bare, ROOT, limits, progress).analysis.tree)
    model = replace(analysis.model, tree=grown)
    known = held_rows(model, sample) if model.is_uncovered else building_rows(sample)
    return Rival(len(grown.leaves), measure(model, tally(model, known.outcomes, leaf_groups(model, known))))


def leading_rows(analysis: Analysis) -> Known | None:
    """The rows behind the leading figures, unless the table is absent or a recount has mixed them in."""
    if analysis.data is None or analysis.model.testing.recounted:
        return None
    return (
        held_rows(analysis.model, analysis.data)
        if analysis.model.is_uncovered
        else building_rows(analysis.data)
    )


def cell_rows(analysis: Analysis, actual: list[int], predicted: list[int]) -> tuple[Table, Rows]:
    """The rows of one cell of the confusion matrix."""
    model, known = analysis.model, leading_rows(analysis)
    if known is None:
        why = "A saved tree holds no rows" if analysis.data is None else "The recount mixed the test rows in"
        raise UserError(f"{why}, so this cell's rows can't be shown.")
    pairs = zip(model.tree.leaves, leaf_groups(model, known), strict=True)
    rows = np.concatenate(
        [NO_ROWS, *(rows for leaf, rows in pairs if predicted_class(model, leaf) in predicted)]
    )
    return known.table, np.sort(rows[np.isin(known.outcomes.classes[rows], actual)])


def status_line(analysis: Analysis) -> str:
    model, sample, found = analysis.model, analysis.data, at_a_glance(analysis.model)
    parts = [counted(model.tree.root.summary.rows, "row")]
    if sample and model.settings.holdout:
        held = sample.test_rows if sample.test_table is None else sample.test_table
        parts.append(f"{len(held):,} more held back for testing")
    parts += [note[0].lower() + note[1:-1] for note in sample.notes] if sample else []
    parts.append(counted(len(model.tree.leaves), "leaf", "leaves"))
    if isinstance(measures := found.leading, ClassMeasures):
        figure = f"{sheets.rate_text(measures.accuracy, with_interval=False)} right"
    else:
        figure = f"typically off by {amount(measures.rmse)}"
    rows = "the rows it was built on" if not found.test else "the test rows"
    when = ", before the recount" * bool(model.testing.recounted)
    return "  ·  ".join([*parts, f"{figure} on {rows}{when}"])
