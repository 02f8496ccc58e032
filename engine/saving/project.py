"""A project: a tree with its table, test rows and view, in one file that needs no other."""

import os
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from engine.analysis import Analysis
from engine.data.store import TableInfo, Writer, load_table, store_table
from engine.data.table import Rows, Table
from engine.errors import UserError
from engine.export import tree_json
from engine.progress import Progress, part, silent
from engine.saving import archive, strict_json
from engine.saving.archive import Parts
from engine.splits.sample import Sample
from engine.splits.settings import HoldShare
from engine.tree.model import Model
from engine.tree.soundness import require
from engine.tree.tree import ROOT
from engine.tree.walk import walk
from engine.view import View

FORMAT = "GiniTree project"
SUFFIX = ".ginitree"
TEST_ROWS = "test-rows.parquet"

TableName = Literal["table", "test-table"]


@dataclass(frozen=True)
class Project:
    analysis: Analysis
    view: View = field(default_factory=View)
    selected: int = ROOT


class SavedProject(msgspec.Struct, kw_only=True, forbid_unknown_fields=True):
    """The part project.json of a GiniTree project."""

    format: Literal["GiniTree project"]
    version: Literal[1]
    tables: tuple[TableName, ...]
    view: View
    selected: int


def tables_of(analysis: Analysis) -> dict[TableName, Table]:
    if (sample := analysis.data) is None:
        return {}
    if sample.test_table is None:
        return {"table": sample.table}
    return {"table": sample.table, "test-table": sample.test_table}


def table_parts(analysis: Analysis) -> dict[str, bytes | Writer]:
    """The large parts, which no edit of the tree changes."""
    parts: dict[str, bytes | Writer] = {}
    for name, table in tables_of(analysis).items():
        info, values, cells = store_table(table)
        info = msgspec.structs.replace(info, path=info.path and os.path.realpath(info.path))
        parts[f"{name}/info.json"] = strict_json.encode(info)
        parts[f"{name}/values.parquet"], parts[f"{name}/cells.parquet"] = values, cells
    return parts


def work_parts(project: Project) -> Parts:
    """The small parts, which hold the user's work."""
    analysis = project.analysis
    saved = SavedProject(
        format="GiniTree project",
        version=1,
        tables=tuple(tables_of(analysis)),
        view=project.view,
        selected=project.selected,
    )
    parts = {
        "project.json": msgspec.json.format(strict_json.encode(saved)),
        "tree.json": tree_json.encode(analysis.model),
    }
    try:
        tree_json.decode(parts["tree.json"])
    except (
        ValueError,
        msgspec.MsgspecError,
    ) as fault:  # a file that opens is never replaced by one that won't
        raise UserError(f"This tree wouldn't open again ({fault}). Undo your last change.") from fault
    if analysis.data and isinstance(analysis.settings.holdout, HoldShare):
        # A seed draws the same rows only under the same numpy.
        sink = pa.BufferOutputStream()
        pq.write_table(pa.table({"row": analysis.data.test_rows}), sink, use_dictionary=False)
        parts[TEST_ROWS] = bytes(sink.getvalue())
    return parts


def write(project: Project, path: Path, progress: Progress = silent) -> None:
    archive.write(work_parts(project) | table_parts(project.analysis), path, progress)


def read(path: Path, progress: Progress = silent) -> Project:
    with strict_json.refusing(path.name):
        return assemble(archive.read(path, part(progress, 0, 0.3)), part(progress, 0.3, 1))


def assemble(parts: Parts, progress: Progress = silent) -> Project:
    """For use within `strict_json.refusing`."""
    if "project.json" not in parts:
        raise UserError(f"It is not a {FORMAT}.")
    saved = strict_json.decode(parts["project.json"], SavedProject, FORMAT)
    require(saved.tables in ((), ("table",), ("table", "test-table")), "its list of tables is wrong")
    require((saved.view.depth or 0) >= 0, "the number of levels to show is negative")
    analysis = Analysis(tree_json.decode(_part(parts, "tree.json")))
    if tables := [_table(parts, name, progress) for name in saved.tables]:
        table, model = tables[0], analysis.model
        is_drawn = isinstance(model.settings.holdout, HoldShare)
        test_rows = _test_rows(_part(parts, TEST_ROWS), len(table)) if is_drawn else None
        sample = Sample(table, model.settings, tables[1] if tables[1:] else None, test_rows)
        analysis = _joined(model, sample)
    return Project(analysis, saved.view, saved.selected if saved.selected in analysis.tree else ROOT)


def _part(parts: Parts, name: str) -> bytes:
    require(name in parts, f"its part {name} is missing")
    return parts[name]


def _table(parts: Parts, name: str, progress: Progress) -> Table:
    info = msgspec.json.decode(_part(parts, f"{name}/info.json"), type=TableInfo)
    require("\0" not in f"{info.name}{info.path}", "the name of the table's file is no name")
    values, cells = (_part(parts, f"{name}/{kind}.parquet") for kind in ("values", "cells"))
    return load_table(info, values, cells, progress)


def _test_rows(content: bytes, size: int) -> Rows:
    fault = "its test rows are not rows of its table"
    try:
        file = pq.ParquetFile(pa.BufferReader(content))
        require(file.metadata.num_rows < size and file.schema_arrow.types == [pa.int32()], fault)
        rows: Rows = file.read().column(0).to_numpy()
    except (pa.ArrowException, OSError):
        raise ValueError(fault) from None
    require(rows.dtype == np.int32 and (np.diff(rows, prepend=-1, append=size) > 0).all(), fault)
    return rows


def _joined(model: Model, sample: Sample) -> Analysis:
    """The tree with its table, if they belong together."""
    table = sample.table
    fields = {column.name: column.field for column in table.columns}
    require(
        (model.target, model.settings) == (sample.target, sample.settings)
        and all(fields.get(name) == each for name, each in model.fields.items()),
        "the tree and the table describe their columns differently",
    )
    for node, rows, _ in walk(model.tree, table, sample.rows):
        require(node.summary.rows == len(rows), f"node {node.id} doesn't hold the rows that it counts")
    return Analysis(replace(model, fields=fields), sample)
