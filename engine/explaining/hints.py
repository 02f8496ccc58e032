"""What the figures about a split mean for the user, in plain words."""

from math import isclose

from engine.analysis import Analysis
from engine.explaining.figure import written
from engine.splits.advice import Ahead
from engine.splits.ranking import Candidate, Ranking
from engine.splits.settings import CriterionName, Measure
from engine.splits.trial import Trial
from engine.tree.model import Model
from engine.tree.tree import Decision
from engine.wording import (
    CRITERION_NAMES,
    amount,
    branch_label,
    counted,
    distinct_scores,
    listed,
    measured,
    score,
)

MOST = 0.55  # of the resamples
FEW_ROWS = 5
TINY_SHARE = 0.01
ENOUGH_ROWS = 30
LONGEST_LABEL = 40
DECIDED = {
    "accepted": "You accepted the suggestion here.",
    "overridden": "You chose this split yourself.",
    "automatic": "Auto-grow made this split.",
    "copied": "This split was copied from another node.",
}


def _titles(model: Model, columns: list[str]) -> str:
    return listed([model.fields[column].title for column in columns], most=3)


def standing(model: Model, ranking: Ranking, wins: dict[str, float]) -> str:
    """How far to trust the suggestion; nothing where it is a clear winner."""
    best = ranking.suggestion
    if best is None:
        fault = (
            "is significant"
            if model.settings.criterion == "chaid" and not model.is_regression
            else "lowers the impurity"
        )
        return f"No split {fault} by itself, so none is suggested." if ranking.candidates else ""
    if best.tied:
        tied = [
            each.column
            for each in ranking.candidates
            if each.tied and isclose(each.score, best.score, abs_tol=1e-12)
        ]
        return f"A tie: {_titles(model, tied)} score the same. Choose the one that makes most sense to you."
    if not wins:
        return ""
    others = ((share, column) for column, share in wins.items() if column != best.column)
    own, (second, rival) = wins[best.column], max(others, default=(0.0, ""))
    record = f"{model.fields[best.column].title} wins {own:.0%} of resamples"
    if second >= own / 2 and own + second >= MOST:
        return f"A near tie: {record}, and {model.fields[rival].title} {second:.0%}. Either is a fair choice."
    return f"No clear winner: {record}. Other rows could well suggest another split." if own < MOST else ""


def together(model: Model, pair: Ahead) -> str:
    return (
        f"{_titles(model, [pair.split.column, pair.partner])} matter together, though each says little "
        f"alone: one after the other, they bring the impurity down to {score(pair.score)}."
    )


def disagreement(model: Model, ranking: Ranking, others: dict[CriterionName, Ranking]) -> str:
    def choice(ranked: Ranking) -> str:
        return model.fields[ranked.suggestion.column].title if ranked.suggestion else "no split"

    differing = [
        f"{CRITERION_NAMES[name]} would choose {choice(other)}."
        for name, other in others.items()
        if choice(other) != choice(ranking)
    ]
    return " ".join(differing) or (
        f"The other criteria would also choose {choice(ranking)}." if others else ""
    )


def given_up(analysis: Analysis, tried: Trial, suggestion: Candidate) -> str:
    """What an override costs against the suggestion."""
    measure, title = analysis.sample.measure, analysis.model.fields[suggestion.column].title
    own, best = distinct_scores(measure, [tried.score, suggestion.score])
    if isclose(tried.score, suggestion.score, rel_tol=1e-11):
        return f"This gives up nothing: it scores {own}, as the suggestion ({title}) does."
    is_worse = tried.score > suggestion.score
    if measure == "chaid":
        verdict = "is weaker than" if is_worse else "beats"
    else:
        gap = f"{abs(written(own).value - written(best).value):,f}"
        verdict = f"gives up {gap} against" if is_worse else f"gains {gap} on"
    return f"This {verdict} the suggestion ({title}): {own} instead of {best}."


def price(measure: Measure, before: Trial, after: Trial) -> str:
    """What a small change to a split costs, in a few words."""
    if isclose(before.score, after.score, rel_tol=1e-11):
        return "costs nothing"
    if measure == "chaid":
        return f"p becomes {measured(measure, after.score)}"
    gap = float(f"{abs(after.score - before.score):.2g}")
    return f"{'costs' if after.score > before.score else 'gains'} {amount(gap)}"


def decided(model: Model, decision: Decision) -> str:
    sentences = [DECIDED[decision.how]]
    if decision.how == "overridden" and decision.suggested and decision.suggested_score is not None:
        own, best = (measured(decision.measure, each) for each in (decision.score, decision.suggested_score))
        title = (
            model.fields[decision.suggested].title
            if decision.suggested in model.fields
            else decision.suggested
        )
        sentences.append(f"It scored {own}, and the suggestion ({title}) {best}.")
    return " ".join([*sentences, f"Reason: {decision.reason}"] if decision.reason else sentences)


def thin_branches(model: Model, tried: Trial) -> str:
    """Points out branches that are empty, or tiny beside their node."""
    rows = [branch.rows for branch in tried.branches]
    usual = max(min(FEW_ROWS, sum(rows) / 10), min(ENOUGH_ROWS, sum(rows) * TINY_SHARE))
    least = max(usual, model.settings.min_leaf, 1)
    thin = sorted((branch for branch, size in enumerate(rows) if size < least), key=rows.__getitem__)
    if not thin:
        return ""
    label, size = branch_label(model.fields[tried.split.column], tried.split, thin[0]), rows[thin[0]]
    label = label if len(label) <= LONGEST_LABEL else f"{label[:LONGEST_LABEL]}…"
    fault = f"holds only {counted(size, 'row')}, too few to rely on" if size else "is empty"
    more = (
        f" {counted(len(thin) - 1, 'other branch is', 'other branches are')} tiny too."
        if len(thin) > 1
        else ""
    )
    return f"The branch “{label}” {fault}.{more}"
