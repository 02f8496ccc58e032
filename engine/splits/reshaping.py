"""The changes that a user makes to a split by hand. Each returns a new split."""

from bisect import bisect_left
from collections.abc import Collection, Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from msgspec.structs import replace

from engine.data.field import Field
from engine.errors import UserError
from engine.splits.split import GroupSplit, RangeSplit, Split

Value = str | None  # None is the blank

ONE_BRANCH = "That would leave only one branch, and a split needs two."


class Group(NamedTuple):
    values: list[Value]
    name: str = ""


def with_cuts(split: RangeSplit, cuts: Iterable[float]) -> RangeSplit:
    """Blanks stay with their range, or on their own."""
    cuts, blanks = tuple(sorted(set(cuts))), split.blanks
    if len(cuts) == len(split.cuts):
        return replace(split, cuts=cuts)
    if blanks == split.parts:
        blanks = len(cuts) + 1
    elif not cuts:
        raise UserError(ONE_BRANCH)
    elif blanks:
        blanks = len(cuts) if blanks == len(split.cuts) else bisect_left(cuts, split.cuts[blanks])
    return RangeSplit(column=split.column, cuts=cuts, blanks=blanks)


def with_blanks(split: Split, branch: int | None) -> Split:
    """`split.parts` gives them a branch of their own."""
    branches = split.parts + (branch == split.parts)
    if branches < 2:
        raise UserError(ONE_BRANCH)
    return replace(split, blanks=branch, unseen=0, names=_names((*split.names, "")[:branches]))


def named(split: Split, branch: int, name: str) -> Split:
    names = list(split.names or [""] * split.branches)
    names[branch] = name.strip()
    return replace(split, names=_names(names))


def _names(names: Sequence[str]) -> tuple[str, ...]:
    return tuple(names) if any(names) else ()


def groups_of(split: GroupSplit) -> list[Group]:
    """One for each branch."""
    members = [*split.groups, ()][: split.branches]
    return [
        Group(
            [*values, None] if branch == split.blanks else [*values],
            split.names[branch] if split.names else "",
        )
        for branch, values in enumerate(members)
    ]


def grouped(column: str, groups: Iterable[Group]) -> GroupSplit:
    """Empty groups go, and blanks on their own come last."""
    kept = sorted((group for group in groups if group.values), key=lambda group: group.values == [None])
    if len(kept) < 2:
        raise UserError(ONE_BRANCH)
    members = (tuple(value for value in group.values if value is not None) for group in kept)
    return GroupSplit(
        column=column,
        groups=tuple(filter(None, members)),
        blanks=next((branch for branch, group in enumerate(kept) if None in group.values), None),
        names=_names([group.name for group in kept]),
    )


def moved(field: Field, split: GroupSplit, values: Collection[Value], branch: int) -> GroupSplit:
    """Move values into a branch; `split.branches` stands for a new one.

    An ordered category has only groups of neighbours, so the values in between go along.
    """
    old = [*groups_of(split), Group([])]
    home = {value: at for at, group in enumerate(old) for value in group.values} | dict.fromkeys(
        values, branch
    )
    known = set(field.values)
    order = [
        *(value for value in field.values if value in home),
        *(value for value in home if value and value not in known),
    ]
    if not field.ordered:
        groups = [Group([], group.name) for group in old]
        for value in [*order, None] if None in home else order:
            groups[home[value]].values.append(value)
        return grouped(split.column, groups)
    if places := [place for place, value in enumerate(order) if home[value] == branch]:
        home.update(dict.fromkeys(order[places[0] : places[-1]], branch))
    groups, unused = [], dict(enumerate(old))
    for at, run in groupby(order, home.__getitem__):
        is_first_run = unused.pop(at, None) is not None
        blank = [None] if is_first_run and home.get(None) == at else []
        groups.append(Group([*run, *blank], old[at].name if is_first_run else ""))
    if None in home and home[None] in unused:
        groups.append(Group([None], old[home[None]].name))
    return grouped(split.column, groups)
