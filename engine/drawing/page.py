"""A tree on one page, with its title, legend and caption, in the arrangement that reads best there."""

from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, product
from math import inf

from engine.drawing.cards import COMPACT, NARROW, ROOMY, SQUAT, Cards, Metrics
from engine.drawing.colouring import Colouring
from engine.drawing.diagram import Diagram, Part
from engine.drawing.legend import legend
from engine.drawing.options import DEFAULTS, PAGES, SMALLEST_POINTS, Direction, Page, PictureOptions
from engine.drawing.palette import GREY, LIGHT
from engine.drawing.picture import POINTS_PER_UNIT, Group, Picture, Point, Shape, Text
from engine.drawing.text import isolated
from engine.drawing.wrapping import wrap
from engine.errors import UserError
from engine.explaining.captions import caption
from engine.progress import Progress, silent
from engine.progress import part as share_of
from engine.tree.model import Model
from engine.tree.tree import ROOT
from engine.wording import FEW, counted, rule

LARGEST_SCALE = 1.25
NARROWEST = 420  # leaves room for a caption under a very small tree
SPACE = 12  # above and below the tree
LONGEST_PARAGRAPH = 5000
LONGEST_RULE = 500  # characters in a heading, past which long lists of values are only counted
MOST_SQUEEZED = 200  # boxes; squeezing more would tangle them, and they still wouldn't fit

Arrangement = tuple[float, Metrics]  # a share of the tidy breadth, and a size of box
# From the handsomest to the tightest:
TIDY = ((1, ROOMY), (1, COMPACT), (1, NARROW))
ARRANGEMENTS = (*TIDY, *product((0.9, 0.8, 0.7, 0.6, 0), (COMPACT, NARROW)))
LAST_RESORT = ((1, SQUAT),)  # before a second page


def tree_picture(model: Model, options: PictureOptions = DEFAULTS, progress: Progress = silent) -> Picture:
    """All that the options ask for in one picture, however small its text becomes."""
    composer = Composer(model, options)
    return composer.picture(composer.chosen, composer.subtitle(composer.chosen), progress)


def default_title(model: Model) -> str:
    return f"Decision tree for {model.target.title}"


def leaf_counts(model: Model, closed: Container[int] = ()) -> dict[int, int]:
    """Beneath each node. One that is `closed` counts as a leaf."""
    counts: dict[int, int] = {}
    for node in reversed(list(model.tree)):
        counts[node.id] = 1 if node.id in closed else sum(map(counts.__getitem__, node.children)) or 1
    return counts


def hidden_leaves(count: int) -> str:
    return f"+ {counted(count, 'leaf', 'leaves')}"


@dataclass(frozen=True)
class Fit:
    diagram: Diagram
    width: float
    height: float
    scale: float
    room: Point  # for the diagram, in its own units

    @property
    def points(self) -> float:
        return self.diagram.cards.metrics.text * self.scale * POINTS_PER_UNIT


