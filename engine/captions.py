"""The sentences that tell an export's reader where its figures come from."""

from engine.splits.settings import HoldAfter, HoldFile, Holdout, HoldShare, HoldValues
from engine.tree.model import Model
from engine.wording import amount, counted, exact, listed, value_text

CRITERIA = {"gini": "Gini impurity", "entropy": "entropy (information gain)", "chaid": "CHAID"}
MOST_NAMED = 6


def caption(model: Model) -> list[str]:
    return [*rows_counted(model), *preparation(model), *method(model)]


def _title(model: Model, column: str) -> str:
    return model.fields[column].title if column in model.fields else column


def _some(words: list[str], joint: str = "and") -> str:
    is_long = len(words) > MOST_NAMED + 1
    return listed([*words[:MOST_NAMED], f"{len(words) - MOST_NAMED:,} more"] if is_long else words, joint)


def held_text(model: Model, holdout: Holdout) -> str:
    """The test rows in a few words."""
    match holdout:
        case HoldShare(share=share):
            return f"a random {amount(100 * share)}% of the rows"
        case HoldValues(column=column, values=values):
            return f"the rows where {_title(model, column)} is {_some(list(values), 'or')}"
        case HoldAfter(column=column, cut=cut) if column in model.fields:
            return f"the rows where {_title(model, column)} > {value_text(model.fields[column], cut)}"
        case HoldAfter(column=column):
            return f"the last rows by {column}"
        case HoldFile(name=name):
            return f"the rows of {name}"


def rows_counted(model: Model) -> list[str]:
    rows, source = counted(model.tree.root.summary.rows, "row"), model.source or "the table"
    if held := model.testing.recounted:
        return [
            f"Figures are recounted on all {rows} of {source}, after a test on {held_text(model, held)}.",
            *doubts(model),
        ]
    sentences = [f"Figures are from the {rows} of {source} that the tree was built on."]
    if held := model.settings.holdout:
        words = held_text(model, held)
        sentences.append(f"{words[0].upper()}{words[1:]} were held back for testing.")
    return [*sentences, *doubts(model)]


def doubts(model: Model) -> list[str]:
    """Why the test figures may flatter the tree, or not be its own."""
    testing, sentences = model.testing, []
    if testing.reused:
        sentences.append(
            "Some splits were chosen before the test rows were held back, so the test flatters them."
        )
    if testing.tuned or (model.changed_since_test and not testing.recounted):
        sentences.append("The tree was changed after its test figures were seen, so they may flatter it.")
    if testing.recounted and model.changed_since_test:
        sentences.append("The tree was changed after the recount: the test figures are of the tree before.")
    return sentences


def preparation(model: Model) -> list[str]:
    recipe, sentences = model.recipe, []
    if recipe.filters:
        tests = (
            f"{_title(model, each.column)} {each.test} {listed(each.values, 'or')}".strip()
            for each in recipe.filters
        )
        sentences.append(f"Only rows where {' and '.join(tests)}.")
    for name, choices in recipe.columns.items():
        if name != model.target.name and name not in model.tree.columns:
            continue
        if choices.cuts:
            sentences.append(
                f"{_title(model, name)} was cut into classes at {listed([*map(exact, choices.cuts)])}."
            )
        for merged in dict.fromkeys(choices.merges.values()):
            members = [value for value, into in choices.merges.items() if into == merged]
            sentences.append(f"In {_title(model, name)}, “{merged}” stands for {_some(members)}.")
        if choices.label:
            sentences.append(f"“{choices.label}” is the column {name}.")
        if choices.value_labels:
            shown = [f"{value} as “{label}”" for value, label in choices.value_labels.items()]
            sentences.append(f"{_title(model, name)} shows {_some(shown)}.")
    return sentences


def method(model: Model) -> list[str]:
    settings, shown = model.settings, model.target.shown
    sentences = [
        f"Splits are scored by {'variance' if model.is_regression else CRITERIA[settings.criterion]}."
    ]
    if settings.weight:
        sentences.append(f"Rows are weighted by {_title(model, settings.weight)}.")
    if settings.min_leaf > 1:
        sentences.append(f"Suggested branches have at least {counted(settings.min_leaf, 'row')}.")
    if model.is_regression:
        return sentences
    if settings.priors == "equal":
        sentences.append("Percentages assume that the classes are equally common.")
    elif isinstance(settings.priors, dict):
        priors = [f"{shown(name)} {exact(prior)}" for name, prior in settings.priors.items()]
        sentences.append(f"Percentages assume the priors {_some(priors)}.")
    if settings.costs:
        costs = [
            f"calling {shown(each.actual)} “{shown(each.predicted)}” costs {exact(each.cost)}"
            for each in settings.costs
        ]
        altered = ", through altered priors" if settings.altered_priors else ""
        sentences.append(f"Costs apply{altered}: {_some(costs)}; any other mistake costs 1.")
    return sentences
