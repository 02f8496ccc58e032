from argparse import ArgumentParser
from pathlib import Path

import msgspec
import numpy as np
import pytest

import resources
from engine.commands.reading import add_reading_options, recipe_from
from engine.data.field import Field
from engine.data.read import MissingColumns, read_like, read_newer, read_table, retyped
from engine.data.recipe import Recipe, RowFilter
from engine.data.store import TableInfo, load_table
from engine.data.table import Column, Table
from engine.errors import UserError
from engine.explaining.first_look import giveaways, likely_target
from tests.tables import stored

STUDY = """age,site,seen,grade
30,Low,2024-01-05,0
45,high,2024-02-05,2
,Mid,2024-03-05,1
60,low ,2024-04-05,4
"""
ILL = Recipe().with_column("grade", merges=dict.fromkeys("1234", "ill"), value_labels={"0": "well"})


def options(words):
    parser = ArgumentParser()
    add_reading_options(parser)
    return recipe_from(parser.parse_args(words.split()))


def fields(table):
    return [column.field for column in table.columns]


def test_merged_and_named_classes(read, texts):
    table = read(STUDY, ILL)
    field = table["grade"].field
    assert texts(table)["grade"] == ["0", "ill", "ill", "ill"]
    assert (field.shown("0"), field.spellings) == ("well", {"ill": ("1", "2", "4")})


def test_cut_classes_and_order(read, texts):
    table = read(STUDY, options("--cut AGE 45 --cut age 30 --order site LOW --order site mid"))
    assert texts(table)["age"] == ["≤ 30", "> 30 and ≤ 45", "", "> 45"]
    assert (table["site"].field.values, table["site"].field.ordered) == (("Low", "Mid", "high"), True)


@pytest.mark.parametrize(
    ("words", "grades"),
    [
        ("--keep age >= 45", ["2", "4"]),
        ("--keep site is LOW --keep site is mid", ["0", "1", "4"]),
        ("--keep site is-not low --drop-missing age", ["2"]),
        ("--keep seen < 2024-03-01", ["0", "2"]),
        ("--keep-missing age", ["1"]),
    ],
)
def test_row_filters(read, texts, words, grades):
    table = read(STUDY, options(words))
    assert texts(table)["grade"] == table.cells["grade"].to_pylist() == grades
    assert set(table["site"].field.values) == set(texts(table)["site"])
    assert f"of 4 where {table.recipe.filters[0].column}" in table.notes[-1]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--keep age > 99", "no rows where"),
        ("--keep site > low", "no order"),
        ("--kind agee number", "no column"),
    ],
)
def test_impossible_preparation_is_refused(read, words, cause):
    with pytest.raises(UserError, match=cause):
        read(STUDY, options(words))


def test_retyping_needs_no_file(read, texts):
    table = read(STUDY, filters=(RowFilter("age", ">", ("40",)),))
    expected = texts(read(STUDY, ILL))
    table.path.unlink()
    assert texts(retyped(table, ILL)) == expected


def test_scoring_keeps_every_row_and_the_trees_spellings(read, write, texts):
    old = read(
        "Title\n" + STUDY, ILL.changed(header_row=2, separator=",", filters=(RowFilter("age", ">", ("1",)),))
    )
    new = write("note;GRADE ;Where\na;3.0;LOW\n;;\nb;0;Far\nTotal;;\n", "new.csv")
    wanted = [old["grade"].field, old["site"].field]
    table = read_like(new, old.recipe, wanted, renamed={"site": "where"})
    assert texts(table) == {"grade": ["ill", "", "0", ""], "site": ["Low", "", "Far", ""]}
    assert table.cells.to_pydict()["GRADE"] == ["3.0", "", "0", ""]
    with pytest.raises(MissingColumns) as caught:
        read_like(new, old.recipe, wanted)
    assert (caught.value.missing, caught.value.available) == (("site",), ("note", "GRADE", "Where"))


def test_scoring_uses_the_trees_conventions_unless_the_file_settles_them(read, write, texts):
    old = read("x;day;region;code\n1,5;25/03/2024;NA;007\n2,5;26/03/2024;EU;7\n")

    def score(text):
        return [
            cells[0] for cells in texts(read_like(write(text, "new.csv"), old.recipe, fields(old))).values()
        ]

    assert score("x,day,region,code\n1.234,03/04/2024,NA,7\nNA,,,\n") == ["1234", "2024-04-03", "NA", "7"]
    assert score("x,day,region,code\n1.234,03/04/2024,eu,007\n0.5,12/25/2024,,\n") == [
        "1.234",
        "2024-03-04",
        "EU",
        "007",
    ]


