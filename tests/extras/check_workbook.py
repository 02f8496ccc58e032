"""Needs LibreOffice Calc."""

import subprocess
from io import BytesIO
from shutil import which

import openpyxl
import pytest

from engine.export import workbook
from tests import awkward

pytestmark = pytest.mark.skipif(not which("soffice"), reason="needs LibreOffice")


def typed_in(trial, folder):
    """A copy of the workbook for each row, with that row in its form."""
    book = openpyxl.load_workbook(BytesIO(workbook.encode(trial.model)))
    for number, row in enumerate(trial.rows):
        for place, name in enumerate(trial.model.tree.columns, workbook.HEAD_ROW + 2):
            cell = book[workbook.FORM].cell(place, 2)
            cell.value = row[name].replace("\x07", "_x0007_") if isinstance(row[name], str) else row[name]
            if cell.data_type in "fe":
                cell.data_type = "s"
        book.save(path := folder / f"{number}.xlsx")
        yield path


def test_libreoffice_equals_the_app(tmp_path):
    for trial in awkward.assorted(tmp_path, seeds=6, rows=10):
        paths = list(typed_in(trial, tmp_path))
        profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
        command = [
            "soffice",
            profile,
            "--headless",
            "--convert-to",
            "xlsx",
            "--outdir",
            tmp_path / "out",
            *paths,
        ]
        subprocess.run(command, check=True, capture_output=True)
        for path, row, (leaf, prediction) in zip(paths, trial.rows, trial.expected, strict=True):
            form = openpyxl.load_workbook(tmp_path / "out" / path.name, data_only=True)[workbook.FORM]
            assert (form["F6"].value, form["F5"].value) == (leaf, pytest.approx(prediction)), row
