import gzip
import random
import subprocess
import sys
import zipfile
from datetime import date, datetime, time, timedelta

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pyreadstat
import pytest

from engine import child
from engine.data.formats import limits, waiting
from engine.data.read import read_pasted, read_table
from engine.data.recipe import Recipe
from engine.errors import Cancelled, UserError

WORDS = {"city": ["Zürich", "Genève"], "n": ["5", "6"]}


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_encodings(write, texts, encoding):
    table = read_table(write("city,n\nZürich,5\nGenève,6\n", encoding=encoding))
    assert texts(table) == WORDS
    assert bool(table.questions) == (encoding == "cp1252")


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_one_accent_at_the_very_end_of_a_long_file(write, encoding):
    table = read_table(write("n,x\n" + "5,plain\n" * 200_000 + "6,café\n", encoding=encoding))
    assert table["x"].field.values == ("café", "plain")


@pytest.fixture
def every_file_is_large(monkeypatch):
    monkeypatch.setattr(waiting, "UNNOTICED", 0)
    for call in ("chardet.detect", "pyreadstat.read_sav"):
        monkeypatch.setattr(call, lambda *_, **__: pytest.fail("This would freeze the window."))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_a_large_files_encoding_is_found_in_another_process(write, every_file_is_large, encoding):
    table = read_table(write("n,x\n" + "5,plain\n" * 200_000 + "6,café\n", encoding=encoding))
    assert table["x"].field.values == ("café", "plain")
    assert ["“café”" in each.text for each in table.questions] == [True] * (encoding == "cp1252")


def test_a_large_file_that_is_not_text(write, every_file_is_large):
    for content in (random.Random(0).randbytes(5000), b"a,b\n" + b"1,2\n" * 300_000 + bytes(9)):
        with pytest.raises(UserError, match="not a table"):
            read_table(write(content))


@pytest.mark.parametrize(
    ("encoding", "word"), [("cp1251", "Москва"), ("cp932", "東京、大阪"), ("cp1250", "Łódź")]
)
def test_another_regions_file_is_one_answer_away(write, texts, encoding, word):
    path = write(f"city,n\n{word},5\nRome,6\n", encoding=encoding)
    (question,) = read_table(path).questions
    (answer,) = [each for each in question.answers if each.recipe.encoding == encoding]
    assert answer.label.startswith(word[:2])
    assert texts(read_table(path, answer.recipe))["city"][0] == word


def test_quotes(read, texts):
    table = read('a, b, c\n1, "x, y", 5" pipe\n2, "two\nlines", "say ""hi"""\n')
    assert (texts(table)["b"], texts(table)["c"]) == (["x, y", "two\nlines"], ['5" pipe', 'say "hi"'])


def test_an_address_is_not_taken_for_folded_rows(read):
    assert len(read('address,y\n"1 High St, Flat 2\nLondon",A\nParis,B\n')) == 2


def test_one_column(read, texts):
    assert texts(read("name\nAnn Lee\nBob\n")) == {"name": ["Ann Lee", "Bob"]}


