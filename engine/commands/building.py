"""The analysis options, `rank` and `grow`."""

import json
import re
from argparse import ArgumentParser, Namespace
from math import exp
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from engine import wording
from engine.commands.reading import add_reading_options, recipe_from
from engine.errors import UserError
from engine.splits.settings import Settings

if TYPE_CHECKING:
    from engine.analysis import Analysis
    from engine.splits.ranking import Ranking


def register(commands: Any) -> None:
    parser = commands.add_parser("rank", help="list each column's best split, best first")
    _add_analysis_options(parser)
    parser.add_argument("--look-ahead", action="store_true", help="add the score after one more level")
    parser.add_argument("--stability", action="store_true", help="add how often each column wins a resample")
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.set_defaults(run=rank)

    parser = commands.add_parser("grow", help="grow a tree; by default cross-validation picks its size")
    _add_analysis_options(parser)
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="TREE.json|PROJECT.ginitree")
    add = parser.add_argument_group("limits").add_argument
    add("--max-depth", type=int, metavar="N", help="grow to this depth, and prune only with --prune")
    add("--prune", action="store_true", help="prune by cross-validation")
    add("--max-leaves", type=int, metavar="N")
    add("--min-improvement", type=float, metavar="X", help="the least share of rows × decrease in impurity")
    add("--risk", choices=("squared error", "misclassification"), help="what pruning minimises")
    parser.set_defaults(run=grow)