def test_scoring_classes_that_are_whole_numbers(write, texts):
    target = Field(name="y", kind="category", values=("1", "2"))
    assert texts(read_like(write("y\n2.0\nNA\n1\nmaybe\n3\n"), Recipe(), [target]))["y"] == [
        "2",
        "",
        "1",
        "maybe",
        "3",
    ]


def test_the_file_that_a_tree_was_built_on_scores_as_it_was_read(read, texts):
    old = read("code,n,y\n1.0,NA,NA\nx,2,-\n2,3,a\ny,4,a\n")
    assert texts(read_like(old.path, old.recipe, fields(old))) == texts(old)


def test_a_refreshed_table_keeps_the_old_spellings_when_it_is_prepared(read, write, texts):
    old = read(STUDY)
    new = read_newer(write("AGE,site\n5,LOW\n6,MID\n", "new.csv"), old.recipe, fields(old))
    prepared = retyped(reopened(new), Recipe().with_column("age", blanks=("5",)))
    assert texts(prepared) == {"age": ["", "6"], "site": ["Low", "Mid"]}


def test_scoring_with_a_tree_that_has_no_splits(write):
    assert len(read_like(write(STUDY), Recipe(), [])) == 4


def test_a_newer_file_gets_the_old_names_kinds_and_preparation(read, write, texts):
    old = read(
        STUDY, ILL.with_column("seen", label="Seen").changed(filters=(RowFilter("age", ">", ("40",)),))
    )
    new = write("Export\nAGE,Grade,site,extra\n50,3,HIGH,a\n20,0,low,b\n70,0,New,c\nTotal,3,,\n", "new.csv")
    assert texts(read_newer(new, old.recipe, fields(old))) == {
        "age": ["50", "70"],
        "grade": ["ill", "0"],
        "site": ["high", "New"],
        "extra": ["a", "c"],
    }


def reopened(table):
    info, values, cells = stored(table)
    return load_table(msgspec.json.decode(msgspec.json.encode(info), type=TableInfo), values, cells)


def test_a_stored_table_comes_back_whole_and_can_be_retyped(write, texts):
    path = write("Café\n" + STUDY + "Total,,,7\n", encoding="cp1252")
    table = read_table(path, ILL.changed(filters=(RowFilter("site", "is not", ("Mid",)),)))
    plain = texts(read_table(path))
    path.unlink()
    again = reopened(table)
    assert (texts(again), fields(again), again.cells) == (texts(table), fields(table), table.cells)
    assert (again.recipe, again.notes, again.questions) == (table.recipe, table.notes, table.questions)
    assert texts(retyped(again, Recipe())) == plain


def test_a_table_made_by_hand_can_be_stored(texts):
    table = Table((Column(Field(name="x", kind="number"), np.array([1.5, np.nan])),))
    assert texts(reopened(table)) == table.cells.to_pydict() == {"x": ["1.5", ""]}


def test_a_damaged_store_opens_or_is_refused(read, texts):
    info, *parts = stored(read(STUDY))
    random, refused = np.random.default_rng(0), 0
    for _ in range(300):
        damaged = [bytearray(part) for part in parts]
        part = damaged[random.integers(2)]
        part[random.integers(len(part))] = random.integers(256)
        try:
            table = load_table(info, *map(bytes, damaged))
            assert len(texts(table)) == len(table.cells.columns) == 4
        except UserError:
            refused += 1
    assert refused > 30


@pytest.mark.parametrize(
    ("name", "target"),
    [("loans.xlsx", "Defaulted"), ("penguins.csv", "species"), ("heart_example.csv", "Heart disease")],
)
def test_the_samples_need_no_decisions(name, target):
    table = read_table(Path(resources.__file__).parent / "samples" / name)
    assert (likely_target(table).casefold(), table.questions) == (target.casefold(), ())
    assert giveaways(table, target) == []


def test_columns_that_give_the_answer_away(read):
    random = np.random.default_rng(0)
    left = random.random(600) < 0.03
    lines = [
        f"c{row},{random.normal():.4f},{'2024-01-05' * int(gone)},{random.random() + gone:.4f},{int(gone)}"
        for row, gone in enumerate(left)
    ]
    assert giveaways(read("\n".join(["id,noise,closed,score,y", *lines])), "y") == ["closed", "score"]
