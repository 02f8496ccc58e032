"""The tree as one SELECT that adds each row's leaf and prediction."""

from collections.abc import Callable, Iterator
from itertools import count
from math import inf
from textwrap import wrap

from engine import wording
from engine.drawing.text import printable
from engine.explaining.captions import caption
from engine.export.branch_order import cases
from engine.export.dialects import DIALECTS, Dialect, table_parts
from engine.export.typed_columns import EVERYTHING, NumberInput, TextInput, free_name, full_moment, inputs
from engine.progress import Progress, silent
from engine.splits.condition import Condition
from engine.tree.model import Model
from engine.tree.tree import Node

MOST_LEVELS = 9  # SQL Server refuses CASE within CASE past ten
LONGEST_LIST = 1000  # Oracle's limit
EXACT_DIGITS = 15


def encode(
    model: Model, table: str = "data", dialect: str = "standard", progress: Progress = silent
) -> bytes:
    parts, speech = table_parts(table), DIALECTS[dialect]
    query = _Query(model, speech, progress)

    def prediction(leaf: Node) -> str:
        value = model.prediction(leaf)
        return speech.text(value) if isinstance(value, str) else _number(value)

    about = [f"Predicts {model.target.title}. Written by GiniTree for: {speech.title}.", *caption(model)]
    lines = [
        *(f"-- {line}" for line in wrap(printable(" ".join(about)), 100)),
        "SELECT",
        "  t.*,",
        # The tree is written twice: a second step could take a column of the table's own for `leaf`.
        f"  {query.choice(model.tree.root, lambda leaf: str(leaf.id))} AS {free_name('leaf', model)},",
        f"  {query.choice(model.tree.root, prediction)} AS {free_name('prediction', model)}",
        f"FROM {'.'.join(map(speech.name, parts))} t",
    ]
    return "\n".join([*lines, ""]).encode()


def _number(value: float) -> str:
    """A long decimal gets an exponent, so that it is read as a float and not rounded twice."""
    text = wording.exact(value)
    return f"{text}e0" if len(text) > EXACT_DIGITS and "e" not in text else text


def _joined(joint: str, tests: list[str]) -> str:
    """Of no tests, none passes."""
    return f"({f' {joint} '.join(tests)})" if len(tests) > 1 else "".join(tests) or "1 = 0"


class _Query:
    def __init__(self, model: Model, dialect: Dialect, progress: Progress) -> None:
        self._tree, self._dialect, self._inputs = model.tree, dialect, inputs(model)
        self._progress, self._written = progress, count()

    def choice(self, node: Node, outcome: Callable[[Node], str], indent: str = "  ") -> str:
        if node.split is None:
            self._progress(next(self._written) / len(self._tree.leaves) / 2)
            return outcome(node)
        inner, lines = f"{indent}  ", ["CASE"]
        for conditions, child in cases(self._tree, node, self._inputs, MOST_LEVELS):
            lead = f"WHEN {' AND '.join(map(self._test, conditions))} THEN" if conditions else "ELSE"
            lines.append(f"{inner}{lead} {self.choice(child, outcome, inner)}")
        return "\n".join([*lines, f"{indent}END"])

    def _test(self, taken: Condition) -> str:
        # Without `t.`, some databases would read a quoted name that they don't know as text.
        column, source = f"t.{self._dialect.name(taken.column)}", self._inputs[taken.column]
        if isinstance(source, TextInput):
            return _joined("OR", list(self._text_tests(column, source, taken)))
        return self._range_test(column, source, taken)

    def _text_tests(self, column: str, source: TextInput, taken: Condition) -> Iterator[str]:
        text = f"TRIM({self._dialect.as_text.format(column)})"
        if taken.blanks:
            yield f"{text} IS NULL"
        for cell, texts in zip((f"LOWER({text})", text), source.texts(taken), strict=True):
            for start in range(0, len(texts), LONGEST_LIST):
                yield f"{cell} IN ({', '.join(map(self._dialect.text, texts[start : start + LONGEST_LIST]))})"

    def _range_test(self, column: str, source: NumberInput, taken: Condition) -> str:
        """Blanks are left to the ELSE."""
        field, dialect = source.field, self._dialect
        is_date, is_time = field.kind == "date", field.clock == "time"
        form = dialect.time_literal if is_time else dialect.moment_literal
        cell = (
            dialect.as_number if not is_date else dialect.as_time if is_time else dialect.as_moment
        ).format(column)

        def literal(value: float) -> str:
            return form.format(full_moment(field, value)) if is_date else _number(value)

        def between(low: float, high: float) -> str:
            ends = [
                f"{cell} {sign} {literal(end)}" for sign, end in ((">", low), ("<=", high)) if abs(end) < inf
            ]
            return f"{cell} IS NOT NULL" if (low, high) == EVERYTHING else _joined("AND", ends)

        def is_not(code: float) -> str:
            if is_date and form.startswith("'"):
                return f"{cell} NOT BETWEEN '{wording.value_text(field, code)}' AND {literal(code)}"
            return f"{cell} <> {literal(code)}"

        ranges = source.ranges(taken)
        codes = [code for code in source.codes if any(low < code <= high for low, high in ranges)]
        return _joined("AND", [_joined("OR", [between(*ends) for ends in ranges]), *map(is_not, codes)])
