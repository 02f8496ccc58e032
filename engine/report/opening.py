"""The report's first page: the verdict, what stands out, and as much of the tree as fits beneath them."""

import dataclasses
from collections.abc import Iterator
from textwrap import shorten

from msgspec.structs import replace

from engine.drawing.options import SMALLEST_POINTS, PictureOptions
from engine.drawing.page import Composer
from engine.drawing.pagination import MOST_LEAVES
from engine.drawing.picture import Picture
from engine.explaining import captions
from engine.export.pictures import smallest_points
from engine.judging.judgement import Judgement
from engine.judging.leaves import leaf_rate, rate_name
from engine.judging.measures import ClassMeasures
from engine.report.blocks import Block, Paragraph, Table, Tiles
from engine.tree.model import Model
from engine.wording import FEW, amount, counted, percent, rule

LONGEST_RULE = 260


def summary(judgement: Judgement) -> Iterator[Block]:
    model, found = judgement.model, judgement.leading
    basis = "test rows" if judgement.test else "building rows"
    leaves = len(model.tree.leaves)
    figures = [
        (f"{model.tree.root.summary.rows:,}", model.counted_on.removeprefix("all ")),
        (f"{leaves:,}", "leaf" if leaves == 1 else "leaves"),
    ]
    if isinstance(found, ClassMeasures):
        figures += [(percent(found.accuracy.value), f"accuracy on {basis}")] if found.accuracy else []
        figures += [(f"{found.curves.auc:.3f}", f"AUC on {basis}")] if found.curves else []
    else:
        figures.append((amount(found.rmse), f"RMSE on {basis}"))
        figures += [] if found.r2 is None else [(f"{found.r2:.3f}", f"R² on {basis}")]
    yield Paragraph(judgement.verdict, "lead")
    doubts = captions.doubts(model)
    yield from (Paragraph(doubt, "warning") for doubt in doubts)
    if remarks := [remark for remark in judgement.remarks if remark not in doubts]:
        yield Paragraph(" ".join(remarks), "muted")
    yield Tiles(figures)
    if extremes := list(_extremes(model)):
        yield Table((), extremes)


def _extremes(model: Model) -> Iterator[tuple[str, str]]:
    """The far ends of their intervals choose the two leaves, so that a few lucky rows don't."""
    rates = {leaf.id: rate for leaf in model.tree.leaves if (rate := leaf_rate(model, leaf.summary))}
    number = amount if model.is_regression else percent
    highest = max(rates, key=lambda at: (rates[at].low, rates[at].value), default=0)
    lowest = min(rates, key=lambda at: (rates[at].high, rates[at].value), default=0)
    if highest == lowest or rates[highest].value <= rates[lowest].value:
        return
    for word, at in (("High", highest), ("Low", lowest)):
        leaf = model.tree[at]
        figures = [
            f"{number(rate.value)} in {counted(own.rows, noun)}"
            for own, noun in ((leaf.summary, "row"), (leaf.test, "test row"))
            if own and (rate := leaf_rate(model, own))
        ]
        words = shorten(rule(model, at, FEW), LONGEST_RULE, placeholder=" …")
        yield f"{word} {rate_name(model)}", f"Leaf {at}: {', and '.join(figures)}.\n{words}"


def top_of_tree(model: Model, options: PictureOptions, height: float) -> tuple[Picture, int]:
    """As many levels as stay readable in this height, and how many those are."""

    def drawn(depth: int) -> Picture:
        composer = Composer(model, replace(options, title="", page="wide-column", depth=depth))
        composer.page = dataclasses.replace(composer.page, height=height)
        return composer.picture(composer.chosen, "")

    drawing, levels = drawn(0), 0
    for depth in range(1, max(model.tree.depths.values()) + 1):
        is_small = sum(level <= depth for level in model.tree.depths.values()) <= 2 * MOST_LEAVES
        if not is_small or smallest_points([deeper := drawn(depth)]) < SMALLEST_POINTS:
            break
        drawing, levels = deeper, depth
    return drawing, levels


def about_drawing(levels: int, has_appendix: bool) -> str:
    reading = (
        "Start at node #1 and follow the branch that fits a row. The leaf where it ends gives its prediction."
    )
    shown = f"These are the first {levels} levels" if levels > 1 else "This is the top of the tree"
    return f"{reading} {shown}. The whole tree is in the appendix." if has_appendix else reading
