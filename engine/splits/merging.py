"""CHAID's compiled loops: the chi-square test, and the merging of values that it can't tell apart."""

from math import erfc, exp, inf, lgamma, log, log1p, pi, sqrt
from typing import Any

from engine.splits.compiler import inlined, kernel
from engine.splits.kernels import Floats, Ints

LOG_ALPHA = log(0.05)
TIE = 1e-9
NONE = -1
# The rows of `links`. A group goes by one of its values, and stamps count the merges made so far.
JOINED, BEFORE, AFTER, PARTNER, LOOKED, CHANGED = range(6)


@kernel
def log_tail(statistic: float, freedom: int) -> float:
    """The log of a chi-square p-value, from its finite series, so that it never underflows."""
    if freedom <= 0 or statistic <= 0:
        return 0.0
    x, total = statistic / 2, -inf
    if freedom % 2:
        total = log(erfc(sqrt(x))) if x < 600 else -x - log(pi * x) / 2 + log1p((0.75 / x - 0.5) / x)
    for step in range(freedom // 2):
        power = step + freedom % 2 / 2
        term = power * log(x) - x - lgamma(power + 1)
        total = max(total, term) + log1p(exp(-abs(total - term)))
    return min(total, 0.0)


@kernel
def pearson(table: Floats, lines: Ints, classes: int) -> tuple[float, int]:
    """The statistic and degrees of freedom of these lines of a groups × classes table, if not empty."""
    whole, statistic, groups, filled = 0.0, 0.0, 0, 0
    for line in lines:
        table[line, classes] = 0.0  # the spare column holds each line's total
        for j in range(classes):
            table[line, classes] += table[line, j]
        whole += table[line, classes]
        groups += table[line, classes] > 0
    for j in range(classes):
        share = 0.0
        for line in lines:
            share += table[line, j]
        filled += share > 0
        for line in lines:
            expected = table[line, classes] * share / whole
            if expected > 0:
                statistic += (table[line, j] - expected) ** 2 / expected
    return statistic, max(groups - 1, 0) * max(filled - 1, 0)


@kernel
def pearsons(tables: Floats, lines: Ints, statistics: Floats) -> None:
    for at in range(len(tables)):
        statistics[at] = pearson(tables[at], lines, tables.shape[2] - 1)[0]


@inlined
def _find_partner(
    table: Floats, links: Ints, likeness: Floats, pair: Ints, first: int, anywhere: bool, stamp: int
) -> None:
    """The likest group to `pair[0]`: any from `first` on, or else a neighbour, or `first` if it floats."""
    group, least, most_freedom = pair[0], inf, 0
    likeness[group], links[LOOKED, group] = -inf, stamp
    other = first if first != NONE else links[BEFORE, group] if links[BEFORE, group] != NONE else group
    while other != NONE:
        pair[1] = other
        statistic, freedom = pearson(table, pair, table.shape[1] - 2)
        if other != group and (statistic < least or freedom > most_freedom or not freedom):
            like = log_tail(statistic, freedom)
            if like > likeness[group] + TIE:
                likeness[group], links[PARTNER, group] = like, other
                least, most_freedom = statistic, freedom
        if anywhere or other == group or other == links[BEFORE, group]:
            other = links[AFTER, other]
        else:
            other = links[BEFORE, group] if other < group else NONE


@kernel
def merge(
    table: Floats, ordered: bool, floating: bool, min_leaf: int, links: Ints, likeness: Floats, pair: Ints
) -> None:
    """Merge one node's values, down to two groups at least. `floating` marks a first value that is blank.

    `table` has each value's weight by class, a spare column and its rows. `links[JOINED]` ends as each
    value's group. A group's likeness to its partner is an upper bound until it is looked at again.
    """
    size, first, merges = len(table), 0, 0
    for value in range(size):
        links[JOINED, value], links[BEFORE, value] = value, value - 1
        links[AFTER, value] = value + 1 if value + 1 < size else NONE
        links[PARTNER, value], links[LOOKED, value], links[CHANGED, value], likeness[value] = (
            value,
            -1,
            0,
            inf,
        )
    while merges < size - 2:
        group = _likest(likeness)
        if likeness[group] <= LOG_ALPHA:
            for value in range(size):
                if likeness[value] > -inf and table[value, -1] < table[group, -1]:
                    group = value
            if table[group, -1] >= min_leaf:
                break
            is_stale = links[LOOKED, group] < merges
        else:
            is_stale = links[LOOKED, group] < links[CHANGED, links[PARTNER, group]]
        if is_stale:
            pair[0], anywhere = group, not ordered or (floating and group == 0)
            _find_partner(
                table, links, likeness, pair, first if anywhere or floating else NONE, anywhere, merges
            )
            continue
        kept, gone = min(group, links[PARTNER, group]), max(group, links[PARTNER, group])
        if floating and kept == 0:  # the blank takes the place of the group that it joins
            kept, gone, floating = gone, kept, False
        for j in range(table.shape[1]):
            table[kept, j] += table[gone, j]
        before, after = links[BEFORE, gone], links[AFTER, gone]
        if before == NONE:
            first = after
        else:
            links[AFTER, before] = after
        if after != NONE:
            links[BEFORE, after] = before
        merges += 1
        links[JOINED, gone], links[PARTNER, kept] = kept, kept
        links[CHANGED, kept] = links[CHANGED, gone] = merges
        likeness[kept], likeness[gone] = inf, -inf
    for value in range(size):
        while links[JOINED, links[JOINED, value]] != links[JOINED, value]:
            links[JOINED, value] = links[JOINED, links[JOINED, value]]


@inlined
def _likest(likeness: Floats) -> Any:
    best, most = 0, likeness[0]
    for value in range(len(likeness)):
        if likeness[value] > most + TIE:
            best, most = value, likeness[value]
    return best
