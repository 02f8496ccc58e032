"""Applies splits that exist to other rows: after a new setting, new data, or a change above them."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from msgspec.structs import replace

from engine.data.table import Rows
from engine.progress import Progress, silent
from engine.splits.routing import fit
from engine.splits.sample import Sample
from engine.splits.split import GroupSplit, Split
from engine.splits.trial import branch_summaries, weighted_impurity
from engine.tree.tree import Decision, Node, Tree


def applies(split: Split, sample: Sample) -> bool:
    """Whether the split's column is still an attribute of a kind that it can divide."""
    if split.column not in sample.table or split.column == sample.settings.target:
        return False
    return sample.table[split.column].is_category == isinstance(split, GroupSplit)


@dataclass
class Replay:
    sample: Sample
    source: Tree
    new_ids: Iterator[int]
    drops_idle: bool  # a split that sends all its rows one way gives place to that branch
    progress: Progress = silent
    nodes: list[Node] = field(default_factory=list)
    replayed: set[int] = field(default_factory=set)  # the source's nodes whose splits were used

    def onto(self, host: Node, rows: Rows, pattern_id: int, copies: bool = False) -> None:
        """Give `host`, whose summary is of `rows`, the splits at and beneath a node of the source.

        The nodes beneath keep their ids, names and notes, unless they are `copies`.
        """
        waiting = [(host, rows, self.source[pattern_id])]
        for node, rows, pattern in waiting:
            self.progress(min(1, len(self.nodes) / len(self.source)))
            if node.label not in self.sample.target.values:
                node = replace(node, label=None)
            if pattern.split is None or not applies(pattern.split, self.sample):
                self.nodes.append(node.as_leaf())
                continue
            split, groups = fit(pattern.split, self.sample.table[pattern.split.column], rows)
            below = self.source.children(pattern.id)
            if self.drops_idle and len(groups[split.unseen]) == len(rows):
                waiting.append((node, rows, below[split.unseen]))
                continue
            summaries = branch_summaries(self.sample, node.summary, groups)
            children = [
                Node(id=next(self.new_ids), summary=summary)
                if copies
                else replace(old, summary=summary, test=None)
                for old, summary in zip(below, summaries, strict=True)
            ]
            decision = pattern.decision
            if copies:
                measure = "gini" if self.sample.is_chaid else self.sample.measure
                reason = f"Copied from node {pattern.id}"
                decision = Decision(
                    how="copied", score=weighted_impurity(summaries), measure=measure, reason=reason
                )
            ids = tuple(child.id for child in children)
            self.nodes.append(
                replace(node, split=split, children=ids, decision=decision, kept=False, label=None)
            )
            self.replayed.add(pattern.id)
            waiting += zip(children, groups, below, strict=True)
