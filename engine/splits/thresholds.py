"""Where between two neighbouring values a cut goes. The label is the rule, so it is short."""

from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal, localcontext
from math import ceil, floor

import numpy as np
from numpy.typing import NDArray

from engine.data.field import Field

TIME_UNITS = (86400, 3600, 60, 1)
ROUNDINGS = [[Context(digits, way) for way in (ROUND_FLOOR, ROUND_CEILING)] for digits in range(1, 18)]


def grain(field: Field, values: NDArray[np.float64]) -> int:
    """The coarsest unit in which all the values are whole, or 0. No cut is finer."""

    def whole(units: NDArray[np.float64]) -> bool:
        return not (units > np.floor(units)).any()

    units = TIME_UNITS if field.kind == "date" else (1,)
    return next((unit for unit in units if whole(values[:100] / unit) and whole(values / unit)), 0)


def threshold(field: Field, low: float, high: float, grain: int) -> float:
    """The plainest cut in the middle half of the gap; always low ≤ cut < high."""
    if high - low <= grain:
        return low
    cut = _time_between(low, high) if field.kind == "date" else _number_between(low, high)
    return cut if low <= cut < high else low


def _number_between(low: float, high: float) -> float:
    with localcontext(prec=60):
        start, end = Decimal(repr(low)), Decimal(repr(high))
        middle, reach = (start + end) / 2, (end - start) / 4
        if abs(middle) <= reach:
            return 0.0
        for down, up in ROUNDINGS:
            below, above = down.plus(middle), up.plus(middle)
            nearest = below if middle - below <= above - middle else above
            if abs(nearest - middle) <= reach:
                return float(nearest)
    return low


def _time_between(low: float, high: float) -> float:
    middle, reach = (low + high) / 2, (high - low) / 4
    for unit in TIME_UNITS:
        nearest = min(
            floor(middle / unit) * unit, ceil(middle / unit) * unit, key=lambda at: abs(at - middle)
        )
        if abs(nearest - middle) <= reach:
            return float(nearest)
    return low


def rounder(field: Field, cut: float) -> float:
    """The nearest cut with one digit fewer, or on the next coarser unit of time."""
    if field.kind == "date":
        unit = next((unit for unit in reversed(TIME_UNITS) if cut % unit), 0)
        if unit:
            return float(round(cut / unit) * unit)
        day = np.datetime64(int(cut), "s")
        coarser = "Y" if day == day.astype("datetime64[M]") else "M"
        start = day.astype(f"datetime64[{coarser}]")
        return min(
            (float(at.astype("datetime64[s]").astype(int)) for at in (start, start + 1)),
            key=lambda at: abs(at - cut),
        )
    number = Decimal(repr(cut)).normalize()
    return float(Context(max(1, len(number.as_tuple().digits) - 1)).plus(number))
