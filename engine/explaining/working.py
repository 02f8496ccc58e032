"""The arithmetic behind a split's score, as it would be written on paper."""

from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from functools import partial
from itertools import combinations
from math import log
from typing import NamedTuple

import numpy as np

from engine.analysis import Analysis
from engine.explaining.figure import (
    GLUE,
    LARGEST_TERMS,
    MOST_TERMS,
    NOTHING,
    Figure,
    abridged,
    figure,
    giving,
    less,
    total,
    written,
)
from engine.splits.chaid import ChiSquare
from engine.splits.condition import condition
from engine.splits.kernels import COSTED_GINI, Floats
from engine.splits.settings import Measure
from engine.splits.summary import Summary
from engine.splits.trial import Trial
from engine.wording import FEW, WIDE, amount, branch_label, condition_text, counted, measured, score

PAGE = 6
ONE = figure(1)
MOST_CLASSES_IN_PAIRS = 3
LONGEST_PHRASE = 21  # with longer ones, the branches' labels do without the attribute
ABRIDGED = f"A sum over many classes shows its {LARGEST_TERMS} largest terms, then the rest as one number."
VERDICTS: dict[Measure, str] = {
    "gini": "Lower is better: 0 means that every branch holds one class only.",
    "entropy": "Lower is better: 0 bits means that every branch holds one class only.",
    "variance": "Lower is better: 0 means that every branch holds one value only.",
    "chaid": "Each term is (observed − expected)² / expected. Below 0.05, chance is an unlikely cause.",
}


class Line(NamedTuple):
    label: str
    arithmetic: str  # empty where the result isn't worked out by hand
    result: str
    words: str = ""  # they come before the arithmetic
    is_score: bool = False

    @property
    def sum(self) -> str:
        return " ".join([*filter(None, [self.words, self.arithmetic]), f"={GLUE}{self.result}"])


class Working(NamedTuple):
    lines: list[Line]
    remark: str
    before: Line | None = None  # the impurity of the node itself

    @property
    def text(self) -> str:
        lines = [self.before, *self.lines] if self.before else self.lines
        sums = (f"{line.label}: {line.sum}" if line.label else line.sum for line in lines)
        return "\n".join(sums).replace(GLUE, " ")


def working(analysis: Analysis, node: Summary, tried: Trial, first: int = 0) -> Working:
    """A page of branches from `first` on is worked out, and the others are summed up in one line."""
    paper = _Paper(analysis, node, tried, first)
    if not node.share:
        return Working([], "No row here counts for anything, so there is nothing to work out.")
    lines = paper.chi_square(tried.chi_square) if tried.chi_square else paper.impurity()
    before = None if tried.chi_square else paper.impurity_of("Before the split", node)
    return Working([*lines, *paper.class_weights()], paper.remark(), before)


def _line(label: str, result: str, write: Callable[[int], Figure], words: str = "") -> Line:
    return Line(label, giving(result, write), result, words)


def _impurity(number: float, extra: int) -> Figure:
    return written(score(number, 3 + extra))


