import csv
import io

import pytest

from engine.data.field import Field
from engine.data.recipe import Recipe
from engine.data.typed import typed_value
from engine.errors import UserError

MANY = [str(number) for number in range(20, 60)]


def as_csv(separator=",", **columns):
    text = io.StringIO()
    rows = zip(*columns.values(), strict=True)
    csv.writer(text, delimiter=separator).writerows([[*columns, "y"], *([*row, "yes"] for row in rows)])
    return text.getvalue()


@pytest.mark.parametrize(
    ("cells", "kind", "values"),
    [
        (["1,200.50", "3"], "number", ["1200.5", "3"]),
        (["1.200,50", "1.300"], "number", ["1200.5", "1300"]),
        (["1 200,5", "1\xa0300"], "number", ["1200.5", "1300"]),
        (["1'200.5", "12,34,567"], "number", ["1200.5", "1234567"]),
        (["$5", "-$6.50", "($7)", "$ -8", "9"], "number", ["5", "-6.5", "-7", "-8", "9"]),
        (["5,50 €", "−6,00 €", "7,- €"], "number", ["5.5", "-6", "7"]),
        (["(120.50)", "30-", "+4", ".5", "6."], "number", ["-120.5", "-30", "4", "0.5", "6"]),
        (["12%", "7.5 %", "0"], "number", ["0.12", "0.075", "0"]),
        (["1 year", "2 years", "3 Years"], "number", ["1", "2", "3"]),
        (["70kg", "80 kg", "90"], "number", ["70", "80", "90"]),
        (["50 m2", "60 m2"], "number", ["50", "60"]),
        (["1e3", "2,5E-1"], "number", ["1000", "0.25"]),
        (["١٢", "٣٤٫٥", "۵۶", "७"], "number", ["12", "34.5", "56", "7"]),
        (["٠١٢", "٣٤"], "category", ["٠١٢", "٣٤"]),
        (["１２", "13"], "number", ["12", "13"]),
        (["5", "NA", "n/a", "-", ".", "?", " ", "#DIV/0!", "null"], "number", ["5", *[""] * 8]),
        (["1.0", "0.0", "1", "NA"], "category", ["1", "0", "1", ""]),
        (["TRUE", "false", "TRUE", "true"], "category", ["TRUE", "false", "TRUE", "TRUE"]),
        (["007", "7"], "category", ["007", "7"]),
        (["1234567890123456", "2"], "category", ["1234567890123456", "2"]),
        (["1", "2A", "2B", "3"], "category", ["1", "2A", "2B", "3"]),
        (["1st", "2nd", "1st"], "category", ["1st", "2nd", "1st"]),
        (["5 kg", "6 lb"], "category", ["5 kg", "6 lb"]),
        (["$5", "€6"], "category", ["$5", "€6"]),
        (["<=50K", ">50K", ">50K", ">50K."], "category", ["<=50K", ">50K", ">50K", ">50K."]),
        (["<18", "18-40", "40+"], "category", ["<18", "18-40", "40+"]),
        (["1.2.10", "1.3.11"], "category", ["1.2.10", "1.3.11"]),
        (["NA", "None", "unknown", "?"], "category", ["NA", "None", "unknown", ""]),
        (["a", "A", "Ｗeak", "Weak", "Weak"], "category", ["a", "A", "Ｗeak", "Weak", "Weak"]),
        (["café", "cafe\u0301", "café"], "category", ["café"] * 3),
        (["é", "E\u0301", "é"], "category", ["é", "E\u0301", "é"]),
        (["2024-03-25", "2024/3/5", "2024年3月6日"], "date", ["2024-03-25", "2024-03-05", "2024-03-06"]),
        (["3/4/2024", "12/25/2024"], "date", ["2024-03-04", "2024-12-25"]),
        (["03.04.24", "25.12.99"], "date", ["2024-04-03", "1999-12-25"]),
        (["5 Mar 2024", "Monday, March 4th, 2024"], "date", ["2024-03-05", "2024-03-04"]),
        (["06MAR2024", "7. März 2024", "8-Mar-24"], "date", ["2024-03-06", "2024-03-07", "2024-03-08"]),
        (["Mar 2024", "2024-04"], "date", ["2024-03-01", "2024-04-01"]),
        (["2024-03-25T13:30:05", "2024-03-26"], "date", ["2024-03-25 13:30:05", "2024-03-26"]),
        (["3/25/2024 1:30 PM", "3/26/2024 12:05 am"], "date", ["2024-03-25 13:30", "2024-03-26 00:05"]),
        (["2024-03-25 13:30+02:00", "2024-03-25T13:30Z"], "date", ["2024-03-25 11:30", "2024-03-25 13:30"]),
        (["9:05", "1:30 pm", "23:59:59"], "date", ["09:05", "13:30", "23:59:59"]),
        (["2024-02-30", "2024-13-01"], "category", ["2024-02-30", "2024-13-01"]),
        (["Jan-24", "Feb-24"], "date", ["2024-01-01", "2024-02-01"]),
        (["0001-01-01 00:00+05:00"] * 2, "category", ["0001-01-01 00:00+05:00"] * 2),
        (["May", "June"], "category", ["May", "June"]),
    ],
)
def test_cells(read, texts, cells, kind, values):
    table = read(as_csv(x=cells))
    assert (table["x"].field.kind, texts(table)["x"], table.questions) == (kind, values, ())


