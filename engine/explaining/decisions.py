"""The record of the user's judgement, worded once for the window and the report."""

from engine import wording
from engine.tree.model import Model
from engine.tree.tree import Node

HEADINGS = {
    "Node": "The node that was split.",
    "Split": "The question that the node asks.",
    "Chosen": "Accepted as suggested, overridden by hand, copied from another node, or made by Auto-grow.",
    "Score": "The split's score when it was chosen. Lower is better.",
    "Suggestion": "The attribute that was suggested then, and its score.",
    "Reason": "Why, in your own words.",
}


def decided(model: Model) -> list[Node]:
    return [node for node in model.tree if node.decision and node.split]


def record(model: Model, node: Node, most: int | None = None) -> tuple[str, ...]:
    """A text for each of the HEADINGS, naming at `most` so many values of a branch."""
    decision, split = node.decision, node.split
    assert decision and split
    scores = (
        [decision.score] if decision.suggested_score is None else [decision.score, decision.suggested_score]
    )
    own, *suggested = wording.distinct_scores(decision.measure, scores)
    if decision.measure != ("variance" if model.is_regression else model.settings.criterion):
        own += f" ({decision.measure})"
    field, rival = model.fields[split.column], model.fields.get(decision.suggested or "")
    suggestion = " ".join([rival.title if rival else decision.suggested or "", *suggested])
    question = f"{field.title}: {wording.split_label(field, split, most)}"
    return str(node.id), question, decision.how.capitalize(), own, suggestion, decision.reason
