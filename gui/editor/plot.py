"""The shapes of the chart of cuts: a histogram by class, under the curve of the score at each cut."""

from collections.abc import Iterator, Sequence
from math import floor

import numpy as np
from msgspec.structs import replace

from engine import wording
from engine.drawing.painter import text_width
from engine.drawing.palette import Palette, ink_on
from engine.drawing.picture import Align, Line, Rect, Shape, Text
from engine.splits.kernels import Floats
from engine.splits.profile import RangeProfile
from gui.editor.stacks import stack

AXIS = 24  # the room beneath the bars
TOP = 16  # the room for the caption
BARS_SHARE = 0.7  # of the height
CURVE_SHARE = 0.5
PILL = 18
LOWEST_BAR = 1.5  # a lone row still shows


class Plot:
    def __init__(self, profile: RangeProfile, width: float, height: float, colours: Palette) -> None:
        self.profile, self.width, self.floor, self.colours = profile, width, height - AXIS, colours
        self.low, self.high = float(profile.edges[0]), float(profile.edges[-1])
        self.per_pixel = (self.high - self.low) / width or 1.0

    def value_at(self, x: float) -> float:
        return self.low + x * self.per_pixel

    def x_of_cut(self, cut: float) -> float:
        """In whole numbers, the cut ≤ 15 stands between the bars of 15 and 16."""
        grain = self.profile.grain
        at = (floor(cut / grain) + 0.5) * grain if grain else cut
        return min(max((at - self.low) / self.per_pixel, 1.0), self.width - 1.0)

    def histogram(self) -> Iterator[Shape]:
        profile, colours = self.profile, self.colours
        masses, pitch = profile.masses(profile.bars), self.width / len(profile.bars)
        totals, gap, means = masses.sum(axis=1), max(1.0, pitch * 0.12), profile.means(profile.bars)
        heights = np.maximum(totals * BARS_SHARE * (self.floor - TOP) / (totals.max() or 1), LOWEST_BAR)
        held = means[totals > 0]
        for at in np.flatnonzero(totals > 0).tolist():
            bar = Rect(at * pitch + gap / 2, self.floor - heights[at], pitch - gap, heights[at])
            if profile.sample.criterion.is_regression:
                yield replace(bar, fill=colours.scale((means[at] - held.min()) / (np.ptp(held) or 1)))
            else:
                yield from stack(masses[at].tolist(), bar, colours, is_upright=True)
        yield Line(((0, self.floor + 0.5), (self.width, self.floor + 0.5)), colours.border)

    def curve(self, costs: Floats) -> Iterator[Shape]:
        profile, colours = self.profile, self.colours
        lasts, scores = profile.steps.lasts[:-1], profile.scores(costs)
        xs = (profile.values[lasts] / 2 + profile.values[lasts + 1] / 2 - self.low) / self.per_pixel
        seen = (xs >= 0) & (xs <= self.width)
        if seen.sum() < 2:
            return
        xs, scores = xs[seen], scores[seen]
        spread = np.ptp(scores) if np.ptp(scores) > 1e-9 * scores.max() else np.inf
        ys = TOP + 3 + (scores.max() - scores) / spread * CURVE_SHARE * (self.floor - TOP)
        points = tuple(zip(xs.tolist(), ys.tolist(), strict=True))
        yield Line(points, colours.paper, 3.5)
        yield Line(points, colours.ink, 1.5)
        name = "Chi-square" if profile.sample.is_chaid else wording.SCORE_NAMES[profile.sample.measure]
        yield Text(self.width, TOP / 2 - 1, f"{name} at each cut", colours.muted, 11, align="right")

    def cuts(self, cuts: Sequence[float], current: int, has_keys: bool) -> list[Shape]:
        """A line and a label for each cut, and the ends of the axis where those leave room."""
        colours, y = self.colours, self.floor + 3 + PILL / 2
        shapes: list[Shape] = []
        taken: list[tuple[float, float]] = []

        def claim(start: float, width: float) -> bool:
            is_free = all(start > end + 2 or start + width < begin - 2 for begin, end in taken)
            taken.extend([(start, start + width)] if is_free else [])
            return is_free

        for index in sorted(range(len(cuts)), key=lambda index: index != current):
            x, text = self.x_of_cut(cuts[index]), wording.value_text(self.profile.column.field, cuts[index])
            width, is_current = text_width(text, 12, True) + 16, index == current
            start = min(max(x - width / 2, 1), self.width - width - 1)
            shapes.append(Line(((x, TOP), (x, y - PILL / 2)), colours.accent, 2.0 if is_current else 1.2))
            if claim(start, width):
                fill, ink = (
                    (colours.accent, ink_on(colours.accent))
                    if is_current
                    else (colours.paper, colours.accent)
                )
                ring = colours.ink if is_current and has_keys else colours.accent
                shapes.append(Rect(start, y - PILL / 2, width, PILL, fill, ring, 1.2, PILL / 2))
                shapes.append(Text(start + width / 2, y, text, ink, 12, True, "centre"))
        ends: tuple[tuple[float, Align, str], ...] = (
            (0, "left", self._end(0)),
            (self.width, "right", self._end(-1)),
        )
        for x, align, text in ends:
            label = Text(x, y, text, colours.muted, 12, align=align)
            if claim(x + label.start(text_width(text)), text_width(text)):
                shapes.append(label)
        return shapes

    def _end(self, side: int) -> str:
        values, field = self.profile.values, self.profile.column.field
        inside = values[np.searchsorted(values, self.low) : np.searchsorted(values, self.high, "right")]
        value = float((inside if len(inside) else values)[side])
        text = wording.value_text(field, value) if field.kind == "date" else wording.amount(value)
        return text if value == values[side] else f"{text} and {'above' if side else 'below'}"