def _add_analysis_options(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument("--target", required=True, metavar="COLUMN", help="the column to predict")
    add = parser.add_argument_group("analysis").add_argument
    add("--ignore", action="append", default=[], metavar="COLUMN", help="leave a column out")
    add(
        "--admit",
        action="append",
        default=[],
        metavar="COLUMN",
        help="use a column that looks like an identifier",
    )
    add("--branches", choices=("two", "each"), default="two", help="two groups, or a branch for each value")
    add("--min-leaf", type=int, default=1, metavar="N", help="the fewest rows in a branch")
    add("--criterion", choices=("gini", "entropy", "chaid"), default="gini")
    add("--weight", metavar="COLUMN", help="the rows' weights")
    add("--prior", nargs=2, action="append", default=[], metavar=("CLASS", "P"))
    add("--equal-priors", action="store_true", help="treat the classes as equally common")
    add("--cost", nargs=3, action="append", default=[], metavar=("ACTUAL", "PREDICTED", "COST"))
    add("--altered-priors", action="store_true", help="let the costs choose splits through the priors")
    add("--holdout", type=float, nargs="?", const=0.25, metavar="SHARE", help="hold rows back (default 0.25)")
    add_reading_options(parser)


def _start(args: Namespace, limits: dict[str, Any]) -> "Analysis":
    from engine.saving.files import open_table
    from engine.warmup import loading_kernels

    choices = {
        "target": args.target,
        "ignored": args.ignore,
        "admitted": args.admit,
        "branches": args.branches,
        "min_leaf": args.min_leaf,
        "criterion": args.criterion,
        "weight": args.weight,
        "priors": "equal" if args.equal_priors else dict(args.prior) or "data",
        "costs": [dict(zip(("actual", "predicted", "cost"), cost, strict=True)) for cost in args.cost],
        "altered_priors": args.altered_priors,
        "holdout": None if args.holdout is None else {"type": "share", "share": args.holdout},
        "limits": {name: limit for name, limit in limits.items() if limit is not None},
    }
    try:
        settings = msgspec.convert(choices, Settings, strict=False)
    except msgspec.ValidationError as error:
        setting = re.findall(r"\.([a-z_]+)", str(error).replace(".share", ""))[-1]
        option = setting.replace("_", "-").replace("priors", "prior")
        raise UserError(f"The value of --{option} is negative, out of range or not a number.") from error
    with loading_kernels():
        table = open_table(args.file, recipe_from(args))
    from engine.analysis import start

    analysis = start(table, settings)
    if analysis.model.is_regression and (
        args.criterion != "gini" or settings.priors != "data" or settings.costs
    ):
        raise UserError(
            f"“{analysis.model.target.title}” is a number, so it is split by variance: "
            "--criterion, --prior and --cost don't apply. Leave them out, or cut it into classes with --cut."
        )
    return analysis


def grow(args: Namespace) -> None:
    limits = {name: getattr(args, name) for name in ("max_depth", "max_leaves", "min_improvement", "risk")}
    if args.max_depth is not None:
        limits |= {"min_leaf_share": 0, "prune": args.prune}
    analysis = _start(args, limits)
    from engine.automatic import auto_grow
    from engine.saving.files import save_tree
    from engine.tree.tree import ROOT

    analysis = auto_grow(analysis, ROOT, analysis.settings.limits).analysis
    save_tree(analysis, args.output)
    leaves = wording.counted(len(analysis.tree.leaves), "leaf", "leaves")
    print(f"Saved a tree of {leaves}, built on {wording.counted(analysis.tree.root.summary.rows, 'row')}.")
    for remark in _remarks(analysis):
        print(remark)


def _remarks(analysis: "Analysis") -> list[str]:
    return [*analysis.table.notes, *analysis.sample.notes]


def rank(args: Namespace) -> None:
    analysis = _start(args, {})
    from engine.splits import advice, ranking

    sample, root = analysis.sample, analysis.tree.root
    ranked = ranking.rank(sample, sample.rows)
    entries = _entries(analysis, ranked)
    pair = _look_ahead(analysis, ranked, entries) if args.look_ahead and entries else {}
    for shares in advice.stabilities(sample, sample.rows, ranked) if args.stability else ():
        for column, share in shares.items():
            entries[column]["stability"] = share
    if args.json:
        report = {
            "rows": root.summary.rows,
            "impurity": root.summary.impurity,
            "candidates": list(entries.values()),
            "skipped": msgspec.to_builtins(ranked.skipped),
            "notes": _remarks(analysis),
            **({"hidden_pair": pair} if pair else {}),
        }
        print(json.dumps(report, ensure_ascii=False))
    else:
        _print_for_people(analysis, ranked, entries)
        if pair:
            print(pair["advice"])


def _look_ahead(
    analysis: "Analysis", ranked: "Ranking", entries: dict[str, dict[str, Any]]
) -> dict[str, Any]:
    """Adds each entry's score, and returns any two columns that matter only together."""
    from engine.explaining import hints
    from engine.splits import advice

    sample, model = analysis.sample, analysis.model
    found = [*advice.aheads(sample, sample.rows, [each.split for each in ranked.candidates])]
    for ahead in found:
        entries[ahead.split.column]["look_ahead"] = ahead.score
    if (pair := advice.hidden_pair(sample, sample.rows, ranked, found)) is None:
        return {}
    field = model.fields[pair.split.column]
    start = f"Start with {field.title}: {wording.split_label(field, pair.split)}."
    return {
        "columns": [pair.split.column, pair.partner],
        "look_ahead": pair.score,
        "advice": f"{hints.together(model, pair)} {start}",
    }


def _entries(analysis: "Analysis", ranked: "Ranking") -> dict[str, dict[str, Any]]:
    from engine.edits import trial

    entries = {}
    for candidate in ranked.candidates:
        tried, field = (
            trial(analysis, analysis.tree.root.id, candidate.split),
            analysis.model.fields[candidate.column],
        )
        entries[candidate.column] = entry = {
            "column": candidate.column,
            "weighted_impurity": tried.weighted_impurity,
            "exact": candidate.exact,
            "tied": candidate.tied,
            "branches": [
                {"label": wording.branch_label(field, tried.split, branch), "rows": summary.rows}
                for branch, summary in enumerate(tried.branches)
            ],
        }
        if tried.chi_square:
            entry["chi_square"], entry["degrees_of_freedom"] = tried.chi_square[:2]
            entry["p_value"], entry["log_p_value"] = exp(min(tried.score, 0)), tried.score
    return entries


def _print_for_people(analysis: "Analysis", ranked: "Ranking", entries: dict[str, dict[str, Any]]) -> None:
    model, measure, root = analysis.model, analysis.sample.measure, analysis.tree.root.summary
    print(
        wording.counted(root.rows, "row") + ",",
        wording.impurity_name(model),
        wording.score(root.impurity),
        end="\n\n",
    )
    columns = {
        "Attribute": [model.fields[name].title for name in entries],
        wording.SCORE_NAMES[measure]: wording.distinct_scores(
            measure, [each.score for each in ranked.candidates]
        ),
        "Look-ahead": [
            wording.score(each["look_ahead"]) for each in entries.values() if "look_ahead" in each
        ],
        "Wins": [f"{each['stability']:.0%}" for each in entries.values() if "stability" in each],
        "Best split": [
            wording.split_label(model.fields[each.column], each.split) + " (approximate)" * (not each.exact)
            for each in ranked.candidates
        ],
    }
    shown = [[title, *cells] for title, cells in columns.items() if cells]
    widths = [max(map(len, cells)) for cells in shown]
    for line in zip(*shown, strict=True):
        print("  ".join(map(str.ljust, line, widths)).rstrip())
    for remark in [
        *(f"{each.column} is left out: it {each.reason}." for each in ranked.skipped),
        *_remarks(analysis),
    ]:
        print(remark)
