from datetime import datetime
from random import Random

import numpy as np
import pytest

from engine.data.field import Field
from engine.splits.thresholds import grain, rounder, threshold
from engine.wording import EPOCH, value_text

NUMBER, DATE = Field(name="x", kind="number"), Field(name="x", kind="date", clock="datetime")


def label(field, low, high):
    return value_text(field, threshold(field, low, high, grain(field, np.array([low, high]))))


def seconds(text):
    return (datetime.fromisoformat(text) - EPOCH).total_seconds()


@pytest.mark.parametrize(
    ("low", "high", "expected"),
    [
        (5.3, 5.7, "5.5"),
        (0.1, 0.2, "0.15"),
        (3, 4, "3"),
        (3, 6, "4"),
        (1e-6, 3e-6, "0.000002"),
        (-1, 1.5, "0"),
        (-7, -6, "-7"),
        (940, 1100, "1000"),
    ],
)
def test_the_plainest_number_in_the_gap(low, high, expected):
    assert label(NUMBER, float(low), float(high)) == expected


@pytest.mark.parametrize(
    ("low", "high", "expected"),
    [
        ("2024-01-01", "2024-01-03", "2024-01-02"),
        ("2024-01-01", "2024-01-02", "2024-01-01"),
        ("2024-01-01 12:10", "2024-01-01 13:45", "2024-01-01 13:00"),
        ("2024-01-01 12:10", "2024-01-01 12:11", "2024-01-01 12:10"),
    ],
)
def test_the_coarsest_time_in_the_gap(low, high, expected):
    assert label(DATE, seconds(low), seconds(high)) == expected


def test_the_label_always_separates_the_two_values():
    random = Random(0)
    for _ in range(2000):
        low = random.uniform(-1, 1) * 10.0 ** random.randint(-300, 300)
        high = max(float(np.nextafter(low, np.inf)), low + abs(low) * 10.0 ** random.randint(-18, 3))
        assert low <= float(label(NUMBER, low, high)) < high


def test_rounding_drops_a_digit_or_a_unit_of_time():
    assert [rounder(NUMBER, cut) for cut in (1556, 0.155, 2000)] == [1560, 0.16, 2000]
    assert value_text(DATE, rounder(DATE, seconds("2024-03-29"))) == "2024-04-01"
