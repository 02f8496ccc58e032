"""Formats that name and type their own columns: Parquet, SPSS, Stata and SAS."""

from datetime import timedelta
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from engine.data.formats.limits import check_size
from engine.data.grid import Grid, Source, Texts, grid_of, plain, single
from engine.data.recipe import Choices
from engine.errors import UserError
from engine.threads import spread
from engine.wording import counted


def read_parquet(path: Path) -> Grid:
    import pyarrow.parquet as pq

    try:
        with path.open("rb") as stream:
            file = pq.ParquetFile(stream)
            check_size(file.metadata.num_rows, len(file.schema_arrow))
            table = file.read()
        kept = [index for index, column in enumerate(table.columns) if _is_plain(column)]
        columns = spread(lambda index: _as_text(table.column(index)), kept, len(table))
    except (pa.ArrowException, OSError, UnicodeError):
        raise UserError("It is a damaged or encrypted Parquet file. Export it again.") from None
    presets = {
        place: Choices(order=tuple(_as_text(single(table.column(index)).dictionary).to_pylist()))
        for place, index in enumerate(kept)
        if getattr(table.field(index).type, "ordered", False)
    }
    nested = table.num_columns - len(kept)
    notes = (
        [f"Left out {counted(nested, 'column')} whose cells hold lists, records or files."] if nested else []
    )
    return _named_grid([table.field(index).name for index in kept], columns, presets, notes)


def _is_plain(column: Any) -> bool:
    if pa.types.is_binary(column.type) or pa.types.is_large_binary(column.type):
        try:
            column.cast(pa.string())  # older writers store text as bytes
        except pa.ArrowInvalid:
            return False
    return not pa.types.is_nested(column.type)


def read_statistics(path: str, extension: str) -> Grid:
    """`extension` names the format: sav, dta, sas7bdat or xport."""
    import pyreadstat

    read = getattr(pyreadstat, f"read_{extension}")
    try:
        about = read(path, metadataonly=True)[1]
        check_size(about.number_rows or 0, about.number_columns)
        frame, about = read(path, **({"user_missing": True} if extension == "sav" else {}))
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError, OverflowError):
        raise UserError("It is a damaged SPSS, Stata or SAS file. Save it again, or as CSV.") from None
    columns, presets, labelled = [], {}, 0
    for place, name in enumerate(about.column_names):
        texts, presets[place] = _labelled(pa.array(frame[name], from_pandas=True), name, about)
        columns.append(texts)
        labelled += presets[place].kind == "category"
    notes = [f"Used the file's value labels in {counted(labelled, 'column')}."] if labelled else []
    return _named_grid(about.column_names, columns, presets, notes)


def _labelled(values: Any, name: str, about: Any) -> tuple[Texts, Choices]:
    """A column as text, with what the file declares about it."""
    values = single(values)
    if about.readstat_variable_types.get(name) == "float" and pa.types.is_floating(values.type):
        values = values.cast(pa.float32())  # or Stata's 0.1 would be 0.10000000149
    label = about.column_names_to_labels.get(name) or ""
    labels, ranges = about.variable_value_labels.get(name, {}), about.missing_ranges.get(name, [])
    if not (labels or ranges) or pa.types.is_temporal(values.type) or pa.types.is_null(values.type):
        return _as_text(values), Choices(label=label)
    seen = values.unique().drop_null().sort()
    texts = dict(zip(seen.to_pylist(), _as_text(seen).to_pylist(), strict=True))
    missing = [code for code in texts if any(each["lo"] <= code <= each["hi"] for each in ranges)]
    codes = [code for code in texts if code not in missing and code != ""]
    blanks = tuple(texts[code] for code in missing)
    # A measurement with a label or two, such as an age with 90 for "90 or older", stays a number.
    if 2 * sum(code in labels for code in codes) <= len(codes):
        return _as_text(values), Choices(label=label, blanks=blanks)
    texts |= {code: labels[code] for code in codes if labels.get(code)}
    column = pa.array(texts.values(), pa.string()).take(pc.index_in(values, seen)).fill_null("")
    order = tuple(texts[code] for code in codes) if about.variable_measure.get(name) == "ordinal" else ()
    return column, Choices(kind="category", label=label, blanks=blanks, order=order)


def _as_text(values: Any) -> Texts:
    values = plain(single(values))
    if pa.types.is_duration(values.type):  # in hours, as a workbook's are
        hours = pc.divide(values, pa.scalar(timedelta(hours=1)))
        return pc.binary_join_element_wise(hours.cast(pa.string()), "hours", " ").fill_null("")
    if pa.types.is_floating(values.type):
        values = pc.if_else(pc.is_nan(values), None, values)
    if pa.types.is_timestamp(values.type):
        values = values.cast(pa.timestamp("us", values.type.tz), safe=False)
    texts = values.cast(pa.string()).fill_null("")
    if pa.types.is_timestamp(values.type) or pa.types.is_time(values.type):
        return pc.replace_substring_regex(texts, r"\.0+(Z|[-+]\d+)?$", r"\1")
    return texts


def _named_grid(
    names: list[str], columns: list[Texts], presets: dict[int, Choices], notes: list[str]
) -> Grid:
    if not names:
        raise UserError("It has no data.")
    headed = [pa.chunked_array([pa.array([name]), cells]) for name, cells in zip(names, columns, strict=True)]
    return grid_of(headed, Source(named=True, presets=presets, notes=tuple(notes)))
