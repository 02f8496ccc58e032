"""The tree: an immutable value on a private networkx graph."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Literal

import networkx as nx
from msgspec import Struct
from msgspec.structs import replace

from engine.splits.condition import Condition, condition
from engine.splits.settings import Measure
from engine.splits.split import Split
from engine.splits.summary import Summary

ROOT = 1


class Decision(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """Who chose a split, with the scores as they stood at the time."""

    how: Literal["accepted", "overridden", "automatic", "copied"]
    score: float
    measure: Measure = "gini"
    suggested: str | None = None  # the column that was suggested
    suggested_score: float | None = None
    reason: str = ""


class Node(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    id: int
    summary: Summary
    split: Split | None = None
    children: tuple[int, ...] = ()  # one for each branch of the split
    decision: Decision | None = None
    kept: bool = False  # the user said "keep as leaf"
    name: str = ""
    note: str = ""
    label: str | None = None  # a leaf's class, set by hand
    test: Summary | None = None  # of the held-back rows, once they are uncovered

    def __post_init__(self) -> None:
        if len(self.children) != (self.split.branches if self.split else 0):
            raise ValueError("a node needs one child for each branch of its split")

    def as_leaf(self) -> "Node":
        return replace(self, split=None, children=(), decision=None)


class Tree:
    """Holds the nodes that can be reached from the root; the rest of `nodes` are dropped."""

    def __init__(self, nodes: Iterable[Node]) -> None:
        offered = {node.id: node for node in nodes}
        self._graph: nx.DiGraph[int] = nx.DiGraph()
        self._nodes: dict[int, Node] = {}
        waiting = [ROOT]
        while waiting:
            node_id = waiting.pop()
            if node_id in self._nodes or node_id not in offered:
                raise ValueError(f"node {node_id} is missing, or has two parents")
            self._nodes[node_id] = offered[node_id]
            waiting.extend(reversed(offered[node_id].children))
        self._graph.add_node(ROOT)
        self._graph.add_edges_from((node.id, child) for node in self for child in node.children)

    def __iter__(self) -> Iterator[Node]:
        """Each node before its branches, and those from first to last."""
        return iter(self._nodes.values())

    def __len__(self) -> int:
        return len(self._nodes)

    def __contains__(self, node_id: object) -> bool:
        return node_id in self._nodes

    def __getitem__(self, node_id: int) -> Node:
        return self._nodes[node_id]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Tree) and self._nodes == other._nodes

    @property
    def root(self) -> Node:
        return self[ROOT]

    @cached_property
    def leaves(self) -> tuple[Node, ...]:
        return tuple(node for node in self if node.split is None)

    @cached_property
    def columns(self) -> tuple[str, ...]:
        """The names of the columns that the splits use."""
        return tuple(dict.fromkeys(node.split.column for node in self if node.split))

    @cached_property
    def depths(self) -> dict[int, int]:
        return dict(nx.single_source_shortest_path_length(self._graph, ROOT))

    @property
    def next_id(self) -> int:
        return max(self._nodes) + 1

    def parent(self, node_id: int) -> Node | None:
        return next((self[above] for above in self._graph.predecessors(node_id)), None)

    def children(self, node_id: int) -> list[Node]:
        return [self[child] for child in self[node_id].children]

    def subtree(self, node_id: int) -> list[Node]:
        """The node and all beneath it, in the tree's order."""
        return [self[below] for below in nx.dfs_preorder_nodes(self._graph, node_id)]

    def path(self, node_id: int) -> tuple[tuple[Split, int], ...]:
        """The split and the branch taken at each step from the root."""
        steps = []
        while (above := self.parent(node_id)) and above.split:
            steps.append((above.split, above.children.index(node_id)))
            node_id = above.id
        return tuple(reversed(steps))

    def conditions(self, node_id: int) -> list[Condition]:
        return [condition(split, branch) for split, branch in self.path(node_id)]

    def with_nodes(self, nodes: Iterable[Node]) -> "Tree":
        """The one edit: these nodes replace those with their ids, or join the tree."""
        return Tree([*self, *nodes])