class _Paper:
    """A method that takes `extra` writes a sum with so many more digits than usual."""

    def __init__(self, analysis: Analysis, node: Summary, tried: Trial, first: int) -> None:
        self.analysis, self.node, self.tried = analysis, node, tried
        self.criterion, self.measure = analysis.sample.criterion, analysis.sample.measure
        self.page = range(len(tried.branches))[first : first + PAGE]
        self.shown = [tried.branches[index] for index in self.page]
        self.rest = tried.branches[:first] + tried.branches[first + PAGE :]
        self.is_rescaled = bool((self.criterion.split_scale != 1).any())
        self.is_altered = not np.array_equal(self.criterion.split_scale, self.criterion.prior_scale)

    def remark(self) -> str:
        model, remarks = self.analysis.model, []
        if weight := model.settings.weight:
            remarks.append(f"The counts are totals of {model.fields[weight].title}.")
        if self.criterion.rule.kind == COSTED_GINI:
            remarks.append("Each kind of mistake is multiplied by its cost.")
        if np.count_nonzero(self.node.counts) > MOST_TERMS:
            remarks.append(ABRIDGED)
        if self.is_rescaled and np.count_nonzero(model.tree.root.summary.totals) > MOST_TERMS:
            remarks.append("The other classes' weights are found in the same way.")
        return " ".join([*remarks, VERDICTS[self.measure]])

    def _masses(self, summary: Summary) -> list[float]:
        """What each class counts for when splits are chosen."""
        if self.criterion.is_regression:
            return [summary.weight]
        return list((summary.totals * self.criterion.split_scale).tolist())

    def _mass(self, summary: Summary) -> float:
        return summary.share * self.criterion.weight

    def _fractions(self, branch: Summary, extra: int) -> dict[int, Figure]:
        """Of the classes that are there; with only two classes, of both."""
        whole, masses = figure(self._mass(branch), extra), self._masses(branch)
        return {j: figure(mass, extra) / whole for j, mass in enumerate(masses) if mass or len(masses) == 2}

    def _each_branch(self, line: Callable[[str, Summary], Line]) -> Iterator[Line]:
        split = self.tried.split
        field = self.analysis.model.fields[split.column]
        phrases = [condition_text(field, condition(split, index), FEW) for index in self.page]
        is_brief = not split.names and all(len(phrase) <= LONGEST_PHRASE for phrase in phrases)
        labels = phrases if is_brief else [branch_label(field, split, index, FEW) for index in self.page]
        if not split.names and all(map(str.isdigit, labels)):  # they would read as part of the sum
            labels = [f"is {label}" for label in labels]
        for label, branch in zip(labels, self.shown, strict=True):
            if not self._mass(branch):
                yield Line(label, "", "0", "no rows" if not branch.rows else "no weight")
                continue
            if self.is_rescaled:
                yield _line(
                    label, figure(self._mass(branch)).text, partial(self._rescaled, branch), "counts as"
                )
            yield line("" if self.is_rescaled else label, branch)

    def _rescaled(self, branch: Summary, extra: int) -> Figure:
        pairs = zip(branch.totals, self.criterion.split_scale, strict=True)
        return abridged(total, (figure(own, extra) * figure(by, extra) for own, by in pairs if own), extra)

    def _more(self, result: str) -> list[Line]:
        label = counted(len(self.rest), "other branch", "other branches")
        return [Line(label, "", result, "their part of the sum")] if self.rest else []

    def impurity(self) -> Iterator[Line]:
        whole, weighted = self._mass(self.node), self.tried.weighted_impurity
        rest = sum(self._mass(branch) * branch.impurity for branch in self.rest) / whole

        def weighted_sum(extra: int) -> Figure:
            terms = [
                figure(self._mass(branch), extra) / figure(whole, extra) * _impurity(branch.impurity, extra)
                for branch in self.shown
            ]
            return total([*terms, _impurity(rest, extra)] if self.rest else terms)

        yield from self._each_branch(self.impurity_of)
        yield from self._more(score(rest))
        yield _line("Weighted", score(weighted), weighted_sum)._replace(is_score=True)
        if self.measure != "gini":
            gain = max(0.0, self.node.impurity - weighted)
            yield _line(
                "Information gain" if self.measure == "entropy" else "Reduction",
                f"{gain:,.0f}" if self.node.impurity >= 1000 and gain >= 1 else score(gain),
                lambda extra: _impurity(self.node.impurity, extra) - _impurity(weighted, extra),
            )

    def impurity_of(self, label: str, branch: Summary) -> Line:
        write = {"gini": self._gini, "entropy": self._entropy, "variance": self._variance}[self.measure]
        distance = f"y {'−' if branch.mean >= 0 else '+'} {amount(abs(branch.mean))}"
        words = f"mean of ({distance})² =" if self.criterion.is_regression else ""
        return _line(label, score(branch.impurity), partial(write, branch), words)

    def _gini(self, branch: Summary, extra: int) -> Figure:
        shares, costs = self._fractions(branch, extra), self.criterion.costs
        plain = abridged(partial(less, ONE), (share.squared() for share in shares.values()), extra)
        if self.criterion.rule.kind != COSTED_GINI or len(shares) == 1:
            return plain
        if len(shares) <= MOST_CLASSES_IN_PAIRS:
            return total(
                (figure(costs[i, j], extra) + figure(costs[j, i], extra)).bracketed() * shares[i] * shares[j]
                for i, j in combinations(shares, 2)
            )
        # The pairs would be too many to read, so only those with a cost of their own are added.
        surcharges = (
            (figure(costs[i, j], extra) - ONE).bracketed() * shares[i] * shares[j]
            for i, j in np.argwhere(costs != 1).tolist()
            if i != j and i in shares and j in shares
        )
        return abridged(lambda terms: total([plain, *terms]), surcharges, extra)

    def _entropy(self, branch: Summary, extra: int) -> Figure:
        shares = self._fractions(branch, extra).values()
        return abridged(partial(less, NOTHING), (each * each.log2() for each in shares if each.value), extra)

    def _variance(self, branch: Summary, extra: int) -> Figure:
        return figure(branch.impurity * branch.weight, extra) / figure(branch.weight, extra)

    def chi_square(self, test: ChiSquare) -> Iterator[Line]:
        classes = np.array(self._masses(self.node))
        present = classes > 0

        def cells(branches: Sequence[Summary]) -> tuple[Floats, Floats]:
            """The observed and the expected, with a row for each branch that has any."""
            seen = np.array([branch.totals for branch in branches]) * self.criterion.split_scale
            seen = seen[seen.any(axis=1)][:, present]
            return seen, np.outer(seen.sum(axis=1), classes[present] / classes.sum())

        def part(*branches: Summary) -> float:
            seen, due = cells(branches)
            return float(((seen - due) ** 2 / due).sum())

        def terms(branch: Summary, extra: int) -> Figure:
            seen, due = ([figure(cell, extra) for cell in each[0].tolist()] for each in cells([branch]))
            return abridged(total, ((a - b).squared() / b for a, b in zip(seen, due, strict=True)), extra)

        parts = [*map(part, self.shown), *([part(*self.rest)] if self.rest else [])]
        yield from self._each_branch(
            lambda label, branch: _line(label, score(part(branch)), partial(terms, branch))
        )
        yield from self._more(score(parts[-1]))
        yield _line(
            "Chi-square", score(test.statistic), lambda extra: total(_impurity(each, extra) for each in parts)
        )
        yield from self._significance(test, int(present.sum()))

    def _significance(self, test: ChiSquare, classes: int) -> Iterator[Line]:
        groups = sum(self._mass(branch) > 0 for branch in self.tried.branches)
        freedom = (figure(groups) - ONE).bracketed() * (figure(classes) - ONE).bracketed()
        ways = Decimal(self.tried.log_multiplier).exp(WIDE)

        def multiplier(extra: int) -> Figure:
            return written(f"{ways:.0f}" if ways < 10**9 else f"{ways:.{2 + extra}e}")

        def product(extra: int) -> Figure:
            digits = 3 + extra + (log(0.001) < test.log_p < log(0.1))
            return written(measured("chaid", test.log_p, digits)) * multiplier(extra)

        yield Line("Degrees of freedom", freedom.text, str(test.freedom))
        yield Line("p-value", "", measured("chaid", test.log_p), "from the chi-square table")
        yield Line(
            "Bonferroni multiplier", "", multiplier(0).text, f"ways to form {counted(groups, 'group')}"
        )
        result = measured("chaid", self.tried.score)
        if self.tried.score > 0:
            yield Line("Adjusted p-value", "", result, f"{product(0).text}, but at most 1", is_score=True)
        else:
            yield _line("Adjusted p-value", result, product)._replace(is_score=True)

    def class_weights(self) -> Iterator[Line]:
        """Where the multipliers come from that make the classes stand as the priors say."""
        if not self.is_rescaled:
            return
        criterion, target = self.criterion, self.analysis.model.target
        totals = np.array(self.analysis.tree.root.summary.totals)
        priors = criterion.prior_scale * totals / criterion.weight
        mistakes, present = criterion.costs.sum(axis=0), np.flatnonzero(totals).tolist()
        altered = float(priors @ mistakes)

        def costed(j: int, extra: int) -> Figure:
            return figure(priors[j], extra) * figure(mistakes[j], extra)

        def scale(j: int, extra: int) -> Figure:
            prior = costed(j, extra) / figure(altered, extra) if self.is_altered else figure(priors[j], extra)
            return prior * figure(criterion.weight, extra) / figure(totals[j], extra)

        if self.is_altered:
            yield _line(
                "Priors × costs",
                figure(altered).text,
                lambda extra: abridged(total, (costed(j, extra) for j in present), extra),
            )
        for j in present if len(present) <= MOST_TERMS else present[:LARGEST_TERMS]:
            yield _line(
                f"Weight of “{target.shown(target.values[j])}”",
                figure(criterion.split_scale[j]).text,
                partial(scale, j),
                "prior / share =",
            )
