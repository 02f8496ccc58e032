import pytest

from engine.errors import UserError

HEADER = "id,age,fee,group\n"
ROWS = "".join(f"p{row},{20 + row},{row * 2.5},{'abc'[row % 3] * 2}\n" for row in range(12))
HALVES = ROWS.splitlines(keepends=True)[:6], ROWS.splitlines(keepends=True)[6:]
FIRST, SECOND = map("".join, HALVES)

SURROUNDED = {
    "title": ("Claims 2026\n" + HEADER + ROWS, "Claims 2026"),
    "titles and a gap": ("Claims,,,\nExported,2024-01-01,,\n,,,\n" + HEADER + ROWS, "2 title rows"),
    "a title with commas": ("Claims, north, 2026, draft, by Ann, v2\n\n" + HEADER + ROWS, "1 title row"),
    "Excel's separator line": ("sep=,\n" + HEADER + ROWS, "sep="),
    "group labels": (",Measures,,Result\n" + HEADER + ROWS, "Measures"),
    "units": (HEADER + ",years,EUR,\n" + ROWS, "units"),
    "one unit": (HEADER + ",(years),,\n" + ROWS, "units"),
    "dashes for units": (HEADER + ",-,-,\n" + ROWS, "units"),
    "a rule under the header": (HEADER + "---,---,---,---\n" + ROWS, "under the header"),
    "a full comment": ("# made by Ann, Bob, Cy, Di\n" + HEADER + ROWS, "title"),
    "blank rows": (HEADER + FIRST + "\n,,,\n , , ,\n" + SECOND + "\n\n", "3 blank rows"),
    "double spacing": ((HEADER + ROWS).replace("\n", "\r\r\n"), "11 blank rows"),
    "repeated header": (HEADER + FIRST + HEADER.upper() + SECOND, "repeating the header"),
    "second part": (HEADER + FIRST + "Total,135,37.5,\n\nPart two\n" + HEADER + SECOND, "Part two"),
    "total": (HEADER + ROWS + "Total,306,165,\n", "totals"),
    "total and mean": (HEADER + ROWS + "\nGrand total:,,165,\nAverage,25.5,13.75,\n", "2 rows of totals"),
    "unlabelled sums": (HEADER + ROWS + ",306,165,\n", "totals"),
    "subtotal": (HEADER + FIRST + "Subtotal,135,37.5,\n" + SECOND, "Subtotal"),
    "Excel's subtotals": (
        HEADER + FIRST + "A Total,135,37.5,\n" + SECOND + "B Total,171,127.5,\nGrand Total,306,165,\n",
        "3 rows of totals",
    ),
    "unlabelled subtotal": (HEADER + FIRST + ",135,37.5,\n" + SECOND, "totals"),
    "total on top": (HEADER + "Total,306,165,all\n" + ROWS, "totals"),
    "total with more words": (HEADER + ROWS + "Total (n=12),306,165,all\n", "totals"),
    "statistics": (HEADER + ROWS + "Mean,25.5,13.75,\nSD,3.6,9,\nMax,31,27.5,\n", "3 rows of totals"),
    "footnotes": (HEADER + ROWS + "* provisional\n,see notes\n", "2 rows of notes"),
    "a footnote with commas": (HEADER + ROWS + "\nSource: Ann, Bob, Cy\n", "Source"),
    "empty column": ((HEADER + ROWS).replace(",", ",,", -1), "3 empty columns"),
}


@pytest.mark.parametrize(("text", "noted"), SURROUNDED.values(), ids=SURROUNDED)
def test_what_surrounds_a_table_is_left_out_with_a_note(read, texts, text, noted):
    table = read(text)
    assert texts(table) == texts(read(HEADER + ROWS))
    assert any(noted in note for note in table.notes)
    assert not table.questions


def test_a_clean_file_has_no_notes(read):
    assert read(HEADER + ROWS).notes == ()


@pytest.mark.parametrize(
    "text",
    [
        "age,y\nunsure,A\n20,A\n21,B\n22,A\n",
        "age,fee,y\nNA,NA,A\n20,1,A\n21,2,B\n22,3,A\n",
        "surgery,age\nPartial,60\nTotal,61\nPartial,62\nTotal,63\n",
        "age,rating\n60,Good\n61,Poor\n62,Good\n63,Average\n",
        "rating,age\nGood,60\nPoor,61\nGood,62\nAverage,63\n",
        "name,age\nAnn,60\nBob,61\nCy,62\nTotally Tom,63\n",
        "name,age\nAnn,60\nBob,61\nCy,62\nCount Basie,63\n",
        "name,age\nAnn,60\nBob,61\nCy,62\nMax,63\n",
        "op,n\nKnee,1\nTotal hip,1\nKnee,2\nElbow,3\n",
        "id,a,b,c,d,y\n1,5,6,7,8,yes\n2,5,6,7,9,no\n3,4,6,7,8,no\n4,,,,,no\n",
        "age,y\n20,A\n21,B\n22,A\n23,\n",
        "age,y\n20,A\n21,B\n\n22,A\n,B\n",
        "a,b,c,d,e,f\nx,,,,,1\n,y,,,,2\n,,z,,,1\n,,,u,v,\n",
    ],
)
def test_rows_that_only_resemble_trimmings_are_data(read, text):
    assert len(read(text)) == 4