class Composer:
    """Puts parts of one tree on pages. Exports are light whatever the window's theme."""

    def __init__(self, model: Model, options: PictureOptions) -> None:
        if options.branch is not None and options.branch not in model.tree:
            raise UserError(f"The tree has no node {options.branch}. Each node shows its number after a #.")
        self.model, self.options = model, options
        self.page = PAGES[options.page or "free"]
        self.least_points = SMALLEST_POINTS * self.page.magnify
        self.leaves = leaf_counts(model)
        self._title = default_title(model) if options.title is None else options.title
        self._caption = caption(model)
        self._colouring = Colouring(model, GREY if options.grey else LIGHT, options.shade)
        self._cards = {
            size: Cards(self._colouring, size, options.details) for size in (ROOMY, COMPACT, NARROW, SQUAT)
        }
        self._tidied: dict[tuple[Metrics, Direction], Diagram] = {}
        self._heads: dict[tuple[str, float], _Column] = {}

    @cached_property
    def chosen(self) -> Part:
        """The branch and the depth that the options ask for."""
        tree, top = self.model.tree, self.options.branch or ROOT
        if self.options.depth is None:
            return Part(top)
        last = tree.depths[top] + self.options.depth
        cut = (node.id for node in tree.subtree(top) if node.split and tree.depths[node.id] == last)
        return Part(top, {node_id: hidden_leaves(self.leaves[node_id]) for node_id in cut})

    def subtitle(self, part: Part, remark: str = "") -> str:
        path = rule(self.model, part.top)
        if len(path) > LONGEST_RULE:
            path = rule(self.model, part.top, FEW)
        branch = "" if part.top == ROOT else f"Node #{part.top}: {path}"
        return "  ·  ".join(filter(None, [remark, branch]))

    def fits(
        self,
        part: Part,
        subtitle: str,
        arrangements: Iterable[Arrangement],
        page: Page | None = None,
    ) -> Iterator[Fit]:
        """Each arrangement on the better way up of the page."""
        page = page or self.page
        directions: list[Direction] = (
            [self.options.direction] if self.options.direction else ["down", "right"]
        )
        sheets = [(page.width, page.height), (page.height, page.width)][: 1 + page.turns]
        for (squeeze, size), direction in product(arrangements, directions):
            diagram = self._tidy(part, size, direction)
            if squeeze < 1 and len(diagram.slots) > MOST_SQUEEZED:
                continue
            if squeeze < 1 and (diagram := diagram.squeezed(squeeze)).is_tangled:
                continue
            fits = [self._fit(diagram, subtitle, *sheet) for sheet in sheets]
            yield max(fits, key=lambda fit: min(fit.scale, 1.0))

    def _tidy(self, part: Part, size: Metrics, direction: Direction) -> Diagram:
        """A part is tried in many arrangements, which all start from a few layouts."""
        known = self._tidied.get((size, direction))
        if known is None or known.part is not part:
            known = self._tidied[size, direction] = Diagram(self._cards[size], direction, part)
        return known

    def _fit(self, diagram: Diagram, subtitle: str, width: float, height: float) -> Fit:
        margins = 2 * self.page.margin
        words = self._head(subtitle, width - margins).height + self._foot(diagram, width - margins).height
        height = max(height, 1.3 * words + margins + 4 * SPACE)  # a long legend makes the page longer
        across, down = width - margins, height - margins - words - 2 * SPACE
        scale = min(across / diagram.width, down / diagram.height, LARGEST_SCALE * self.page.magnify)
        return Fit(diagram, width, height, scale, (across / scale, down / scale))

    def best_fit(self, part: Part, subtitle: str, progress: Progress = silent) -> Fit:
        """A picture that is as large as its tree is arranged for where it will end up: a report's page."""
        is_free, tried = self.page is PAGES["free"], []
        in_a_report = self.fits(part, subtitle, TIDY, PAGES["wide-column"]) if is_free else ()
        on_its_page = self.fits(part, subtitle, ARRANGEMENTS if is_free else ARRANGEMENTS + LAST_RESORT)
        for fit in chain(in_a_report, on_its_page):
            tried.append(fit)
            progress(min(len(tried) / (2 * len(TIDY)), 1))  # only the tidy ones take long
            if fit.points >= self.least_points:
                break
        best = max(tried, key=lambda fit: fit.points)
        if not is_free:
            # Longer edges come before text that is larger than usual.
            spare = max(1.0, best.scale / self.page.magnify)
            diagram = best.diagram.stretched(best.room[0] * spare, best.room[1] * spare)
            return self._fit(diagram, subtitle, best.width, best.height)
        diagram = best.diagram.stretched(inf, inf)
        return replace(
            best, diagram=diagram, width=max(diagram.width, NARROWEST) + 2 * self.page.margin, scale=1
        )

    def picture(self, part: Part, subtitle: str, progress: Progress = silent) -> Picture:
        fit, margin = self.best_fit(part, subtitle, share_of(progress, 0, 0.6)), self.page.margin
        diagram = fit.diagram
        head, foot = self._head(subtitle, fit.width - 2 * margin), self._foot(diagram, fit.width - 2 * margin)
        needed = 2 * (margin + SPACE) + head.height + diagram.height * fit.scale + foot.height
        height = needed if self.page.is_trimmed else fit.height
        top = margin + head.height + SPACE + min((height - needed) / 2, 60)
        tree = diagram.shapes(share_of(progress, 0.6, 1))
        shapes = (
            Group(head.shapes, margin, margin, self.page.magnify),
            Group(tree, (fit.width - diagram.width * fit.scale) / 2, top, fit.scale),
            Group(foot.shapes, margin, height - margin - foot.height, self.page.magnify),
        )
        background = "" if self.options.transparent else self._colouring.palette.paper
        return Picture(fit.width, height, shapes, background, self._title or default_title(self.model))

    @property
    def _hint(self) -> str:
        """A picture's reader may never have seen the program."""
        has_shares = "probability" in self.options.details and not self.model.is_regression
        return "Boxes show the prediction and its probability" if has_shares else ""

    def _head(self, subtitle: str, width: float) -> "_Column":
        if known := self._heads.get((subtitle, width)):
            return known
        palette = self._colouring.palette
        column = self._heads[subtitle, width] = _Column(width, self.page.magnify)
        column.write(self._title, palette.ink, 18 if width > 400 else 14, bold=True)
        column.write(isolated(subtitle), palette.muted, 11, most=LONGEST_RULE + 100)
        if self.options.legend:
            column.add(legend(self._colouring, column.width, hint=self._hint))
        return column

    def _foot(self, diagram: Diagram, width: float) -> "_Column":
        palette, column = self._colouring.palette, _Column(width, self.page.magnify)
        for paragraph in self.options.caption.splitlines():
            column.write(paragraph, palette.ink, 11)
        if "notes" in self.options.details:
            for node in (slot.node for slot in diagram.slots if slot.node.note):
                column.write(isolated(f"Note on #{node.id}: {node.note}"), palette.ink, 10)
        column.write(isolated(" ".join(self._caption)), palette.muted, 10)
        return column


class _Column:
    """Paragraphs and pictures, one under another, to be drawn at `scale`."""

    def __init__(self, width: float, scale: float) -> None:
        self.width = width / scale
        self.shapes: tuple[Shape, ...] = ()
        self._scale = scale
        self._y = 0.0

    @property
    def height(self) -> float:
        return self._y * self._scale

    def add(self, picture: Picture) -> None:
        self.shapes += (Group(picture.shapes, 0, self._y),)
        self._y += picture.height + 2

    def write(
        self, text: str, colour: str, size: int, bold: bool = False, most: int = LONGEST_PARAGRAPH
    ) -> None:
        if lines := wrap(text, min(self.width, 110 * size), size, bold, most):
            step = 1.3 * size
            shapes = (Text(0, step * (row + 0.5), line, colour, size, bold) for row, line in enumerate(lines))
            self.add(Picture(self.width, step * len(lines), tuple(shapes)))
