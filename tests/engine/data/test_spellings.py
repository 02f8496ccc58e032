"""Random tables, written in many of the ways that people save them, read back equal."""

import csv
import io
import random
from datetime import date, timedelta

import pytest

from engine.data.read import read_table
from engine.wording import exact

WORDS = ["North", "São Paulo", "a, b; c", 'say "hi"', "Дани", "東京", "None", "R&D <5"]
DATE_FORMS = ["%Y-%m-%d", "%Y/%m/%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%d %b %Y", "%B %d, %Y", "%d-%b-%y"]


def random_columns(rng, rows):
    """Each column's first value settles its decimal mark or date order."""
    makers = {
        "money": lambda: round(rng.uniform(-50_000, 2_000_000), 2),
        "count": lambda: rng.randint(2, 900),
        "day": lambda: date(2001, 1, 1) + timedelta(rng.randrange(9000)),
        "word": lambda: rng.choice(WORDS),
    }
    firsts = {"money": 1234.5, "count": 7, "day": date(2020, 3, 25), "word": "North"}
    kinds = ["money", "count", *rng.choices(list(makers), k=rng.randint(1, 5)), "word"]
    rng.shuffle(kinds)
    gaps = rng.choice([0, 0.1])
    return {
        f"{kind} {index}": [
            firsts[kind],
            *(None if rng.random() < gaps and kind != "count" else makers[kind]() for _ in range(rows)),
            firsts[kind],
        ]
        for index, kind in enumerate(kinds)
    }


def speller(rng):
    mark = rng.choice(".,")
    group = rng.choice(["", " ", "'", "," if mark == "." else "."])
    money = rng.choice(["{}", "${}", "{} €", "{} kg"])
    negative = rng.choice(["-{}", "({})", "−{}"])
    form, blank, pad = rng.choice(DATE_FORMS), rng.choice(["", "?", " ", "#N/A"]), rng.choice(["{}", "{} "])

    def spell(value):
        if value is None:
            return blank
        if isinstance(value, float):
            digits = money.format(f"{abs(value):,.2f}".translate({ord(","): group, ord("."): mark}))
            return negative.format(digits) if value < 0 else digits
        return pad.format(value.strftime(form) if isinstance(value, date) else value)

    return spell


def saved(rng, columns):
    spell, header = speller(rng), list(columns)
    rows = [[spell(value) for value in row] for row in zip(*columns.values(), strict=True)]
    if rng.random() < 0.3:
        rows.insert(rng.randrange(1, len(rows)), rng.choice([[], header]))
    above = rng.choice([[], [["Survey 2024"]], [["Survey"], ["Made up", "v2"], []]])
    below = rng.choice([[], [[], ["Source: made up"]], [["Total"]], [[], []]])
    margin = rng.choice([0, 0, 1])
    text = io.StringIO()
    csv.writer(
        text,
        delimiter=rng.choice(",;\t|"),
        lineterminator=rng.choice(["\n", "\r\n", "\r"]),
        quoting=rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    ).writerows([""] * margin + row if row else [] for row in [*above, header, *rows, *below])
    return text.getvalue().encode(rng.choice(["utf-8", "utf-8-sig", "utf-16"]))


@pytest.mark.parametrize("seed", range(150))
def test_a_random_table_reads_back_equal(write, texts, seed):
    rng = random.Random(seed)
    columns = random_columns(rng, rng.choice([5, 30, 300]))
    table = read_table(write(saved(rng, columns), f"table.{rng.choice(['csv', 'txt', 'xls'])}"))
    assert texts(table) == {
        name: [
            "" if value is None else exact(value) if isinstance(value, float) else str(value)
            for value in values
        ]
        for name, values in columns.items()
    }
    assert not table.questions