def test_the_user_can_keep_every_row(read):
    assert len(read(HEADER + ROWS + "Total,306,165,\n", keep_all_rows=True)) == 13


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("a,a,,a (2),Column 3\n1,2,3,4,5\n", ["a", "a (3)", "Column 3 (2)", "a (2)", "Column 3"]),
        (' x ,"two\nlines"\n1,2\n', ["x", "two lines"]),
        (",a,b\n0,5,x\n1,6,y\n", ["Column 1", "a", "b"]),
        (",a,b\nr1,u,x\nr2,u,y\nr3,v,x\nr4,v,y\n", ["Column 1", "a", "b"]),
        ('"a","b"\n"r1",5,"x"\n"r2",6,"y"\n"r3",7,"y"\n', ["Column 1", "a", "b"]),
        ("Country,2019,2020\nChad,5,6\nPeru,7,8\n", ["Country", "2019", "2020"]),
        ("Author,Ann\nDate,2024-01-01\n\nx,y\n1,5\n2,6\n3,7\n4,8\n5,9\n", ["x", "y"]),
        (
            ",Before,,After,\nid,lo,hi,lo,hi\n1,2,3,4,5\n2,3,4,5,6\n",
            ["id", "Before lo", "Before hi", "After lo", "After hi"],
        ),
        ("id,BP,,y\n,sys,dia,\n1,120,80,A\n2,130,85,B\n3,125,70,B\n", ["id", "BP sys", "BP dia", "y"]),
        ("BP,BP,Result\nsys,dia,y\n120,80,A\n130,85,B\n125,70,B\n", ["sys", "dia", "y"]),
        (",0,1,2\n0,5.1,3.5,7\n1,4.9,3.0,8\n", ["Column 1", "0", "1", "2"]),
        ("x\n1,5\n2,25\n3\n", ["x"]),
        ("1,2,A\n3,4,B\n5,6,A\n", ["Column 1", "Column 2", "Column 3"]),
        ("1,,A\n3,4,B\n5,6,A\n7,8,B\n", ["Column 1", "Column 2", "Column 3"]),
    ],
)
def test_names(read, texts, text, names):
    assert list(texts(read(text))) == names


def test_a_first_row_that_could_be_data_is_asked_about(read):
    text = "p,x,s\ne,x,s\ne,b,s\np,x,y\ne,b,y\n"
    (question,) = read(text).questions
    assert [len(read(text, answer.recipe)) for answer in question.answers] == [4, 5]


def test_a_second_row_of_words_is_asked_about(read):
    text = "Our data,from today\nx,y\n1,A\n2,B\n3,A\n4,B\n"
    (question,) = read(text).questions
    tables = [read(text, answer.recipe) for answer in question.answers]
    assert [(each.columns[0].name, len(each)) for each in tables] == [
        ("Our data", 4),
        ("x", 4),
        ("Our data", 5),
    ]
    assert not any(each.questions for each in tables[:2])


def test_the_header_row_can_be_chosen(read, texts):
    assert texts(read("a,b\n\nc,d\n1,2\n", header_row=3)) == {"c": ["1"], "d": ["2"]}
    with pytest.raises(UserError, match="Row 2 is empty"):
        read("a,b\n\nc,d\n1,2\n", header_row=2)


def test_short_rows_are_padded_and_a_stray_separator_is_harmless(read, texts):
    assert texts(read("a,b,c\n1,2,3,\n4,5\n6,7,8\n"))["c"] == ["3", "", "8"]


@pytest.mark.parametrize("before", [0, 3, 150_000])
@pytest.mark.parametrize("extra", [",x", ",x,x,x"])
def test_a_row_that_has_slipped_is_named(read, before, extra):
    with pytest.raises(UserError, match=f"Row {before + 2:,} has more cells"):
        read("a,b,c\n" + "10,20,A\n" * before + f"1,2,B{extra}\n" + "30,40,B\n" * 5)


def test_a_subtotal_that_does_not_add_up_is_kept_and_pointed_out(read):
    table = read(HEADER + FIRST + "Subtotal,22.5,6.25,\n" + SECOND)
    assert len(table) == 13 and "row 8" in table.notes[0]


@pytest.mark.parametrize(
    "between", ["\nsite,visits,cost,lead\n", "\nSites\nsite,visits\n", "id,fee,age,group\n"]
)
def test_a_second_table_is_asked_about(read, texts, between):
    text = HEADER + ROWS + between + "A,5\nB,7\nC,9\n"
    table = read(text)
    assert texts(table) == texts(read(HEADER + ROWS))
    first, second, both = (read(text, answer.recipe) for answer in table.questions[0].answers)
    assert (len(first), len(second), first.questions) == (12, 3, ()) and len(both) > 15


def test_a_row_of_words_below_a_gap_is_no_second_table(read):
    assert len(read(HEADER + FIRST + "\npx,refused,unpaid,aa\n" + SECOND)) == 13


def test_rows_that_split_evenly_in_two_ways_are_asked_about(read, texts):
    text = "Weight, kg;Height, m\n70,5;1,8\n60,5;1,7\n"
    table = read(text, read(text).questions[-1].answers[1].recipe)
    assert texts(table) == {"Weight, kg": ["70.5", "60.5"], "Height, m": ["1.8", "1.7"]}
