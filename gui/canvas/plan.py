"""What the canvas is to show, as a value that a job can lay out."""

from dataclasses import dataclass

from msgspec.structs import replace

from engine.drawing.cards import ROOMY, Cards
from engine.drawing.colouring import Colouring
from engine.drawing.diagram import Diagram, Part
from engine.drawing.options import USUAL_DETAILS
from engine.drawing.page import hidden_leaves, leaf_counts
from engine.drawing.palette import Palette
from engine.tree.model import Model
from engine.tree.tree import Node
from engine.view import View
from gui.canvas import folding
from gui.kit import theme
from gui.workspace import Workspace


@dataclass(frozen=True, eq=False)
class Plan:
    model: Model
    view: View
    palette: Palette
    draft: dict[int, Node]  # the previewed split: its node, and its branches with negative ids

    @staticmethod
    def of(workspace: Workspace) -> "Plan":
        model = workspace.shown_instead or workspace.model
        return Plan(model, workspace.view, theme.palette(), _draft(workspace))

    def differs_only_in_draft(self, other: "Plan") -> bool:
        return self.model is other.model and (self.view, self.palette) == (other.view, other.palette)

    def diagram(self, earlier: Diagram | None = None) -> Diagram:
        hiding = folding.closed(self.model.tree, self.view).difference(self.draft)
        leaves = leaf_counts(self.model) if hiding else {}
        part = Part(closed={node_id: hidden_leaves(leaves[node_id]) for node_id in hiding})
        cards = Cards(Colouring(self.model, self.palette, self.view.shade), ROOMY, USUAL_DETAILS | {"notes"})
        return Diagram(cards, self.view.direction, part, self.draft, earlier)

    def root_only(self) -> "Plan":
        return Plan(self.model, replace(self.view, depth=0), self.palette, {})


def _draft(workspace: Workspace) -> dict[int, Node]:
    node, tried = workspace.node, workspace.preview
    if tried is None or tried.split == node.split or workspace.shown_instead:
        return {}
    branches = {-number: Node(id=-number, summary=each) for number, each in enumerate(tried.branches, 1)}
    return {node.id: replace(node, split=tried.split, children=tuple(branches)), **branches}
