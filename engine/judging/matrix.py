"""The confusion matrix, as a picture whose cells can be pointed at."""

from typing import NamedTuple

import numpy as np

from engine.drawing.painter import text_width
from engine.drawing.palette import ink_on, mix
from engine.drawing.picture import Picture, Rect, Shape
from engine.judging.judgement import Judgement
from engine.judging.measures import ClassMeasures, class_of_interest
from engine.judging.plot import MARGIN, SIZE, Paper
from engine.wording import amount, percent

LEAST_WIDTH, LEAST_HEIGHT = 30, 14
NEVER_SEEN = "never seen"

Classes = tuple[str, list[int]]  # a heading, and the classes under it


class Cell(NamedTuple):
    box: Rect
    actual: list[int]
    predicted: list[int]
    meaning: str
    rows: int


def _sides(found: Judgement, measures: ClassMeasures, paper: Paper) -> tuple[list[Classes], list[Classes]]:
    """Every class if there is room, or else the class of interest against the rest."""
    model, size = found.model, len(found.model.classes)
    each = [(model.target.shown(name), [at]) for at, name in enumerate(model.classes)]
    fits = size * LEAST_WIDTH < paper.width - 80 and size * LEAST_HEIGHT < paper.height - paper.top - 40
    if size > 2 and not fits:
        positive = class_of_interest(model)
        each = [each[positive], ("any other", [at for at in range(size) if at != positive])]
    return each + [(NEVER_SEEN, [size])] * bool(measures.counts[-1].any()), each


def confusion_matrix(found: Judgement, paper: Paper) -> tuple[Picture, list[Cell]]:
    measures, colours = found.leading, paper.palette
    assert isinstance(measures, ClassMeasures)
    down, across = _sides(found, measures, paper)
    names_width = min(max(text_width(name, SIZE) for name, _ in down) + 1, paper.width / 4)
    left, top = MARGIN + 24 + names_width, paper.top + 32
    width, height = (paper.width - MARGIN - left) / len(across), (paper.height - MARGIN - top) / len(down)
    said = "The tree says (weighted totals)" if found.model.settings.weight else "The tree says"
    middle = top + height * len(down) / 2
    shapes: list[Shape] = [
        paper.text(left + width * len(across) / 2, paper.top + 6, said, paper.width, align="centre"),
        paper.text(MARGIN + 5, middle, "Actually", paper.height, align="centre", upward=True),
    ]
    for place, (name, _) in enumerate(across):
        shapes.append(
            paper.text(
                left + width * (place + 0.5), top - 9, name, width - 2, align="centre", fill=colours.ink
            )
        )
    is_wordy = all(text_width(_of_rows(0.888, name), SIZE) < width - 10 for name, _ in down)
    cells = []
    for line, (actual_name, actual) in enumerate(down):
        y, whole = top + height * (line + 0.5), measures.totals[actual].sum()
        shapes.append(paper.text(left - 6, y, actual_name, names_width, align="right", fill=colours.ink))
        for place, (name, predicted) in enumerate(across):
            total, x = float(measures.totals[np.ix_(actual, predicted)].sum()), left + width * (place + 0.5)
            share = total / whole if whole else 0.0
            hue = colours.accent if actual == predicted else colours.class_colour(1)
            fill = (
                mix(colours.paper, hue, round(0.08 + 0.5 * share, 2))
                if total
                else mix(colours.paper, colours.grid, 0.35)
            )
            box = Rect(x - width / 2 + 1, y - height / 2 + 1, width - 2, height - 2, fill, radius=4)
            rows = int(measures.counts[np.ix_(actual, predicted)].sum())
            cells.append(
                Cell(box, actual, predicted, f"Actually {actual_name}, and the tree says {name}", rows)
            )
            caption = _of_rows(share, actual_name) if is_wordy else percent(share)
            shapes += [box, *_figures(paper, box, total, caption)]
    return paper.picture("Confusion matrix", f"On {found.basis}", shapes), cells


def _of_rows(share: float, actual: str) -> str:
    return f"{percent(share)} of “{actual}”"


def _figures(paper: Paper, box: Rect, total: float, caption: str) -> list[Shape]:
    x, y = box.x + box.width / 2, box.y + box.height / 2
    ink = ink_on(box.fill) if total else paper.palette.muted
    if box.height < 40 or box.width < 64:
        words = amount(total)
        if text_width(words, SIZE) > box.width and total >= 1000:
            words = f"{total / 1e6:.1f}M" if total >= 1e6 else f"{total / 1000:.0f}k"
        return [paper.text(x, y, words, box.width + 4, fill=ink, align="centre")]
    return [
        paper.text(x, y - 8, amount(total), box.width, fill=ink, size=15, bold=True, align="centre"),
        paper.text(x, y + 10, caption, box.width, fill=ink, align="centre"),
    ]