@pytest.mark.parametrize(
    ("cells", "separator", "readings"),
    [
        (["1,234", "5"], ",", ["1234", "1.234"]),
        (["1,234", "5"], ";", ["1.234", "1234"]),
        (["1.234", "5"], ";", ["1.234", "1234"]),
        (["1,234", "0.5", "0,25", "0.75"], ",", ["1234", "1.234"]),
        (["03/04/2024", "05/06/2024"], ",", ["2024-03-04", "2024-04-03"]),
        (["03/04/2024", "25/06/2024", "06/25/2024"], ",", ["2024-04-03", "2024-03-04"]),
        (["<0.5", *MANY], ",", ["0.5", "", "<0.5"]),
        (["<0.5"] * 9 + MANY[:8], ",", ["0.5", "", "<0.5"]),
        (["90+", "90+", "90+", *MANY[:8]], ",", ["90", "", "90+"]),
        (["5k", *MANY], ",", ["5", "", "5k"]),
        (["15", "12%", "14%"], ",", ["15", "", "15"]),
        (["unsure", *MANY[:10]], ",", ["unsure", ""]),
    ],
)
def test_an_ambiguous_column_is_asked_about_until_it_is_answered(read, texts, cells, separator, readings):
    text = as_csv(separator, x=cells)
    table = read(text)
    (question,) = table.questions
    answered = [read(text, answer.recipe) for answer in question.answers]
    assert "“x”" in question.text and question.text in table.notes
    assert [texts(each)["x"][0] for each in [table, *answered]] == [readings[0], *readings]
    assert not any(each.questions for each in answered)


def test_the_rest_of_the_file_settles_a_column(read, texts):
    table = read(as_csv("\t", a=["1.234", "2"], b=["0,5", "1"], c=["1/2/2024"] * 2, d=["25/2/2024"] * 2))
    assert (texts(table)["a"][0], texts(table)["c"][0], table.questions) == ("1234", "2024-02-01", ())


def test_a_choice_for_the_file_yields_to_a_column_that_settles_itself(read, texts):
    cells = texts(read(as_csv(a=["1.234", "2"], b=["1.234", "0.5"]), decimal=","))
    assert (cells["a"][0], cells["b"][0]) == ("1234", "1.234")


def test_a_late_decimal_or_word_is_seen(read, texts):
    numbers = [str(number) for number in range(5000)]
    table = read(as_csv(a=[*numbers, "2.7"], b=[*numbers, "oops"], c=[*numbers, "0123"], d=[*numbers, "inf"]))
    assert [cells[-1] for cells in texts(table).values()] == ["2.7", "", "0123", "", "yes"]
    assert any("oops" in note for note in table.notes)


