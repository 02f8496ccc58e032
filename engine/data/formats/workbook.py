"""Excel and OpenDocument workbooks."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from engine.data.formats.limits import FAR_CELL
from engine.data.formats.sheets import END_OF_CELL, sheet_messages
from engine.data.formats.waiting import from_child
from engine.data.grid import Grid, Source, grid_of
from engine.data.recipe import Recipe
from engine.data.remarks import quoted
from engine.errors import UserError
from engine.progress import Progress
from engine.wording import counted


def read_workbook(path: Path, recipe: Recipe, progress: Progress, usual: Recipe) -> Grid:
    words = str(path), recipe.sheet, usual.sheet
    try:
        return from_child(sheet_messages, words, _grid, progress, path.stat().st_size / 5e6)
    except MemoryError:
        raise UserError(FAR_CELL) from None


def _grid(messages: Iterator[Any]) -> Grid:
    sheet, sheets, merged = next(messages)
    batches = [pc.split_pattern(pa.array(joined), END_OF_CELL) for joined in iter(messages.__next__, None)]
    columns = [
        pa.chunked_array([batch[index].values for batch in batches]) for index in range(len(batches[0]))
    ]
    others = [name for name in sheets if name != sheet]
    notes = [f"Read the sheet “{sheet}”. The workbook also has {quoted(others)}."] if others else []
    if merged:
        notes.append(f"Gave {counted(merged, 'cell')} the value of the merged cell above.")
    return grid_of(columns, Source(sheet=sheet, sheets=tuple(sheets), notes=tuple(notes)))
