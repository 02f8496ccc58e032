"""Every attribute's best split of one node, best first."""

from dataclasses import dataclass
from math import inf

from engine.data.table import Rows
from engine.progress import Progress, part, silent
from engine.splits.frontier import Found, Frontier
from engine.splits.identifiers import IDENTIFIER, TOO_MANY_VALUES
from engine.splits.sample import Sample
from engine.splits.search import Search
from engine.splits.split import Split


@dataclass(frozen=True)
class Candidate:
    split: Split
    score: float  # the weighted impurity; for CHAID, the log of the adjusted p-value
    helps: bool  # it lowers the impurity; for CHAID, it is significant
    exact: bool = True
    tied: bool = False  # with a neighbour in the ranking

    @property
    def column(self) -> str:
        return self.split.column


@dataclass(frozen=True)
class Skipped:
    column: str
    reason: str

    @property
    def memorises(self) -> bool:
        """The user can bring such a column in."""
        return self.reason in (IDENTIFIER, TOO_MANY_VALUES)


@dataclass(frozen=True)
class Ranking:
    candidates: tuple[Candidate, ...] = ()
    skipped: tuple[Skipped, ...] = ()

    @property
    def suggestion(self) -> Candidate | None:
        return next((best for best in self.candidates[:1] if best.helps), None)


def _candidate(search: Search, frontier: Frontier, found: Found, tied: bool = False) -> Candidate:
    cost = float(found.costs[0])
    to_beat, tolerance = (float(figures[0]) for figures in search.standard(frontier))
    score = cost if search.sample.is_chaid else float(frontier.impurity(cost, 0))
    return Candidate(found.split(0), score, cost < to_beat - tolerance, not found.approximate, tied)


def rank(sample: Sample, rows: Rows, progress: Progress = silent) -> Ranking:
    """A node that is pure, or empty, has no candidates."""
    if not len(rows):
        return Ranking()
    search = Search(sample, progress=part(progress, 0, 0.8))
    frontier = search.frontier([rows])
    if not frontier.tolerances[0]:
        return Ranking()
    results = search.every_column(frontier, part(progress, 0.8, 1))
    costs, tolerance = [float(found.costs[0]) for found in results], search.standard(frontier)[1][0]
    ties: list[list[int]] = []
    for index in sorted((index for index, cost in enumerate(costs) if cost < inf), key=costs.__getitem__):
        if not ties or costs[index] > costs[ties[-1][0]] + tolerance:
            ties.append([])
        ties[-1].append(index)
    candidates = (
        _candidate(search, frontier, results[index], len(tie) > 1) for tie in ties for index in sorted(tie)
    )
    no_split = (
        "has only one value here"
        if frontier.rule.min_leaf == 1
        else "gives no branches that are large enough"
    )
    skipped = [
        Skipped(column.name, IDENTIFIER) for column in sample.columns if column.name in sample.identifiers
    ]
    skipped += [
        Skipped(column.name, TOO_MANY_VALUES if found.memorising else no_split)
        for column, found, cost in zip(search.columns, results, costs, strict=True)
        if cost == inf
    ]
    return Ranking(tuple(candidates), tuple(skipped))
