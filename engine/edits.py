"""The changes that a user makes to an Analysis. Each returns a new one."""

from collections.abc import Iterable
from dataclasses import replace as changed
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace

from engine.analysis import Analysis, start
from engine.data.table import Rows, Table
from engine.errors import UserError
from engine.progress import Progress, silent
from engine.splits.ranking import Candidate
from engine.splits.routing import route
from engine.splits.same_rows import same_test_rows
from engine.splits.settings import HoldAfter, HoldFile, HoldShare, HoldValues, Settings
from engine.splits.split import Split
from engine.splits.target import as_target
from engine.splits.trial import Trial, try_split
from engine.tree.model import Model
from engine.tree.replay import Replay
from engine.tree.testing import Testing
from engine.tree.tree import ROOT, Decision, Node, Tree
from engine.wording import counted, listed

FINISHED = "The tree is finished: no leaf is left to split. Export makes a picture of it."


class Edited(NamedTuple):
    analysis: Analysis
    select: int | None = None  # the node to go on with
    notice: str = ""  # what the user should know, such as which splits were dropped


def trial(analysis: Analysis, node_id: int, split: Split) -> Trial:
    return try_split(analysis.sample, analysis.rows(node_id), analysis.tree[node_id].summary, split)


def ranks_alike(old: Analysis, new: Analysis, node_id: int) -> bool:
    """Whether a node holds the same rows in both, and they are searched in the same way."""
    if not (old.data and new.data and node_id in old.tree and node_id in new.tree):
        return False
    return (
        old.table is new.table
        and replace(old.settings, limits=new.settings.limits) == new.settings
        and old.tree.path(node_id) == new.tree.path(node_id)
        and (old.data is new.data or np.array_equal(old.data.rows, new.data.rows))
    )


def _same_rule(first: Split, second: Split) -> bool:
    return replace(first, unseen=0, names=()) == replace(second, unseen=0, names=())


def decide(analysis: Analysis, tried: Trial, suggestion: Candidate | None, reason: str = "") -> Decision:
    return Decision(
        how="accepted" if suggestion and _same_rule(tried.split, suggestion.split) else "overridden",
        score=tried.score,
        measure=analysis.sample.measure,
        suggested=suggestion.column if suggestion else None,
        suggested_score=suggestion.score if suggestion else None,
        reason=reason,
    )


def split_node(
    analysis: Analysis, node_id: int, tried: Trial, decision: Decision, progress: Progress = silent
) -> Edited:
    """Split a leaf, or change a split and keep those beneath it wherever they still apply."""
    tree, node = analysis.tree, analysis.tree[node_id]
    replay = Replay(analysis.sample, tree, count(tree.next_id), drops_idle=True, progress=progress)
    if node.split is None:
        children = replay.nodes = [
            Node(id=next(replay.new_ids), summary=summary) for summary in tried.branches
        ]
    else:
        rows, children = analysis.rows(node_id), []
        groups = route(tried.split, analysis.table[tried.split.column], rows).branches
        for summary, group, branch in zip(
            tried.branches, groups, _heirs(analysis, node.split, tried.split, groups), strict=True
        ):
            old = tree[node.children[branch]]
            is_copy = any(child.id == old.id for child in children)
            children.append(
                Node(id=next(replay.new_ids), summary=summary) if is_copy else replace(old, summary=summary)
            )
            if node.split.column != tried.split.column:
                # A name or a label describes rows, and these are other rows.
                children[-1] = replace(children[-1], name="", label=None, kept=False)
            replay.onto(children[-1], group, old.id, is_copy)
    ids = tuple(child.id for child in children)
    parent = replace(node, split=tried.split, children=ids, decision=decision, kept=False, label=None)
    result = analysis.with_nodes([parent, *replay.nodes])
    notice = _dropped(analysis, tree.subtree(node_id)[1:], replay, "no longer divided any rows")
    return _going_on(result, node_id, notice)


def _heirs(analysis: Analysis, old: Split, new: Split, groups: list[Rows]) -> list[int]:
    """For each new branch, the old one whose splits it takes over."""
    if (old.column, old.branches) == (new.column, new.branches):
        return list(range(new.branches))
    column = analysis.table[old.column]
    return [int(np.argmax([len(rows) for rows in route(old, column, group).branches])) for group in groups]


def _dropped(analysis: Analysis, nodes: Iterable[Node], replay: Replay, why: str) -> str:
    lost = [
        f"{analysis.model.fields[node.split.column].title} (node {node.id})"
        for node in nodes
        if node.split and node.id not in replay.replayed
    ]
    return f"Dropped {counted(len(lost), 'split')} that {why}: {listed(lost, most=4)}." if lost else ""


def _going_on(analysis: Analysis, near: int, notice: str = "") -> Edited:
    """Selects the largest leaf that can still be split: beneath this node if any is, or else anywhere."""
    tree = analysis.tree
    for nodes in (tree.subtree(near), tree.leaves):
        for node in sorted(nodes, key=lambda node: -node.summary.rows):
            if _can_be_split(analysis, node):
                return Edited(analysis, node.id, notice)
    return Edited(analysis, near, notice or FINISHED)


def _can_be_split(analysis: Analysis, node: Node) -> bool:
    sample, summary = analysis.sample, node.summary
    if node.split or node.kept or not summary.impurity or summary.rows < 2 * sample.settings.min_leaf:
        return False
    rows = analysis.rows(node.id)
    columns = [column for column in sample.columns if column.name not in sample.identifiers]
    # The first few rows nearly always settle it.
    return any(len(np.unique(column.data[some])) > 1 for some in (rows[:64], rows) for column in columns)


