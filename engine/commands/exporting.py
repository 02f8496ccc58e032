"""`export`."""

import sys
from argparse import Namespace
from pathlib import Path
from typing import Any

from engine.commands.picture_options import add_picture_options, picture_options_from
from engine.export.dialects import DIALECTS
from engine.export.formats import PICTURES, USUAL, Options, format_for, suffixes


def register(commands: Any) -> None:
    parser = commands.add_parser("export", help="write a tree as a picture, a report, a workbook or rules")
    parser.add_argument("tree", type=Path, metavar="TREE")
    parser.add_argument(
        "-o", "--output", type=Path, required=True, metavar="OUT", help=f"a {suffixes()} file"
    )
    add = parser.add_argument_group("report (pdf, html)").add_argument
    add("--report", action="store_true", help="make the PDF a report, not a picture")
    add("--check", action="store_true", help="uncover a project's test rows, and include their figures")
    add = parser.add_argument_group("sql").add_argument
    add(
        "--table", default=USUAL.table, metavar="NAME", help="the table to select from (default: %(default)s)"
    )
    add(
        "--dialect",
        default=USUAL.dialect,
        choices=DIALECTS,
        help="standard suits PostgreSQL, SQLite and DuckDB",
    )
    add_picture_options(parser)
    parser.set_defaults(run=export)


def export(args: Namespace) -> None:
    kind = format_for(args.output, args.report)
    from engine.saving.files import open_tree

    analysis = open_tree(args.tree)
    if args.check:
        from engine.judging.checking import uncover

        analysis = uncover(analysis).analysis
    if args.shade and kind in PICTURES.values() and not analysis.model.is_regression:
        from engine.judging.checking import with_positive
        from engine.judging.measures import class_of_interest

        model = analysis.model
        analysis = with_positive(analysis, model.classes[class_of_interest(model)]).analysis
    options = Options(pictures=picture_options_from(args), table=args.table, dialect=args.dialect)
    draft = kind.draft(analysis, options)
    draft.save(args.output)
    for caution in draft.cautions:
        print(caution, file=sys.stderr)
