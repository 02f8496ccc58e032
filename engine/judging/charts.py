"""The charts of a tree's quality, as Pictures."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from engine.drawing.painter import text_width, to_pdf, to_png
from engine.drawing.palette import LIGHT, Palette, mix
from engine.drawing.picture import Circle, Line, Picture, Polygon, Rect, Shape
from engine.drawing.svg import to_svg
from engine.export.atomic import writing
from engine.judging.judgement import Judgement
from engine.judging.matrix import confusion_matrix
from engine.judging.measures import ClassMeasures, Curves, importance
from engine.judging.plot import MARGIN, SIZE, Paper, Plot, number_axis, share_axis
from engine.wording import percent

MATRIX = "Matrix"
BAR_PITCH = 24.0
MOST_MARKS = 500  # more only hide each other, and are slow to paint
LIKELIEST_FIRST = "Share of rows, likeliest first"

Draw = Callable[[Judgement, Paper], Picture]
Contender = tuple[str, Curves, str]


def _contenders(found: Judgement, colours: Palette) -> list[Contender]:
    """The user's tree, then the automatic one if it was measured on the same rows."""
    rival = found.rival.measures if found.rival and not found.model.testing.recounted else None
    both = (("Your tree", found.leading, colours.accent), ("Automatic", rival, colours.class_colour(1)))
    return [
        (name, each.curves, hue)
        for name, each, hue in both
        if isinstance(each, ClassMeasures) and each.curves
    ]


def _name(found: Judgement) -> str:
    return f"“{found.model.target.shown(found.positive or '')}”"


def _excuse(paper: Paper, title: str, why: str) -> Picture:
    middle = paper.text(paper.width / 2, (paper.top + paper.height) / 2, why, paper.width, align="centre")
    return paper.picture(title, "", [middle])


def _curve_chart(title: str, draw: Callable[[Judgement, Paper, list[Contender]], Plot]) -> Draw:
    def chart(found: Judgement, paper: Paper) -> Picture:
        if not (contenders := _contenders(found, paper.palette)):
            return _excuse(paper, title, f"This needs both {_name(found)} rows and others.")
        return paper.picture(
            title, f"For {_name(found)}, on {found.basis}", draw(found, paper, contenders).shapes
        )

    return chart


def _against_chance(plot: Plot, contenders: list[Contender], part: str) -> None:
    colours, own = plot.paper.palette, contenders[0][1]
    area = tuple(map(plot.at, getattr(own, part), own.hits))
    plot.shapes.insert(0, Polygon(area, mix(colours.paper, colours.accent, 0.1)))
    plot.line([0, 1], [0, 1], colours.muted, 1.0, dashed=True)
    for place, (_, curves, colour) in enumerate(contenders):
        plot.line(getattr(curves, part), curves.hits, colour, 1.2 if place else 2.6)


def _roc(found: Judgement, paper: Paper, contenders: list[Contender]) -> Plot:
    plot = Plot(paper, share_axis("False alarms (1 − specificity)"), share_axis("Found (sensitivity)"))
    _against_chance(plot, contenders, "others")
    plot.key([(f"{name}: AUC {curves.auc:.3f}", colour) for name, curves, colour in contenders])
    return plot


def _gains(found: Judgement, paper: Paper, contenders: list[Contender]) -> Plot:
    plot = Plot(paper, share_axis(LIKELIEST_FIRST), share_axis(f"{_name(found)} rows found"))
    _against_chance(plot, contenders, "rows")
    plot.key(
        [
            (f"{name}: Gini coefficient {2 * curves.auc - 1:.3f}", colour)
            for name, curves, colour in contenders
        ]
    )
    return plot


def _lift(found: Judgement, paper: Paper, contenders: list[Contender]) -> Plot:
    lines = []
    for _, curves, colour in contenders:
        shares = np.union1d(np.linspace(0.005, 1, 200), curves.rows[curves.rows > 0.005])
        lines.append((shares, [curves.lift(share) for share in shares], colour))
    highest = max(max(lifts) for _, lifts, _ in lines)
    plot = Plot(paper, share_axis(LIKELIEST_FIRST), number_axis("Times the average rate", 0, 1.15 * highest))
    plot.line([0, 1], [1, 1], paper.palette.muted, 1.0, dashed=True)
    for place, (shares, lifts, colour) in enumerate(lines):
        plot.line(shares, lifts, colour, 1.2 if place else 2.6)
    plot.key([(name, colour) for name, _, colour in contenders], at_top=True)
    return plot


def _ks(found: Judgement, paper: Paper, contenders: list[Contender]) -> Plot:
    colours, curves = paper.palette, contenders[0][1]
    plot = Plot(paper, share_axis(LIKELIEST_FIRST), share_axis("Share reached"))
    widest = int(np.abs(curves.hits - curves.others).argmax())
    plot.line(curves.rows, curves.others, colours.muted)
    plot.line(curves.rows, curves.hits, colours.accent)
    plot.line(
        [curves.rows[widest]] * 2, [curves.others[widest], curves.hits[widest]], colours.class_colour(1)
    )
    gap = (f"KS {curves.ks:.3f}", colours.class_colour(1))
    plot.key([(f"{_name(found)} rows", colours.accent), ("Other rows", colours.muted), gap])
    return plot


