"""The `export` command's choices for pictures."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from typing import get_args

from engine.drawing.options import DPI_RANGE, PAGES, USUAL_DETAILS, Detail, Direction, PictureOptions


def _whole_number(least: int, most: int = 2**31 - 1) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not least <= int(text) <= most:
            raise ArgumentTypeError(
                f"must be at least {least}" if int(text) < least else f"must be at most {most}"
            )
        return int(text)

    return number


def add_picture_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("pictures (png, svg, pdf, pptx)").add_argument
    details = get_args(Detail)
    add("--branch", type=_whole_number(1), metavar="NODE", help="only this node and what lies beneath it")
    add("--depth", type=_whole_number(0), metavar="N", help="only this many levels of splits")
    add("--title", metavar="TEXT", help='the heading; "" for none')
    add("--caption", default="", metavar="TEXT", help="a paragraph under the tree")
    add("--no-legend", action="store_true", help="leave out the key to the colours")
    add(
        "--show",
        action="append",
        default=[],
        choices=details,
        metavar="DETAIL",
        help="add to the nodes: counts, notes",
    )
    add(
        "--hide",
        action="append",
        default=[],
        choices=details,
        metavar="DETAIL",
        help=f"leave out of the nodes: {', '.join(sorted(USUAL_DETAILS))}",
    )
    add("--shade", action="store_true", help="shade the nodes by the rate of the class of interest")
    add("--grey", action="store_true", help="greys and hatching that survive a photocopier")
    add("--transparent", action="store_true", help="no white background")
    add("--direction", choices=get_args(Direction), help="default: whichever fits better")
    add("--page", choices=PAGES, help="default: a4 for a PDF; free, as large as the tree, for PNG and SVG")
    add("--one-page", action="store_true", help="never spread a PDF or slides over several pages")
    add(
        "--dpi",
        type=_whole_number(*DPI_RANGE),
        metavar="N",
        help="of a PNG (default: 300, or less for a huge picture)",
    )


def picture_options_from(args: Namespace) -> PictureOptions:
    return PictureOptions(
        branch=args.branch,
        depth=args.depth,
        title=args.title,
        caption=args.caption,
        legend=not args.no_legend,
        details=USUAL_DETAILS.union(args.show).difference(args.hide),
        shade=args.shade,
        grey=args.grey,
        transparent=args.transparent,
        direction=args.direction,
        page=args.page,
        one_page=args.one_page,
        dpi=args.dpi,
    )
