"""The tree as plain-language rules: one for each leaf, and each row meets exactly one."""

from collections.abc import Iterator
from textwrap import fill

from engine.data.field import Field
from engine.drawing.figures import marks, predicted_class
from engine.explaining.captions import caption
from engine.export.branch_order import branches, to_leaves
from engine.export.typed_columns import missing_codes
from engine.progress import Progress, silent
from engine.splits.condition import Condition
from engine.tree.model import Model
from engine.tree.tree import Node
from engine.wording import amount, condition_text, counted, listed, percent, prediction_text

WIDTH = 100
HOW_TO_READ = (
    "Every row meets exactly one rule. Words in [brackets] say where a row goes if it has a blank or a value "
    "that the rows at that split never had: it follows the largest branch."
)


def encode(model: Model, progress: Progress = silent) -> bytes:
    reading = [f"- {sentence}" for sentence in _reading(model)]
    blocks = [
        f"Rules for {model.target.title}",
        fill(" ".join(caption(model)), WIDTH),
        fill(HOW_TO_READ, WIDTH),
        *("\n".join(_rule(model, tests, leaf)) for tests, leaf in full_rules(model, progress)),
        *(["\n".join(["How cells are read", *reading])] if reading else []),
    ]
    return ("\n\n".join(blocks) + "\n").encode()


def full_condition(field: Field, taken: Condition) -> str:
    """A condition, and in brackets what it takes only because its split never saw it."""
    others = ["missing"] * (taken.blanks and not taken.saw_blanks)
    if taken.all_but is not None:
        named = set(taken.values)
        known = [value for value in field.values if value not in named and taken.takes(value)]
        others = [*map(field.shown, known), "a new value", *others]
    return condition_text(field, taken) + (f" [or {listed(others, 'or')}]" if others else "")


def full_rules(model: Model, progress: Progress) -> Iterator[tuple[list[str], Node]]:
    """Each leaf, with a phrase for each column on the way to it."""
    leaves = to_leaves(model.tree.root, lambda node: branches(model.tree, node))
    for done, (conditions, leaf) in enumerate(leaves):
        progress(done / len(model.tree.leaves))
        yield [full_condition(model.fields[taken.column], taken) for taken in conditions], leaf


def _rule(model: Model, tests: list[str], leaf: Node) -> Iterator[str]:
    yield f"Leaf {leaf.id}" + (f": {leaf.name}" if leaf.name else "")
    for at, test in enumerate(tests):
        yield f"  {'AND' if at else 'IF':<5}{test}"
    verb = "is about" if model.is_regression else "is"
    yield f"  {'THEN' if tests else 'ALWAYS'} {model.target.title} {verb} {prediction_text(model, leaf)}"
    yield f"       ({', '.join([*evidence(model, leaf), *marks(model, leaf)])})"
    if leaf.note:
        yield f"       Note: {' '.join(leaf.note.split())}"


def evidence(model: Model, leaf: Node) -> Iterator[str]:
    for summary, noun in ((leaf.summary, "row"), (leaf.test, "test row")):
        if summary is None:
            continue
        rows = counted(summary.rows, noun)
        if not summary.rows:
            yield rows
        elif model.is_regression:
            yield f"mean {amount(summary.mean)} and standard deviation {amount(summary.spread)} in {rows}"
        else:
            yield f"{percent(summary.probabilities[predicted_class(model, leaf)])} of {rows}"


def _reading(model: Model) -> Iterator[str]:
    for name in model.tree.columns:
        field = model.fields[name]
        for value, texts in field.spellings.items():
            if others := [f"“{text}”" for text in dict.fromkeys(map(str.strip, texts)) if text != value]:
                yield f"In {field.title}, “{field.shown(value)}” is also written {listed(others, 'or')}."
        # Among numbers any word is missing, and the words seen there may be private remarks.
        seen = field.blank_spellings if field.kind == "category" else ()
        codes = (*seen, *missing_codes(field, model.recipe))
        if words := [f"“{text}”" for text in dict.fromkeys(map(str.strip, codes)) if text]:
            yield f"In {field.title}, {listed(words, 'or')} means missing."
