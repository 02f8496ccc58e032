"""The sentences that tell an export's reader where its figures come from."""

from engine.splits.settings import HoldAfter, HoldFile, HoldShare, HoldValues
from engine.tree.model import Model
from engine.wording import counted, exact, listed, value_text

CRITERIA = {"gini": "Gini impurity", "entropy": "entropy (information gain)", "chaid": "CHAID"}
MOST_NAMED = 6


def caption(model: Model) -> list[str]:
    return [*rows_counted(model), *preparation(model), *method(model)]


def _title(model: Model, column: str) -> str:
    return model.fields[column].title if column in model.fields else column


def _some(words: list[str]) -> str:
    return listed(
        [*words[:MOST_NAMED], f"{len(words) - MOST_NAMED:,} more"] if len(words) > MOST_NAMED + 1 else words
    )


def rows_counted(model: Model) -> list[str]:
    rows = counted(model.tree.root.summary.rows, "row")
    sentences = [f"Figures are from the {rows} of {model.source or 'the table'} that the tree was built on."]
    match model.settings.holdout:
        case HoldShare(share=share):
            sentences.append(f"A random {share:.0%} of the rows were held back for testing.")
        case HoldValues(column=column, values=values):
            sentences.append(
                f"Rows where {_title(model, column)} is {listed(values, 'or')} were held back for testing."
            )
        case HoldAfter(column=column, cut=cut):
            edge = value_text(model.fields[column], cut)
            sentences.append(f"Rows where {_title(model, column)} > {edge} were held back for testing.")
        case HoldFile(name=name):
            sentences.append(f"The rows of {name} were kept for testing.")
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
