"""The edits that choose the test rows, uncover their figures, and finally count them in."""

from dataclasses import replace as changed

from msgspec.structs import replace

from engine.analysis import Analysis
from engine.data.table import Table
from engine.edits import Edited, reanalyse
from engine.errors import UserError
from engine.judging.known import held_rows
from engine.judging.tallies import retested
from engine.progress import Progress, silent
from engine.splits.settings import HoldFile, Holdout
from engine.tree.holding import holds_up
from engine.tree.model import Model
from engine.tree.tree import ROOT
from engine.wording import counted


def hold_back(
    analysis: Analysis, holdout: Holdout | None, test_table: Table | None = None, progress: Progress = silent
) -> Edited:
    edited = reanalyse(analysis, replace(analysis.settings, holdout=holdout), None, test_table, progress)
    if holdout is None:
        return edited
    known = held_rows(edited.analysis.model, edited.analysis.sample)
    notice = f"Held back {counted(len(known.rows), 'row')}. Build your tree, then choose “Check my tree”."
    return edited._replace(notice=" ".join([notice, *known.notes]))


def start_again(edited: Edited) -> Edited:
    """Only a tree that is built after the rows were held back can be tested fairly."""
    analysis = edited.analysis
    return edited._replace(analysis=analysis.with_nodes([analysis.tree.root.as_leaf()]), select=ROOT)


def uncover(analysis: Analysis) -> Edited:
    model = analysis.model
    if model.settings.holdout is None:
        raise UserError("This tree has no rows held back for testing.")
    if model.is_uncovered:
        return Edited(analysis)
    testing = replace(model.testing, uncovered_on=model.testing.seen_on or model.fingerprint, seen_on="")
    model = retested(changed(model, testing=testing), analysis.sample)
    weak = sum(not holds_up(model, leaf) for leaf in model.tree.leaves)
    notice = f"{counted(weak, 'leaf does', 'leaves do')} not hold up on the test rows: see ⚠ in “Rules”."
    return Edited(changed(analysis, model=model), notice=notice if weak else "")


class Sightings:
    """An undo covers the test figures again, but the user has seen them, and a later check must know."""

    def __init__(self) -> None:
        self._fingerprints: dict[tuple[str, Holdout | None], str] = {}

    def note(self, before: Model, after: Model) -> None:
        if before.is_covered and after.testing.uncovered_on:
            self._fingerprints.setdefault(_test_of(before), before.testing.seen_on or before.fingerprint)

    def marked(self, analysis: Analysis) -> Analysis:
        model = analysis.model
        seen_on = self._fingerprints.get(_test_of(model))
        if not (seen_on and model.is_covered) or model.testing.seen_on:
            return analysis
        return changed(analysis, model=changed(model, testing=replace(model.testing, seen_on=seen_on)))


def _test_of(model: Model) -> tuple[str, Holdout | None]:
    return model.target.name, model.settings.holdout


def can_recount(model: Model) -> bool:
    """A second file's rows stay apart, so the figures already come from the whole table."""
    return model.settings.holdout is not None and not isinstance(model.settings.holdout, HoldFile)


def recount(analysis: Analysis, progress: Progress = silent) -> Edited:
    """The same splits counted on every row. The test's result is kept as it stood."""
    tested = uncover(analysis).analysis.model
    result = reanalyse(analysis, replace(analysis.settings, holdout=None), progress=progress).analysis
    testing = replace(
        tested.testing,
        recounted=analysis.settings.holdout,
        tuned=tested.changed_since_test,
        uncovered_on=result.model.fingerprint,
    )
    rows = counted(result.tree.root.summary.rows, "row")
    return Edited(
        changed(result, model=changed(result.model, testing=testing)),
        notice=f"The nodes now count all {rows}. The test's result is kept under “How good is it?”.",
    )


def with_positive(analysis: Analysis, positive: str | None) -> Edited:
    if positive == analysis.model.positive:
        return Edited(analysis)
    return Edited(changed(analysis, model=changed(analysis.model, positive=positive)))
