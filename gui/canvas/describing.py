"""Nodes in words: for tooltips, screen readers and Find."""

from functools import cached_property

from engine.drawing.figures import WEAK_MARK, marks
from engine.splits.split import GroupSplit
from engine.tree.model import Model
from engine.tree.tree import Node
from engine.wording import MANY, amount, branch_label, counted, percent, prediction_text, rule

LONGEST_LINE = 600
MOST_CLASSES = 8


def description(model: Model, node: Node) -> str:
    summary = node.summary
    lines = [f"Node {node.id}{': ' if node.name else ''}{node.name}", rule(model, node.id, MANY)]
    lines.append(f"Predicts {prediction_text(model, node)}, from {counted(summary.rows, 'row')}")
    if model.is_regression:
        lines.append(f"Standard deviation {amount(summary.spread)}")
    held = sorted(
        (index for index, count in enumerate(summary.counts) if count),
        key=lambda index: -summary.counts[index],
    )
    for index in held[:MOST_CLASSES]:
        name, rows = model.target.shown(model.classes[index]), counted(summary.counts[index], "row")
        lines.append(f"{name}: {rows} ({percent(summary.probabilities[index])})")
    if len(held) > MOST_CLASSES:
        lines.append(f"and {counted(len(held) - MOST_CLASSES, 'smaller class', 'smaller classes')}")
    if WEAK_MARK in marks(model, node):
        lines.append("It does worse on the test rows than chance explains.")
    if node.note:
        lines.append(f"Note: {node.note}")
    return "\n".join(line if len(line) <= LONGEST_LINE else f"{line[:LONGEST_LINE]}…" for line in lines)


class Index:
    """A node is found by its question, the branch that leads to it, its name, its note or its number."""

    def __init__(self, model: Model) -> None:
        self.model = model

    @cached_property
    def _words(self) -> dict[int, str]:
        model = self.model
        words = {node.id: [node.name, node.note] for node in model.tree}
        for node in model.tree:
            if split := node.split:
                field = model.fields[split.column]
                words[node.id] += [field.title, field.name]
                for branch, child in enumerate(node.children):
                    words[child].append(branch_label(field, split, branch))
                    if isinstance(split, GroupSplit) and branch < split.parts:
                        words[child] += split.groups[branch]  # a named group hides its values
        return {node_id: "\n".join(found).casefold() for node_id, found in words.items()}

    def find(self, text: str) -> list[int]:
        wanted = text.strip().casefold()
        return [
            node_id
            for node_id, words in self._words.items()
            if wanted and (wanted in words or wanted == f"#{node_id}")
        ]
