import openpyxl
import pytest

from engine.data.read import read_table
from engine.data.recipe import Recipe


@pytest.fixture
def write(tmp_path):
    def write(content, name="table.csv", encoding="utf-8"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return write


@pytest.fixture
def read(write):
    return lambda text, recipe=None, **choices: read_table(write(text), recipe or Recipe(**choices))


@pytest.fixture
def workbook(tmp_path):
    def workbook(name="book.xlsx", hidden=(), **sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            sheet.sheet_state = "hidden" if title in hidden else "visible"
            for row in rows:
                sheet.append(row)
        book.active = len(sheets) - 1
        book.save(tmp_path / name)
        return tmp_path / name

    return workbook


@pytest.fixture
def texts():
    """A table as {name: cells}, written as labels write them."""
    return lambda table: {each.name: [each.text(row) for row in range(len(table))] for each in table.columns}
