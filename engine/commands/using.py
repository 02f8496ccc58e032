"""`predict` and `evaluate`."""

import json
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from engine.commands.reading import add_reading_options, recipe_from
from engine.errors import UserError
from engine.wording import counted

if TYPE_CHECKING:
    from engine.analysis import Analysis
    from engine.judging.known import Known
    from engine.judging.measures import Measures
    from engine.tree.model import Model

NEVER_SEEN = "(never seen)"


def register(commands: Any) -> None:
    parser = _on_a_file(commands.add_parser("predict", help="add the tree's answers to each row of a file"))
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="OUT.csv|OUT.xlsx")
    parser.add_argument("--rule", action="store_true", help="add each row's rule in words")
    parser.add_argument(
        "--map",
        nargs=2,
        action="append",
        default=[],
        metavar=("COLUMN", "NAME"),
        help="the file's name for one of the tree's columns",
    )
    parser.set_defaults(run=predict)

    parser = _on_a_file(
        commands.add_parser("evaluate", help="measure the tree on a file with known outcomes")
    )
    parser.add_argument("--positive", metavar="CLASS", help="the class of interest")
    parser.add_argument("--held-back", action="store_true", help="use only the rows that the tree held back")
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.set_defaults(run=evaluate)


def _on_a_file(parser: ArgumentParser) -> ArgumentParser:
    parser.add_argument("tree", type=Path, metavar="TREE")
    parser.add_argument("file", type=Path, metavar="FILE")
    add_reading_options(parser)
    return parser


def predict(args: Namespace) -> None:
    from engine.data.table import column_named
    from engine.export.scored import score
    from engine.judging.other_files import read_to_score
    from engine.saving.files import open_tree

    model = open_tree(args.tree).model
    renamed = {column_named(ours, model.tree.columns): theirs for ours, theirs in args.map}
    scored = score(model, read_to_score(model, args.file, renamed=renamed, options=recipe_from(args)))
    scored.write(args.output, args.rule)
    print(f"Saved {scored.summary}", *scored.table.notes, *scored.notes, sep="\n")


def evaluate(args: Namespace) -> None:
    from engine.export.scored import score
    from engine.judging.known import known_rows
    from engine.judging.measures import measure
    from engine.judging.other_files import read_to_test
    from engine.judging.tallies import leaf_groups, tally
    from engine.saving.files import open_tree
    from engine.splits.criterion import class_index

    analysis = open_tree(args.tree)
    model = analysis.model
    if args.positive is not None:
        if model.is_regression:
            raise UserError(
                f"“{model.target.title}” is a number, so it has no classes. Leave out --positive."
            )
        model = replace(model, positive=model.classes[class_index(model.target, args.positive)])
    table = read_to_test(model, args.file, options=recipe_from(args))
    known = known_rows(model, table)
    notes = [*table.notes, *known.notes, *score(model, table).notes]
    if args.held_back:
        known = _held_back(analysis, known)
    elif table.name == model.source:
        advice = " Add --held-back to use only its test rows." if model.settings.holdout else ""
        notes.append(f"The tree was built on a file of this name, so new rows will do less well.{advice}")
    found = measure(model, tally(model, known.outcomes, leaf_groups(model, known)))
    if args.json:
        print(json.dumps(_as_json(model, found) | {"notes": notes}, ensure_ascii=False))
    else:
        rows = counted(found.rows, "test row" if args.held_back else "row")
        _print_for_people(model, found, f"the {rows} of {table.name}", notes)


def _held_back(analysis: "Analysis", known: "Known") -> "Known":
    from engine.judging.tallies import leaf_groups
    from engine.splits.holdout import held_back
    from engine.splits.settings import HoldFile

    model, holdout = analysis.model, analysis.settings.holdout
    if holdout is None or isinstance(holdout, HoldFile):
        raise UserError("This tree holds no rows of its own file back. Leave out --held-back.")
    drawn = analysis.data.test_rows if analysis.data else None
    held = held_back(known.table, known.outcomes, known.rows, holdout, drawn)
    built = leaf_groups(model, known._replace(rows=known.rows[~held]))
    if [len(rows) for rows in built] != [leaf.summary.rows for leaf in model.tree.leaves]:
        raise UserError(f"--held-back needs the very rows that the tree was built from, in “{model.source}”.")
    return known._replace(rows=known.rows[held])


def _as_json(model: "Model", found: "Measures") -> dict[str, Any]:
    from engine.judging.measures import NumberMeasures, class_of_interest

    if isinstance(found, NumberMeasures):
        return {"rows": found.rows, "rmse": found.rmse, "mae": found.mae, "r2": found.r2}
    rates = {name: getattr(found, name) for name in ("accuracy", "sensitivity", "specificity", "precision")}
    curves, actual = found.curves, len(model.classes) + bool(found.counts[-1].any())
    return {
        "rows": found.rows,
        "positive": model.classes[class_of_interest(model)],
        **{name: rate and rate.value for name, rate in rates.items()},
        "intervals": {name: rate and rate[1:] for name, rate in rates.items()},
        "auc": curves and curves.auc,
        "gini_coefficient": curves and 2 * curves.auc - 1,
        "ks": curves and curves.ks,
        "expected_cost": found.cost,
        "confusion_matrix": {
            "actual": [*model.classes, None][:actual],
            "predicted": model.classes,
            "rows": found.counts[:actual].tolist(),
            "weights": found.totals[:actual].tolist(),
        },
    }


def _print_for_people(model: "Model", found: "Measures", rows: str, notes: list[str]) -> None:
    from engine.judging import sheets
    from engine.judging.measures import ClassMeasures, class_of_interest

    print(sheets.verdict(model, found, rows), *sheets.cost_remarks(model, found), "", sep="\n")
    if isinstance(found, ClassMeasures):
        names = [*map(model.target.shown, model.classes)]
        lines = zip([*names, NEVER_SEEN], found.counts.tolist(), strict=True)
        matrix = [
            (name, *(f"{each:,}" for each in line)) for name, line in lines if name in names or any(line)
        ]
        _print_aligned([("Actual ↓  Predicted →", *names), *matrix])
        print(f"\nClass of interest: {names[class_of_interest(model)]}")
    _print_aligned(list(sheets.figures(model, [("", found)]).rows))
    if notes:
        print("", *notes, sep="\n")


def _print_aligned(lines: list[tuple[str, ...]]) -> None:
    widths = [max(map(len, cells)) for cells in zip(*lines, strict=True)]
    for line in lines:
        print("  ".join(map(str.ljust, line, widths)).rstrip())
