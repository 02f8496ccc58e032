import csv
import json
from datetime import datetime

import numpy as np
import openpyxl
import pyarrow as pa
import pytest
from python_calamine import CalamineWorkbook

from engine import edits
from engine.analysis import start
from engine.automatic import auto_grow
from engine.cli import run
from engine.data.recipe import Recipe
from engine.errors import UserError
from engine.export.sheet import SHEET_ROWS, write_rows
from engine.judging.case import OTHER, try_case
from engine.judging.checking import uncover
from engine.judging.judgement import judge
from engine.judging.other_files import read_to_score
from engine.saving import files
from engine.splits.settings import HoldShare, Limits, Settings
from engine.tree.predict import place
from tests.tables import PENGUINS, penguins, split, table_of

FORMULAS = ["=1+1", "+SUM(A1)", "-e5", "@cmd", " =A1", "\t=A1", "-2+3", "+44 20 7946 0000", "<r>a</r>"]


def cells_of(path):
    if path.suffix == ".csv":
        return list(csv.reader(path.open(encoding="utf-8-sig", newline="")))
    sheet = openpyxl.load_workbook(path).active
    assert not any(cell.data_type == "f" for line in sheet for cell in line)
    return [list(line) for line in sheet.values]


def command(*words):
    return run([*map(str, words)])


@pytest.fixture
def tree(tmp_path):
    table = table_of(colour=["red", "red", "blue"], y=["=a", "=a", "b"])
    files.save_tree(split(start(table, Settings(target="y")), 1), path := tmp_path / "tree.json")
    return path


def test_no_text_becomes_a_formula_in_a_csv_file(tmp_path):
    numbers = ["-5", "-1.5e-3", "-1 234,50", "-$5", "+3%", "-"]
    for cells in (pa.array(FORMULAS + numbers), pa.array((FORMULAS + numbers) * 2).dictionary_encode()):
        write_rows(pa.table({"=name": cells}), path := tmp_path / "rows.csv")
        found = [text for (text,) in cells_of(path)][:16]
        assert found == ["'=name", *(f"'{text}" for text in FORMULAS[:-1]), FORMULAS[-1], *numbers]


def test_a_workbook_keeps_text_as_text_and_numbers_as_numbers(tmp_path):
    columns = {
        "=text": FORMULAS,
        "number": ["-5", "2.5", "NA"] * 3,
        "code": ["007", "123", "450"] * 3,
        "long": ["12345678901234567890"] * 9,
        "flag": ["0", "1", ""] * 3,
        "day": ["2024-02-29", "2023-02-29", ""] * 3,
    }
    write_rows(pa.table(columns), path := tmp_path / "rows.xlsx")
    found = {name: cells for name, *cells in zip(*cells_of(path), strict=True)}
    assert found == columns | {
        "number": [-5, 2.5, "NA"] * 3,
        "flag": [0, 1, None] * 3,
        "day": [datetime(2024, 2, 29), "2023-02-29", None] * 3,
    }


def test_any_text_comes_back_from_a_workbook_as_it_was(tmp_path):
    texts = ["R&D <b>", "a\x01b", "two\nlines", "_x0041_", " padded ", "東京", "2024-01-02 13:30:00"]
    write_rows(pa.table({"a & b": texts, "n": np.arange(7) / 3}), path := tmp_path / "rows.xlsx")
    header, *rows = (
        CalamineWorkbook.from_path(path).get_sheet_by_index(0, load_merged_cells=False).to_python()
    )
    assert header == ["a & b", "n"]
    assert [(str(text), number) for text, number in rows] == list(zip(texts, np.arange(7) / 3, strict=True))


@pytest.mark.parametrize("name", ["rows.csv", "rows.xlsx"])
def test_no_rows_still_give_the_headings(name, tmp_path):
    write_rows(pa.table({"a": pa.array([], pa.string())}), tmp_path / name)
    assert cells_of(tmp_path / name) == [["a"]]


def test_too_much_for_a_sheet_is_a_message_and_no_file(tmp_path):
    for column, words in ((np.zeros(SHEET_ROWS), "1,048,575 rows"), (["a" * 40_000], "longer than")):
        with pytest.raises(UserError, match=words):
            write_rows(pa.table({"x": column}), tmp_path / "rows.xlsx")
    assert not list(tmp_path.iterdir())


def test_a_long_csv_file_has_one_header_and_every_row_in_order(tmp_path):
    write_rows(pa.table({"x": np.arange(1_100_000)}), path := tmp_path / "rows.csv")
    assert path.read_text("utf-8-sig").split() == ['"x"', *map(str, range(1_100_000))]


def test_predict_adds_its_columns_beside_the_users_and_flags_unseen_values(tree, tmp_path, capsys):
    (new := tmp_path / "new.csv").write_text("Prediction,COLOUR,size\nmine,Blue,-3\nmine,green,4\nmine,,5\n")
    out = tmp_path / "out.xlsx"
    assert command("predict", tree, new, "-o", out, "--rule") == 0
    header, *rows = cells_of(out)
    added = ["leaf", "prediction (2)", "probability =a", "probability b", "unseen values in", "rule"]
    assert header == ["Prediction", "COLOUR", "size", *added]
    assert [row[:3] + row[4:] for row in rows] == [
        ["mine", "Blue", -3, "b", 0, 1, None, "colour is blue"],
        ["mine", "green", 4, "=a", 1, 0, "colour", "colour is red"],
        ["mine", None, 5, "=a", 1, 0, "colour", "colour is red"],
    ]
    assert "2 rows with a value that the split never saw (blank and “green”)" in capsys.readouterr().out


