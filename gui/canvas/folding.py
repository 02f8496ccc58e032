"""Which nodes the window shows: folds, and a limit on the depth."""

from msgspec.structs import replace

from engine.tree.tree import Tree
from engine.view import View


def ancestors(tree: Tree, node_id: int) -> list[int]:
    """From the root down to the node's parent."""
    found = []
    while above := tree.parent(node_id):
        found.append(node_id := above.id)
    return found[::-1]


def closed(tree: Tree, view: View) -> set[int]:
    """The nodes whose branches are hidden."""
    at_limit = (
        [] if view.depth is None else [node for node, depth in tree.depths.items() if depth == view.depth]
    )
    return {node for node in (*view.folded, *at_limit) if node in tree and tree[node].split}


def nearest_shown(tree: Tree, view: View, node_id: int) -> int:
    hiding = closed(tree, view)
    return next((above for above in ancestors(tree, node_id) if above in hiding), node_id)


def showing(tree: Tree, view: View, node_id: int) -> View:
    """With the path to a node opened, and nothing else."""
    path = ancestors(tree, node_id)
    if view.depth is None or view.depth >= len(path):
        return replace(view, folded=view.folded.difference(path))
    # The limit turns into folds, so that the other branches stay as they are.
    beside = {child for above in path[view.depth :] for child in tree[above].children if tree[child].split}
    return replace(view, depth=None, folded=frozenset(closed(tree, view) | beside).difference(path))


def toggled(tree: Tree, view: View, node_id: int) -> View:
    if node_id in closed(tree, view):
        return showing(tree, view, tree[node_id].children[0])
    return replace(view, folded=view.folded | {node_id})


def with_levels(tree: Tree, view: View, more: int) -> View:
    deepest = max(tree.depths.values())
    depth = max(min(deepest if view.depth is None else view.depth, deepest) + more, 0)
    return replace(view, depth=depth if depth < deepest else None)
