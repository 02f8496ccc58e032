"""The report as numbered pages with real text."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from engine.drawing.options import MM, PAGES
from engine.drawing.palette import LIGHT
from engine.drawing.picture import Group, Picture, Rect, Shape, Text
from engine.drawing.text import isolated
from engine.drawing.wrapping import elided
from engine.progress import Progress, silent
from engine.report.blocks import Figures, Paragraph, Report, Table
from engine.report.strips import ABOVE_FIGURE, Strip, strips, words

WIDTH = PAGES["wide-column"].width
TOP, BOTTOM = 17 * MM, 19 * MM
FOOTER = 11 * MM  # from the foot of the page
OVER_FIGURE = 95  # room for a heading and a paragraph


def pages(report: Report, progress: Progress = silent) -> list[Picture]:
    paper = report.page
    room, left = paper.height - TOP - BOTTOM, (paper.width - WIDTH) / 2
    filled = _filled(_strips(report, room, progress), room)
    name = elided(isolated(report.title), WIDTH - 200, 10)

    def page(number: int, shapes: list[Shape]) -> Picture:
        y = paper.height - FOOTER
        footer = (
            Text(left, y, f"{name}  ·  GiniTree", LIGHT.muted, 10),
            Text(left + WIDTH, y, f"Page {number} of {len(filled)}", LIGHT.muted, 10, align="right"),
        )
        return Picture(
            paper.width, paper.height, (Group(tuple(shapes), left, TOP), *footer), title=report.title
        )

    return [*(page(number, shapes) for number, shapes in enumerate(filled, 1)), *report.appendix]


def room_for_figure(start: Report, caption: Paragraph) -> float:
    """The height of a figure that would end the first page, after the report so far and a caption."""
    room = start.page.height - TOP - BOTTOM
    used = _height([*_strips(replace(start, blocks=[*start.blocks, caption]), room, silent)])
    return max(room - used - ABOVE_FIGURE - 1, room / 4)


def _strips(report: Report, room: float, progress: Progress) -> Iterator[Strip]:
    yield Strip((Rect(0, 0, 44, 4, LIGHT.accent),), 14)
    yield from words(report.title, WIDTH, 26, LIGHT.ink, bold=True)
    yield from words(report.subtitle, WIDTH, 12, LIGHT.muted)
    yield Strip((), 12)
    for at, (block, following) in enumerate(zip(report.blocks, [*report.blocks[1:], None], strict=True)):
        for strip in strips(block, WIDTH, room - OVER_FIGURE, isinstance(following, Table | Figures)):
            progress(at / len(report.blocks))
            yield strip


def _runs(all_strips: Iterable[Strip], room: float) -> Iterator[list[Strip]]:
    """The strips that stay together, as far as a page can hold them."""
    run: list[Strip] = []
    for strip in all_strips:
        if run and (not run[-1].keeps_next or _height([*run, strip]) - run[0].above > room):
            yield run
            run = []
        run.append(strip)
    yield run


def _height(run: list[Strip]) -> float:
    return sum(strip.above + strip.height for strip in run)


def _filled(all_strips: Iterable[Strip], room: float) -> list[list[Shape]]:
    filled: list[list[Shape]] = [[]]
    y = 0.0
    for run in _runs(all_strips, room):
        if filled[-1] and y + _height(run) > room:
            filled.append([])
            run = [run[0].head, *run] if run[0].head else run
            y = -run[0].above
        for strip in run:
            filled[-1].append(Group(strip.shapes, 0, y + strip.above))
            y += strip.above + strip.height
    return filled
