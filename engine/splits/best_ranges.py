"""The best way to cut a column into a given number of ranges, by dynamic programming."""

from typing import NamedTuple

import numpy as np

from engine.errors import UserError
from engine.progress import Progress, part, silent
from engine.splits.criterion import TIE
from engine.splits.kernels import Floats, Ints
from engine.splits.profile import RangeProfile, Steps
from engine.splits.split import RangeSplit

MOST_VALUES = 5000  # the work grows with their square
ROUGH_STEPS = 1500
ZOOMS = 3


class BestRanges(NamedTuple):
    split: RangeSplit
    exact: bool


def best_ranges(
    profile: RangeProfile, ranges: int, blanks_apart: bool = False, progress: Progress = silent
) -> BestRanges:
    """Among very many values it finds rough cuts first, and then looks ever closer around them."""
    values = len(profile.values)
    if values < ranges:
        raise UserError(f"These rows have too few different values for {ranges} ranges.")
    exact = values <= MOST_VALUES
    rough = np.linspace(0, values - 1, values if exact else ROUGH_STEPS).round().astype(np.int64)
    places, blanks = _solve(
        profile, profile.tally(rough), ranges, blanks_apart, part(progress, 0, 1 if exact else 0.4)
    )
    stride, samples = values / ROUGH_STEPS, max(8, ROUGH_STEPS // (2 * ranges))
    for zoom in range(0 if exact else ZOOMS):
        near = np.add.outer(
            places, np.linspace(-4 * stride, 4 * stride, 2 * samples + 1).round().astype(np.int64)
        )
        step = part(progress, 0.4 + 0.6 * zoom / ZOOMS, 0.4 + 0.6 * (zoom + 1) / ZOOMS)
        places, blanks = _solve(profile, profile.tally(near[near < values]), ranges, blanks_apart, step)
        stride = max(stride * 4 / samples, samples / 4)
    cuts = tuple(map(profile.cut_after, places.tolist()))
    return BestRanges(RangeSplit(column=profile.column.name, cuts=cuts, blanks=blanks), exact)


def _solve(
    profile: RangeProfile, steps: Steps, ranges: int, blanks_apart: bool, progress: Progress
) -> tuple[Ints, int | None]:
    """The places that the cuts follow, and the branch for blanks.

    `best[placed, n, end]` is the lowest cost of n ranges over the first `end` steps, where `placed`
    says whether one of them holds the blanks.
    """
    lasts, running, blank = steps
    joins = profile.has_blanks and not blanks_apart
    best = np.full((1 + joins, ranges + 1, len(running)), np.inf)
    best[0, 0, 0] = 0.0
    came_from = np.zeros(best.shape, np.int64)  # a start; past `end`, one of a range that takes the blanks
    tolerance = (
        TIE * profile.frontier.weights[0] if profile.sample.is_chaid else profile.frontier.tolerances[0]
    )

    def costs(sums: Floats) -> Floats:
        return np.where(sums[:, -1] >= profile.frontier.rule.min_leaf, profile.costs(sums), np.inf)

    for end in range(1, len(running)):
        progress((end / len(running)) ** 2)
        sums = running[end] - running[:end]
        ways = list(best[:, :-1, :end] + costs(sums))
        if joins:
            ways[1] = np.hstack([ways[1], best[0, :-1, :end] + costs(sums + blank)])
        for placed, options in enumerate(ways):
            lowest = best[placed, 1:, end] = options.min(axis=1)
            came_from[placed, 1:, end] = (options <= lowest[:, np.newaxis] + tolerance).argmax(axis=1)
    if best[-1, -1, -1] == np.inf:
        raise UserError(f"{ranges} ranges would be smaller than the smallest leaf that the settings allow.")
    starts, end, placed, blanks = [], len(lasts), int(joins), ranges if blanks_apart else None
    for branch in reversed(range(ranges)):
        takes_blanks, end = divmod(int(came_from[placed, branch + 1, end]), end)
        starts.append(end)
        if takes_blanks:
            placed, blanks = 0, branch
    return lasts[np.array(starts[-2::-1]) - 1], blanks
