"""`predict` and `evaluate`."""

from argparse import Namespace
from pathlib import Path
from typing import Any

from engine.commands.reading import add_reading_options, recipe_from
from engine.wording import counted


def register(commands: Any) -> None:
    parser = commands.add_parser("predict", help="add the tree's answers to each row of a file")
    parser.add_argument("tree", type=Path, metavar="TREE")
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="OUT.csv|OUT.xlsx")
    parser.add_argument("--rule", action="store_true", help="add each row's rule in words")
    add_reading_options(parser)
    parser.set_defaults(run=predict)


def predict(args: Namespace) -> None:
    from engine.export.scored import check_not_source, score
    from engine.files import open_tree
    from engine.judging.other_files import read_to_score

    check_not_source(args.output, args.file, args.tree)
    model = open_tree(args.tree).model
    scored = score(model, read_to_score(model, args.file, options=recipe_from(args)))
    scored.write(args.output, args.rule)
    print(f"Saved {counted(len(scored.table), 'row')}.", *scored.table.notes, *scored.notes, sep="\n")
