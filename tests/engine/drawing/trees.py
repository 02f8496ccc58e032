"""Seeded random trees for the drawing tests, made without any table."""

from random import Random

from msgspec.structs import replace

from engine.data.field import Field
from engine.data.recipe import Recipe
from engine.splits.settings import Settings
from engine.splits.split import GroupSplit, RangeSplit
from engine.splits.summary import Summary
from engine.tree.model import Model
from engine.tree.tree import ROOT, Node, Tree

PLAIN = ("Yes", "No", "North", "South", "Fibre", "Monthly", "Card")
AWKWARD = (
    "<b>R&D</b>",
    "say \"hi\" 'there'",
    "x" * 100,
    "a label of a hundred characters " * 3,
    "東京都千代田区に住んでいる顧客の年間購入金額",
    "عمر المريض",
    "bell\x07\nbreak",
    "a -> 2x3",
)


def summary(random, rows, classes):
    if not classes:
        mean = random.uniform(1, 50) * 10 ** random.randint(0, 4)
        return Summary(rows=rows, weight=rows * 1.5, share=0.5, impurity=(mean / 3) ** 2, mean=mean)
    cuts = sorted(random.randint(0, rows) for _ in range(classes - 1))
    counts = tuple(high - low for low, high in zip([0, *cuts], [*cuts, rows], strict=True))
    shares = tuple(count / rows for count in counts)
    return Summary(
        rows=rows,
        weight=rows * 1.5,
        share=0.5,
        impurity=max(0.0, 1 - sum(share**2 for share in shares)),
        counts=counts,
        totals=counts,
        probabilities=shares,
        best=counts.index(max(counts)),
    )


def random_model(seed, leaves, *, words=PLAIN, classes=2, fan=2, marked=False):
    """`classes=0` gives a regression tree; `marked` adds weights, test figures, names and the like."""
    random = Random(seed)
    fields = {word: Field(name=word, kind=("number", "category")[i % 2]) for i, word in enumerate(words)}
    values = (*words, *(f"class {number}" for number in range(classes)))[:classes]
    nodes, ends = {}, []

    def add(rows):
        node = Node(id=len(nodes) + ROOT, summary=summary(random, rows, classes))
        if marked:
            node = replace(
                node,
                test=summary(random, rows // 3 + 1, classes),
                name=random.choice(("", "", *words[:3])),
                note=random.choice(("", "", words[0])),
                kept=random.random() < 0.2,
                label=random.choice((None, None, *values[:1])),
            )
        nodes[node.id] = node
        ends.append(node.id)
        return node.id

    add(7043)
    while len(ends) < leaves:
        node = nodes[ends.pop(random.randrange(len(ends)))]
        count = min(random.randint(2, fan), leaves - len(ends))
        field = fields[random.choice(words)]
        if field.kind == "number":
            split = RangeSplit(
                column=field.name, cuts=tuple(random.randint(0, 9) + 10.5 * i for i in range(count - 1))
            )
        else:
            sizes = [random.choice((1, 1, 2, 300 if marked else 1)) for _ in range(count)]
            groups = (
                tuple(f"{random.choice(words)} {i}.{j}" for j in range(size)) for i, size in enumerate(sizes)
            )
            split = GroupSplit(column=field.name, groups=tuple(groups))
        children = tuple(add(node.summary.rows // count + 1) for _ in range(count))
        nodes[node.id] = replace(node, split=split, children=children, label=None, kept=False)
    return Model(
        tree=Tree(nodes.values()),
        target=Field(name="Outcome", kind="category" if classes else "number", values=values),
        fields=fields,
        settings=Settings(target="Outcome", weight="Weight" if marked else None),
        recipe=Recipe(),
        source="study.csv",
        counted_on="building rows" if marked else "all rows",
        positive=values[-1] if marked and classes else None,
    )
