"""The reading options that every command shares, and `inspect`."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any, get_args

from engine.data.field import Kind
from engine.data.recipe import SEPARATORS, Recipe, RowFilter, Test
from engine.data.table import Column, Table, match
from engine.data.typed import typed_number
from engine.errors import UserError
from engine.wording import counted, exact, listed

MARKS = {"point": ".", "comma": ","}
DATE_ORDERS = {"day-first": True, "month-first": False}
TESTS = {test.replace("≤", "<=").replace("≥", ">=").replace(" ", "-"): test for test in get_args(Test)}
KINDS = {kind: kind for kind in get_args(Kind)}


def add_reading_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("reading").add_argument
    add("--sheet", metavar="NAME", help="the sheet of a workbook")
    add("--header-row", type=int, metavar="N", help="the row with the columns' names; 0 if there is none")
    add("--separator", choices=SEPARATORS.values(), help="what stands between the cells of a text file")
    add("--encoding", metavar="NAME", help="of a text file, such as utf-8 or cp1251")
    add("--decimal", choices=MARKS, help="how to read a number such as 1,234")
    add("--date-order", choices=DATE_ORDERS, help="how to read a date such as 03/04/2024")
    add("--blank", action="append", default=[], metavar="CODE", help="a missing code in every column")
    add("--keep-all-rows", action="store_true", help="keep rows that look like units, totals or footnotes")
    for option, words, purpose in (
        ("--kind", "COLUMN KIND", "read a column as number, date or category"),
        ("--column-decimal", "COLUMN MARK", "--decimal for one column"),
        ("--column-date-order", "COLUMN ORDER", "--date-order for one column"),
        ("--column-blank", "COLUMN CODE", "a missing code in one column"),
        ("--keep-case", "COLUMN", "keep apart values that differ only in letter case"),
        ("--cut", "COLUMN NUMBER", "cut a number column into classes here"),
        ("--merge", "COLUMN VALUE CLASS", "put a value into a merged class"),
        ("--order", "COLUMN VALUE", "order a column's categories: one option for each, lowest first"),
        ("--label", "COLUMN NAME", "a column's display name"),
        ("--value-label", "COLUMN VALUE NAME", "a value's display name"),
        ("--keep", "COLUMN TEST VALUE", f"keep the rows that pass; TEST is {listed([*TESTS][:6], 'or')}"),
        ("--keep-missing", "COLUMN", "keep the rows where a column is blank"),
        ("--drop-missing", "COLUMN", "keep the rows where a column is not blank"),
    ):
        names = tuple(words.split())
        add(option, nargs=len(names), metavar=names, action="append", default=[], help=purpose)


def _one_of(allowed: dict[str, Any], word: str) -> Any:
    if word.casefold() not in allowed:
        raise UserError(f"“{word}” should be {listed([*allowed], 'or')}.")
    return allowed[word.casefold()]


def _filters(args: Namespace) -> tuple[RowFilter, ...]:
    """Several `is` tests of one column are alternatives; all other tests must hold together."""
    filters: list[RowFilter] = []
    wanted: dict[str, list[str]] = {}
    for column, word, value in args.keep:
        if (test := _one_of(TESTS, word)) == "is":
            wanted.setdefault(column, []).append(value)
        else:
            filters.append(RowFilter(column, test, (value,)))
    filters += [RowFilter(column, "is", tuple(values)) for column, values in wanted.items()]
    filters += [RowFilter(column, "is missing") for (column,) in args.keep_missing]
    filters += [RowFilter(column, "is not missing") for (column,) in args.drop_missing]
    return tuple(filters)


def recipe_from(args: Namespace) -> Recipe:
    if (args.header_row or 0) < 0:
        raise UserError("The header row is counted from 1. Use 0 for a file that has no header.")
    recipe = Recipe(
        sheet=args.sheet,
        header_row=args.header_row,
        separator={name: mark for mark, name in SEPARATORS.items()}.get(args.separator),
        encoding=args.encoding,
        decimal=args.decimal and _one_of(MARKS, args.decimal),
        day_first=DATE_ORDERS.get(args.date_order),
        blanks=tuple(args.blank),
        keep_all_rows=args.keep_all_rows,
        filters=_filters(args),
    )
    for column, setting, value in _column_choices(args):
        column = match(column, recipe.columns) or column
        before = getattr(recipe.choices(column), setting)
        if isinstance(value, tuple | dict):  # the option can be repeated
            value = before | value if isinstance(value, dict) else before + value
        recipe = recipe.with_column(column, **{setting: value})
    return recipe


def _column_choices(args: Namespace) -> list[tuple[str, str, Any]]:
    return [
        *((column, "kind", _one_of(KINDS, kind)) for column, kind in args.kind),
        *((column, "decimal", _one_of(MARKS, mark)) for column, mark in args.column_decimal),
        *((column, "day_first", _one_of(DATE_ORDERS, order)) for column, order in args.column_date_order),
        *((column, "blanks", (code,)) for column, code in args.column_blank),
        *((column, "keep_case", True) for (column,) in args.keep_case),
        *((column, "cuts", (typed_number(cut),)) for column, cut in args.cut),
        *((column, "merges", {value: merged}) for column, value, merged in args.merge),
        *((column, "order", (value,)) for column, value in args.order),
        *((column, "label", label) for column, label in args.label),
        *((column, "value_labels", {value: label}) for column, value, label in args.value_label),
    ]


def register(commands: Any) -> None:
    parser = commands.add_parser("inspect", help="show how a file is read")
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument("--preview", type=int, default=5, metavar="N", help="show the first N rows")
    parser.add_argument("--json", action="store_true", help="print JSON")
    add_reading_options(parser)
    parser.set_defaults(run=inspect)


def inspect(args: Namespace) -> None:
    from engine.saving.files import open_table

    table = open_table(args.file, recipe_from(args))
    columns = [
        {"name": column.name, "kind": column.field.kind, "missing": int(column.blanks().sum())}
        for column in table.columns
    ]
    preview = [
        [_cell(column, row) for column in table.columns] for row in range(len(table))[: max(args.preview, 0)]
    ]
    if args.json:
        report = {"rows": len(table), "columns": columns, "preview": preview, "notes": table.notes}
        print(json.dumps(report, ensure_ascii=False))
    else:
        _print_for_people(table, columns, preview)


def _cell(column: Column, row: int) -> float | str | None:
    text = column.text(row)
    return float(text) if text and column.field.kind == "number" else text or None


def _print_for_people(table: Table, columns: list[dict[str, Any]], preview: list[list[Any]]) -> None:
    print(f"{table.name}: {counted(len(table), 'row')}, {counted(len(columns), 'column')}\n")
    width = max(len("Column"), *(len(column["name"]) for column in columns))
    print(f"{'Column':{width}}  {'Kind':8}  {'Blanks':>9}  First rows")
    for index, column in enumerate(columns):
        cells = (row[index] for row in preview)
        shown = " | ".join(exact(cell) if isinstance(cell, float) else cell or "" for cell in cells)
        print(f"{column['name']:{width}}  {column['kind']:8}  {column['missing']:9,}  {shown}")
    if table.notes:
        print("", *table.notes, sep="\n")
