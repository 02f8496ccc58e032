"""Random trees on a file full of awkward labels, with typed rows for other programs to score."""

import csv
from datetime import date, datetime, time, timedelta
from random import Random
from typing import NamedTuple

from msgspec.structs import replace

from engine.analysis import start
from engine.data.read import read_like, read_table
from engine.data.recipe import Choices, Recipe
from engine.splits.settings import Settings
from engine.splits.split import GroupSplit, RangeSplit
from engine.tree.model import Model
from engine.tree.predict import place
from engine.tree.tree import Node, Tree

WORDS = (
    *(
        "O'Brien",
        'say "hi"',
        "back\\slash",
        "end\\",
        "<b>R&D</b>",
        "<r>x</r>",
        "=1+1",
        "100%",
        "a*",
        "ab",
        "~?",
    ),
    *(
        "東京都",
        "عمر",
        "Ünal",
        "ünal",
        "x" * 300,
        "two  spaces",
        "line\nbreak",
        "bell\x07",
        "--",
        "${a}",
        "{0}",
    ),
    *("Yes", "YES", " yes ", "No", "no\xa0", "?", "#N/A", "Unknown", "Paris", "Lyon", "007", "7"),
)
NEW_WORDS = ("never seen", "yEs", "  Paris", "unknown", "two spaces", "a?", "*", "", "  ", "Nice")
CLASSES = ("it's", '"<&>"', "=A1", "否")
TEXT, ODD, CLOCK = 'the "word" [x]`', "50% o'clock\\", "select"


def _day(random):
    return date(2024, 1, 1) + timedelta(days=random.randrange(6))


def _clock(random):
    return time(random.choice((0, 9, 13)), random.choice((0, 30)), random.choice((0, 0, 15)))


# For each column: its SQL type, how to draw a cell, and cells that the tree's own file never has.
COLUMNS = {
    TEXT: ("VARCHAR", lambda random: random.choice(WORDS), NEW_WORDS),
    "grade": ("VARCHAR", lambda random: random.choice("aAbB"), ("c", "C")),
    "exact": ("VARCHAR", lambda random: random.choice(("on", "ON", "Off")), ("On", "off")),
    ODD: ("DOUBLE", lambda random: random.choice((999, -1e-7, 0.1, 0.3, 2.5, 1234.5678, 1e16)), (0.2, -5.0)),
    "leaf": ("INTEGER", lambda random: random.randrange(-3, 30), (100,)),
    "age": ("INTEGER", lambda random: random.choice((-9, 5, 18, 19, 40, 65, 66)), (200,)),
    "flag": ("INTEGER", lambda random: random.randrange(2), (2,)),
    "real flag": ("DOUBLE", lambda random: float(random.randrange(2)), (0.5,)),
    "truth": ("BOOLEAN", lambda random: random.random() < 0.5, ()),
    "day": ("DATE", _day, (date(1950, 1, 1),)),
    "moment": ("TIMESTAMP", lambda random: datetime.combine(_day(random), _clock(random)), ()),
    CLOCK: ("TIME", _clock, (time(23, 59, 59),)),
}
NEVER_BLANK = ("grade", "leaf", "truth")
RECIPE = Recipe(
    columns={
        TEXT: Choices(blanks=("unknown",), merges={"Paris": "France", "Lyon": "France", "Nice": "France"}),
        "exact": Choices(keep_case=True),
        ODD: Choices(blanks=("999",)),
        "age": Choices(cuts=(18, 30, 65), blanks=("-9",)),
        "day": Choices(blanks=("2024-01-04",)),
    }
)


class Trial(NamedTuple):
    model: Model
    rows: list[dict]
    expected: list[tuple]  # the app's leaf and prediction for each row


def _row(random, is_new):
    def cell(name, draw, new):
        chance = random.random()
        if chance < 0.12 and (is_new or name not in NEVER_BLANK):
            return None
        return random.choice(new) if is_new and new and chance > 0.75 else draw(random)

    return {name: cell(name, draw, new) for name, (_, draw, new) in COLUMNS.items()}


def _write(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return path


def _random_split(random, column):
    """Any split that the user could make by hand. None if the draw gave a single branch."""
    if column.is_category:
        values = random.sample(column.field.values, random.randint(1, len(column.field.values)))
        count = random.randint(1, min(3, len(values)))
        kind, parts = GroupSplit, {"groups": tuple(tuple(values[at::count]) for at in range(count))}
    else:
        held = sorted(set(column.data[~column.blanks()].tolist()))
        cuts = tuple(sorted(random.sample(held, random.choice((0, 1, 1, 1, 2)))))
        kind, parts, count = RangeSplit, {"cuts": cuts}, len(cuts) + 1
    blanks = random.choice((None, *range(count + 1)))
    branches = count + (blanks == count)
    if branches > 1:
        return kind(column=column.name, blanks=blanks, unseen=random.randrange(branches), **parts)
    return None


def _random_tree(random, analysis, splits, choose):
    root, model = analysis.tree.root, analysis.model
    nodes, ends = {root.id: root}, [root.id]
    while splits:
        if (split := choose(splits)) is None:
            continue
        splits -= 1
        parent = nodes[ends.pop(-1 if split.column == "leaf" else random.randrange(len(ends)))]
        children = tuple(range(len(nodes) + 1, len(nodes) + 1 + split.branches))
        nodes[parent.id] = replace(parent, split=split, children=children, label=None)
        for child in children:
            rows = analysis.sample.rows[random.randrange(9) :: random.randint(5, 30)].copy()
            label = random.choice((None, None, *model.classes[:1]))
            nodes[child] = Node(id=child, summary=analysis.sample.summaries([rows])[0], label=label)
        ends += children
    return Tree(nodes.values())


def trial(folder, seed, splits=25, rows=300, is_chain=False):
    """Odd seeds give regression trees. A chain is as deep as it has splits."""
    random = Random(seed)
    outcome = (lambda: round(random.gauss(0, 50), 3)) if seed % 2 else (lambda: random.choice(CLASSES))
    built_on = [_row(random, False) | {"y": outcome()} for _ in range(300)]
    table = read_table(_write(folder / "built.csv", built_on), RECIPE)
    analysis = start(table, Settings(target="y"))

    def choose(left):
        if is_chain and left > 10:
            return RangeSplit(column="leaf", cuts=(20 - 25 * left / splits,), unseen=left % 2)
        return _random_split(random, table[random.choice((TEXT, *COLUMNS))])

    model = analysis.with_tree(_random_tree(random, analysis, splits, choose)).model
    new = [_row(random, True) for _ in range(rows)]
    scored = read_like(
        _write(folder / "new.csv", new), model.recipe, (model.fields[name] for name in COLUMNS)
    )
    leaves = [model.tree.leaves[at] for at in place(model.tree, scored).leaves]
    return Trial(model, new, [(leaf.id, model.prediction(leaf)) for leaf in leaves])


def assorted(folder, seeds, rows=300):
    """Small and large trees, a lone root and a very deep tree."""
    shapes = [*({"splits": (3, 12, 60)[seed % 3]} for seed in range(seeds)), {"splits": 0}]
    for seed, shape in enumerate([*shapes, {"splits": 1200, "is_chain": True}]):
        yield trial(folder, seed, rows=rows, **shape)


def as_text(cell):
    """Dates and times as ISO text."""
    return str(cell) if isinstance(cell, date | time) else cell
