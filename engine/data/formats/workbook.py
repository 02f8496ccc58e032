"""Excel and OpenDocument workbooks."""

import os
import pickle
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from engine.data.formats.sheet_process import END_OF_CELL, FAR_CELL, command
from engine.data.formats.waiting import awaited
from engine.data.grid import Grid, Source, grid_of
from engine.data.recipe import Recipe
from engine.data.remarks import quoted
from engine.errors import UserError
from engine.progress import Progress
from engine.wording import counted

STOPPED = "The part of GiniTree that reads workbooks stopped early. Try again, or save the table as CSV."


def read_workbook(path: Path, recipe: Recipe, progress: Progress, usual: Recipe) -> Grid:
    with (
        TemporaryFile() as complaints,
        subprocess.Popen(
            command(str(path), recipe.sheet, usual.sheet),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=complaints,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        ) as child,
    ):
        try:
            return awaited(lambda: _grid(child.stdout), progress, path.stat().st_size / 5e6)
        except (EOFError, pickle.UnpicklingError):
            complaints.seek(0)
            raise UserError(FAR_CELL if b"memory allocation" in complaints.read() else STOPPED) from None
        finally:
            child.kill()


def _grid(pipe: Any) -> Grid:
    pa.array([""])  # Arrow's first array imports pandas: let that happen while the child works
    sheet, sheets, merged = _receive(pipe)
    batches = []
    while joined := _receive(pipe):
        batches.append(pc.split_pattern(pa.array(joined), END_OF_CELL))
    columns = [
        pa.chunked_array([batch[index].values for batch in batches]) for index in range(len(batches[0]))
    ]
    others = [name for name in sheets if name != sheet]
    notes = [f"Read the sheet “{sheet}”. The workbook also has {quoted(others)}."] if others else []
    if merged:
        notes.append(f"Gave {counted(merged, 'cell')} the value of the merged cell above.")
    return grid_of(columns, Source(sheet=sheet, sheets=tuple(sheets), notes=tuple(notes)))


def _receive(pipe: Any) -> Any:
    message = pickle.load(pipe)
    if isinstance(message, Exception):
        raise message
    return message