def test_a_marker_is_blank_among_categories_only_if_numbers_use_it(read):
    assert read(as_csv(n=["5", "NA", "6"], c=["EU", "NA", "-"]))["c"].field.values == ("-", "EU")


def test_missing_codes(read, texts):
    recipe = Recipe(blanks=("unknown",)).with_column("N", blanks=("999",))
    table = read(as_csv(n=["5", "999", "999.0", "9990"], c=["a", "Unknown", "999", "b"]), recipe)
    assert (texts(table)["n"], texts(table)["c"]) == (["5", "", "", "9990"], ["a", "", "999", "b"])
    assert table["n"].field.blank_spellings == ("999", "999.0")


def test_a_no_break_space_makes_no_new_value(read):
    assert read("city,n\nNew York,1\nNew\xa0York,2\nNew York,3\n")["city"].field.values == ("New York",)


def test_values_and_spellings_are_whole_across_batches(read, monkeypatch):
    monkeypatch.setattr("engine.data.categories.BATCH", 2)
    field = read("x,n\nee,1\n dd,2\ncc,3\nCC,4\ncc ,5\nbb,6\n aa,7\n")["x"].field
    assert field.values == ("aa", "bb", "cc", "dd", "ee")
    assert field.spellings == {"aa": (" aa",), "cc": ("CC", "cc "), "dd": (" dd",)}


def test_spellings_are_listed_as_seen_and_can_be_kept_apart(read):
    text = as_csv(x=["Red", "red ", "Red", "RED", "Blue"])
    field = read(text)["x"].field
    assert (field.values, field.spellings) == (("Blue", "Red"), {"Red": ("RED", "red ")})
    assert len(read(text, Recipe().with_column("x", keep_case=True))["x"].field.values) == 4


@pytest.mark.parametrize(
    ("cells", "kind", "values"),
    [
        (["10", "9.0", "9"], "category", ["10", "9", "9"]),
        (["1.10", "1.1"], "category", ["1.10", "1.1"]),
        (["007", "x", "1"], "number", ["7", "", "1"]),
        (["0", "1"], "number", ["0", "1"]),
        (["20240131", "45322", "x"], "date", ["2024-01-31", "2024-01-31", ""]),
        (["", ""], "date", ["", ""]),
        (["", ""], "number", ["", ""]),
    ],
)
def test_a_declared_kind(read, texts, cells, kind, values):
    table = read(as_csv(x=cells), Recipe().with_column("x", kind=kind))
    assert (table["x"].field.kind, table["x"].field.declared, texts(table)["x"]) == (kind, True, values)


def test_categories_that_are_numbers_sort_as_numbers(read):
    assert read("x\n10\n9\n-1\n", Recipe().with_column("x", kind="category"))["x"].field.values == (
        "-1",
        "9",
        "10",
    )


NUMBER, DATE = Field(name="x", kind="number"), Field(name="x", kind="date")


@pytest.mark.parametrize(
    ("field", "text", "value"),
    [
        (NUMBER, " 1e3 ", 1000),
        (NUMBER, "5,5", 5.5),
        (NUMBER, "$1,200", 1200),
        (NUMBER, "12%", 0.12),
        (Field(name="x", kind="number", decimal=","), "1,200", 1.2),
        (Field(name="x", kind="number", decimal=","), "1.200", 1.2),
        (DATE, "1970-01-02 00:01", 86460),
        (DATE, "2 Jan 1970", 86400),
        (Field(name="x", kind="date", day_first=False), "1/2/1970", 86400),
        (Field(name="x", kind="date", clock="time"), "1:00 pm", 46800),
    ],
)
def test_typed_values(field, text, value):
    assert typed_value(field, text) == value


@pytest.mark.parametrize(
    ("field", "text"),
    [(NUMBER, text) for text in ("", "nan", "1e999", "5k", "<5", "1-2", "about 5")]
    + [(DATE, text) for text in ("", "5", "13:00", "1/2/2024", "2024-02-30")],
)
def test_typed_nonsense_is_refused(field, text):
    with pytest.raises(UserError):
        typed_value(field, text)
