"""A tidy layout for boxes of unequal breadth: Reingold and Tilford's idea, without recursion."""

from collections.abc import Sequence
from itertools import pairwise
from operator import sub

# One side of a subtree: its edge on each level, deepest first, and an offset to add to all of them.
Contour = tuple[list[float], float]


def centres(breadths: Sequence[float], families: Sequence[range], gap: float) -> list[float]:
    """Where each box's centre lies across the tree, with the root's at 0.

    Boxes come level by level, and `families` holds the places of each one's children. Subtrees are
    pushed together until they are `gap` apart, and a parent stands midway between its outer children.
    """
    offsets = [0.0] * len(breadths)
    outlines: dict[int, tuple[Contour, Contour]] = {}
    for box in reversed(range(len(breadths))):
        half, family = breadths[box] / 2, families[box]
        if not family:
            outlines[box] = ([-half], 0.0), ([half], 0.0)
            continue
        left, right = outlines.pop(family[0])
        for child in family[1:]:
            (near, near_offset), (far, far_offset) = outlines.pop(child)
            at = max(map(sub, reversed(right[0]), reversed(near))) + right[1] - near_offset + gap
            offsets[child] = at
            left = _joined(left, (near, near_offset + at))
            right = _joined((far, far_offset + at), right)
        if len(family) > 2:
            _spread_leaves(family, families, breadths, offsets)
        middle = offsets[family[-1]] / 2
        for child in family:
            offsets[child] -= middle
        left[0].append(middle - half - left[1])
        right[0].append(middle + half - right[1])
        outlines[box] = (left[0], left[1] - middle), (right[0], right[1] - middle)
    for box, family in enumerate(families):
        for child in family:
            offsets[child] += offsets[box]
    return offsets


def _joined(front: Contour, back: Contour) -> Contour:
    """`front`, continued by `back` where that goes deeper. It costs only the shallower one's depth."""
    if len(front[0]) >= len(back[0]):
        return front
    shift = front[1] - back[1]
    back[0][-len(front[0]) :] = [edge + shift for edge in front[0]]
    return back


def _spread_leaves(
    family: range, families: Sequence[range], breadths: Sequence[float], offsets: list[float]
) -> None:
    """Leaves between two wide subtrees share the room evenly, so as not to huddle on one side."""
    fixed = [child for child in family if families[child] or child in (family[0], family[-1])]
    for first, last in pairwise(fixed):
        taken = sum(breadths[first + 1 : last]) + (breadths[first] + breadths[last]) / 2
        gap = (offsets[last] - offsets[first] - taken) / (last - first)
        for leaf in range(first + 1, last):
            offsets[leaf] = offsets[leaf - 1] + (breadths[leaf - 1] + breadths[leaf]) / 2 + gap


def squeezed(
    tidy: Sequence[float],
    breadths: Sequence[float],
    families: Sequence[range],
    levels: Sequence[range],
    gap: float,
    share: float,
) -> list[float]:
    """Centres within this share of the tidy breadth, if the fullest level allows. Parents give way."""
    low = min(tidy[level[0]] - breadths[level[0]] / 2 for level in levels)
    whole = max(tidy[level[-1]] + breadths[level[-1]] / 2 for level in levels) - low
    room = max(share * whole, *(sum(breadths[box] + gap for box in level) - gap for level in levels))
    placed = [(centre - low) * room / whole for centre in tidy]

    def settle(level: range) -> None:
        wanted, sizes = placed[level.start : level.stop], breadths[level.start : level.stop]
        rightward = _pushed(wanted, sizes, gap, room)
        leftward = _pushed([room - centre for centre in reversed(wanted)], sizes[::-1], gap, room)
        for box, one, other in zip(level, rightward, reversed(leftward), strict=True):
            placed[box] = (one + room - other) / 2  # both keep the gaps, so their mean does too

    for _ in range(2):
        for above, level in pairwise(levels):  # children gather under their parent
            for box in above:
                for child in families[box]:
                    placed[child] = placed[box] + (tidy[child] - tidy[box]) * room / whole
            settle(level)
        for level in reversed(levels):  # and parents move over their children
            for box in level:
                if kin := families[box]:
                    placed[box] = (placed[kin[0]] + placed[kin[-1]]) / 2
            settle(level)
    return placed


def _pushed(wanted: Sequence[float], sizes: Sequence[float], gap: float, room: float) -> list[float]:
    """Each box where it wants to be, or just past its neighbour, leaving room for those after it."""
    centres, start, rest = [], 0.0, sum(sizes) + gap * (len(sizes) - 1)
    for centre, size in zip(wanted, sizes, strict=True):
        start = min(max(start, centre - size / 2), room - rest)
        centres.append(start + size / 2)
        start, rest = start + size + gap, rest - size - gap
    return centres