def _importance(found: Judgement, paper: Paper) -> Picture:
    title, colours, sums = "Attribute importance", paper.palette, importance(found.model)
    if not (whole := sum(sums.values())):
        return _excuse(paper, title, "No split has improved the tree yet.")
    bars = [(found.model.fields[name].title, part / whole) for name, part in sums.items()]
    room = paper.height - paper.top - MARGIN
    if len(bars) > (most := max(2, int(room / 16))):
        bars[most - 1 :] = [(f"{len(bars) - most + 1:,} others", sum(share for _, share in bars[most - 1 :]))]
    names_width = min(max(text_width(name, SIZE) for name, _ in bars) + 1, paper.width * 0.4)
    left, pitch = MARGIN + names_width + 8, min(BAR_PITCH, room / len(bars))
    scale = (paper.width - left - MARGIN - 46) / max(share for _, share in bars)
    shapes: list[Shape] = []
    for place, (name, share) in enumerate(bars):
        y, length = paper.top + pitch * (place + 0.5), max(1.0, share * scale)
        shapes += [
            paper.text(left - 8, y, name, names_width, align="right", fill=colours.ink),
            Rect(left, y - pitch * 0.28, length, pitch * 0.56, colours.accent, radius=min(3, length / 2)),
            paper.text(left + length + 6, y, percent(share), 60),
        ]
    return paper.picture(title, "Each attribute's share of all that the splits improve", shapes)


def _predicted_against_actual(found: Judgement, paper: Paper) -> Picture:
    """A tree predicts one amount for each leaf, so a leaf is one mark, and no row can be picked out."""
    colours, title = paper.palette, found.model.target.title
    spreads = (
        [(each.mean, each.mean) for each in found.tally] if found.spreads is None else found.spreads.tolist()
    )
    marks = [
        (entry, low, high) for entry, (low, high) in zip(found.tally, spreads, strict=True) if entry.counts[0]
    ]
    marks.sort(key=lambda mark: -mark[0].totals[0])
    dot = "Dot: a leaf's mean" if len(marks) <= MOST_MARKS else f"Dots: the {MOST_MARKS} largest leaves"
    del marks[MOST_MARKS:]
    values = [value for entry, low, high in marks for value in (entry.predicted, entry.mean, low, high)]
    across, up = (
        number_axis(f"{side} {title}", min(values, default=0), max(values, default=1))
        for side in ("Predicted", "Actual")
    )
    plot, largest = Plot(paper, across, up), max((entry.totals[0] for entry, *_ in marks), default=0) or 1
    plot.line(ends := (across.ticks[0], across.ticks[-1]), ends, colours.muted, 1.0, dashed=True)
    pale = mix(colours.paper, colours.accent, 0.4)
    plot.shapes += [
        Line((plot.at(each.predicted, low), plot.at(each.predicted, high)), pale, 2.0)
        for each, low, high in marks
    ]
    for entry, *_ in marks:
        radius = 2.5 + 3.5 * (entry.totals[0] / largest) ** 0.5
        plot.shapes.append(
            Circle(*plot.at(entry.predicted, entry.mean), radius, colours.accent, colours.paper)
        )
    plot.key([(dot, colours.accent), *[("Bar: its middle 80%", pale)] * (found.spreads is not None)])
    return paper.picture("Predicted against actual", f"On {found.basis}", plot.shapes)


FOR_CLASSES: dict[str, Draw] = {
    MATRIX: lambda found, paper: confusion_matrix(found, paper)[0],
    "ROC": _curve_chart("ROC curve", _roc),
    "Gains": _curve_chart("Gains (Lorenz) curve", _gains),
    "Lift": _curve_chart("Cumulative lift", _lift),
    "KS": _curve_chart("Kolmogorov–Smirnov (KS) chart", _ks),
    "Importance": _importance,
}
FOR_NUMBERS: dict[str, Draw] = {
    "Predicted against actual": _predicted_against_actual,
    "Importance": _importance,
}


def charts_for(found: Judgement) -> dict[str, Draw]:
    return FOR_NUMBERS if found.model.is_regression else FOR_CLASSES


def charts(
    found: Judgement, width: float = 420, height: float = 300, palette: Palette = LIGHT
) -> list[Picture]:
    return [draw(found, Paper(width, height, palette)) for draw in charts_for(found).values()]


def chart_alone(found: Judgement, name: str) -> Picture:
    """To copy or save. A matrix gets room for all its classes."""
    side = 26 * len(found.model.classes) if name == MATRIX else 0
    return charts_for(found)[name](found, Paper(max(480, 140 + 1.5 * side), max(340, 120 + side), LIGHT))


def write_chart(picture: Picture, path: Path) -> None:
    suffix = path.suffix.casefold()
    content = (
        to_svg(picture) if suffix == ".svg" else to_pdf(picture) if suffix == ".pdf" else to_png(picture)
    )
    with writing(path) as file:
        file.write(content)
