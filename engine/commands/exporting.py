"""`export`."""

import sys
from argparse import Namespace
from importlib import import_module
from pathlib import Path
from typing import Any

from engine.commands.picture_options import add_picture_options, picture_options_from
from engine.errors import UserError


def register(commands: Any) -> None:
    parser = commands.add_parser("export", help="write a tree as a picture")
    parser.add_argument("tree", type=Path, metavar="TREE")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="OUT")
    add_picture_options(parser)
    parser.set_defaults(run=export)


def export(args: Namespace) -> None:
    from engine.export.pictures import USUAL_PAGES, cautions, pictures
    from engine.files import open_tree, save_tree

    analysis, kind, options = (
        open_tree(args.tree),
        args.output.suffix.casefold()[1:],
        picture_options_from(args),
    )
    if kind == "json":
        return save_tree(analysis, args.output)
    if kind not in USUAL_PAGES:
        raise UserError("End the file's name with .png, .svg, .pdf, .pptx or .json.")
    import_module(f"engine.export.{kind}").write(analysis.model, args.output, options)
    for caution in cautions(kind, pictures(kind, analysis.model, options), options):
        print(caution, file=sys.stderr)
    return None
