"""The sentences that tell an export's reader where its figures come from."""

from engine.data.recipe import RowFilter
from engine.splits.settings import HoldAfter, HoldFile, Holdout, HoldShare, HoldValues
from engine.tree.model import Model
from engine.wording import amount, counted, exact, listed, value_text

CRITERIA = {
    "gini": "Gini impurity",
    "entropy": "entropy (information gain)",
    "chaid": "chi-square tests (CHAID)",
}
MOST_NAMED = 6
MOST_GROUPS = 20  # the values of a column with more may be people's names or numbers


def caption(model: Model) -> list[str]:
    return [*rows_counted(model), *preparation(model), *method(model)]


def _title(model: Model, column: str) -> str:
    return model.fields[column].title if column in model.fields else column


def held_text(model: Model, holdout: Holdout) -> str:
    """The test rows in a few words."""
    match holdout:
        case HoldShare(share=share):
            return f"a random {amount(100 * share)}% of the rows"
        case HoldValues(column=column, values=values):
            return f"the rows where {_title(model, column)} is {listed(values, 'or', MOST_NAMED)}"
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


def _is_in_tree(model: Model, column: str) -> bool:
    return column == model.target.name or column in model.tree.columns


def _filter_text(model: Model, kept: RowFilter) -> str:
    """A filter on a column outside the tree names groups, such as regions, but never individuals."""
    values, field = listed(kept.values, "or", MOST_NAMED), model.fields.get(kept.column)
    if kept.test in ("is", "is not") and not _is_in_tree(model, kept.column):
        groups = kept.values if kept.test == "is" else field.values if field else ()
        if not 0 < len(groups) <= MOST_GROUPS:
            values = f"one of {len(kept.values):,} chosen values" if kept.values[1:] else "one chosen value"
    return f"{_title(model, kept.column)} {kept.test} {values}".strip()


def _missing(codes: tuple[str, ...]) -> str:
    return f"{listed([f'“{code}”' for code in codes], 'or', MOST_NAMED)} means missing"


def preparation(model: Model) -> list[str]:
    recipe, sentences = model.recipe, []
    if recipe.filters:
        sentences.append(
            f"Only rows where {' and '.join(_filter_text(model, each) for each in recipe.filters)}."
        )
    if recipe.blanks:
        sentences.append(f"In every column, {_missing(recipe.blanks)}.")
    for name, choices in recipe.columns.items():
        if not _is_in_tree(model, name):
            continue
        title = _title(model, name)
        if choices.blanks:
            sentences.append(f"In {title}, {_missing(choices.blanks)}.")
        if choices.cuts:
            sentences.append(f"“{title}” was cut into classes at {listed([*map(exact, choices.cuts)])}.")
        for merged in dict.fromkeys(choices.merges.values()):
            members = [value for value, into in choices.merges.items() if into == merged]
            sentences.append(f"In {title}, “{merged}” stands for {listed(members, most=MOST_NAMED)}.")
        if choices.label:
            sentences.append(f"“{choices.label}” is the column {name}.")
        if choices.value_labels:
            shown = [f"“{label}” stands for {value}" for value, label in choices.value_labels.items()]
            sentences.append(f"In {title}, {listed(shown, most=MOST_NAMED)}.")
    return sentences


def _scoring(model: Model) -> str:
    settings = model.settings
    if model.is_regression:
        return "variance"
    if settings.costs and settings.altered_priors:
        return f"{CRITERIA[settings.criterion]}, with priors altered by the costs"
    is_costed = settings.costs and settings.criterion == "gini"
    return "cost-weighted Gini impurity" if is_costed else CRITERIA[settings.criterion]


def method(model: Model) -> list[str]:
    settings, shown = model.settings, model.target.shown
    sentences = [f"Splits are scored by {_scoring(model)}."]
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
        sentences.append(f"Percentages assume the priors {listed(priors, most=MOST_NAMED)}.")
    if settings.costs:
        costs = [
            f"calling {shown(each.actual)} “{shown(each.predicted)}” costs {exact(each.cost)}"
            for each in settings.costs
        ]
        sentences.append(
            f"Each prediction is the class with the least expected cost: {listed(costs, most=MOST_NAMED)}; "
            "any other mistake costs 1."
        )
    return sentences
