"""The frame that charts share: a title, two axes with round ticks, and a key."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from math import ceil, floor, log10
from typing import NamedTuple

from engine.drawing.painter import text_width
from engine.drawing.palette import Palette
from engine.drawing.picture import Line, Picture, Point, Shape, Text
from engine.drawing.wrapping import elided
from engine.wording import amount

SIZE, TITLE_SIZE, MARGIN = 11, 13, 6.0


@dataclass(frozen=True)
class Paper:
    """What a chart is drawn on. In the window, a tab names the chart, so it needs no heading."""

    width: float
    height: float
    palette: Palette
    is_headed: bool = True

    @property
    def top(self) -> float:
        return 50.0 if self.is_headed else MARGIN

    def text(self, x: float, y: float, words: str, room: float, **style: object) -> Text:
        """Small, muted text that is cut short if it has no room."""
        chosen = {"fill": self.palette.muted, "size": SIZE} | style
        fitted = elided(words, max(room, 10), chosen["size"], bool(chosen.get("bold")))  # type: ignore[arg-type]
        return Text(x, y, fitted, **chosen)  # type: ignore[arg-type]

    def picture(self, title: str, subtitle: str, shapes: Iterable[Shape]) -> Picture:
        room = self.width - 2 * MARGIN
        heading = [
            self.text(MARGIN, 14, title, room, fill=self.palette.ink, size=TITLE_SIZE, bold=True),
            self.text(MARGIN, 32, subtitle, room),
        ]
        return Picture(
            self.width, self.height, (*heading * self.is_headed, *shapes), self.palette.paper, title
        )


class Axis(NamedTuple):
    title: str
    ticks: list[float]  # the first and the last are its ends
    word: Callable[[float], str] = amount

    def share(self, value: float) -> float:
        return (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])


def share_axis(title: str) -> Axis:
    return Axis(title, [0, 0.25, 0.5, 0.75, 1], "{:.0%}".format)


def number_axis(title: str, low: float, high: float) -> Axis:
    reach = max(high - low, 1e-3 * abs(high)) or 1.0
    unit = 10.0 ** floor(log10(reach / 5))
    step = next(unit * times for times in (1, 2, 5, 10) if reach / (unit * times) <= 5.0001)
    first = floor(low / step + 1e-9)
    return Axis(title, [step * at for at in range(first, max(ceil(high / step - 1e-9), first + 1) + 1)])


class Plot:
    def __init__(self, paper: Paper, across: Axis, up: Axis) -> None:
        self.paper, self._across, self._up = paper, across, up
        colours = paper.palette
        self.left = MARGIN + 22 + max(text_width(up.word(tick), SIZE) for tick in up.ticks)
        self.right = paper.width - MARGIN - text_width(across.word(across.ticks[-1]), SIZE) / 2
        self.top, self.bottom = paper.top + 4, paper.height - 34
        middle, centre = (self.top + self.bottom) / 2, (self.left + self.right) / 2
        self.shapes: list[Shape] = [
            paper.text(centre, paper.height - 9, across.title, self.right - self.left, align="centre"),
            paper.text(MARGIN + 5, middle, up.title, self.bottom - self.top + 8, align="centre", upward=True),
        ]
        for tick in up.ticks:
            _, y = self.at(0, tick)
            colour = colours.border if tick == up.ticks[0] else colours.grid
            self.shapes.append(Line(((self.left, y), (self.right, y)), colour))
            self.shapes.append(Text(self.left - 5, y, up.word(tick), colours.muted, SIZE, align="right"))
        widest = max(text_width(across.word(tick), SIZE) for tick in across.ticks) + 8
        for tick in across.ticks[:: ceil(widest * (len(across.ticks) - 1) / max(self.right - self.left, 1))]:
            x, _ = self.at(tick, 0)
            self.shapes.append(
                Text(x, self.bottom + 10, across.word(tick), colours.muted, SIZE, align="centre")
            )

    def at(self, x: float, y: float) -> Point:
        return (
            float(self.left + self._across.share(x) * (self.right - self.left)),
            float(self.bottom - self._up.share(y) * (self.bottom - self.top)),
        )

    def line(
        self, xs: Iterable[float], ys: Iterable[float], colour: str, width: float = 2.0, dashed: bool = False
    ) -> None:
        self.shapes.append(Line(tuple(map(self.at, xs, ys)), colour, width, dashed))

    def key(self, entries: list[tuple[str, str]], at_top: bool = False) -> None:
        """Words, each with the colour of its line, in a corner on the right."""
        room = min(max(text_width(words, SIZE) for words, _ in entries), (self.right - self.left) * 0.6)
        x, first = self.right - room - 2, self.top + 11 if at_top else self.bottom + 4 - 15 * len(entries)
        for place, (words, colour) in enumerate(entries):
            y = first + 15 * place
            self.shapes.append(Line(((x - 18, y), (x - 5, y)), colour, 2.0))
            self.shapes.append(self.paper.text(x, y, words, room + 1, fill=self.paper.palette.ink))
