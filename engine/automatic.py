"""Auto-grow and Prune. Splits that the user made, and leaves that they kept, stay as they are."""

from dataclasses import dataclass
from functools import cached_property
from itertools import count

from msgspec.structs import replace

from engine.analysis import Analysis
from engine.edits import Edited
from engine.errors import UserError
from engine.progress import Progress, part, silent
from engine.splits.search import Search
from engine.splits.settings import Limits
from engine.tree.growth import Forest, Shoot, cut_back, grow
from engine.tree.tree import Node
from engine.tree.validation import Sizes, cross_validate
from engine.tree.walk import walk
from engine.wording import counted

NOTHING_HELD_UP = (
    "Auto-grow added nothing: with these rows, no further split held up in cross-validation. "
    "To split regardless, choose Tree › Grow to a depth."
)


def auto_grow(analysis: Analysis, node_id: int, limits: Limits, progress: Progress = silent) -> Edited:
    """Grow every open leaf at or beneath a node."""
    tree = analysis.tree
    shoots = [
        Shoot(node, rows, tree.depths[node.id] - tree.depths[node_id])
        for node, rows, _ in walk(tree, analysis.table, analysis.rows(node_id), node_id)
        if not node.split and len(rows) and (node.id == node_id or not (node.kept or node.label))
    ]
    if limits.max_leaves:
        others = sum(not node.split for node in tree.subtree(node_id)) - len(shoots)
        limits = replace(limits, max_leaves=max(1, limits.max_leaves - others))
    grown_at = 0.2 if limits.prune else 1.0
    search = Search(analysis.sample, progress=part(progress, 0, grown_at / 4))
    search = search.within([shoot.rows for shoot in shoots])
    forest = grow(search, shoots, limits, tree.next_id, part(progress, grown_at / 4, grown_at))
    if len(forest) == len(shoots):
        return Edited(analysis, notice="Auto-grow found no split that helps here, within its limits.")
    if limits.prune:
        sizes = cross_validate(search, shoots, forest, limits, part(progress, grown_at, 1))
        forest = cut_back(
            forest, [shoot.node.id for shoot in shoots], sizes.links.splits(sizes.alphas[sizes.chosen])
        )
    if len(forest) == len(shoots):
        return Edited(analysis, notice=NOTHING_HELD_UP)
    notice = f"Auto-grow added {counted(sum(bool(node.split) for node in forest.values()), 'split')}"
    result = analysis.with_nodes(_numbered(analysis, forest))
    return Edited(
        result, node_id, f"{notice}, a size chosen by cross-validation." if limits.prune else f"{notice}."
    )


def _numbered(analysis: Analysis, forest: Forest) -> list[Node]:
    """Close the gaps that pruning left among the new ids."""
    free = count(analysis.tree.next_id)
    ids = {old: old if old in analysis.tree else next(free) for old in forest}
    return [
        replace(node, id=ids[node.id], children=tuple(ids[child] for child in node.children), kept=False)
        for node in forest.values()
        if node.split or node.id not in analysis.tree
    ]


@dataclass(frozen=True)
class Pruning:
    """The smaller trees that pruning can make of this one."""

    analysis: Analysis
    sizes: Sizes

    @cached_property
    def _other_leaves(self) -> int:
        return len(self.analysis.tree.leaves) - sum(not node.split for node in self.sizes.links.nodes)

    def leaves(self, step: int) -> int:
        return self._other_leaves + int(self.sizes.leaves[step])

    def pruned(self, step: int) -> Analysis:
        splits = self.sizes.links.splits(self.sizes.alphas[step])
        return self.analysis.with_nodes(
            node.as_leaf() for node in self.sizes.links.nodes if node.split and node.id not in splits
        )


def prunable(analysis: Analysis) -> list[int]:
    """The highest automatic splits with none of the user's work beneath them."""
    tree, free = analysis.tree, set()
    for node in reversed(list(tree)):
        automatic = node.decision is None or node.decision.how == "automatic"
        if automatic and all(
            child.id in free and not (child.name or child.note or child.label or child.kept)
            for child in tree.children(node.id)
        ):
            free.add(node.id)
    covered = {child for node_id in free for child in tree[node_id].children}
    return [node.id for node in tree if node.split and node.id in free and node.id not in covered]


def pruning(analysis: Analysis, progress: Progress = silent) -> Pruning:
    tree, sample = analysis.tree, analysis.sample
    if not (tops := [top for top in prunable(analysis) if tree[top].summary.rows]):
        raise UserError(
            "There is nothing to prune. Only splits that Auto-grow made are pruned; yours always stay."
        )
    forest = {node.id: node for top in tops for node in tree.subtree(top)}
    # The folds must grow as far as this tree did, whatever limits it was grown under.
    limits = Limits(
        max_depth=max(tree.depths[node_id] for node_id in forest),
        min_leaf_share=min(
            analysis.settings.limits.min_leaf_share,
            min(node.summary.rows for node in forest.values()) / len(sample.rows),
        ),
        risk=analysis.settings.limits.risk,
    )
    shoots = [Shoot(tree[top].as_leaf(), analysis.rows(top), tree.depths[top]) for top in tops]
    search = Search(sample, progress=part(progress, 0, 0.1))
    return Pruning(analysis, cross_validate(search, shoots, forest, limits, part(progress, 0.1, 1)))
