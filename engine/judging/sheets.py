"""Measures as people read them."""

from collections.abc import Sequence
from typing import NamedTuple

from engine.judging.measures import ClassMeasures, Measures, NumberMeasures, Rate, class_of_interest
from engine.tree.model import Model
from engine.wording import amount, percent, score

UNKNOWN = "–"
TOP = 0.1


class Sheet(NamedTuple):
    headings: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    meanings: tuple[str, ...] = ()  # of each row


def interval_text(rate: Rate) -> str:
    return f"{percent(rate.low)[:-1]}–{percent(rate.high)}"


def rate_text(rate: Rate | None, with_interval: bool = True) -> str:
    if rate is None:
        return UNKNOWN
    return f"{percent(rate.value)} ({interval_text(rate)})" if with_interval else percent(rate.value)


def _for_classes(model: Model, found: ClassMeasures, with_intervals: bool) -> list[tuple[str, str, str]]:
    name, curves = f"“{model.target.shown(model.classes[class_of_interest(model)])}”", found.curves
    rates = (
        ("Accuracy", found.accuracy, "all rows, the share that the tree gets right"),
        ("Sensitivity", found.sensitivity, f"the rows that really are {name}, the share that the tree finds"),
        (
            "Specificity",
            found.specificity,
            f"the rows that are not {name}, the share that it doesn't call {name}",
        ),
        ("Precision", found.precision, f"the rows that the tree calls {name}, the share that really are"),
    )
    return [
        *(
            (title, rate_text(rate, with_intervals), f"Of {meaning}. In brackets: the 95% interval.")
            for title, rate, meaning in rates
        ),
        (
            "AUC",
            f"{curves.auc:.3f}" if curves else UNKNOWN,
            f"The chance that a {name} row is ranked above another row: 0.5 is guessing, 1 is perfect.",
        ),
        (
            "Gini coefficient",
            f"{round(2 * curves.auc - 1, 3) + 0.0:.3f}" if curves else UNKNOWN,
            "2 × AUC − 1: 0 is guessing, 1 is perfect. It is not the Gini impurity of a node.",
        ),
        (
            "KS",
            f"{curves.ks:.3f}" if curves else UNKNOWN,
            f"The widest gap between the shares of {name} rows and of the others reached, likeliest first.",
        ),
        (
            f"Lift, top {TOP:.0%}",
            f"{curves.lift(TOP):.2f}" if curves else UNKNOWN,
            f"How many times commoner {name} is in the likeliest {TOP:.0%} of the rows than in them all.",
        ),
        (
            "Expected cost",
            score(found.cost),
            "The average cost for each row. A mistake costs 1 unless you set costs.",
        ),
    ]


def _for_numbers(found: NumberMeasures) -> list[tuple[str, str, str]]:
    return [
        (
            "RMSE",
            amount(found.rmse),
            "Root mean squared error: the typical miss, with large ones counting more.",
        ),
        (
            "MAE",
            UNKNOWN if found.mae is None else amount(found.mae),
            "Mean absolute error: the average miss.",
        ),
        (
            "R²",
            UNKNOWN if found.r2 is None else f"{round(found.r2, 3) + 0.0:.3f}",
            "The share of the variation that the tree explains: 0 is guessing the average, 1 is perfect.",
        ),
    ]


def figures(model: Model, columns: Sequence[tuple[str, Measures | None]], intervals: int = 3) -> Sheet:
    """A row for each measure. Only so many columns show `intervals`; one that is None is still to come."""
    lines = [
        _for_classes(model, found, at < intervals)
        if isinstance(found, ClassMeasures)
        else found and _for_numbers(found)
        for at, (_, found) in enumerate(columns)
    ]
    first = lines[0] or []
    rows = [(line[0], *(each[at][1] if each else "…" for each in lines)) for at, line in enumerate(first)]
    return Sheet(("Measure", *(title for title, _ in columns)), tuple(rows), tuple(line[2] for line in first))


def _has_stakes(model: Model) -> bool:
    return bool(model.settings.costs) or model.settings.priors != "data"


def verdict(model: Model, found: Measures, rows: str) -> str:
    """One sentence that sets the tree against guessing, by what it was asked to aim at."""
    if isinstance(found, NumberMeasures):
        own, guessed, lead = amount(found.rmse), amount(found.guess_rmse), found.guess_rmse - found.rmse
        claim, guess = f"is typically off by {own}", f"the average {model.target.title}"
    else:
        best = model.tree.root.summary.best if _has_stakes(model) else found.guess
        guess, lead = f"“{model.target.shown(model.classes[best])}”", found.guess_cost - found.cost
        if model.settings.costs:
            own, guessed = score(found.cost), score(found.guess_cost)
            claim = f"has an expected cost of {own} a row"
        elif _has_stakes(model):
            own, guessed = percent(1 - found.cost), percent(1 - found.guess_cost)
            claim = f"is right {own} of the time under your priors"
        else:
            right = found.accuracy.value if found.accuracy else 0.0
            own, guessed, lead = percent(right), percent(found.guess_accuracy), right - found.guess_accuracy
            claim = f"is right {own} of the time"
    if own == guessed:
        return f"On {rows}, the tree {claim}: no better than always guessing {guess}."
    joint = "against" if lead > 0 else "worse than"
    return f"On {rows}, the tree {claim}, {joint} {guessed} for always guessing {guess}."


def cost_remarks(model: Model, found: Measures) -> list[str]:
    """Accuracy misleads where the tree was asked to aim at something else."""
    if not (isinstance(found, ClassMeasures) and _has_stakes(model)):
        return []
    aim = "costs" if model.settings.costs else "priors"
    return [
        f"Its accuracy, {rate_text(found.accuracy, with_interval=False)}, takes no account of your {aim}."
    ]