def remove_split(analysis: Analysis, node_id: int) -> Edited:
    return Edited(analysis.with_nodes([analysis.tree[node_id].as_leaf()]), node_id)


def keep_as_leaf(analysis: Analysis, node_id: int) -> Edited:
    """Auto-grow and the selection pass such a leaf by."""
    result = analysis.with_nodes([replace(analysis.tree[node_id].as_leaf(), kept=True)])
    return _going_on(result, node_id)


def annotate(analysis: Analysis, node_id: int, **changes: Any) -> Edited:
    """Set a node's `name`, `note`, `label`, `kept` or `decision`."""
    return Edited(analysis.with_nodes([replace(analysis.tree[node_id], **changes)]), node_id)


def copy_splits(
    analysis: Analysis, source: Tree, source_id: int, node_id: int, progress: Progress = silent
) -> Edited:
    """Put a branch's splits in place of whatever lies beneath another node."""
    tree = analysis.tree
    replay = Replay(analysis.sample, source, count(tree.next_id), drops_idle=True, progress=progress)
    replay.onto(tree[node_id], analysis.rows(node_id), source_id, copies=True)
    if not replay.replayed:
        raise UserError(f"None of the copied splits divides the rows of node {node_id}.")
    notice = _dropped(analysis, source.subtree(source_id), replay, "would not divide these rows")
    return Edited(analysis.with_nodes(replay.nodes), node_id, notice)


def reanalyse(
    analysis: Analysis,
    settings: Settings,
    table: Table | None = None,
    test_table: Table | None = None,
    progress: Progress = silent,
) -> Edited:
    """The same splits, counted under other settings or on another table. A new target starts anew."""
    table = analysis.table if table is None else table
    if test_table is None and analysis.data and settings.holdout == analysis.settings.holdout:
        test_table = analysis.data.test_table
    if isinstance(settings.holdout, HoldFile) and test_table is None:
        settings = replace(settings, holdout=None)
    fresh = start(table, _still_valid(settings, table), test_table)
    if fresh.settings.target != analysis.settings.target:
        return Edited(fresh, ROOT)
    holdout = settings.holdout
    if analysis.data and isinstance(holdout, HoldShare) and holdout == analysis.settings.holdout:
        fresh = start(table, fresh.settings, drawn=same_test_rows(analysis.data, fresh.sample))
    tree = analysis.tree
    replay = Replay(fresh.sample, tree, count(tree.next_id), drops_idle=False, progress=progress)
    replay.onto(replace(tree.root, summary=fresh.tree.root.summary, test=None), fresh.sample.rows, ROOT)
    positive = analysis.model.positive if analysis.model.positive in fresh.model.classes else None
    model = changed(fresh.model, positive=positive, testing=_still_tested(analysis, fresh))
    result = changed(fresh, model=model).with_tree(Tree(replay.nodes))
    return Edited(
        result, notice=_dropped(analysis, tree, replay, "needed a column that has gone or changed its kind")
    )


def _still_tested(old: Analysis, new: Analysis) -> Testing:
    """Other test rows start covered, and are no fair test of splits that were chosen on them."""
    testing, holdout = old.model.testing, new.settings.holdout
    if holdout is None:
        return testing if _recount_still_applies(old.model, new.model) else Testing()
    is_same = holdout == old.settings.holdout
    if isinstance(holdout, HoldFile):
        return testing if is_same and old.data and old.data.test_table is new.sample.test_table else Testing()
    if old.data and is_same:  # each row has kept its side
        is_fair = True
    elif old.data and len(old.table) == len(new.table):
        is_fair = bool(np.isin(new.sample.test_rows, old.sample.test_rows).all())
    else:  # a share of another table is drawn anew
        is_alike = old.data is None and old.tree.root.summary.counts == new.tree.root.summary.counts
        is_fair = is_same and (is_alike or not isinstance(holdout, HoldShare))
    return replace(testing if is_same else Testing(), reused=testing.reused or not is_fair)


def _recount_still_applies(old: Model, new: Model) -> bool:
    """A frozen test speaks of the old classes, and perhaps of the column that chose its rows."""
    held = old.testing.recounted
    if isinstance(held, HoldValues | HoldAfter):
        field = new.fields.get(held.column)
        if field is None or field.kind != old.fields[held.column].kind:
            return False
    return held is not None and old.classes == new.classes


def _still_valid(settings: Settings, table: Table) -> Settings:
    """Without the choices about columns and classes that are gone."""
    classes = as_target(table[settings.target]).field.values
    priors = (
        settings.priors
        if isinstance(settings.priors, str) or set(settings.priors) <= set(classes)
        else "data"
    )
    return replace(
        settings,
        ignored=tuple(name for name in settings.ignored if name in table),
        admitted=tuple(name for name in settings.admitted if name in table),
        priors=priors,
        costs=tuple(cost for cost in settings.costs if cost.actual in classes and cost.predicted in classes),
    )


def with_target(settings: Settings, target: str) -> Settings:
    """Priors and costs speak of the old target's classes, so they go."""
    weight = None if settings.weight == target else settings.weight
    return replace(settings, target=target, weight=weight, priors="data", costs=(), altered_priors=False)
