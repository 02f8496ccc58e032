"""Excel and OpenDocument workbooks."""

from multiprocessing import get_context
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from engine.data.formats.sheet_process import END_OF_CELL, FAR_CELL, send_sheet
from engine.data.grid import Grid, Source, grid_of
from engine.data.recipe import Recipe
from engine.data.remarks import quoted
from engine.errors import UserError
from engine.progress import Progress


def read_workbook(path: Path, recipe: Recipe, progress: Progress, usual: Recipe) -> Grid:
    context = get_context("spawn")
    pipe, far_end = context.Pipe(duplex=False)
    child = context.Process(target=send_sheet, args=(far_end, path, recipe.sheet, usual.sheet), daemon=True)
    child.start()
    far_end.close()
    try:
        pa.array([""])  # Arrow's first array imports pandas: let that happen while the child works
        sheet, sheets, height = _receive(pipe, progress, 0.1)
        batches, rows = [], 0
        while joined := _receive(pipe, progress, 0.5 + 0.5 * rows / height):
            batches.append(pc.split_pattern(pa.array(joined), END_OF_CELL))
            rows += len(batches[-1][0])
    finally:
        child.kill()
        child.join()
        pipe.close()
    columns = [
        pa.chunked_array([batch[index].values for batch in batches]) for index in range(len(batches[0]))
    ]
    others = [name for name in sheets if name != sheet]
    notes = (f"Read the sheet “{sheet}”. The workbook also has {quoted(others)}.",) if others else ()
    return grid_of(columns, Source(sheet=sheet, sheets=tuple(sheets), notes=notes))


def _receive(pipe: Any, progress: Progress, share: float) -> Any:
    try:
        progress(share)
        while not pipe.poll(0.05):
            progress(share)
        message = pipe.recv()
    except (EOFError, OSError):
        raise UserError(FAR_CELL) from None
    if isinstance(message, UserError):
        raise message
    return message
