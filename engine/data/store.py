"""A Table to and from Parquet, with its raw cells, so that a project needs no source file."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import IO, Annotated, Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from msgspec import Meta, Struct

from engine.data.dates import EARLIEST, LATEST
from engine.data.field import Field
from engine.data.formats.limits import check_size
from engine.data.grid import Grid, Source, single
from engine.data.origin import Origin
from engine.data.recipe import Recipe
from engine.data.remarks import Question
from engine.data.table import BLANK, Column, Table
from engine.errors import UserError
from engine.progress import Progress, silent
from engine.threads import spread

Position = Annotated[int, Meta(ge=0)]
Writer = Callable[[IO[bytes], Progress], None]  # a large table's bytes would double the memory in use
ROW_GROUP = 25_000_000  # cells


class TableInfo(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """All about a table but its rows."""

    name: str
    path: str | None = None
    recipe: Recipe
    fields: Annotated[tuple[Field, ...], Meta(min_length=1)]
    notes: tuple[str, ...] = ()
    questions: tuple[Question, ...] = ()
    source: Source
    names: tuple[str, ...]
    places: tuple[Position, ...]
    header: tuple[Position, ...]
    skipped: dict[Position, str] = {}
    inherits: bool = False


class Stored(NamedTuple):
    info: TableInfo
    values: Writer  # each row's place among the cells, then a column for each field
    cells: Writer  # the file's cells as text


def store_table(table: Table) -> Stored:
    origin = table.raw
    info = TableInfo(
        name=table.name,
        path=str(table.path) if table.path else None,
        recipe=table.recipe,
        fields=tuple(column.field for column in table.columns),
        notes=table.notes,
        questions=table.questions,
        source=origin.grid.source,
        names=origin.names,
        places=origin.places,
        header=origin.header,
        skipped=origin.skipped,
        inherits=origin.inherits,
    )
    values = [pa.array(origin.rows), *(pa.array(column.data) for column in table.columns)]
    return Stored(info, partial(_write, values), partial(_write, list(origin.grid.columns)))


def load_table(info: TableInfo, values: bytes, cells: bytes, progress: Progress = silent) -> Table:
    """Raises UserError if the parts are damaged or don't belong together."""
    try:
        (places, *data), texts = spread(
            lambda part: _columns(part, progress), [values, cells], len(cells) // 50
        )
        rows = _numbers(places, pa.int32())
        grid = Grid(tuple(map(_checked_texts, texts)), info.source)
        columns = tuple(_column(field, each) for field, each in zip(info.fields, data, strict=True))
        _require(len(rows) > 0 and rows[0] >= 0 and rows[-1] < len(grid) and (np.diff(rows) > 0).all())
        _require(len(info.names) == len(info.places) and max(info.places) < len(grid.columns))
        _require(len({field.name for field in info.fields}) == len(columns))
    except (pa.ArrowException, OSError, ValueError, MemoryError):
        raise UserError("The table that is saved in it is damaged.") from None
    origin = Origin(grid, info.names, info.places, rows, info.header, info.skipped, info.inherits)
    path = Path(info.path) if info.path else None
    return Table(columns, info.name, path, info.recipe, info.notes, info.questions, origin)


def _write(columns: list[Any], sink: IO[bytes], progress: Progress) -> None:
    schema = pa.schema(
        [pa.field(str(index), each.type, nullable=False) for index, each in enumerate(columns)]
    )
    table = pa.Table.from_arrays(columns, schema=schema)
    # Each type gets the encoding that is quickest for it.
    with pq.ParquetWriter(
        sink,
        schema,
        compression={field.name: "lz4" if field.type == pa.string() else "none" for field in schema},
        use_dictionary=[field.name for field in schema if pa.types.is_dictionary(field.type)],
        column_encoding={field.name: "DELTA_BINARY_PACKED" for field in schema if field.type == pa.int32()},
        write_statistics=False,
    ) as file:
        step = max(ROW_GROUP // len(columns), 1)
        for start in range(0, len(table), step):
            progress(start / len(table))
            file.write_table(table.slice(start, step), step)


def _columns(content: bytes, progress: Progress) -> list[Any]:
    file = pq.ParquetFile(pa.BufferReader(content))
    check_size(file.metadata.num_rows // 2, file.metadata.num_columns // 2)  # with room for titles and blanks
    groups = []
    for index in range(file.num_row_groups):
        progress(index / file.num_row_groups)
        groups.append(file.read_row_group(index))
    return [single(column) for column in pa.concat_tables(groups).columns]


def _require(holds: object) -> None:
    if not holds:
        raise ValueError


def _numbers(column: Any, wanted: Any) -> Any:
    _require(column.type == wanted and not column.null_count)
    return column.to_numpy()


def _checked_texts(column: Any) -> Any:
    _require(column.type in (pa.string(), pa.dictionary(pa.int32(), pa.string())) and not column.null_count)
    column.validate(full=True)
    return column


def _column(field: Field, data: Any) -> Column:
    if field.kind == "category":
        codes = _numbers(data, pa.int32())
        _require(codes.min() >= BLANK and codes.max() < len(field.values) == len(set(field.values)))
        return Column(field, codes)
    values = _numbers(data, pa.float64())
    low, high = (EARLIEST, LATEST) if field.kind == "date" else (-np.finfo(float).max, np.inf)
    _require(not ((values < low) | (values >= high)).any())
    return Column(field, values)
