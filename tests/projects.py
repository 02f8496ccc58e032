"""Seeded random projects, with every kind of column, split and setting."""

import csv
from contextlib import suppress
from datetime import date, timedelta
from random import Random

from msgspec.structs import replace

from engine import edits
from engine.analysis import start
from engine.automatic import auto_grow
from engine.data.read import read_table
from engine.data.recipe import Choices, Recipe, RowFilter
from engine.judging.checking import can_recount, hold_back, recount, uncover, with_positive
from engine.judging.other_files import read_to_test
from engine.saving.project import Project
from engine.splits.settings import Cost, HoldAfter, HoldFile, HoldShare, HoldValues, Limits, Settings
from engine.splits.split import GroupSplit, RangeSplit
from engine.view import View
from tests.tables import split

TOWNS = ["Århus", "R&D <b>", 'a "quoted", one', "東京", "=1+1", "Leeds"]
TEXTS = ["", "High risk", "two\nlines", "<i>x</i> & 😀"]
ATTRIBUTES = ["age", "dose", "seen", "hour", "town", "size"]


def write_table(path, random, rows):
    def record(number):
        age, town = random.randint(18, 90), random.choice(TOWNS)
        risk = age / 90 + TOWNS.index(town) / 6 + random.gauss(0, 0.3)
        cells = {
            "age": age,
            "dose": round(random.lognormvariate(0, 2), 4),
            "seen": date(2020, 1, 1) + timedelta(random.randrange(900)),
            "hour": f"{random.randrange(24):02}:{random.randrange(60):02}",
            "town": town,
            "size": random.choice("SML"),
        }
        return {
            "patient": f"Patient {number}",
            **{
                name: "" if random.random() < 0.06 and name != "age" else cell for name, cell in cells.items()
            },
            "weight": random.choice([0, 0.5, 1, 1, 2.25, 3]),
            "grade": min(3, max(1, round(risk * 2))),
            "cost": round(risk * 1000, 2),
            "ill": "yes" if risk > 1 else "no",
        }

    records = [record(number) for number in range(rows)]
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, records[0])
        writer.writeheader()
        writer.writerows(records)
    return path


def _recipe(random):
    choices = {
        "size": Choices(order=("S", "M", "L"), label="Size of the ward", value_labels={"S": "small"}),
        "town": Choices(merges={"Leeds": "Europe", "Århus": "Europe"}),
        "dose": Choices(cuts=(0.5, 2.0)),
        "age": Choices(blanks=("90",)),
    }
    return Recipe(
        columns={name: each for name, each in choices.items() if random.random() < 0.4},
        filters=random.choice([(), (RowFilter("age", ">", ("20",)),)]),
    )


def _settings(random):
    target = random.choice(["ill", "ill", "grade", "cost"])
    settings = Settings(
        target=target,
        ignored=tuple(name for name in ("ill", "grade", "cost") if name != target),
        branches=random.choice(["two", "each"]),
        min_leaf=random.choice([1, 4]),
        criterion=random.choice(["gini", "entropy", "chaid"]),
        weight=random.choice([None, "weight"]),
        limits=Limits(max_depth=2, max_leaves=random.choice([None, 5]), prune=False),
    )
    if target != "ill":
        return settings
    return replace(
        settings,
        priors=random.choice(["data", "equal", {"yes": 0.1}]),
        costs=random.choice([(), (Cost("yes", "no", 5.0),)]),
        altered_priors=random.random() < 0.5,
    )


def _holding_back(analysis, random, folder):
    holdout = random.choice(
        [
            None,
            HoldShare(0.3, random.randrange(99)),
            HoldValues("size", ("L",)),
            HoldAfter("seen", 1_640_995_200.0),
            HoldFile("test.csv"),
        ]
    )
    test_table = None
    if isinstance(holdout, HoldFile):
        test_table = read_to_test(analysis.model, write_table(folder / holdout.name, random, 40))
    return hold_back(analysis, holdout, test_table).analysis


def _split_by_hand(column, random):
    if column.is_category:
        values = random.sample(column.field.values, len(column.field.values))
        cut = random.randrange(1, len(values))
        chosen = GroupSplit(column=column.name, groups=(tuple(values[:cut]), tuple(values[cut:])))
    else:
        known = sorted(set(column.data[~column.blanks()].tolist()))
        cuts = tuple(sorted(random.sample(known, random.randrange(4))))
        chosen = RangeSplit(column=column.name, cuts=cuts, blanks=0 if cuts else 1)
    if chosen.parts > 1:
        chosen = replace(chosen, blanks=random.choice([None, 0, chosen.parts]))
    return replace(chosen, names=random.choice([(), tuple(random.choices(TEXTS, k=chosen.branches))]))


def edited(analysis, random):
    """After one random edit."""
    leaf = random.choice([leaf for leaf in analysis.tree.leaves if leaf.summary.rows])
    kind = random.randrange(6)
    if kind == 0:
        return auto_grow(analysis, leaf.id, analysis.settings.limits).analysis
    if kind == 1:
        label = random.choice([None, *analysis.model.classes])
        changes = {"name": random.choice(TEXTS), "note": random.choice(TEXTS), "label": label}
        return edits.annotate(analysis, leaf.id, kept=random.random() < 0.5, **changes).analysis
    if kind == 2:
        with suppress(AttributeError):  # there is no suggestion
            return split(analysis, leaf.id)
    node = random.choice([node for node in analysis.tree if node.summary.rows]) if kind == 3 else leaf
    return split(analysis, node.id, _split_by_hand(analysis.table[random.choice(ATTRIBUTES)], random))


def random_project(seed, folder, rows=150):
    random = Random(seed)
    table = read_table(write_table(folder / "study.csv", random, rows), _recipe(random))
    analysis = _holding_back(start(table, _settings(random)), random, folder)
    for _ in range(random.randint(2, 7)):
        analysis = edited(analysis, random)
        if analysis.settings.holdout and random.random() < 0.2:
            analysis = uncover(analysis).analysis
    if can_recount(analysis.model) and random.random() < 0.2:
        analysis = recount(analysis).analysis
    analysis = with_positive(analysis, random.choice([None, *analysis.model.classes])).analysis
    ids = [node.id for node in analysis.tree]
    view = View(
        folded=frozenset(random.sample(ids, random.randrange(2))),
        depth=random.choice([None, 2]),
        direction=random.choice(["down", "right"]),
    )
    return Project(analysis, view, random.choice(ids))
