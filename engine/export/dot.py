"""The tree for Graphviz."""

from collections.abc import Iterable
from textwrap import wrap

from engine.drawing.colouring import Colouring
from engine.drawing.figures import marks
from engine.drawing.palette import LIGHT
from engine.drawing.text import printable
from engine.explaining.captions import caption
from engine.export.rules import HOW_TO_READ, evidence, full_condition
from engine.progress import Progress, silent
from engine.splits.condition import condition
from engine.tree.model import Model
from engine.tree.tree import Node
from engine.wording import prediction_text

ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})


def encode(model: Model, progress: Progress = silent) -> bytes:
    colouring = Colouring(model, LIGHT)
    about = [f"Decision tree for {model.target.title}", " ".join(caption(model)), HOW_TO_READ]
    lines = [
        f'graph [label={_label(about, 110)}, fontname="Helvetica", fontsize=10, ordering=out]',
        'node [shape=box, style="rounded,filled", fontname="Helvetica", fontsize=11]',
        f'edge [fontname="Helvetica", fontsize=10, color="{LIGHT.muted}", arrowsize=0.7]',
    ]
    for done, node in enumerate(model.tree):
        progress(done / len(model.tree))
        fill, border = colouring.fill_and_border(node)
        lines.append(f'{node.id} [label={_label(_words(model, node))}, fillcolor="{fill}", color="{border}"]')
        if split := node.split:
            for branch, child in enumerate(node.children):
                test = full_condition(model.fields[split.column], condition(split, branch))
                lines.append(
                    f"{node.id} -> {child} [label={_label([*split.names[branch : branch + 1], test])}]"
                )
    return "".join(["digraph tree {\n", *(f"  {line};\n" for line in lines), "}\n"]).encode()


def _words(model: Model, node: Node) -> list[str]:
    return [
        f"#{node.id} {node.name}",
        prediction_text(model, node),
        *evidence(model, node),
        *marks(model, node),
    ]


def _label(paragraphs: Iterable[str], width: int = 32) -> str:
    """Graphviz limits the length of a quoted string, so a long one comes in pieces."""
    lines = [line.translate(ESCAPES) for text in paragraphs for line in wrap(printable(text), width)]
    pieces = ("\\n".join(lines[start : start + 20]) for start in range(0, len(lines), 20))
    return '"' + '\\n" + "'.join(pieces) + '"'
