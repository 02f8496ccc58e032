"""Automatic growth: every open node of a level is searched at once."""

from collections.abc import Sequence
from heapq import heapify, heappop, heappush
from itertools import count
from math import ceil
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from engine.data.table import Rows
from engine.progress import Progress, part, silent
from engine.splits.routing import fit
from engine.splits.search import Search
from engine.splits.settings import Limits
from engine.splits.split import Split
from engine.splits.trial import weighted_impurity
from engine.threads import spread_evenly
from engine.tree.tree import Decision, Node

Forest = dict[int, Node]
"""Nodes by id, each after its parent."""


class Shoot(NamedTuple):
    """A leaf to grow from."""

    node: Node
    rows: Rows
    depth: int = 0


def improvement(forest: Forest, node: Node) -> float:
    """p(t) · decrease."""
    branches = [forest[child].summary for child in node.children]
    return node.summary.share * (node.summary.impurity - weighted_impurity(branches))


def grow(
    search: Search, shoots: Sequence[Shoot], limits: Limits, first_id: int, progress: Progress = silent
) -> Forest:
    """The shoots and all that grows from them, unpruned. `limits.max_leaves` counts these leaves."""
    sample, ids = search.sample, count(first_id)
    min_leaf = max(sample.settings.min_leaf, ceil(limits.min_leaf_share * len(sample.rows) - 1e-9))
    forest = {shoot.node.id: shoot.node for shoot in shoots}

    def is_open(shoot: Shoot) -> bool:
        return (
            shoot.depth < limits.max_depth
            and shoot.node.summary.impurity > 0
            and len(shoot.rows) >= 2 * min_leaf
        )

    def divide(chosen: tuple[Shoot, Split]) -> tuple[Split, list[Rows]]:
        return fit(chosen[1], sample.table[chosen[1].column], chosen[0].rows)

    level = list(shoots)
    while level := list(filter(is_open, level)):
        done = min(shoot.depth for shoot in level) / limits.max_depth
        groups = [shoot.rows for shoot in level]
        search = search.within(groups)
        best, results = search.winners(
            search.frontier(groups, min_leaf), part(progress, done, done + 1 / limits.max_depth)
        )
        if not (places := np.flatnonzero(best.any(axis=0)).tolist()):
            break
        winners = best.argmax(axis=0).tolist()
        chosen = [(level[place], results[winners[place]].split(place)) for place in places]
        divided = spread_evenly(divide, chosen, [len(shoot.rows) for shoot, _ in chosen])
        summaries = iter(sample.summaries([rows for _, branches in divided for rows in branches]))
        level = []
        for place, (shoot, _), (split, branches) in zip(places, chosen, divided, strict=True):
            below = [next(summaries) for _ in branches]
            above, impurity = shoot.node.summary, weighted_impurity(below)
            if limits.min_improvement and above.share * (above.impurity - impurity) < limits.min_improvement:
                continue
            children = [Node(id=next(ids), summary=summary) for summary in below]
            score = float(results[winners[place]].costs[place]) if sample.is_chaid else impurity
            decision = Decision(
                how="automatic",
                score=score,
                measure=sample.measure,
                suggested=split.column,
                suggested_score=score,
            )
            forest[shoot.node.id] = replace(
                shoot.node,
                split=split,
                children=tuple(child.id for child in children),
                decision=decision,
                label=None,
            )
            forest.update((child.id, child) for child in children)
            level += [
                Shoot(child, rows, shoot.depth + 1) for child, rows in zip(children, branches, strict=True)
            ]
    roots = [shoot.node.id for shoot in shoots]
    return _best_first(forest, roots, limits.max_leaves) if limits.max_leaves else forest


def _best_first(forest: Forest, roots: list[int], max_leaves: int) -> Forest:
    """Keep the splits that growth would reach if it always took the most useful one next."""

    def offers(ids: Sequence[int]) -> list[tuple[float, int]]:
        return [(-improvement(forest, forest[at]), at) for at in ids if forest[at].split]

    waiting, leaves, kept = offers(roots), len(roots), set()
    heapify(waiting)
    while waiting:
        node = forest[heappop(waiting)[1]]
        if leaves + len(node.children) - 1 <= max_leaves:
            leaves += len(node.children) - 1
            kept.add(node.id)
            for offer in offers(node.children):
                heappush(waiting, offer)
    return cut_back(forest, roots, kept)


def cut_back(forest: Forest, roots: Sequence[int], splits: set[int]) -> Forest:
    """The forest with splits at these nodes only, level by level."""
    kept: Forest = {}
    waiting = list(roots)
    for node_id in waiting:
        kept[node_id] = forest[node_id] if node_id in splits else forest[node_id].as_leaf()
        waiting += kept[node_id].children
    return kept