def test_pasted_cells(texts):
    assert texts(read_pasted("city\tn\r\nZürich\t5\r\nGenève\t6\r\n")) == WORDS


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b" \n,,\n", "empty"),
        (b"\xef\xbb\xbf", "empty"),
        (b"a,b\n", "no rows"),
        (b'a,b\n1,x\n2,"y\n3,z\n', "quotation mark in row 3"),
        (b'a,b,c\n1,x,u\n2,"y,u\n3,z,u\n4,"w,u\n5,v,u\n', "quotation mark in row 3"),
        (b'a,b,c,d\n1,"x,u,v\n2,"y,u,v\n3,z,u,v', "quotation mark in row 2"),
        (b"%PDF-1.7", "PDF"),
        (b"\x89PNG\r\n", "picture"),
        (gzip.compress(b"a,b\n1,2\n"), "compressed"),
        (b"<html><table></table></html>", "web page"),
        (b'[{"a": 1, "b": 2},\n{"a": 3, "b": 4}]', "JSON"),
        (random.Random(0).randbytes(5000), "not a table"),
        (b"a,b\n1,2\n" + bytes(500), "damaged"),
        (b"PK\x03\x04" + bytes(99), "damaged"),
        (b"\xd0\xcf\x11\xe0" + bytes(999), "damaged"),
        (b"PAR1\x15" + bytes(99), "damaged"),
        (b"$FL2" + bytes(99), "damaged"),
        (b",".join([b"a"] * 16_385) + b"\n" + b",".join([b"1"] * 16_385), "16,384 columns"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_gets_a_message_that_names_the_cause(write, content, cause):
    with pytest.raises(UserError, match=cause):
        read_table(write(content))


def test_a_missing_file_and_a_folder(tmp_path):
    for path, cause in ((tmp_path / "gone.csv", "no such file"), (tmp_path, "not a file")):
        with pytest.raises(UserError, match=cause):
            read_table(path)


def test_too_many_rows(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROWS", 3)
    assert len(read("a\n1\n2\n3\n")) == 3
    with pytest.raises(UserError, match="more than 3 rows"):
        read("a\n1\n2\n3\n4\n")


def test_a_workbooks_cells(workbook, texts):
    rows = [
        ["sum", "ratio", "day", "moment", "clock", "flag", "code", "typed"],
        [0.1 + 0.2, 1.234, date(2024, 3, 4), datetime(2024, 3, 4, 5, 6), time(13, 30), True, "007", "1,5"],
        ["#DIV/0!", 2, date(2024, 3, 5), date(2024, 3, 5), time(9, 0), False, 7, "2,5"],
    ]
    cells = texts(read_table(workbook("misnamed.csv", data=rows)))
    assert [each[0] for each in cells.values()] == [
        *("0.3", "1.234", "2024-03-04", "2024-03-04 05:06", "13:30", "TRUE", "007", "1.5")
    ]
    assert cells["sum"][1] == ""


@pytest.mark.parametrize(
    ("cells", "value"), [(["43.113", "1.200,5", "2,5"], "43113"), ([1.234, 2.345, "1,5"], "1.234")]
)
def test_a_workbook_with_typed_decimal_commas_is_asked_about(workbook, texts, cells, value):
    table = read_table(workbook(data=[["x", "y"], *([cell, "A"] for cell in cells)]))
    assert texts(table)["x"][0] == table.questions[0].answers[0].label == value


def test_the_first_visible_sheet_with_a_table_is_read(workbook):
    path = workbook(
        hidden=["old"],
        old=[["a", "b"], [1, 2], [3, 4]],
        cover=[["Report"], ["By Ann"], ["Draft"]],
        data=[[], [], [None, "c", "d"], [None, 1, 2], [None, 3, 4]],
    )
    assert "c" in read_table(path) and "a" in read_table(path, Recipe(sheet="OLD"))
    assert "c" in read_table(path, Recipe(header_row=3))
    with pytest.raises(UserError, match="old, cover, data"):
        read_table(path, Recipe(sheet="new"))


def test_a_cell_merged_downwards_holds_for_its_rows(workbook, texts):
    rows = [[], ["ward", "BP"], [None, "sys", "dia"], ["North", 120, 80], [None, 130, 85], [None, 125, 70]]
    path = workbook(data=[[None, *row] for row in rows])
    book = openpyxl.load_workbook(path)
    for cells in ("B2:B3", "C2:D2", "B4:B5"):
        book.active.merge_cells(cells)
    book.save(path)
    table = read_table(path)
    assert list(texts(table)) == ["ward", "BP sys", "BP dia"]
    assert texts(table)["ward"] == ["North", "North", ""] and "merged" in table.notes[0]


@pytest.mark.parametrize("far", ["XFD1048576", "XFD2"])
def test_a_stray_far_cell_is_refused(workbook, far):
    path = workbook(data=[["a", "b"], [1, 2]])
    book = openpyxl.load_workbook(path)
    book.active[far] = "oops"
    book.save(path)
    with pytest.raises(UserError, match="stray cell"):
        read_table(path)


def test_a_script_with_no_main_guard_can_open_a_workbook(workbook, write):
    path = workbook(data=[["a", "b"], [1, 2]])
    script = write(
        "import pathlib, sys\nfrom engine.data.read import read_table\n"
        "print(len(read_table(pathlib.Path(sys.argv[1]))))\n",
        "script.py",
    )
    assert subprocess.check_output([sys.executable, script, path], cwd=path.parent, text=True) == "1\n"


@pytest.mark.parametrize("program", ["engine.cli", "gui.app"])
def test_a_bundle_reads_by_starting_itself(workbook, write, every_file_is_large, monkeypatch, program):
    start = f"import sys; sys.stdout = None; from {program} import main; main()"
    usual = child.command
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setattr(child, "command", lambda *words: [sys.executable, "-c", start, *usual(*words)[1:]])
    assert len(read_table(workbook(data=[["a", "b"], [1, 2]]))) == len(read_table(write("a,b\n1,2"))) == 1


@pytest.mark.parametrize(
    ("last_words", "cause"),
    [("No module", "stopped early"), ("memory allocation of 9 bytes failed", "stray cell")],
)
def test_only_a_lack_of_memory_is_blamed_on_a_stray_cell(workbook, monkeypatch, last_words, cause):
    failing = [sys.executable, "-c", f"raise SystemExit({last_words!r})"]
    monkeypatch.setattr(child, "command", lambda *words: failing)
    with pytest.raises(UserError, match=cause):
        read_table(workbook(data=[["a", "b"], [1, 2]]))


def test_a_workbook_with_a_password(tmp_path):
    with zipfile.ZipFile(tmp_path / "secret.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:file-entry><manifest:encryption-data>")
    with pytest.raises(UserError, match="password"):
        read_table(tmp_path / "secret.ods")


def test_a_zip_that_is_no_workbook(tmp_path):
    with zipfile.ZipFile(tmp_path / "letter.docx", "w") as archive:
        archive.writestr("word/document.xml", "<w/>")
    with pytest.raises(UserError, match="not a workbook"):
        read_table(tmp_path / "letter.docx")


def test_parquet(tmp_path, texts):
    level = pa.DictionaryArray.from_arrays([1, 0], ["low", "high"], ordered=True)
    columns = {
        "x": [1.234, float("nan")],
        "at": [datetime(2024, 3, 4, 5, 6), None],
        "level": level,
        "list": [[1], [2]],
        "photo": [b"\xff", b""],
        "stay": [timedelta(minutes=90), None],
    }
    pq.write_table(pa.table(columns), tmp_path / "t.parquet")
    table = read_table(tmp_path / "t.parquet")
    assert texts(table) == {
        "x": ["1.234", ""],
        "at": ["2024-03-04 05:06", ""],
        "level": ["high", "low"],
        "stay": ["1.5", ""],
    }
    assert table["level"].field.values == ("low", "high") and "lists" in table.notes[0]


def test_spss_labels_and_missing_codes(tmp_path, texts):
    pyreadstat.write_sav(
        pd.DataFrame({"pain": [2.0, 1, 9, 3], "age": [30.0, 999, 41, 90]}),
        tmp_path / "t.sav",
        column_labels={"age": "Age in years"},
        variable_value_labels={
            "pain": {1: "none", 2: "mild", 3: "bad", 9: "refused"},
            "age": {90: "90 or more"},
        },
        missing_ranges={"pain": [9], "age": [{"lo": 900, "hi": 999}]},
        variable_measure={"pain": "ordinal"},
    )
    table = read_table(tmp_path / "t.sav")
    assert texts(table) == {"pain": ["mild", "none", "", "bad"], "age": ["30", "", "41", "90"]}
    assert (table["pain"].field.values, table["pain"].field.ordered) == (("none", "mild", "bad"), True)
    assert table["age"].field.title == "Age in years"


def test_a_large_spss_file_is_read_in_another_process(tmp_path, write, texts, every_file_is_large):
    labels = {"pain": {1: "none", 2: "mild"}}
    pyreadstat.write_sav(pd.DataFrame({"pain": [2.0, 1]}), tmp_path / "t.sav", variable_value_labels=labels)
    assert texts(read_table(tmp_path / "t.sav")) == {"pain": ["mild", "none"]}
    with pytest.raises(UserError, match="damaged"):
        read_table(write(b"$FL2" + bytes(99)))


@pytest.mark.parametrize("extension", ["dta", "xport"])
def test_stata_and_sas(tmp_path, texts, extension):
    path = tmp_path / f"t.{extension}"
    getattr(pyreadstat, f"write_{extension}")(pd.DataFrame({"x": [2.5, None], "y": ["ab", "cd"]}), path)
    assert texts(read_table(path)) == {"x": ["2.5", ""], "y": ["ab", "cd"]}


def test_statas_short_floats_keep_their_digits(tmp_path, texts):
    pd.DataFrame({"x": [0.1, 2.7]}, dtype="float32").to_stata(tmp_path / "t.dta", write_index=False)
    assert texts(read_table(tmp_path / "t.dta")) == {"x": ["0.1", "2.7"]}


def test_reading_can_be_cancelled(write, workbook):
    def cancel(share):
        raise Cancelled

    for path in (write("a,b\n1,2\n"), workbook(data=[["a", "b"], [1, 2]])):
        with pytest.raises(Cancelled):
            read_table(path, progress=cancel)
