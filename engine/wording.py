"""Numbers, conditions and rules as people read them."""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from decimal import MIN_EMIN, Context, Decimal
from itertools import pairwise
from math import exp, inf, isclose, log
from typing import TYPE_CHECKING

from engine.data.field import Field
from engine.splits.condition import Condition, condition, merged
from engine.splits.settings import CriterionName, Measure
from engine.splits.split import GroupSplit, Split

if TYPE_CHECKING:  # they load networkx, which reading a table can do without
    from engine.tree.model import Model
    from engine.tree.tree import Node

EPOCH = datetime(1970, 1, 1)
WIDE = Context(Emin=MIN_EMIN)
FEW = 8  # of a category's values: as many as are read at a glance
MANY = 40  # and as many as a tooltip holds
CRITERION_NAMES: dict[CriterionName, str] = {"gini": "Gini", "entropy": "Entropy", "chaid": "CHAID"}
SCORE_NAMES: dict[Measure, str] = {
    "gini": "Weighted Gini",
    "entropy": "Weighted entropy",
    "variance": "Weighted variance",
    "chaid": "Adjusted p-value",
}


def exact(number: float) -> str:
    """Unrounded, with no thousands marks, and with no exponent from 1e-9 to 1e15."""
    if number and not 1e-9 <= abs(number) <= 1e15:
        return repr(float(number))
    return f"{Decimal(repr(float(number) + 0.0)).normalize():f}"


def amount(number: float) -> str:
    """Rounded for reading: about four significant digits, and all of the whole part."""
    return f"{number:,.0f}" if 1000 <= abs(number) < 1e15 else exact(float(f"{number:.4g}"))


def score(number: float, decimals: int = 3) -> str:
    """An impurity: three decimals, unless its size makes those meaningless."""
    if abs(number) >= 1000:
        return f"{number:,.{decimals - 3}f}"
    return f"{number:.{decimals - 1}e}" if 1e-12 < abs(number) < 5e-4 else f"{number + 0.0:.{decimals}f}"


def measured(measure: Measure, number: float, decimals: int = 3) -> str:
    """A split's score. CHAID's is the log of a p-value that may be too small for a float."""
    if measure != "chaid":
        return score(number, decimals)
    return (
        f"{exp(min(number, 0)):.{decimals}f}"
        if number > log(0.001)
        else f"{Decimal(number).exp(WIDE):.{decimals - 2}e}"
    )


def distinct_scores(measure: Measure, numbers: Sequence[float]) -> list[str]:
    """A ranking's scores to three decimals, or more where three would hide a difference."""
    decimals = [3] * len(numbers)
    for at, (first, second) in enumerate(pairwise(numbers)):
        needed = next(
            (n for n in range(3, 13) if measured(measure, first, n) != measured(measure, second, n)), 3
        )
        if not isclose(first, second, rel_tol=1e-11):
            decimals[at], decimals[at + 1] = max(decimals[at], needed), needed
    return [measured(measure, number, places) for number, places in zip(numbers, decimals, strict=True)]


def percent(share: float) -> str:
    """One decimal, or as many as keep a rare rate from reading as 0% or 100%."""
    decimals = 1
    while 0 < share < 1 and decimals < 8 and round(100 * share, decimals) in (0, 100):
        decimals += 1
    return f"{share:.{decimals if 0 < share < 1 else 0}%}"


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listed(words: Sequence[str], joint: str = "and", most: int | None = None, total: int = 0) -> str:
    """`a, b and c`. Past the `most`, the rest of the words, or of a `total`, are counted, unless just one."""
    if most and (rest := (total or len(words)) - most) > 1:
        words = [*words[:most], f"{rest:,} more"]
    return f"{', '.join(words[:-1])} {joint} {words[-1]}" if len(words) > 1 else "".join(words)


def value_text(field: Field, value: float) -> str:
    """A number unrounded, or a date or time in ISO form with no invented parts."""
    if field.kind != "date":
        return exact(value)
    moment = EPOCH + timedelta(seconds=value)
    time = moment.time().isoformat("auto" if value % 60 else "minutes")
    if field.clock == "time":
        return time
    return f"{moment.date()} {time}" if value % 86400 else str(moment.date())


def _range_text(field: Field, taken: Condition) -> str:
    if taken.low == -inf:
        return "not missing" if taken.high == inf else f"≤ {value_text(field, taken.high)}"
    above = f"> {value_text(field, taken.low)}"
    return above if taken.high == inf else f"{above} and ≤ {value_text(field, taken.high)}"


def _names_blanks(taken: Condition) -> bool:
    return taken.blanks and taken.saw_blanks


def _values(field: Field, taken: Condition, most: int | None) -> list[str]:
    """Past the `most`, the rest are counted, unless just one."""
    if most and (rest := len(taken.values) - most) > 1:
        return [*map(field.shown, taken.values[:most]), f"{rest:,} more"]
    return [*map(field.shown, taken.values)]


def branch_label(field: Field, split: Split, branch: int, most: int | None = None) -> str:
    """What an edge says: `≤ 5 or missing`, `DSL, No`, `not missing`, or the user's name for it."""
    if split.names and split.names[branch]:
        return split.names[branch]
    taken = condition(split, branch)
    values = _range_text(field, taken) if taken.has_range else ", ".join(_values(field, taken, most))
    return " or ".join(filter(None, [values, "missing" if _names_blanks(taken) else ""]))


def is_one_cut(split: Split) -> bool:
    return not isinstance(split, GroupSplit) and split.parts == split.branches == 2


def split_label(field: Field, split: Split, most: int | None = None) -> str:
    """A whole split in a few words: `≤ 15`, or `No | Yes`. `most` limits the branches and their values."""
    if is_one_cut(split):
        return branch_label(field, split, 0)
    labels = [branch_label(field, split, branch, most) for branch in range(split.branches)[:most]]
    rest = split.branches - len(labels)
    return " | ".join([*labels, counted(rest, "more branch", "more branches")] if rest else labels)


def condition_text(field: Field, taken: Condition, most: int | None = None) -> str:
    """`tenure ≤ 15`, `Contract is One year or Two year`, `Age is missing`."""
    missing = ["missing"] if _names_blanks(taken) else []
    if not taken.has_range:
        return f"{field.title} is {listed([*_values(field, taken, most), *missing], 'or') or 'none of these'}"
    verb = " is" if (taken.low, taken.high) == (-inf, inf) else ""
    return f"{field.title}{verb} {' or '.join([_range_text(field, taken), *missing])}"


def conditions_text(
    fields: dict[str, Field], conditions: Iterable[Condition], most: int | None = None
) -> list[str]:
    """A phrase for each column, with the conditions on it merged."""
    return [condition_text(fields[taken.column], taken, most) for taken in merged(conditions)]


def rule(model: "Model", node_id: int, most: int | None = None) -> str:
    """The path to a node as one sentence, naming at `most` so many values of each column."""
    phrases = conditions_text(model.fields, model.tree.conditions(node_id), most)
    if len(phrases) > 1:
        phrases = [f"({phrase})" if " or " in phrase else phrase for phrase in phrases]
    return " and ".join(phrases) or "All rows"


def prediction_text(model: "Model", node: "Node") -> str:
    prediction = model.prediction(node)
    return model.target.shown(prediction) if isinstance(prediction, str) else amount(prediction)


def impurity_name(model: "Model") -> str:
    """What a node's impurity is called. CHAID has none of its own, so its nodes show Gini."""
    if model.is_regression:
        return "Variance"
    return "Entropy" if model.settings.criterion == "entropy" else "Gini"
