"""From a file to a Table."""

from pathlib import Path

import numpy as np

from engine.data.field import Field
from engine.data.recipe import Recipe
from engine.data.table import Column, Table
from engine.errors import UserError
from engine.progress import Progress, silent


def read_table(path: Path, recipe: Recipe = Recipe(), progress: Progress = silent) -> Table:  # noqa: B008
    import pandas as pd

    try:
        if path.suffix == ".xlsx":
            cells = pd.read_excel(path, engine="calamine", dtype=str, keep_default_na=False)
        else:
            cells = pd.read_csv(path, dtype=str, keep_default_na=False)
    except (OSError, ValueError) as error:
        raise UserError(f"“{path.name}” is empty or can't be read: {error}") from error
    if cells.empty:
        raise UserError(f"“{path.name}” has no rows of data.")
    columns = []
    for name, raw in cells.items():
        texts = raw.str.strip().replace(["", "?", "NA"], None)
        numbers = pd.to_numeric(texts, errors="coerce")
        if numbers.count() == texts.count() and not numbers.dropna().isin([0, 1]).all():
            columns.append(Column(Field(name=str(name), kind="number"), numbers.to_numpy(np.float64)))
        else:
            codes, values = pd.factorize(texts, sort=True)
            field = Field(name=str(name), kind="category", values=tuple(values))
            columns.append(Column(field, codes.astype(np.int32)))
    progress(1)
    return Table(tuple(columns), path.name, path, recipe)