def test_decimal_commas_reach_a_workbook_as_the_same_numbers(tree, tmp_path):
    (new := tmp_path / "new.csv").write_text("colour;a;b\nred;-1,5;1.234\nblue;2,25;12.500\n")
    assert command("predict", tree, new, "-o", out := tmp_path / "out.xlsx") == 0
    assert [row[1:3] for row in cells_of(out)[1:]] == [[-1.5, 1234], [2.25, 12500]]


def test_a_missing_column_is_named_and_can_be_mapped_and_the_source_is_safe(tree, tmp_path, capsys):
    (new := tmp_path / "new.csv").write_text(text := "hue,size\nblue,1\nred,2\n")
    assert command("predict", tree, new, "-o", out := tmp_path / "out.csv") == 1
    assert "“colour”" in capsys.readouterr().err
    assert command("predict", tree, new, "-o", out, "--map", "colour", "hue") == 0
    assert [row[3] for row in cells_of(out)] == ["prediction", "b", "'=a"]
    assert command("predict", tree, new, "-o", new, "--map", "colour", "hue") == 1
    assert new.read_text() == text


def test_a_project_serves_as_the_file_and_labels_set_by_hand_count(tmp_path):
    analysis = edits.annotate(split(penguins(), 1), 3, label="Chinstrap").analysis
    files.save_tree(analysis, project := tmp_path / "work.ginitree")
    assert command("predict", project, project, "-o", out := tmp_path / "out.csv") == 0
    assert sum(row[9] == "Chinstrap" for row in cells_of(out)) == analysis.tree[3].summary.rows


@pytest.mark.parametrize("name", ["tree.json", "work.ginitree"])
def test_evaluate_agrees_with_the_window_on_the_held_back_rows(name, tmp_path, capsys):
    analysis = split(penguins(holdout=HoldShare(), weight="year"), 1)
    files.save_tree(analysis, path := tmp_path / name)
    table = PENGUINS if name == "tree.json" else path
    assert command("evaluate", path, table, "--held-back", "--positive", "adelie", "--json") == 0
    printed, shown = json.loads(capsys.readouterr().out), judge(uncover(analysis).analysis).test
    assert (printed["rows"], printed["auc"]) == (86, pytest.approx(shown.curves.auc))
    assert printed["confusion_matrix"]["weights"] == shown.totals[:-1].tolist()


def test_evaluate_gives_null_for_what_one_class_cannot_show(tree, tmp_path, capsys):
    (new := tmp_path / "new.csv").write_text("colour,y\nred,b\nblue,b\nblue,c\n")
    assert command("evaluate", tree, new, "--positive", "=a", "--json") == 0
    printed = json.loads(capsys.readouterr().out)
    assert (printed["accuracy"], printed["auc"], printed["sensitivity"]) == (pytest.approx(1 / 3), None, None)
    assert command("evaluate", tree, new) == 0
    assert "(never seen)" in capsys.readouterr().out


def test_a_deep_tree_places_many_rows_as_it_counted_them():
    random = np.random.default_rng(0)
    x, y = random.integers(0, 64, 60_000), random.choice(["a", "b"], 60_000).tolist()
    analysis = start(table_of(x=x, y=y), Settings(target="y"))
    tree = auto_grow(analysis, 1, Limits(max_depth=6, prune=False)).analysis.tree
    assert np.bincount(place(tree, analysis.table).leaves).tolist() == [
        leaf.summary.rows for leaf in tree.leaves
    ]
    blanks = np.arange(0, len(x), 1000)
    assert np.array_equal(
        place(tree, table_of(x=np.where(np.isin(range(len(x)), blanks), np.nan, x))).unseen["x"], blanks
    )


def test_a_case_goes_as_far_as_its_answers(tree):
    model = files.open_tree(tree).model
    assert try_case(model, {})[:2] == ([1], "colour")
    assert try_case(model, {"colour": "blue"}).answer == "y: b"
    for stranger in (OTHER, None):
        found = try_case(model, {"colour": stranger})
        assert (found.answer, len(found.cautions)) == ("y: =a", 1)


@pytest.mark.parametrize("option", [("--date-order",), ("--column-date-order", "JOINED")])
@pytest.mark.parametrize(("order", "expected"), [("day-first", "new"), ("month-first", "old")])
def test_a_date_order_for_the_new_file_outranks_the_trees(tmp_path, option, order, expected):
    rows = (f"15/{month:02}/2024,{'old' if month < 7 else 'new'}\n" for month in range(1, 13))
    (first := tmp_path / "first.csv").write_text("joined,plan\n" + "".join(rows))
    (new := tmp_path / "new.csv").write_text("joined,plan\n01/10/2024,new\n02/11/2024,old\n")
    assert (
        command("grow", first, "--target", "plan", "--max-depth", 1, "-o", tree := tmp_path / "t.json") == 0
    )
    assert command("predict", tree, new, *option, order, "-o", out := tmp_path / "out.csv") == 0
    assert cells_of(out)[1][3] == expected
    project = tmp_path / "new.ginitree"
    assert command("grow", new, "--target", "plan", *option, order, "-o", project) == 0
    assert command("predict", tree, project, "-o", out) == 0
    assert cells_of(out)[1][3] == expected


@pytest.mark.parametrize(("mark", "expected"), [(".", 1.234), (",", 1234)])
def test_an_answer_settles_a_workbook_with_mixed_decimal_marks(tmp_path, mark, expected):
    model = split(start(table_of(x=[1, 2, 900, 901], y=[*"aabb"]), Settings(target="y")), 1).model
    book = openpyxl.Workbook()
    for cell in ("x", 1.234, "2,5", "3,5"):
        book.active.append([cell])
    book.save(path := tmp_path / "new.xlsx")
    assert read_to_score(model, path).questions
    table = read_to_score(model, path, options=Recipe().with_column("x", decimal=mark))
    assert (table["x"].data[0], table.questions) == (expected, ())
