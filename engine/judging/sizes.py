"""The chart of error against size that pruning is chosen on."""

import numpy as np

from engine.automatic import Pruning
from engine.drawing.picture import Circle, Line, Picture, Polygon
from engine.judging.plot import Paper, Plot, number_axis

MOST_DOTS = 60
BELOW_KEY = 0.8  # of the height


def error_name(pruning: Pruning) -> str:
    model = pruning.analysis.model
    if model.is_regression or model.settings.limits.risk == "squared error":
        return "Squared error"
    return "Cost per row" if model.settings.costs else "Share wrong"


def sizes_chart(pruning: Pruning, step: int, paper: Paper) -> Picture:
    sizes, colours = pruning.sizes, paper.palette
    leaves = [pruning.leaves(each) for each in range(len(sizes.alphas))]
    lows, highs = sizes.errors - sizes.margins, sizes.errors + sizes.margins
    bottom = max(0, min(lows.min(), sizes.risks.min()))
    under_key = highs[2 * np.array(leaves) >= leaves[0]].max()
    errors = number_axis(
        error_name(pruning), bottom, max(highs.max(), bottom + (under_key - bottom) / BELOW_KEY)
    )
    plot = Plot(paper, number_axis("Leaves", 0, max(5, leaves[0])), errors)
    band = (*map(plot.at, leaves, highs), *map(plot.at, leaves[::-1], lows[::-1].clip(0)))
    plot.shapes.append(Polygon(band, colours.grid))
    plot.line(leaves, sizes.risks, colours.muted, 1.5, dashed=True)
    plot.line(leaves, sizes.errors, colours.accent)
    dots = list(map(plot.at, leaves, sizes.errors))
    plot.shapes += [Circle(*dot, 2.5, colours.accent) for dot in dots if len(dots) <= MOST_DOTS]
    x, y = dots[step]
    plot.shapes += [
        Line(((x, y), (x, plot.bottom)), colours.ink),
        Circle(x, y, 5, colours.paper, colours.ink, 2),
    ]
    lines = [("On new rows (cross-validated)", colours.accent), ("On its own rows", colours.muted)]
    plot.key(lines, at_top=True)
    return paper.picture(
        "Error against size", "Lower is better. The band is one standard error.", plot.shapes
    )
