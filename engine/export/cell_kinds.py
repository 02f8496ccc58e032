"""Which of a user's cells a spreadsheet should hold as numbers or as dates."""

from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.data.columns import typed_columns
from engine.data.grid import Floats, Grid, Source, Texts, matches, plain, single, trimmed
from engine.data.origin import Origin
from engine.data.recipe import Choices, Recipe
from engine.data.table import Table
from engine.progress import silent

FIGURES = r"((\d{1,3}([., '’\x{a0}\x{202f}]\d{3})+|\d+)([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?"
NUMBER = rf"^[-+]?{FIGURES}$"
WHOLE_NUMBER = r"^(0|-?[1-9]\d{0,14})?$"
ISO_DATE = r"^(19[1-9]|[2-9]\d\d)\d-\d\d-\d\d([ T]\d\d:\d\d(:\d\d)?)?$"
DAY_ZERO, DAY = datetime(1899, 12, 30), timedelta(days=1)


def is_text(column: Any) -> bool:
    kind = column.type.value_type if pa.types.is_dictionary(column.type) else column.type
    return bool(pa.types.is_string(kind) or pa.types.is_large_string(kind))


def numbers_in(cells: pa.Table, read_as: Table | None) -> dict[int, Floats]:
    """For the text columns that hold numbers, each cell's value, or NaN where it is to stay as typed."""
    texts = {at: plain(single(each)).fill_null("") for at, each in enumerate(cells.columns) if is_text(each)}
    if not texts or not cells.num_rows:
        return {}
    names, recipe, source = tuple(map(str, texts)), Recipe(), Source()
    if read_as is not None:
        known = {column.name: column.field for column in read_as.columns}
        marks = {str(at): known[name].decimal for at, name in enumerate(cells.column_names) if name in known}
        choices = {name: Choices(decimal=mark) for name, mark in marks.items() if mark}
        recipe = Recipe(decimal=read_as.recipe.decimal, columns=choices)
        source = Source(separator=read_as.raw.grid.source.separator)
    rows = np.arange(cells.num_rows, dtype=np.int32)
    origin = Origin(Grid(tuple(texts.values()), source), names, tuple(range(len(names))), rows, (), {})
    columns, _ = typed_columns(origin, {name: at for at, name in enumerate(names)}, recipe, {}, silent)
    found = {}
    for (at, own), column in zip(texts.items(), columns, strict=True):
        if column.field.kind == "number":
            found[at] = np.where(matches(trimmed(own), NUMBER), column.data, np.nan)
        elif matches(own, WHOLE_NUMBER).all():
            found[at] = pc.if_else(pc.equal(own, ""), "nan", own).cast(pa.float64()).to_numpy()
    return found


def days_in(texts: Texts) -> Floats:
    """Each ISO date as a spreadsheet counts it, or NaN for any other text."""
    days, is_date = np.full(len(texts), np.nan), matches(texts, ISO_DATE)
    for row, text in zip(np.flatnonzero(is_date), texts.filter(is_date).to_pylist(), strict=True):
        with suppress(ValueError):  # there is no such day
            days[row] = (datetime.fromisoformat(text) - DAY_ZERO) / DAY
    return days
