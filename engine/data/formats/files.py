"""Picks the reader by what a file holds, since its extension may be anything."""

from pathlib import Path

from engine.data.formats.waiting import awaited, called_apart
from engine.data.grid import Grid
from engine.data.recipe import Recipe
from engine.errors import UserError
from engine.progress import Progress

WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
STATISTICS = {
    b"$FL2": "sav",
    b"$FL3": "sav",
    b"<stata_dta>": "dta",
    bytes(12) + b"\xc2\xea\x81\x60": "sas7bdat",
    b"HEADER RECORD*******LIB": "xport",
}
NOT_TABLES = {
    (b"%PDF",): "It is a PDF, not a table. Open the spreadsheet that it was made from.",
    (b"\x89PNG", b"\xff\xd8\xff", b"GIF8"): "It is a picture, not a table. Open a spreadsheet or a CSV file.",
    (
        b"\x1f\x8b",
        b"7z\xbc\xaf",
        b"Rar!\x1a",
        b"\xfd7zXZ",
    ): "It is compressed. Unpack it and open the table inside.",
}


def read_grid(path: Path, recipe: Recipe, progress: Progress, usual: Recipe) -> Grid:
    """Readers are imported when needed: each brings a library that is slow to load."""
    start = _start(path)
    for signatures, trouble in NOT_TABLES.items():
        if start.startswith(signatures):
            raise UserError(trouble)
    if start[8:17] == b"ENCRYPTED":
        raise UserError("It is protected by a password. Remove that in SPSS and save it again.")
    if start.startswith(WORKBOOKS):
        from engine.data.formats.workbook import read_workbook

        return read_workbook(path, recipe, progress, usual)
    family = next((name for signature, name in STATISTICS.items() if start.startswith(signature)), None)
    if path.suffix.casefold() == ".dta" and b"\0" in start:  # older Stata files have no signature
        family = "dta"
    if family or start.startswith(b"PAR1\x15"):
        from engine.data.formats.datasets import read_parquet, read_statistics

        seconds = path.stat().st_size / 2e7
        if family:
            return called_apart(read_statistics, (str(path), family), progress, seconds)
        return awaited(lambda: read_parquet(path), progress, seconds)
    from engine.data.formats.delimited import read_delimited

    return read_delimited(path, recipe, progress, usual)


def _start(path: Path) -> bytes:
    if not path.is_file():
        raise UserError(
            "It is not a file." if path.exists() else "There is no such file. It may have been moved."
        )
    with path.open("rb") as file:
        start = file.read(32)
    if not start:
        raise UserError("It is empty.")
    return start
