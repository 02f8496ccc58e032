"""Rows whose outcome is known, so that a tree can be measured on them."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from msgspec import structs

from engine.data.field import Field, Mark
from engine.data.recipe import Recipe
from engine.data.remarks import Question, Remark, quoted
from engine.data.table import BLANK, Column, Rows, Table, match
from engine.errors import UserError
from engine.progress import silent
from engine.splits.kernels import Outcomes
from engine.splits.sample import Sample
from engine.splits.target import class_codes, labelled
from engine.tree.model import Model
from engine.wording import counted


class Known(NamedTuple):
    table: Table
    outcomes: Outcomes  # a class that the tree never saw comes after its own
    rows: Rows
    notes: tuple[str, ...] = ()


_second_files: WeakKeyDictionary[Sample, Known] = WeakKeyDictionary()


def as_written(fields: Iterable[Field], own: Recipe, renamed: Mapping[str, str]) -> Iterator[Field]:
    """A decimal mark or date order that was chosen for a file outranks the tree's."""
    for field in fields:
        name = match(renamed.get(field.name, field.name), own.columns) or match(field.name, own.columns)
        for chosen in (own, own.choices(name or field.name)):
            ways = {way: getattr(chosen, way) for way in ("decimal", "day_first")}
            field = structs.replace(field, **{way: each for way, each in ways.items() if each is not None})
        yield field


def unheeded_marks(remarks: Iterable[Remark], own: Recipe) -> dict[str, Mark]:
    """A workbook with mixed decimal marks is asked about whatever a tree knows, and so despite an answer."""
    asked = (each.column for each in remarks if isinstance(each, Question) and each.column)
    return {name: mark for name in asked if (mark := own.choices(name).decimal)}


def typed_like(table: Table, recipe: Recipe, fields: Iterable[Field], renamed: Mapping[str, str]) -> Table:
    """With those columns of `fields` that the table has typed anew from its cells."""
    from engine.data.columns import typed_columns

    like = {field.name: field for field in as_written(fields, table.recipe, renamed)}
    if not (wanted := table.raw.positions(like, renamed)):
        return table
    columns, remarks = typed_columns(table.raw, wanted, recipe, like, silent)
    if marks := unheeded_marks(remarks, table.recipe):
        for name, mark in marks.items():
            recipe = recipe.with_column(name, kind=like.pop(name).kind, decimal=mark)
        columns, _ = typed_columns(table.raw, wanted, recipe, like, silent)
    others = (column for column in table.columns if column.name not in wanted)
    return replace(table, columns=(*columns, *others), origin=table.raw, notes=(), questions=())


def fields_to_test(model: Model) -> list[Field]:
    return list((model.fields | {model.target.name: model.target}).values())


def known_rows(model: Model, table: Table) -> Known:
    """`table` is typed as the tree knows its columns, and has the target."""
    from engine.data.preparation import passes

    target, weight, notes = model.target, model.settings.weight, []
    column = table[target.name]
    if not model.is_regression:
        codes = class_codes(column, model.classes)
        if (strange := (codes == BLANK) & ~column.blanks()).any():
            names = quoted([column.field.values[code] for code in np.unique(column.data[strange])])
            if (codes == BLANK).all():
                raise UserError(
                    f"In “{table.name}”, {target.title} is {names}, but the tree knows only "
                    f"{quoted(model.classes)}. Spell the classes in the same way."
                )
            wrong = counted(int(strange.sum()), "row")
            notes.append(f"Counted as wrong: {wrong} of a class that the tree never saw ({names}).")
        target = structs.replace(target, values=(*model.classes, ""))
        column = Column(target, np.where(strange, len(model.classes), codes).astype(np.int32))
    if weight and weight not in table:
        notes.append(f"“{table.name}” has no “{weight}”, so its rows count equally.")
    outcomes, rows, blank, weightless = labelled(
        table, column, target, weight if weight and weight in table else None
    )
    for test in model.recipe.filters:
        if test.column in table and test.column != target.name:
            rows = rows[passes(table[test.column], test)[rows]]
    if not len(rows):
        raise UserError(f"“{table.name}” has no rows with a known {target.title} to measure the tree on.")
    for size, reason in ((blank, f"no {target.title}"), (weightless, "a weight of 0")):
        notes += [f"Left out {counted(size, 'row')} of “{table.name}” with {reason}."] if size else []
    return Known(table, outcomes, rows, tuple(notes))


def building_rows(sample: Sample) -> Known:
    return Known(sample.table, sample.outcomes, sample.rows)


def held_rows(model: Model, sample: Sample) -> Known:
    if sample.test_table is None:
        return Known(sample.table, sample.outcomes, sample.test_rows)
    if sample not in _second_files:
        # Kinds and merges may have changed since the file was read.
        table = typed_like(sample.test_table, model.recipe, fields_to_test(model), {})
        _second_files[sample] = known_rows(model, table)
    known = _second_files[sample]
    if lacking := [name for name in model.tree.columns if name not in known.table]:
        blanks = (_blank(model.fields[name], len(known.table)) for name in lacking)
        note = f"“{known.table.name}” lacks {quoted(lacking)}, so its rows take the branch for blanks there."
        table = replace(known.table, columns=(*known.table.columns, *blanks))
        return known._replace(table=table, notes=(*known.notes, note))
    return known


def _blank(field: Field, rows: int) -> Column:
    return Column(
        field, np.full(rows, BLANK, np.int32) if field.kind == "category" else np.full(rows, np.nan)
    )
