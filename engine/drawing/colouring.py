"""The colours that a tree's nodes take from their figures, and the bar in each."""

from functools import cached_property

from engine.drawing.figures import positive_class, predicted_class
from engine.drawing.palette import Palette, mix
from engine.drawing.picture import Circle, Rect, Shape
from engine.splits.summary import Summary
from engine.tree.model import Model
from engine.tree.tree import Node


class Colouring:
    def __init__(self, model: Model, palette: Palette, shade: bool = False) -> None:
        self.model = model
        self.palette = palette
        self.shaded_class = positive_class(model) if shade else None

    @cached_property
    def extent(self) -> tuple[float, float]:
        """The ends of the colour scale: the extreme means, or 0 and the highest rate."""
        summaries = [node.summary for node in self.model.tree]
        if self.shaded_class is not None:
            return 0.0, max(summary.probabilities[self.shaded_class] for summary in summaries)
        low, high = min(summary.mean for summary in summaries), max(summary.mean for summary in summaries)
        # A lone root gets room on both sides, for the branches that are previewed.
        return (low, high) if low < high else (low - summaries[0].spread, high + summaries[0].spread)

    @cached_property
    def _track(self) -> tuple[float, float]:
        summaries = [node.summary for node in self.model.tree]
        return (
            min(summary.mean - 1.2 * summary.spread for summary in summaries),
            max(summary.mean + 1.2 * summary.spread for summary in summaries),
        )

    def shade(self, share: float) -> str:
        """A fill that grows with the rate, and stays faint enough to read text on."""
        palette = self.palette
        full = palette.edge if palette.is_grey else palette.class_colour(self.shaded_class or 0)
        return mix(palette.paper, full, round(0.5 * share, 2))

    def colour(self, node: Node) -> str:
        """That of the node's prediction."""
        if self.model.is_regression:
            return self.palette.scale(_share(node.summary.mean, self.extent))
        return self.palette.class_colour(predicted_class(self.model, node))

    def fill_and_border(self, node: Node) -> tuple[str, str]:
        """Leaves are tinted, so that the outcomes stand out from the questions."""
        palette = self.palette
        if self.shaded_class is not None:
            return self.shade(
                _share(node.summary.probabilities[self.shaded_class], self.extent)
            ), palette.border
        if node.split or palette.is_grey:
            return palette.paper, palette.border
        colour = self.colour(node)
        return mix(palette.paper, colour, 0.13), mix(palette.border, colour, 0.7)

    def bar(self, summary: Summary, x: float, y: float, width: float, height: float) -> list[Shape]:
        """Each class's share; for a number target, the mean with a standard deviation on each side."""
        palette = self.palette
        track = Rect(x, y, width, height, palette.grid)
        if not summary.rows:
            return [track]
        if self.model.is_regression:
            low, mean, high = (
                x + width * _share(summary.mean + side * summary.spread, self._track) for side in (-1, 0, 1)
            )
            band = Rect(low, y, high - low, height, palette.scale(_share(summary.mean, self.extent)))
            return [track, band, Circle(mean, y + height / 2, height / 2, palette.paper, palette.ink, 1.2)]
        parts: list[Shape] = []
        for index, share in enumerate(summary.probabilities):
            if share:
                parts.append(palette.class_rect(index, x, y, width * share, height))
                x += width * share
        return parts


def _share(value: float, extent: tuple[float, float]) -> float:
    low, high = extent
    return min(max((value - low) / (high - low), 0.0), 1.0) if high > low else 0.5
